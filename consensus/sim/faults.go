package sim

import (
	"slices"
	"time"

	"lanset/consensus/internal/list"
	"lanset/consensus/internal/wire"
	"lanset/consensus/sim/internal/referee"
)

// storm is all that goes wrong in a world.
type storm struct {
	w      *world
	on     bool
	until  time.Duration
	quiet  bool    // no machine or link fails
	ambush float64 // the chance that a fault strikes just as a peer votes
	trick  string  // of the changed program, if there is to be one
	cheat  *node   // once it is picked
	needed int     // peers, without which the game cannot go on
	struck map[string]int
	// trouble is when a fault may have delayed anyone.
	trouble referee.Spans
	skews   referee.Spans // of any clock
}

// hurt notes a fault that touches some nodes, from now and for some time.
func (s *storm) hurt(lasting time.Duration, nodes ...*node) {
	span := s.w.span(lasting)
	s.trouble = append(s.trouble, span)
	for _, n := range nodes {
		n.hurt = append(n.hurt, span)
	}
}

// weather picks how bad the network is.
func (s *storm) weather() {
	w, net := s.w, &s.w.net
	net.delay = pick(w, 200*time.Microsecond, 2*time.Millisecond, 20*time.Millisecond)
	net.jitter = pick(w, time.Millisecond, 10*time.Millisecond)
	for _, n := range w.nodes {
		n.drift = (w.random.Float64() - 0.5) / 50
	}
	if s.struck["clock drift"]++; s.quiet {
		return
	}
	net.jitter = pick(w, net.jitter, net.jitter, 60*time.Millisecond)
	net.loss = pick(w, 0, 0.02, 0.1, 0.3)
	net.duplication = pick(w, 0, 0.05, 0.2)
	net.straggling = pick(w, 0, 0.01, 0.1)
	s.ambush = pick(w, 0, 0.1, 0.5)
	for name, chance := range map[string]float64{
		"loss": net.loss, "duplication": net.duplication, "delay and reordering": net.straggling,
	} {
		if chance > 0 {
			s.struck[name]++
		}
	}
	if net.loss+net.straggling > 0 {
		s.hurt(s.until-w.now+time.Second, w.nodes...)
	}
}

// reach is whom a fault touches.
type reach int

const (
	nobody reach = iota
	itsNode
	everyone
)

// A fault strikes one node. If it lasts, it returns how to heal it.
type fault struct {
	name   string
	weight int
	reach  reach
	strike func(n *node) (heal func())
}

var faults = []fault{
	{"partition", 6, everyone, func(n *node) func() { return n.w.part(n.sides()) }},
	{"one-way partition", 4, everyone, func(n *node) func() {
		a, b := n.sides()
		if n.w.chance(0.5) {
			a, b = b, a
		}
		return n.w.cut(a, b)
	}},
	{"broken link", 3, everyone, func(n *node) func() { return n.partFrom(pick(n.w, n.w.nodes...)) }},
	{"flapping", 2, nobody, flap},
	{"crash", 6, itsNode, func(n *node) func() { n.kill(); return n.restart }},
	{"power loss in a sync", 4, itsNode, func(n *node) func() {
		n.disk.dying = true
		return func() { n.disk.dying = false }
	}},
	{"crash of all", 1, everyone, crashAll},
	{"full disk", 2, itsNode, func(n *node) func() {
		n.disk.full = true
		return func() { n.disk.full = false }
	}},
	{"pause", 3, itsNode, func(n *node) func() { return n.pause(false) }},
	{"sleep", 3, itsNode, func(n *node) func() { return n.pause(true) }},
	{"clock jump", 1, everyone, func(n *node) func() { n.skew(n.w.between(0, time.Minute)); return nil }},
	{"carry on", 1, everyone, func(struck *node) func() {
		for _, n := range struck.w.nodes {
			if n.running() && n.w.storm.needed <= 1 && n.w.chance(0.7) {
				n.controls.carryOn()
			}
		}
		return nil
	}},
	// Only these last three come in a quiet game.
	{"join", 1, nobody, func(n *node) func() { return latecomer(n, false) }},
	{"spectator", 1, nobody, func(n *node) func() { return latecomer(n, true) }},
	{"leave", 1, nobody, func(n *node) func() { n.walkOut(n.w.chance(0.5)); return nil }},
}

