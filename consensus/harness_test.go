package consensus

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/memo"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// The peers of a room check the same signatures.
func init() { memo.Enable() }

// notes is a game that writes down its moves. The move "deal" asks for a card,
// "end" finishes a game and "expel N" throws a peer out.
type notes struct {
	Moves    []string
	Cards    []int
	Wanted   int
	Ends     int
	Out      []int
	Miscount int
}

func (g *notes) Roster([]game.Peer, time.Duration) {}
func (g *notes) Apply(m game.Move) {
	body := string(m.Body)
	g.Moves = append(g.Moves, body)
	var peer int
	if _, err := fmt.Sscanf(body, "expel %d", &peer); err == nil {
		g.Out = append(g.Out, peer)
	}
	switch body {
	case "deal":
		g.Wanted++
	case "end":
		g.Ends++
	}
}
func (g *notes) Want() (game.Request, bool) {
	return game.Request{Deck: 1, Size: 81, Draws: []game.Draw{{Position: len(g.Cards), Holder: game.Everyone}}}, g.Wanted > len(g.Cards)
}
func (g *notes) Deal(faces []int, _ time.Duration) { g.Cards = append(g.Cards, faces...) }
func (g *notes) Abandon(time.Duration)             {}
func (g *notes) Race() int                         { return len(g.Cards) }
func (g *notes) Deadline() (time.Duration, bool)   { return 0, false }
func (g *notes) Room() int                         { return 100 }
func (g *notes) Expelled() []int                   { return g.Out }
func (g *notes) Finished() int                     { return g.Ends }
func (g *notes) Hash() [32]byte {
	return sha256.Sum256(fmt.Append(nil, len(g.Moves), g.Cards, g.Miscount))
}

func newNotes([]byte) (game.Machine, error) { return &notes{}, nil }

type memory struct {
	data []byte
	full bool
	read int // bytes
}

func (m *memory) ReadAt(p []byte, at int64) (int, error) {
	m.read += len(p)
	return bytes.NewReader(m.data).ReadAt(p, at)
}
func (m *memory) WriteAt(p []byte, at int64) (int, error) {
	if m.full {
		return 0, errors.New("no space left on device")
	}
	m.data = append(m.data, p[copy(m.data[at:], p):]...)
	return len(p), nil
}
func (m *memory) Sync() error               { return nil }
func (m *memory) Truncate(size int64) error { m.data = m.data[:size]; return nil }

type tester struct {
	*Replica
	name    string
	disk    *memory
	game    *notes
	machine func() game.Machine
	notes   []string
	shown   []string // the notes that are not quiet
	away    []string // each peer, for each epoch that it was away in
	down    bool
	// A puppet hears everything and does nothing by itself. One that withholds writes no
	// part of any deal.
	puppet, withholds bool
	mayPass           func() bool
}

// room is a few peers on a network where every packet takes a millisecond.
type room struct {
	t       testing.TB
	now     time.Duration
	peers   []*tester
	flying  []Packet
	drop    func(from, to *tester) bool
	keeps   func(from *tester, packet []byte) bool // to itself
	sent    [][]byte
	machine func() game.Machine // if set, it is played in place of notes
}

func (p *tester) config() Config {
	return Config{
		Name: p.name, Secret: sha256.Sum256([]byte(p.name)), Disk: p.disk,
		Game: func([]byte) (game.Machine, error) {
			if p.game = (&notes{}); p.machine != nil {
				return p.machine(), nil
			}
			return p.game, nil
		},
		MayPass: func(time.Duration, Time) bool { return p.mayPass == nil || p.mayPass() },
		OnStep: func(step Step) {
			if p.withholds {
				p.ledger.Dealer.Due()
			}
			for _, peer := range step.Peers {
				if step.Peer < 0 && peer.Status == game.Away {
					p.away = append(p.away, peer.Name)
				}
			}
			for _, note := range step.Notes {
				p.notes = append(p.notes, step.Peers[note.Peer].Name+" "+note.Text)
				if !note.Quiet {
					p.shown = append(p.shown, p.notes[len(p.notes)-1])
				}
			}
		},
	}
}

// newRoom seats peers p0, p1, … in that order, and lets the table settle.
func newRoom(t testing.TB, peers int) *room {
	return namedRoom(t, peers, "room")
}

func namedRoom(t testing.TB, peers int, name string) *room {
	return (&room{t: t}).seat(peers, name)
}

func (m *room) seat(peers int, name string) *room {
	p := &tester{name: "p0", disk: &memory{}, machine: m.machine}
	var err error
	p.Replica, err = Open(p.config(), name, nil)
	require.NoError(m.t, err)
	m.peers = []*tester{p}
	for len(m.peers) < peers {
		p := m.join(false)
		m.until("the joiner is seated", p.playing)
	}
	m.run(100 * time.Millisecond)
	for _, p := range m.peers {
		// Joiners begin an epoch a moment late. New cards would level the clocks.
		p.clock.Begin(p.now-100*time.Millisecond+p.ledger.Resumed.Elapsed(), false, false)
	}
	return m
}

