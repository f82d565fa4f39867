package sim

import (
	"crypto/sha256"
	"regexp"
	"slices"
	"time"

	"lanset/consensus/internal/deal"
	"lanset/consensus/internal/wire"
	"lanset/engine/seats"
)

// A trick is what a changed program does. It sets one of its functions, or leap.
type trick struct {
	name string
	// quiet tricks are masked only while the honest peers can hear each other.
	quiet bool
	// narrow tricks may be played on one peer alone, while the rest get the truth.
	narrow bool
	// aimed tricks always are.
	aimed bool

	// These edit the honest code's own item on its way to one peer.
	event  func(event *wire.Event) (sent bool)
	status func(e *forgedEpoch, s *wire.Status)

	// These spoil a proposal: the forger's own promise in it, how many promises it carries, or the rest.
	promise func(e *forgedEpoch, s *wire.Status)
	carries func(e *forgedEpoch) int
	value   func(e *forgedEpoch, v *wire.Value)

	leap  uint64               // outbids every ballot by so many rounds
	drops []wire.Kind          // keeps back what is not its own event or status
	often func(e *forgedEpoch) // is done a few times a second
}

// idleHub is played only at a table that is big enough to have a hub.
var idleHub = trick{name: "passes nothing on", drops: []wire.Kind{wire.KindBundle, wire.KindEvent, wire.KindStatus}}

const crafts = "crafts moves"

// forgedMove is the body of a move made in another's name.
const forgedMove = "forged"

var tricks = []trick{
	{name: "signs two versions of an event", aimed: true, event: func(event *wire.Event) bool {
		event.Time.Tick++
		return true
	}},
	{
		name: "withholds its part of a deal", narrow: true,
		event: withhold("commit", "reveal", "pledge", "key", "mask", "share"),
	},
	{name: "withholds its shuffle or reveal", narrow: true, event: withhold("shuffle", "reveal")},
	{name: "gives a false proof", narrow: true, event: func(event *wire.Event) bool {
		if event.Deal && len(event.Body) > 64 {
			event.Body[len(event.Body)/4] ^= 1
		}
		return true
	}},
	{name: "adds a junk proof to its moves", event: editMoves(func(event *wire.Event) { event.Proof = []byte{1} })},
	{name: "stamps its moves in the race before", event: editMoves(func(event *wire.Event) {
		event.Time = wire.Time{Race: max(event.Time.Race-1, 0), Tick: event.Time.Tick + time.Second.Microseconds()}
	})},
	{
		name: "says farewell and stays", drops: []wire.Kind{wire.KindMemberRequest, wire.KindGoodbye},
		often: func(e *forgedEpoch) {
			// A restart makes the honest code forget that it was leaving.
			e.n.program.Leave(e.n.clock())
			e.n.flush()
			e.n.kill()
			e.n.restart()
		},
	},
	{name: "takes a guest's lock for its own", often: relock},
	{name: crafts, often: craft},
	{name: "moves in another's name", often: func(e *forgedEpoch) {
		latest := e.latest(e.victim())
		forged := e.forge(e.victim(), wire.Time{Race: e.n.race, Tick: latest.Time.Tick + 1}, forgedMove)
		for _, peer := range e.others(e.present) {
			e.send(e.node(peer), forged)
		}
	}},
	{name: "hurries the clock", often: func(e *forgedEpoch) {
		e.n.skew(1500 * time.Millisecond)
		e.w.fidget(e.n)
	}},
	{name: "backdates a move", quiet: true, status: backdate},
	{name: "reports a false state hash", narrow: true, status: func(e *forgedEpoch, s *wire.Status) {
		if len(e.present) >= 3 { // two peers that differ can only stop
			s.State[0] ^= 1
		}
	}},
	{name: "promises events that nobody has", narrow: true, status: func(_ *forgedEpoch, s *wire.Status) {
		for slot := range s.Counts {
			s.Counts[slot] += int(min(s.Promised, 3))
		}
	}},
	{name: "proposes a false state hash", value: func(_ *forgedEpoch, v *wire.Value) { v.State[0] ^= 1 }},
	{name: "proposes a false clock", promise: func(e *forgedEpoch, s *wire.Status) {
		s.More.Tick = int64(e.w.random.IntN(2)) * time.Hour.Microseconds()
	}},
	{name: "closes epoch after epoch", narrow: true, value: func(*forgedEpoch, *wire.Value) {}},
	{name: "cuts out the reveals", value: func(e *forgedEpoch, v *wire.Value) {
		for slot, peer := range e.present {
			if head := v.Cut[slot]; head.Count > 0 && deal.Label(e.events[eventOf{peer, head.Count}].Body) == "reveal" {
				v.Cut[slot] = e.head(peer, head.Count-1)
			}
		}
	}},
	{name: "leaves out promises", carries: func(e *forgedEpoch) int { return len(e.voters)/2 + 1 - e.w.random.IntN(2) }},
	{name: "would do without the others", promise: func(e *forgedEpoch, s *wire.Status) {
		s.More.Without, s.More.Retire = e.others(e.voters), e.others(e.voters)
	}},
	{name: "promises that it holds nothing", promise: func(_ *forgedEpoch, s *wire.Status) { clear(s.Counts) }},
	{name: "outbids every ballot", narrow: true, leap: 1},
	{name: "drives the ballots apart", narrow: true, leap: 700},
}

