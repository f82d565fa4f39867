package deal

import "slices"

// ready reports whether a link may be revealed before the roll that will use it.
func (b *beacon) ready(peer int) bool {
	unstarted := func(peer int) bool { return !b.chains[peer].started }
	allCommitted := !slices.ContainsFunc(b.seat.present, unstarted)
	return allCommitted && !b.rolling && !b.chains[peer].in && b.seat.revealsEarly()
}

// RevealEarly returns our link for a roll that is about to be asked for, or nil if it
// cannot be revealed yet. Should no roll follow, see Exposed.
func (d *Dealer) RevealEarly() []byte {
	if d.waiting || d.shape.Sealed || d.shape.Seed != "" || !d.beacon.ready(d.seat.Self) {
		return nil
	}
	return d.beacon.reveal()
}

// Exposed lists the peers whose link for the next roll is out already, with no roll
// under way. The next Begin replaces those links, so the epoch should close.
func (d *Dealer) Exposed() []int {
	return filter(d.seat.present, func(peer int) bool { return !d.beacon.rolling && d.beacon.chains[peer].in })
}
