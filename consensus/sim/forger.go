package sim

import (
	"crypto/ed25519"
	"math"
	"slices"
	"time"

	"lanset/consensus"
	"lanset/consensus/internal/deal"
	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/ledger"
	"lanset/consensus/internal/list"
	"lanset/consensus/internal/paxos"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// forger is the game's one changed program. Its node runs the honest code, and the
// forger sits between that and the simulated network, with its key. So the program
// that people run has no switch that makes it cheat.
type forger struct {
	w      *world
	n      *node
	key    ed25519.PrivateKey
	self   int
	trick  trick
	armed  bool     // the trick is in use
	narrow bool     // on the victim alone
	moves  [][]byte // the bodies of those that it has heard

	in, out wire.Assembler
	epochs  map[epochOf]*forgedEpoch
}

type epochOf struct {
	table  consensus.ID
	number uint64
}

// forgedEpoch is what the forger has seen and said in one epoch.
type forgedEpoch struct {
	*forger
	epochOf
	peers           []consensus.PeerInfo
	present, voters []int
	events          map[eventOf]eventlog.Event
	statuses        map[int]eventlog.Status // the latest of each other peer

	// own is the honest code's latest status, until the forger takes over. From then
	// on it votes by itself, and nothing that the honest code signs goes out.
	own   wire.Status
	taken bool
	value []byte // encoded: its own proposal
}

type eventOf struct{ author, seq int }

// epoch returns nil for an epoch that the honest code has not begun, or is away in.
func (f *forger) epoch(number uint64) *forgedEpoch {
	if peers := f.n.rosterOf(number); f.self >= len(peers) || peers[f.self].Key != f.n.key {
		return nil
	}
	first := f.n.epochs[number]
	id := epochOf{first.Table, number}
	if f.epochs[id] == nil {
		e := &forgedEpoch{
			forger: f, epochOf: id, peers: first.Peers,
			events: map[eventOf]eventlog.Event{}, statuses: map[int]eventlog.Status{},
		}
		for peer, p := range first.Peers {
			if p.Status == game.Present {
				e.present = append(e.present, peer)
			}
			if p.Voter {
				e.voters = append(e.voters, peer)
			}
		}
		f.epochs[id] = e
	}
	if !slices.Contains(f.epochs[id].present, f.self) {
		return nil
	}
	return f.epochs[id]
}

// hear sees a packet before the honest code does.
func (f *forger) hear(packet []byte) {
	header, data, _ := wire.Split(packet)
	open := func(number uint64) *forgedEpoch {
		if e := f.epoch(number); e != nil && header.Table == wire.Tag(e.table[:]) {
			return e
		}
		return nil
	}
	for item := range f.in.Items(header.From, data) {
		var (
			event  wire.Event
			status wire.Status
			ask    wire.Ask
		)
		switch {
		case item.Open(&event) == nil && open(event.Epoch) != nil:
			e := open(event.Epoch)
			e.events[eventOf{event.Author, event.Seq}] = eventlog.Event{Event: event, Item: item}
			if event.Deal && deal.Label(event.Body) != "commit" {
				e.strike()
			} else if !event.Deal && len(event.Body) > 0 {
				f.moves = append(f.moves, event.Body)
			}
		case item.Open(&status) == nil && status.Author != f.self && open(status.Epoch) != nil:
			if e := open(status.Epoch); status.Version > e.statuses[status.Author].Version {
				e.statuses[status.Author] = eventlog.Status{Status: status, Item: item}
				e.vote(status)
			}
		case item.Open(&ask) == nil && open(ask.Epoch) != nil && open(ask.Epoch).taken:
			open(ask.Epoch).announce(f.w.byKey[header.From])
		}
	}
}

// rewrite returns what goes out in place of a packet of the honest code's.
func (f *forger) rewrite(to *node, packet []byte) [][]byte {
	header, data, _ := wire.Split(packet)
	var encoded [][]byte
	for item := range f.out.Items(to.key, data) {
		if f.edit(to, &item) {
			encoded = append(encoded, item.Encode())
		}
	}
	return wire.Pack(header, encoded)
}

// edit changes an item, and reports whether it goes out.
func (f *forger) edit(to *node, item *wire.Item) (sent bool) {
	var (
		event    wire.Event
		status   wire.Status
		decision wire.Decision
		value    wire.Value
	)
	switch {
	case item.Open(&event) == nil && event.Author == f.self && f.epoch(event.Epoch) != nil:
		e := f.epoch(event.Epoch)
		if e.taken && !slices.Equal(e.events[eventOf{f.self, event.Seq}].Item.Sig, item.Sig) {
			return false
		}
		e.events[eventOf{f.self, event.Seq}] = eventlog.Event{Event: event, Item: *item}
		if sent = true; e.deceives(to) && f.trick.event != nil {
			sent = f.trick.event(&event)
			*item = e.sign(&event)
		}
		return sent
	case item.Open(&status) == nil && status.Author == f.self && f.epoch(status.Epoch) != nil:
		e := f.epoch(status.Epoch)
		if e.taken {
			return false
		}
		if e.own = status; e.deceives(to) && f.trick.status != nil {
			f.trick.status(e, &status)
			*item = e.sign(&status)
		}
		return !e.taken // as it may be by that trick
	case item.Open(&decision) == nil && decision.Value.Open(&value) == nil && f.epoch(value.Epoch) != nil:
		return !f.epoch(value.Epoch).taken // it may hold a vote of the honest code's
	}
	return !f.armed || !slices.Contains(f.trick.drops, item.Kind)
}

func (e *forgedEpoch) deceives(to *node) bool {
	return e.armed && (!e.narrow && !e.trick.aimed || to == e.node(e.victim()))
}

func (e *forgedEpoch) sign(m wire.Message) wire.Item { return wire.Sign(m, e.table, e.key) }

func (e *forgedEpoch) send(to *node, items ...[]byte) {
	for _, packet := range wire.Pack(wire.Header{Table: wire.Tag(e.table[:]), From: e.n.key}, items) {
		e.w.launch(flight{from: e.n, to: to, data: packet})
	}
}

func (e *forgedEpoch) node(peer int) *node { return e.w.byKey[e.peers[peer].Key] }

func (e *forgedEpoch) others(peers []int) []int {
	return list.Where(peers, func(peer int) bool { return peer != e.self })
}

// takeOver reports whether the forger now speaks for its node in this epoch. It
// does so only where two honest peers are present, and before any vote of its own.
func (e *forgedEpoch) takeOver() bool {
	if !e.armed || e.taken || len(e.present) < 3 || e.own.Promised > 0 || len(e.own.Counts) == 0 {
		return false
	}
	e.taken, e.own.Version = true, e.own.Version+1000
	return true
}

// strike starts a ballot, if the trick is played in one.
func (e *forgedEpoch) strike() {
	if t := e.trick; (t.proposes() || t.leap > 0) && e.takeOver() {
		e.prepare(0)
	}
}

func (e *forgedEpoch) prepare(above uint64) {
	e.own.Promised = paxos.Ballot(above/wire.MaxPeers+max(e.trick.leap, 1), e.self)
	e.publish()
}

func (e *forgedEpoch) publish() {
	e.own.Version++
	for _, peer := range e.others(e.voters) {
		if !e.narrow || !e.armed || peer == e.victim() {
			e.announce(e.node(peer))
		}
	}
}

func (e *forgedEpoch) announce(to *node) {
	e.send(to, e.sign(&e.own).Encode(), e.value)
}

// vote takes another's new status. The forger accepts whatever is proposed.
func (e *forgedEpoch) vote(s wire.Status) {
	own := &e.own
	switch theirs := paxos.Owner(s.Promised) == s.Author; {
	case !e.taken || s.Promised == 0:
	case e.armed && e.trick.leap > 0 && (theirs && s.Promised > own.Promised || s.Promised == own.Promised):
		e.w.after(e.w.between(0, 200*time.Millisecond), func() { e.prepare(max(s.Promised, own.Promised)) })
	case theirs && s.Promised >= own.Promised && s.Promised > own.Accepted:
		if own.Promised = s.Promised; s.Accepted == s.Promised {
			own.Accepted, own.Value = s.Accepted, s.Value
		}
		e.publish()
	case s.Promised == own.Promised && paxos.Owner(s.Promised) == e.self && e.trick.proposes():
		e.w.after(e.w.between(0, 30*time.Millisecond), e.propose)
	}
}

// propose makes an honest value from the promises at hand, and lets the trick spoil it.
func (e *forgedEpoch) propose() {
	own := &e.own
	if !e.n.running() || own.Accepted > 0 || paxos.Owner(own.Promised) != e.self {
		return
	}
	own.Version++
	mine, reading := &eventlog.Status{Status: *own}, e.n.program.Info().Time
	mine.More.Race, mine.More.Tick, mine.Counts = reading.Race, reading.Tick.Microseconds(), slices.Clone(own.Counts)
	promises := []*eventlog.Status{mine}
	for _, peer := range e.others(e.voters) {
		// To ignore an accepted value would be a lie in a vote, which a majority cannot mask.
		if s := e.statuses[peer]; s.Promised == own.Promised && s.Accepted == 0 && len(s.Counts) > 0 {
			promises = append(promises, &s)
		}
	}
	if !paxos.Majority(len(promises), len(e.voters)) {
		return
	}
	if e.trick.promise != nil {
		e.trick.promise(e, &mine.Status)
	}
	if e.trick.carries != nil {
		promises = promises[:e.trick.carries(e)]
	}
	mine.Item = e.sign(&mine.Status)
	v := wire.Value{Epoch: e.number, Step: own.Step, State: own.State}
	v.More.Proposer, v.More.Protocol = e.self, wire.Protocol
	for _, s := range promises {
		v.More.Promises = append(v.More.Promises, s.Item)
	}
	for slot, count := range ledger.Cut(e.present, promises, -1) {
		v.Cut = append(v.Cut, e.head(e.present[slot], count))
	}
	if e.trick.value != nil {
		e.trick.value(e, &v)
	}
	v.More.Sig = ed25519.Sign(e.key, v.Signed(e.table))
	item := wire.Wrap(&v)
	hash := item.Hash(e.table)
	own.Accepted, own.Value, e.value = own.Promised, hash[:], item.Encode()
	e.publish()
}

// latest is a peer's last event before any gap, or a zero one.
func (e *forgedEpoch) latest(peer int) eventlog.Event {
	return e.events[eventOf{peer, e.head(peer, math.MaxInt).Count}]
}

// forge returns a peer's next move, encoded, and signed with the forger's key.
func (e *forgedEpoch) forge(peer int, at wire.Time, body string) []byte {
	head := e.head(peer, math.MaxInt)
	return e.sign(&wire.Event{
		Epoch: e.number, Author: peer, Seq: head.Count + 1, Prev: head.Hash, Time: at, Body: []byte(body),
	}).Encode()
}

// head names a peer's events as far as they are held, up to so many.
func (e *forgedEpoch) head(peer, most int) (head wire.Head) {
	for head.Count < most {
		next, ok := e.events[eventOf{peer, head.Count + 1}]
		if !ok {
			break
		}
		head = wire.Head{Count: next.Seq, Hash: next.Item.Hash(e.table)}
	}
	return head
}
