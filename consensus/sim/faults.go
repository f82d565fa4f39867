package sim

import (
	"slices"
	"strings"
	"time"

	"lanset/consensus/internal/wire"
)

// weather picks how bad this game's network is.
func (w *world) weather() {
	w.net.delay = pick(w.random, 200*time.Microsecond, 2*time.Millisecond, 20*time.Millisecond)
	if w.quiet {
		w.net.jitter = pick(w.random, time.Millisecond, 10*time.Millisecond)
		return
	}
	w.net.jitter = pick(w.random, time.Millisecond, 10*time.Millisecond, 60*time.Millisecond)
	w.net.loss = pick(w.random, 0, 0.02, 0.1, 0.3)
	w.net.duplication = pick(w.random, 0, 0.05, 0.2)
	w.net.straggling = pick(w.random, 0, 0.01, 0.1)
	w.ambush = pick(w.random, 0, 0.1, 0.5)
	for name, chance := range map[string]float64{"loss": w.net.loss, "duplication": w.net.duplication, "delay and reordering": w.net.straggling} {
		if chance > 0 {
			w.faults[name]++
		}
	}
}

// A fault strikes one node. If it lasts, it returns how to heal it.
type fault struct {
	name   string
	weight int
	strike func(w *world, n *node) (heal func())
}

var faults = []fault{
	{"partition", 6, func(w *world, n *node) func() { return w.part(w.sides(n)) }},
	{"one-way partition", 4, func(w *world, n *node) func() {
		a, b := w.sides(n)
		if w.chance(0.5) {
			a, b = b, a
		}
		return w.cut(a, b)
	}},
	{"broken link", 3, func(w *world, n *node) func() { return w.part([]*node{n}, []*node{pick(w.random, w.nodes...)}) }},
	{"flapping", 2, (*world).flap},
	{"crash", 6, func(_ *world, n *node) func() { n.kill(); return n.restart }},
	{"power loss in a sync", 4, func(_ *world, n *node) func() {
		n.disk.dying = true
		return func() { n.disk.dying = false }
	}},
	{"crash of all", 1, (*world).crashAll},
	{"full disk", 2, func(_ *world, n *node) func() {
		n.disk.full = true
		return func() { n.disk.full = false }
	}},
	{"pause", 3, func(_ *world, n *node) func() { return n.pause(false) }},
	{"sleep", 3, func(_ *world, n *node) func() { return n.pause(true) }},
	{"clock jump", 1, func(w *world, n *node) func() { n.offset += w.between(0, time.Minute); return nil }},
	{"join", 2, func(w *world, n *node) func() { return w.latecomer(n, false) }},
	{"spectator", 1, func(w *world, n *node) func() { return w.latecomer(n, true) }},
	{"leave", 1, (*world).walkOut},
	{"carry on", 1, func(w *world, _ *node) func() {
		for _, n := range w.nodes {
			if n.running() && w.chance(0.7) {
				n.program.carryOn()
			}
		}
		return nil
	}},
}

// harmless lists the faults of a quiet game.
var harmless = []string{"join", "spectator", "leave"}

// storm lets faults strike until a time, by which all are healed. Over half of the
// tables of three or more have a changed program too.
func (w *world) storm(until time.Duration) {
	changed := len(w.nodes) >= 3 && w.chance(0.55)
	w.quiet = w.chance(0.05) || changed && w.chance(0.5)
	w.weather()
	w.storming, w.calmAt = true, until
	if changed {
		t := pick(w.random, slices.DeleteFunc(slices.Clone(tricks), func(t trick) bool { return t.quiet && !w.quiet })...)
		w.after(w.between(0, 500*time.Millisecond), func() { w.corrupt(pick(w.random, w.nodes...), t) })
	}
	if !w.quiet {
		w.faults["clock drift"]++
		for _, n := range w.nodes {
			n.drift, n.lag = (w.random.Float64()-0.5)/50, pick(w.random, 2*time.Millisecond, 50*time.Millisecond, 300*time.Millisecond)
		}
	}
	// Each game has only some kinds, so that the rare ones get their turn.
	var deck []fault
	for _, f := range faults {
		if w.chance(0.6) && (!w.quiet || slices.Contains(harmless, f.name)) {
			deck = append(deck, slices.Repeat([]fault{f}, f.weight)...)
		}
	}
	gap := pick(w.random, 500*time.Millisecond, 2*time.Second, 4*time.Second)
	for at := w.between(0, gap); at < until && len(deck) > 0; at += w.between(0, gap) {
		w.after(at, func() { w.strike(pick(w.random, deck...), pick(w.random, w.nodes...)) })
	}
	w.chatter(pick(w.random, 100*time.Millisecond, time.Second))
	w.after(until, func() {
		w.say("all is healed")
		w.storming = false
		w.net.loss, w.net.straggling = 0, 0
	})
}

