package sim

import (
	"time"

	"lanset/consensus"
)

// network carries datagrams badly.
type network struct {
	delay, jitter time.Duration // one way; jitter reorders
	loss          float64
	duplication   float64
	straggling    float64      // the chance that a packet takes up to a second longer
	cuts          map[link]int // how many faults have cut each link
}

// link is one direction between two nodes.
type link struct{ from, to *node }

func (w *world) transmit(from *node, packet consensus.Packet) {
	w.packets++
	to := w.byKey[packet.To]
	if to == nil || w.net.cuts[link{from, to}] > 0 || w.chance(w.net.loss) {
		return
	}
	if from.tamper != nil {
		if packet.Data = from.tamper(to, packet.Data); packet.Data == nil {
			return
		}
	}
	w.carry(from, to, packet.Data)
	if w.chance(w.net.duplication) {
		w.carry(from, to, packet.Data)
	}
}

func (w *world) carry(from, to *node, data []byte) {
	delay := w.net.delay + from.distance + to.distance + w.between(0, w.net.jitter)
	if w.chance(w.net.straggling) {
		delay += w.between(0, time.Second)
	}
	w.after(delay, func() {
		if w.net.cuts[link{from, to}] == 0 {
			to.receive(data)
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
