// Package table is one peer at a table of Set: it binds the engine to a
// consensus replica, plays this peer's bots, turns a player's intents into moves
// and the final state into snapshots. Like package consensus it does no I/O, and
// it is driven in the same way: Receive and Do, then Flush.
package table

import (
	"crypto/ed25519"
	"errors"
	"io"
	"slices"
	"time"

	"lanset/consensus"
	"lanset/engine"
	"lanset/engine/game"
)

// Config is what a Table needs.
type Config struct {
	// Name is the player's, and Secret is fresh from crypto/rand for each table.
	// Resume takes both from the journal.
	Name   string
	Secret [32]byte
	Disk   consensus.Disk
	// Bot, if set, plays this peer's own seat.
	Bot engine.Level
	// Stay has a joiner watch a table with no room, and take a seat when there is some.
	Stay bool
	// OnFrame, if set, is called after each final change.
	OnFrame func(Frame)
}

// Table is not safe for concurrent use.
type Table struct {
	replica *consensus.Replica
	reader  reader
	ownBot  engine.Level

	link        consensus.Info
	linkVersion uint64
	changes     uint64 // of our own, beside the replica's
	seats       []int  // ours: the person's, then the bots'
	ready       bool
	resumed     bool
	stay        bool
	err         error

	news     recent[engine.News]
	refusals recent[string]

	guests   guests
	bots     map[int]*player
	delayed  []delayed
	addBots  []engine.Level
	note     string // what our seat should say of its lab faults
	labelled uint64 // the Version at which that was last checked
	ending   bool
}

func start(cfg Config, begin func(consensus.Config) (*consensus.Replica, error)) (*Table, error) {
	t := &Table{ownBot: cfg.Bot, stay: cfg.Stay, bots: map[int]*player{}}
	t.guests = guests{table: t, seen: map[int]time.Duration{}}
	t.reader.visit = func(frame Frame) {
		t.news.add(frame.News...)
		if cfg.OnFrame != nil {
			cfg.OnFrame(frame)
		}
	}
	replica, err := begin(consensus.Config{
		Name: cfg.Name, Secret: cfg.Secret, Disk: cfg.Disk, Game: t.reader.newGame, OnStep: t.reader.step,
		Resend: t.worthResending, MayPass: t.guests.mayPass, Stay: cfg.Stay,
	})
	if err != nil {
		return nil, err
	}
	t.replica, t.link = replica, replica.Info()
	return t, nil
}

// Open starts a new table, with this peer hosting the given bots.
func Open(cfg Config, name string, rules engine.Rules, bots []engine.Level) (*Table, error) {
	if err := rules.Check(); err != nil {
		return nil, err
	}
	t, err := start(cfg, func(c consensus.Config) (*consensus.Replica, error) {
		return consensus.Open(c, name, rules.Encode())
	})
	if err == nil {
		t.addBots = slices.Clone(bots)
	}
	return t, err
}

// Join takes a seat at a table, or watches it, through any one of its members.
func Join(cfg Config, id consensus.ID, via consensus.Key, watch bool) (*Table, error) {
	return start(cfg, func(c consensus.Config) (*consensus.Replica, error) { return consensus.Join(c, id, via, watch) })
}

// Resume returns to the table in a journal.
func Resume(cfg Config) (*Table, error) {
	t, err := start(cfg, consensus.Resume)
	if err == nil {
		t.resumed = true
	}
	return t, err
}

// Identity is this peer's key for this table. Whoever signs with it must use a
// purpose label of their own.
func (t *Table) Identity() ed25519.PrivateKey { return t.replica.Identity() }

// Receive takes one packet, and keeps the slice.
func (t *Table) Receive(now time.Duration, packet []byte) { t.replica.Receive(now, packet) }

// Replica is the consensus beneath the table. Moves must still go through Do.
func (t *Table) Replica() *consensus.Replica { return t.replica }

// TakeGossip returns, once, packets to pass to a few peers chosen at random.
func (t *Table) TakeGossip() [][]byte { return t.replica.TakeGossip() }

// Shown says that a snapshot with this View.Race is on the screen.
func (t *Table) Shown(now time.Duration, race int) { t.replica.Shown(now, race) }

// Suspect passes on a hint that a peer is dead.
func (t *Table) Suspect(now time.Duration, key consensus.Key) { t.replica.Suspect(now, key) }

// Leave gives up the seat. Go on calling Flush until Snapshot.Link.Gone.
func (t *Table) Leave(now time.Duration) { t.replica.Leave(now) }