func (t trick) proposes() bool { return t.value != nil || t.promise != nil || t.carries != nil }

// victim is one of the other present peers, or else the forger.
func (e *forgedEpoch) victim() int {
	return e.present[(slices.Index(e.present, e.self)+1)%len(e.present)]
}

func withhold(labels ...string) func(*wire.Event) bool {
	return func(event *wire.Event) bool {
		return !event.Deal || !slices.Contains(labels, deal.Label(event.Body))
	}
}

func editMoves(edit func(*wire.Event)) func(*wire.Event) bool {
	return func(event *wire.Event) bool {
		if !event.Deal && len(event.Body) > 0 {
			edit(event)
		}
		return true
	}
}

// uncrafted moves set names, by which the referee knows people, or rules, which could make a game endless.
var uncrafted = regexp.MustCompile("rename|add-guest|rules")

// craft makes anybody's moves its own, most of them with one byte changed.
func craft(e *forgedEpoch) {
	for range min(len(e.moves), 4) {
		body := slices.Clone(pick(e.w, e.moves...))
		if e.w.chance(0.8) {
			body[e.w.random.IntN(len(body))] = byte(e.w.random.IntN(24))
		}
		if !uncrafted.Match(body) {
			e.submit(body)
		}
	}
}

// relock seats a guest of its own, and then moves that seat to the lock of another's.
func relock(e *forgedEpoch) {
	secret := e.n.secret[:]
	lock := sha256.Sum256(secret)
	e.submit(seats.Move{Verb: seats.Sit, Name: "decoy", Lock: lock[:]}.Encode())
	for _, body := range e.moves {
		if move, ok := seats.Decode(body); ok && len(move.Lock) > 0 && e.w.chance(0.5) {
			e.submit(seats.Move{Verb: seats.Take, By: e.w.random.IntN(8), Secret: secret, Lock: move.Lock}.Encode())
		}
	}
}

func (e *forgedEpoch) submit(body []byte) {
	_ = e.n.program.Submit(e.n.clock(), body, nil) // a cheat can be refused too
	e.n.flushIn(0)
}

// backdate lets only its victim see it acknowledge a move, which is then final there.
// The others get a move of its own from just before that one.
func backdate(e *forgedEpoch, s *wire.Status) {
	if len(s.Counts) == 0 {
		return
	}
	latest := e.latest(e.self)
	for slot, peer := range e.present {
		rival := e.events[eventOf{peer, s.Counts[slot]}]
		before := wire.Time{Race: rival.Time.Race, Tick: rival.Time.Tick - 1}
		fits := peer != e.self && !rival.Deal && rival.Time.Tick >= 1 && latest.Seq > 0 && latest.Time.Before(before)
		if !fits || !e.takeOver() {
			continue
		}
		for _, other := range e.others(e.present) {
			if other == e.victim() {
				e.send(e.node(other), e.sign(s).Encode())
			} else {
				e.send(e.node(other), e.forge(e.self, before, "copy"))
			}
		}
		e.own.Counts = nil
		return
	}
}

// homeAfter is how long after the storm a changed program stays, if it has lied in
// a way that the honest code under it knows nothing of.
const homeAfter = 6 * time.Second

// corrupt changes one peer's program, once three are seated. It plays its trick until
// the storm ends.
func (w *world) corrupt(n *node, t trick) {
	if at := w.nodes[0]; t.name == idleHub.name && at.running() {
		if s := at.program.Info(); len(s.Peers) == len(w.nodes) {
			n = w.byKey[s.Peers[int(s.Epoch)%len(s.Peers)].Key]
		}
	}
	if !n.seated() || w.stayers() < max(3, len(w.nodes)-2) {
		if w.storm.on {
			w.after(10*time.Millisecond, func() { w.corrupt(pick(w, w.nodes...), t) })
		}
		return
	}
	f := n.change(t)
	w.storm.cheat = n
	if f.narrow = t.narrow && w.chance(0.5); f.narrow {
		t.name += ", to one peer"
	}
	w.say(n.name + " is a changed program, which " + t.name)
	lasting := max(w.storm.until-w.now, 0)
	w.after(lasting, func() { f.armed = false })
	if t.proposes() || t.status != nil || t.leap > 0 || t.drops != nil {
		lasting += homeAfter
		w.after(lasting, n.goHome)
	}
	w.storm.hurt(lasting)
	f.play()
}

func (n *node) change(t trick) *forger {
	n.forger = &forger{
		w: n.w, n: n, key: n.program.Identity(), self: n.program.Info().Self,
		trick: t, armed: true, epochs: map[epochOf]*forgedEpoch{},
	}
	return n.forger
}

func (f *forger) play() {
	if e := f.epoch(f.n.last.Epoch); e != nil && f.n.running() {
		e.strike()
		if f.trick.often != nil {
			f.trick.often(e)
		}
	}
	f.w.after(f.w.between(0, time.Second), func() {
		if f.armed {
			f.play()
		}
	})
}
