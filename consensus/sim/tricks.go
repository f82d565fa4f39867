package sim

import (
	"slices"
	"time"

	"lanset/consensus/internal/deal"
	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/wire"
)

// A trick is what a changed program does. It sets one of its functions, or leap.
type trick struct {
	name string
	// quiet tricks are masked only while the honest peers can hear each other.
	quiet bool

	// These return what to send one peer in place of the honest code's own item.
	event  func(e *forgedEpoch, to *node, event *wire.Event, item wire.Item) []wire.Item
	status func(e *forgedEpoch, to *node, s *wire.Status, item wire.Item) []wire.Item
	value  func(e *forgedEpoch, v *wire.Value) // spoils a proposal
	// promises picks and spoils those that a proposal carries. The first is the forger's own.
	promises func(e *forgedEpoch, all []*eventlog.Status) []*eventlog.Status
	leap     uint64               // outbids every ballot by so many rounds
	often    func(e *forgedEpoch) // is done a few times a second
}

// forgedMove is the body of a move made in another's name.
const forgedMove = "forged"

var tricks = []trick{
	{name: "signs two versions of an event", event: func(e *forgedEpoch, to *node, event *wire.Event, item wire.Item) []wire.Item {
		if to == e.node(e.victim()) {
			event.Time.Tick++
			item = e.sign(event)
		}
		return []wire.Item{item}
	}},
	{name: "withholds its part of a deal", event: withhold("commit", "reveal", "pledge", "key", "mask", "share")},
	{name: "withholds its shuffle or reveal", event: withhold("shuffle", "reveal")},
	{name: "gives a false proof", event: func(e *forgedEpoch, _ *node, event *wire.Event, item wire.Item) []wire.Item {
		if event.Deal && len(event.Body) > 64 {
			event.Body[len(event.Body)/4] ^= 1
			item = e.sign(event)
		}
		return []wire.Item{item}
	}},
	{name: "moves in another's name", often: func(e *forgedEpoch) {
		victim := e.victim()
		head := e.head(victim, func(wire.Event) bool { return true })
		forged := e.sign(&wire.Event{
			Epoch: e.number, Author: victim, Seq: head.Count + 1, Prev: head.Hash,
			Time: wire.Time{Race: e.n.race, Tick: e.events[[2]int{victim, head.Count}].message.Time.Tick + 1}, Body: []byte(forgedMove),
		})
		for _, peer := range e.others(e.present) {
			e.send(e.node(peer), forged.Encode())
		}
	}},
	{name: "hurries the clock", often: func(e *forgedEpoch) {
		e.n.offset += 1500 * time.Millisecond
		e.n.program.fidget()
	}},
	{name: "backdates a move", quiet: true, status: backdate},
	{name: "reports a false state hash", status: func(e *forgedEpoch, _ *node, s *wire.Status, item wire.Item) []wire.Item {
		if len(e.present) >= 3 { // two peers that differ can only stop
			s.State[0] ^= 1
			item = e.sign(s)
		}
		return []wire.Item{item}
	}},
	{name: "proposes a false state hash", value: func(_ *forgedEpoch, v *wire.Value) { v.State[0] ^= 1 }},
	{name: "proposes a false clock", promises: lie(func(e *forgedEpoch, s *wire.Status) {
		s.More.Tick = int64(e.n.w.random.IntN(2)) * time.Hour.Microseconds()
	})},
	{name: "closes epoch after epoch", value: func(*forgedEpoch, *wire.Value) {}},
	{name: "cuts out the reveals", value: func(e *forgedEpoch, v *wire.Value) {
		for slot, peer := range e.present {
			if head := v.Cut[slot]; head.Count > 0 && deal.Label(e.events[[2]int{peer, head.Count}].message.Body) == "reveal" {
				v.Cut[slot] = e.head(peer, func(event wire.Event) bool { return event.Seq < head.Count })
			}
		}
	}},
	{name: "leaves out promises", promises: func(e *forgedEpoch, all []*eventlog.Status) []*eventlog.Status {
		return all[:len(e.voters)/2+1-e.n.w.random.IntN(2)]
	}},
	{name: "would do without the others", promises: lie(func(e *forgedEpoch, s *wire.Status) {
		s.More.Without, s.More.Retire = e.others(e.voters), e.others(e.voters)
	})},
	{name: "promises that it holds nothing", promises: lie(func(_ *forgedEpoch, s *wire.Status) { clear(s.Counts) })},
	{name: "outbids every ballot", leap: 1},
	{name: "drives the ballots apart", leap: 700},
}

