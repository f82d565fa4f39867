package sim

import (
	"iter"
	"time"

	"lanset/consensus/internal/list"
	"lanset/consensus/internal/wire"
	"lanset/consensus/sim/internal/chart"
)

// network carries datagrams badly.
type network struct {
	delay, jitter time.Duration // one way; jitter reorders
	loss          float64
	duplication   float64
	straggling    float64           // the chance that a packet takes up to a second longer
	cuts          map[link]int      // how many faults have cut each link
	packets       int               // sent so far
	drop          func(flight) bool // if set, picks further packets to lose
}

// link is one direction between two nodes.
type link struct{ from, to *node }

// flight is one packet on one link.
type flight struct {
	from, to *node
	data     []byte
	gossip   bool
	lost     bool

	// The narrator and the claimWatcher leave these for its arrival.
	drawn   *chart.Event
	sentAt  time.Duration
	counter int  // the sender's plain Lamport counter
	fresh   bool // it holds a claim that was never sent before
}

// itemsOf yields a packet's items as they are, with no fragments put together.
func itemsOf(packet []byte) iter.Seq[wire.Item] {
	_, items, _ := wire.Split(packet)
	return wire.Items(items)
}

func (w *world) transmit(f flight) {
	switch {
	case f.to == nil:
	case f.from.forger == nil:
		w.launch(f)
	default:
		for _, f.data = range f.from.forger.rewrite(f.to, f.data) {
			w.launch(f)
		}
	}
}

func (w *world) launch(f flight) {
	w.net.packets++
	f.lost = w.net.cuts[link{f.from, f.to}] > 0 || w.chance(w.net.loss) || w.net.drop != nil && w.net.drop(f)
	w.claims.sent(&f)
	w.narrator.sent(&f)
	if f.lost {
		return
	}
	w.carry(f)
	if w.chance(w.net.duplication) {
		w.carry(f)
	}
}

func (w *world) carry(f flight) {
	delay := w.net.delay + f.from.distance + f.to.distance + w.between(0, w.net.jitter)
	if w.chance(w.net.straggling) {
		delay += w.between(0, time.Second)
	}
	w.after(delay, func() {
		f.lost = w.net.cuts[link{f.from, f.to}] > 0 || f.to.program == nil || f.to.asleep
		w.claims.arrived(f)
		w.narrator.arrived(f)
		if !f.lost {
			f.to.receive(f.data)
		}
	})
}

// gossipEvery is how often memberlist empties its queue of broadcasts.
const gossipEvery = 200 * time.Millisecond

// gossip does as memberlist does: at its next round it sends a packet to a random
// member, or to two at a big table.
func (w *world) gossip(from *node, packet []byte) {
	sender := from.program
	w.after(w.between(0, gossipEvery), func() {
		if from.program != sender || !from.running() {
			return
		}
		members := list.Where(w.nodes, func(n *node) bool { return n != from && !n.gone })
		for i := 0; i <= min(len(w.nodes)/10, 1) && len(members) > 0; i++ {
			w.transmit(flight{from: from, to: pick(w, members...), data: packet, gossip: true})
		}
	})
}

// cut stops packets from one group to another, and returns how to mend that.
func (w *world) cut(from, to []*node) (mend func()) {
	change := func(by int) {
		for _, a := range from {
			for _, b := range to {
				w.net.cuts[link{a, b}] += by
			}
		}
	}
	change(1)
	return func() { change(-1) }
}

// part cuts both ways.
func (w *world) part(a, b []*node) (mend func()) {
	there, back := w.cut(a, b), w.cut(b, a)
	return func() { there(); back() }
}

func (n *node) partFrom(others ...*node) (mend func()) { return n.w.part([]*node{n}, others) }
