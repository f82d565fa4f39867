package deal

import "slices"

// A member that leaves on purpose hands its share of the key to those who stay, so
// that it still takes just a majority of them to open a card. It first writes a
// farewell. It then publishes its share if the number needed stays a majority of all
// the other members, and more than one. Whoever is still a voter counts, whatever it
// has said: a changed program could say farewell and stay. So members that leave
// together take turns.

// Leave starts this peer's handover, if it has a share to hand over.
func (d *Dealer) Leave() { d.seat.leaving, d.quiet = true, false }

// HandingOver reports whether this peer's handover is not yet final. It cannot begin
// until the deck is shuffled.
func (d *Dealer) HandingOver() bool {
	return d.sealed != nil && (d.sealed.ring.nextHandover() != 0 || d.sealed.ring.awaitsTurn())
}

// Missing lists the away members for whom the outstanding request has to wait.
func (d *Dealer) Missing() []int {
	if !d.awaitsSealed() || d.sealed.deck == nil || d.sealed.ring.usable() {
		return nil
	}
	away := func(peer int) bool { return d.seat.isVoter(peer) && !d.seat.isPresent(peer) }
	return filter(d.sealed.ring.keepers(), away)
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

// begin lets the next leaver in line publish, now that those before it may have gone.
func (k *keyring) begin() {
	if k.seat.believesFarewells() {
		return
	}
	// One that went with its share still secret says farewell again if it returns and leaves.
	k.leavers = filter(k.leavers, func(peer int) bool { return k.seat.isPresent(peer) || k.publishes(peer) })
	for _, leaver := range k.leavers {
		k.appoint(leaver)
	}
}

// appoint has a leaver publish its share, if the members who stay can afford that.
func (k *keyring) appoint(leaver int) {
	stayers := filter(k.members, func(peer int) bool {
		takenAsGone := k.seat.believesFarewells() && slices.Contains(k.leavers, peer)
		return peer != leaver && k.seat.isVoter(peer) && !takenAsGone
	})
	if !k.publishes(leaver) && k.ceremony.Threshold()-len(k.publishers) > max(len(stayers)/2+1, 2) {
		k.publishers = append(k.publishers, leaver)
	}
}

func (k *keyring) publishes(peer int) bool { return slices.Contains(k.publishers, peer) }

// awaitsTurn reports whether this peer may yet have to publish, once an earlier leaver has gone.
func (k *keyring) awaitsTurn() bool {
	place := slices.Index(k.leavers, k.seat.Self)
	behind := place > 0 && slices.ContainsFunc(k.leavers[:place], k.seat.isPresent)
	return behind && k.needed() > 2 && !k.publishes(k.seat.Self)
}

// nextHandover returns what this peer has yet to write, or 0.
func (k *keyring) nextHandover() kind {
	switch self := k.seat.Self; {
	case !k.seat.leaving || !k.seat.isPresent(self) || k.member(self) < 0 || k.needed() <= 2:
	case !slices.Contains(k.leavers, self):
		return kindFarewell
	case k.publishes(self) && !slices.Contains(k.published, self):
		return kindHandover
	}
	return 0
}

func (k *keyring) dueHandover(write writer) {
	next := k.nextHandover()
	if next == 0 || next == k.written {
		return
	}
	k.written = next
	if next == kindFarewell {
		write(next, nil)
	} else if own, _ := k.share(); own != nil {
		write(next, own.Publish())
	}
}

func (k *keyring) applyHandover(author int, m message) *Fault {
	switch {
	case k.member(author) < 0 || slices.Contains(k.published, author):
	case m.kind == kindFarewell && !slices.Contains(k.leavers, author):
		k.leavers = append(k.leavers, author)
		k.appoint(author)
	case m.kind == kindHandover && k.publishes(author):
		if k.key.AddPublished(k.member(author), m.payload) != nil {
			return cheat(author, "handed over a false share of the deck's key")
		}
		k.published = append(k.published, author)
	}
	return nil
}
