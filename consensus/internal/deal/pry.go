package deal

import "lanset/consensus/internal/sealed"

// Pry tries this peer's own secret, and none at all, on every card that was dealt in private
// to another. It reports whether one opened, which must never happen.
func (d *Dealer) Pry() bool {
	for position := 0; d.sealed != nil && position < len(d.sealed.cards); position++ {
		c := &d.sealed.cards[position]
		if c.holder == d.seat.Self || !c.private.Ready() {
			continue
		}
		for _, guess := range [][]byte{d.unmask(c, position), make([]byte, sealed.UnmaskSize)} {
			if _, err := c.private.Open(guess); err == nil {
				return true
			}
		}
	}
	return false
}