// Transcript writes every game at this table, as far as it can be proved.
func (t *Table) Transcript(w io.Writer, saved time.Time) error { return t.replica.Transcript(w, saved) }

// Version changes whenever the Snapshot does, clocks aside.
func (t *Table) Version() uint64 { return t.shownVersion() + t.guests.asks }

// shownVersion changes whenever something that is drawn does.
func (t *Table) shownVersion() uint64 { return t.replica.Version() + t.changes }

// Flush does all that is due. It returns the packets to send, and the time by
// which to call it again.
func (t *Table) Flush(now time.Duration) (packets []consensus.Packet, wake time.Duration) {
	t.guests.flush(now)
	packets, wake = t.replica.Flush(now)
	t.refresh()
	before := t.replica.Version()
	held := len(t.guests.held)
	wake = min(wake, t.act(now), t.guests.wake)
	if t.replica.Version() != before || len(t.guests.held) != held {
		// One step at a time, so that a table of instant bots can be watched.
		wake = now
	}
	return packets, wake
}

// refresh follows a change in the replica.
func (t *Table) refresh() {
	if t.linkVersion == t.replica.Version() {
		return
	}
	t.linkVersion, t.link = t.replica.Version(), t.replica.Info()
	t.reportVoid()
	match, link := t.reader.match, t.link
	if match == nil {
		return
	}
	t.seats = match.Seats(link.Self)
	paused := len(link.Waiting) > 0
	switch {
	case t.ready || t.err != nil:
	case t.replica.Watching():
		t.ready = link.CaughtUp
	case len(t.seats) > 0 && t.status() != game.Left:
		t.ready = paused || t.status() == game.Present && link.CaughtUp && (!t.resumed || !link.Frozen)
	case paused && t.resumed && len(t.seats) > 0:
		t.err = errors.New("you had left that table, and too few are still there to let you back in")
	case !link.CaughtUp:
	case t.stay && len(t.seats) == 0 && (match.Room() == 0 || t.status() == game.Present):
		t.ready = true
	case match.Room() == 0 && !match.MayReturn(link.Self):
		t.err = match.Refusal()
	case t.status() == game.Present:
		t.err = errors.New("the table has no seat for you")
	case !slices.ContainsFunc(link.Peers, func(p consensus.PeerInfo) bool { return p.Status == game.Present }):
		t.err = errors.New("everyone has left that table")
	}
}

func (t *Table) status() game.Status {
	if t.link.Self < 0 {
		return game.Left
	}
	return t.link.Peers[t.link.Self].Status
}

func (t *Table) queued() bool { return t.ready && len(t.seats) == 0 && !t.replica.Watching() }

// seat is the one that this peer's person plays.
func (t *Table) seat() int {
	if len(t.seats) == 0 {
		return engine.NoSeat
	}
	return t.seats[0]
}

func (t *Table) view(seat int) engine.View { return t.reader.match.View(seat, t.replica.Peek) }

// Snapshot returns what to show now.
func (t *Table) Snapshot(now time.Duration) Snapshot {
	t.refresh()
	s := Snapshot{
		Table: engine.Clean(t.link.Name, maxTableName), Ready: t.ready, Watching: t.replica.Watching() || t.queued(), Queued: t.queued(),
		Link: t.replica.Info(), Err: t.err,
		View: engine.View{Phase: engine.Lobby, You: engine.NoSeat, Dealer: engine.NoSeat, Caller: engine.NoSeat, Turn: engine.NoSeat},
	}
	s.Clock, _ = t.replica.Clock(now)
	s.News, s.NewsCount = t.news.latest()
	s.Refusals, s.RefusalCount = t.refusals.latest()
	if !t.ready && s.Err == nil {
		s.Err = s.Link.Halted
	}
	if t.reader.match == nil {
		return s
	}
	s.View, s.Pending = t.present(t.seat()), t.pending(t.seat())
	s.Guests, s.Ask = t.guests.snapshot(), t.guests.ask
	if serving := t.guests.serving; s.View.Guests && serving.Addr != "" {
		s.WebURL = "http://" + serving.Addr + "/"
	} else if s.View.Guests {
		s.WebProblem = serving.Problem
	}
	if s.View.Phase == engine.Over && t.reader.proved == t.reader.match.Finished() {
		s.Proved = t.reader.provedHash
	}
	return s
}

// present is a seat's view, paused while the table has no majority.
func (t *Table) present(seat int) engine.View {
	v := t.view(seat)
	if len(t.link.Waiting) > 0 && v.Phase != engine.Over {
		v.Phase, v.Can = engine.Paused, nil
	}
	return v
}

// maxTableName is in characters.
const maxTableName = 40