func (w *world) strike(f fault, n *node) {
	if !n.running() {
		return
	}
	w.say(f.name + " at " + n.name)
	w.faults[f.name]++
	if heal := f.strike(w, n); heal != nil {
		w.later(w.between(0, pick(w.random, 100*time.Millisecond, 2*time.Second, 5*time.Second)), heal)
	}
}

// later heals a fault after a while, and no later than the storm's end.
func (w *world) later(wait time.Duration, heal func()) {
	w.after(max(min(wait, w.calmAt-w.now), 0), heal)
}

// chatter has the players do things at odd moments, so that there are always
// events in flight whose order matters.
func (w *world) chatter(gap time.Duration) {
	if n := pick(w.random, w.nodes...); n.running() {
		n.program.fidget()
	}
	if w.storming {
		w.after(w.between(0, gap), func() { w.chatter(gap) })
	}
}

// sides splits the nodes in two at random, with n on the first side.
func (w *world) sides(n *node) (a, b []*node) {
	share := pick(w.random, 0, 0.4)
	for _, other := range w.nodes {
		if other == n || w.chance(share) {
			a = append(a, other)
		} else {
			b = append(b, other)
		}
	}
	return a, b
}

func (w *world) flap(n *node) func() {
	for at := time.Duration(0); at < 8*time.Second; at += w.between(time.Second, 3*time.Second) {
		w.after(at, func() { w.later(w.between(0, 1500*time.Millisecond), w.part([]*node{n}, w.nodes)) })
	}
	return nil
}

func (w *world) crash(n *node, down time.Duration) {
	w.say(n.name + " crashes")
	n.kill()
	w.later(down, n.restart)
}

func (w *world) crashAll(*node) func() {
	for _, n := range w.nodes {
		if n.program != nil {
			w.crash(n, w.between(0, 2*time.Second))
		}
	}
	return nil
}

func (w *world) latecomer(via *node, watch bool) func() {
	if len(w.nodes) < w.expected+3 && via.program.standing().ready && via.counts() {
		if _, err := w.join(via, watch); err != nil {
			w.fail(survival, "nobody can join: %w", err)
		}
	}
	return nil
}

// stayers counts the honest players that mean to see the game out.
func (w *world) stayers() int {
	return len(slices.DeleteFunc(slices.Clone(w.nodes), func(n *node) bool {
		return !n.counts() || !n.running() || n.program.standing().Self < 0
	}))
}

func (w *world) walkOut(n *node) func() {
	if w.stayers() > 1 && (w.trick == "" || w.stayers() > 2) {
		n.leave()
	}
	return nil
}

// lieInWait strikes just after a node has sent its vote on closing an epoch. The
// mistakes that one can make in a Paxos hide in those few milliseconds.
func (w *world) lieInWait(n *node, packet []byte) {
	_, items, _ := wire.Split(packet)
	for item := range wire.Items(items) {
		var s wire.Status
		if item.Open(&s) != nil || s.Promised == 0 {
			continue
		}
		vote := vote{s.Epoch, s.Promised, s.Accepted}
		if vote == n.voted {
			return
		}
		n.voted = vote
		if !w.chance(w.ambush) || s.Accepted != s.Promised && w.chance(0.7) {
			return
		}
		w.faults["fault during a vote"]++
		w.ambushVoter(n)
		return
	}
}

type vote struct{ epoch, promised, accepted uint64 }

func (w *world) ambushVoter(n *node) {
	if w.chance(0.5) {
		w.crash(n, w.between(0, 50*time.Millisecond))
		n = pick(w.random, w.nodes...)
	}
	a, b := w.sides(n)
	var names []string
	for _, n := range a {
		names = append(names, n.name)
	}
	w.say(strings.Join(names, " and ") + " cut off during a vote")
	w.later(w.between(time.Second, 3*time.Second), w.part(a, b))
}
