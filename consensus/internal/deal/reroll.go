package deal

import "slices"

// begin goes on with a roll whose links may have been seen, if all who still owe one
// are present: closing an epoch then gets nobody another roll. Otherwise it discards
// the old links, and returns those for whose sake it has.
func (b *beacon) begin() []int {
	missing := b.missing()
	revealing := b.rolling && len(b.uncommitted()) == 0
	// A roll with no link written had not got going, and is nobody's fault.
	begun := b.rolling && len(missing) < len(b.rollers) || revealing && b.seat.Trimmed
	if !b.seat.restartsEachEpoch() {
		missing = filter(missing, func(peer int) bool { return !b.seat.isPresent(peer) })
		if revealing && len(missing) == 0 && b.table == b.seat.Table {
			b.chains = append(b.chains, make([]chain, len(b.seat.Peers)-len(b.chains))...)
			b.committed, b.revealed = false, 0
			return nil
		}
	}
	if !begun {
		missing = nil
	}
	for _, peer := range missing {
		if !slices.Contains(b.benched, peer) {
			b.benched = append(b.benched, peer)
		}
	}
	b.table, b.epoch = b.seat.Table, b.seat.Number
	b.chains = make([]chain, len(b.seat.Peers))
	b.committed, b.revealed = false, 0
	b.rollers = filter(b.seat.present, func(peer int) bool { return !slices.Contains(b.benched, peer) })
	// Whoever closes an epoch can leave links out of its cut. If a minority
	// could roll alone, it could bench every honest peer and pick the cards.
	if 2*len(b.rollers) <= len(b.seat.present) {
		b.rollers = b.seat.present
	}
	return missing
}
