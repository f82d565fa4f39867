package sim

import (
	"slices"

	"lanset/consensus/internal/wire"
)

// A cheat runs the honest code, and the simulator rewrites its packets with its
// key. So the program that people run has no switch that makes it cheat.

// rewrite makes n the game's one cheat. edit returns what to send in place of
// one of its own events, if anything.
func (w *world) rewrite(n *node, edit func(to *node, e *wire.Event, item wire.Item) []wire.Item) (stop func()) {
	self := n.program.standing().Self
	if self < 0 || w.stayers() < 3 || slices.ContainsFunc(w.nodes, func(n *node) bool { return n.cheat }) {
		return nil
	}
	n.cheat = true
	n.tamper = func(to *node, packet []byte) []byte {
		header, items, _ := wire.Split(packet)
		var edited [][]byte
		for item := range wire.Items(items) {
			out := []wire.Item{item}
			if e := new(wire.Event); item.Open(e) == nil && e.Author == self {
				out = edit(to, e, item)
			}
			for _, item := range out {
				edited = append(edited, item.Encode())
			}
		}
		if packets := wire.Pack(header, edited); len(packets) > 0 {
			return packets[0]
		}
		return nil
	}
	return func() { n.tamper = nil }
}

// equivocate tells some peers that n's events came a microsecond later.
func (w *world) equivocate(n *node) func() {
	_, fooled := w.sides(n)
	fooled = fooled[:(len(fooled)+1)/2]
	id, key := n.program.standing().ID, n.program.Identity()
	return w.rewrite(n, func(to *node, e *wire.Event, item wire.Item) []wire.Item {
		if slices.Contains(fooled, to) {
			e.Time.Tick++
			item = wire.Sign(e, id, key)
		}
		return []wire.Item{item}
	})
}

// withhold keeps n's part of every deal to itself.
func (w *world) withhold(n *node) func() {
	return w.rewrite(n, func(_ *node, e *wire.Event, item wire.Item) []wire.Item {
		if e.Deal {
			return nil
		}
		return []wire.Item{item}
	})
}