func (m *room) join(watch bool) *tester {
	p := &tester{name: fmt.Sprintf("p%d", len(m.peers)), disk: &memory{}, machine: m.machine}
	var err error
	p.Replica, err = Join(p.config(), m.peers[0].table, m.peers[0].key, watch)
	require.NoError(m.t, err)
	m.peers = append(m.peers, p)
	return p
}

func (m *room) resume(p *tester) {
	var err error
	p.Replica, err = Resume(p.config())
	require.NoError(m.t, err)
	p.down = false
}

func (m *room) byKey(key Key) *tester {
	if i := slices.IndexFunc(m.peers, func(p *tester) bool { return p.key == key }); i >= 0 {
		return m.peers[i]
	}
	return nil
}

func (m *room) tick() {
	m.now += time.Millisecond
	arriving := m.flying
	m.flying = nil
	for _, packet := range arriving {
		if to := m.byKey(packet.To); to != nil && !to.down {
			to.Receive(m.now, packet.Data)
		}
	}
	for _, p := range m.peers {
		if p.down || p.puppet {
			continue
		}
		packets, wake := p.Flush(m.now)
		for turns := 0; wake <= m.now; turns++ {
			require.Less(m.t, turns, 1000, "Flush never rests")
			var more []Packet
			more, wake = p.Flush(m.now)
			packets = append(packets, more...)
		}
		if p.game != nil {
			p.Shown(m.now, p.ledger.Race)
		}
		for _, packet := range packets {
			require.LessOrEqual(m.t, len(packet.Data), MaxPacket)
			if m.keeps != nil && m.keeps(p, packet.Data) {
				continue
			}
			if m.drop == nil || !m.drop(p, m.byKey(packet.To)) {
				m.flying, m.sent = append(m.flying, packet), append(m.sent, packet.Data)
			}
		}
	}
}

func (m *room) run(d time.Duration) {
	for end := m.now + d; m.now < end; {
		m.tick()
	}
}

// until returns how much simulated time it took.
func (m *room) until(what string, done func() bool) time.Duration {
	m.t.Helper()
	start := m.now
	for !done() {
		require.Less(m.t, m.now-start, 20*time.Second, "waiting until %s", what)
		m.tick()
	}
	return m.now - start
}

func (m *room) move(p *tester, body string) {
	m.t.Helper()
	require.NoError(m.t, p.Submit(m.now, []byte(body), nil))
}

// see waits until some peers have applied a move.
func (m *room) see(body string, peers ...*tester) time.Duration {
	m.t.Helper()
	return m.until(body+" is final", func() bool {
		return !slices.ContainsFunc(peers, func(p *tester) bool { return p.game == nil || !slices.Contains(p.game.Moves, body) })
	})
}

func (p *tester) sees(other *tester) game.Status {
	return p.ledger.Roster[p.ledger.Find(other.key)].Status
}

func (m *room) isolate(cutOff ...*tester) {
	m.drop = func(from, to *tester) bool { return slices.Contains(cutOff, from) != slices.Contains(cutOff, to) }
}

// inject hands a peer some items as if from another.
func (m *room) inject(from, to *tester, items ...wire.Item) {
	var encoded [][]byte
	for _, item := range items {
		encoded = append(encoded, item.Encode())
	}
	for _, packet := range wire.Pack(wire.Header{Table: wire.Tag(to.table[:]), From: from.key}, encoded) {
		to.Receive(m.now, packet)
	}
}

// nextEvent is the event that a peer would write now.
func (p *tester) nextEvent(body string) *wire.Event {
	own := p.ledger.Log.Of(p.ledger.Self)
	return &wire.Event{
		Epoch: p.ledger.Epoch, Author: p.ledger.Self, Seq: len(own.Events) + 1, Prev: own.Head(len(own.Events)).Hash,
		Time: p.clock.Read(p.now), Body: []byte(body),
	}
}

func (p *tester) transcript(t testing.TB) []byte {
	var out bytes.Buffer
	require.NoError(t, p.Transcript(&out, time.Unix(1_800_000_000, 0)))
	return out.Bytes()
}

func (p *tester) playing() bool { return p.clock.Playing() }

// write has a peer make a move with any proof and any stamp.
func (p *tester) write(body string, proof []byte, at wire.Time) {
	p.writer.Submit(p.now, []byte(body), proof, at)
}

// scribble has a peer sign a move that its own writer would not, and keep it as its own.
func (m *room) scribble(p *tester, body string, at wire.Time) {
	e := p.nextEvent(body)
	e.Time = at
	item := wire.Sign(e, p.table, p.private)
	opened, err := eventlog.OpenEvent(item, p.table)
	require.NoError(m.t, err)
	p.ledger.Own().Add(opened)
	p.ledger.Own().Acknowledge()
	m.broadcast(p, item)
}

// hurry puts a peer's reaction clock forward.
func (p *tester) hurry(by time.Duration) {
	p.clock.Begin(p.now-p.clock.Read(p.now).Elapsed()+p.ledger.Resumed.Elapsed()-by, false, false)
}
