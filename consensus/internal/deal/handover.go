package deal

import "slices"

// A member that leaves on purpose hands its share of the key to those who stay, so
// that it still takes just a majority of them to open a card. It first writes a
// farewell. The order of the farewells then says which leavers publish their shares:
// one for every two members that go, and never so many that one member is enough.

// Leave starts this peer's handover, if it has a share to hand over.
func (d *Dealer) Leave() { d.seat.leaving, d.quiet = true, false }

// HandingOver reports whether this peer's handover is not yet final. It cannot begin
// until the deck is shuffled.
func (d *Dealer) HandingOver() bool { return d.sealed != nil && d.sealed.ring.nextHandover() != 0 }

// Missing lists the away members for whom the outstanding request has to wait.
func (d *Dealer) Missing() []int {
	if !d.waiting || d.sealed == nil || !d.sealed.shuffled() || d.sealed.ring.usable() {
		return nil
	}
	return filter(d.sealed.ring.keepers(), func(peer int) bool { return d.seat.isVoter(peer) && !d.seat.isPresent(peer) })
}

// handover is what is final of the members' leaving.
type handover struct {
	leavers    []int // have said farewell
	publishers []int // those of them that are to publish
	published  []int
	written    kind // the latest that Due has returned in this epoch
}

// keepers lists the members whose shares are still secret.
func (k *keyring) keepers() []int {
	return filter(k.members, func(peer int) bool { return !slices.Contains(k.published, peer) })
}

// needed is how many of the keepers it takes to open a card.
func (k *keyring) needed() int { return k.ceremony.Threshold() - len(k.published) }

// nextHandover returns what this peer has yet to write, or 0.
func (k *keyring) nextHandover() kind {
	switch self := k.seat.Self; {
	case !k.seat.leaving || k.seat.Protocol < 2 || !k.seat.isPresent(self) || k.member(self) < 0 || k.needed() <= 2:
	case !slices.Contains(k.leavers, self):
		return kindFarewell
	case slices.Contains(k.publishers, self) && !slices.Contains(k.published, self):
		return kindHandover
	}
	return 0
}

func (k *keyring) dueHandover() (message, bool) {
	m := message{kind: k.nextHandover()}
	if m.kind == 0 || m.kind == k.written {
		return m, false
	}
	k.written = m.kind
	if m.kind == kindHandover {
		own, _ := k.share()
		if own == nil {
			return m, false
		}
		m.payload = own.Publish()
	}
	return m, true
}

func (k *keyring) applyHandover(author int, m message) *Fault {
	switch {
	case k.member(author) < 0 || slices.Contains(k.published, author):
	case m.kind == kindFarewell && !slices.Contains(k.leavers, author):
		k.leavers = append(k.leavers, author)
		stayers := filter(k.members, func(peer int) bool { return k.seat.isVoter(peer) && !slices.Contains(k.leavers, peer) })
		if k.key.Threshold()-len(k.publishers) > max(len(stayers)/2+1, 2) {
			k.publishers = append(k.publishers, author)
		}
	case m.kind == kindHandover && slices.Contains(k.publishers, author):
		if k.key.AddPublished(k.member(author), m.payload) != nil {
			return cheat(author, "handed over a false share of the deck's key")
		}
		k.published = append(k.published, author)
	}
	return nil
}