func (t trick) proposes() bool { return t.value != nil || t.promises != nil }

// lie spoils the forger's own promise.
func lie(spoil func(*forgedEpoch, *wire.Status)) func(*forgedEpoch, []*eventlog.Status) []*eventlog.Status {
	return func(e *forgedEpoch, all []*eventlog.Status) []*eventlog.Status {
		spoil(e, &all[0].Status)
		return all
	}
}

// victim is one of the other present peers, or else the forger.
func (e *forgedEpoch) victim() int {
	return e.present[(slices.Index(e.present, e.self)+1)%len(e.present)]
}

func withhold(labels ...string) func(*forgedEpoch, *node, *wire.Event, wire.Item) []wire.Item {
	return func(_ *forgedEpoch, _ *node, event *wire.Event, item wire.Item) []wire.Item {
		if event.Deal && slices.Contains(labels, deal.Label(event.Body)) {
			return nil
		}
		return []wire.Item{item}
	}
}

// backdate lets only its victim see it acknowledge a move, which is then final there.
// The others get a move of its own from just before that one.
func backdate(e *forgedEpoch, _ *node, s *wire.Status, item wire.Item) []wire.Item {
	if len(s.Counts) == 0 {
		return []wire.Item{item}
	}
	head := e.head(e.self, func(wire.Event) bool { return true })
	last := e.events[[2]int{e.self, head.Count}].message
	for slot, peer := range e.present {
		rival := e.events[[2]int{peer, s.Counts[slot]}].message
		before := wire.Time{Race: rival.Time.Race, Tick: rival.Time.Tick - 1}
		if peer == e.self || rival.Deal || rival.Time.Tick < 1 || head.Count == 0 || !last.Time.Before(before) || !e.takeOver() {
			continue
		}
		move := e.sign(&wire.Event{Epoch: e.number, Author: e.self, Seq: head.Count + 1, Prev: head.Hash, Time: before, Body: []byte("copy")})
		for _, other := range e.others(e.present) {
			if other == e.victim() {
				e.send(e.node(other), item.Encode())
			} else {
				e.send(e.node(other), move.Encode())
			}
		}
		e.own.Counts = nil
		return nil
	}
	return []wire.Item{item}
}

// homeAfter is how long after the storm a changed program stays, if it has lied in
// a way that the honest code under it knows nothing of.
const homeAfter = 6 * time.Second

// corrupt changes one peer's program, once three are seated. It plays its trick until
// the storm ends.
func (w *world) corrupt(n *node, t trick) {
	if !n.running() || w.stayers() < 3 || !n.counts() || n.program.standing().Self < 0 {
		if w.storm.on {
			w.after(10*time.Millisecond, func() { w.corrupt(pick(w.random, w.nodes...), t) })
		}
		return
	}
	w.say(n.name + " is a changed program, which " + t.name)
	f := &forger{n: n, key: n.program.Identity(), self: n.program.standing().Self, trick: t, armed: true, epochs: map[epochOf]*forgedEpoch{}}
	n.forger = f
	w.storm.hurt(w.storm.until - w.now)
	f.play()
	w.after(max(w.storm.until-w.now, 0), func() { f.armed = false })
	w.after(max(w.storm.until-w.now, 0)+homeAfter, func() {
		if t.proposes() || t.status != nil || t.leap > 0 {
			w.say(n.name + " goes home")
			n.gone, n.program = true, nil
			w.storm.hurt(0, n)
		}
	})
}

func (f *forger) play() {
	if e := f.epoch(uint64(len(f.n.epochs) - 1)); e != nil && f.n.running() {
		e.strike()
		if f.trick.often != nil {
			f.trick.often(e)
		}
	}
	f.n.w.after(f.n.w.between(0, time.Second), func() {
		if f.armed {
			f.play()
		}
	})
}