// begin lets faults strike for a time, after which all are healed. Most tables of three
// or more have a changed program too.
func (s *storm) begin(lasting time.Duration) {
	w := s.w
	changed := len(w.nodes) > max(2, s.needed) && w.chance(0.8)
	s.on, s.until, s.quiet = true, w.now+lasting, w.chance(0.2) || changed && w.chance(0.4)
	s.weather()
	if changed {
		t := pick(w, list.Where(tricks, func(t trick) bool { return s.quiet || !t.quiet })...)
		if len(w.nodes) > 12 && w.chance(0.5) {
			t = idleHub
		}
		s.trick = t.name
		w.after(w.between(0, 500*time.Millisecond), func() { w.corrupt(pick(w, w.nodes...), t) })
	}
	// Each game has only some kinds, so that the rare ones get their turn.
	var deck []fault
	for i, f := range faults {
		if harmless := i >= len(faults)-3; harmless && w.chance(0.3) || !harmless && !s.quiet && w.chance(0.6) {
			deck = append(deck, slices.Repeat([]fault{f}, f.weight)...)
		}
	}
	gap := pick(w, 500*time.Millisecond, 2*time.Second, 4*time.Second)
	for at := w.between(0, gap); at < lasting && len(deck) > 0; at += w.between(0, gap) {
		w.after(at, func() { s.strike(pick(w, deck...), pick(w, w.nodes...)) })
	}
	w.chatter(pick(w, 300*time.Millisecond, 2*time.Second, 2*time.Second), s.until)
	w.after(lasting, func() {
		w.say("all is healed")
		s.on, w.net.loss, w.net.straggling = false, 0, 0
	})
}

func (s *storm) strike(f fault, n *node) {
	if !n.running() {
		return
	}
	w := s.w
	w.say(f.name + " at " + n.name)
	s.struck[f.name]++
	lasting := w.between(0, pick(w, 100*time.Millisecond, 3*time.Second, 6*time.Second))
	heal := f.strike(n)
	if f.reach != nobody {
		s.heal(lasting, heal, [][]*node{itsNode: {n}, everyone: w.nodes}[f.reach]...)
	}
}

// heal mends a fault that touches some nodes after a while, and no later than the storm's end.
func (s *storm) heal(wait time.Duration, mend func(), nodes ...*node) {
	wait = max(min(wait, s.until-s.w.now), 0)
	if s.hurt(wait, nodes...); mend != nil {
		s.w.after(wait, mend)
	}
}

// chatter has the players do things at odd moments until a time, so that there are
// events in flight whose order matters.
func (w *world) chatter(gap, until time.Duration) {
	if n := pick(w, w.nodes...); n.running() {
		w.fidget(n)
	}
	if w.now < until {
		w.after(w.between(0, gap), func() { w.chatter(gap, until) })
	}
}

// sides splits the nodes in two at random, with n on the first side.
func (n *node) sides() (a, b []*node) {
	share := pick(n.w, 0, 0.4)
	for _, other := range n.w.nodes {
		if other == n || n.w.chance(share) {
			a = append(a, other)
		} else {
			b = append(b, other)
		}
	}
	return a, b
}

func flap(n *node) func() {
	w := n.w
	for at := w.now; at < w.storm.until; at += w.between(time.Second, 3*time.Second) {
		w.after(at-w.now, func() { w.storm.heal(w.between(0, 3*time.Second), n.partFrom(w.nodes...), w.nodes...) })
	}
	return nil
}

func (w *world) crash(n *node, down time.Duration) {
	w.say(n.name + " crashes")
	n.kill()
	w.storm.heal(down, n.restart, n)
}

func crashAll(struck *node) func() {
	w := struck.w
	for _, n := range w.nodes {
		if n.program != nil {
			w.crash(n, w.between(0, 2*time.Second))
		}
	}
	return nil
}

func latecomer(via *node, watch bool) func() {
	w := via.w
	tries := w.storm.struck["join"] + w.storm.struck["spectator"]
	if (tries == 1 || tries <= 3 && w.chance(0.2)) && via.progress().Ready && via.counts() {
		w.machine().join(via, watch)
	}
	return nil
}

// stayers counts the honest players that mean to see the game out.
func (w *world) stayers() int { return len(list.Where(w.nodes, (*node).seated)) }

// walkOut has a node leave, unless the table needs it. It may come back a little later.
func (n *node) walkOut(comesBack bool) {
	needed := max(n.w.storm.needed, 1)
	if n.w.storm.trick != "" {
		needed++ // the cheat may not have been picked yet
	}
	if n.counts() && n.w.stayers() > needed {
		n.comesBack = comesBack
		n.leave()
	}
}

// lieInWait strikes just after a node has sent its vote on closing an epoch. The
// mistakes that one can make in a Paxos hide in those few milliseconds.
func (s *storm) lieInWait(n *node, packet []byte) {
	for item := range itemsOf(packet) {
		var status wire.Status
		if item.Open(&status) != nil || status.Promised == 0 {
			continue
		}
		cast := vote{status.Epoch, status.Promised, status.Accepted}
		if cast != n.voted && s.w.chance(s.ambush) && (cast.accepted == cast.promised || s.w.chance(0.3)) {
			s.ambushVoter(n)
		}
		n.voted = cast
		return
	}
}

type vote struct{ epoch, promised, accepted uint64 }

func (s *storm) ambushVoter(n *node) {
	w := s.w
	s.struck["fault during a vote"]++
	if w.chance(0.5) {
		w.crash(n, w.between(0, 50*time.Millisecond))
		n = pick(w, w.nodes...)
	}
	w.say("partition during a vote at " + n.name)
	s.heal(w.between(time.Second, 5*time.Second), w.part(n.sides()), w.nodes...)
}
