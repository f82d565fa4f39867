package deal

import (
	"slices"

	"lanset/consensus/internal/sealed"
)

// maxMembers bounds the peers that share a key, so that a part of it fits in
// one event.
const maxMembers = 256

// The steps of a key's ceremony. Every member takes each before any takes the next.
const (
	pledging = iota
	sharing
	checking
	keyReady
)

// keyring runs a key's ceremony among the present peers, and then keeps the
// key. If the present peers change first, a new ceremony starts.
type keyring struct {
	seat     *seat
	table    [32]byte
	members  []int // peer numbers; a member's index is its number in the ceremony
	ceremony *sealed.Ceremony

	step    int
	waiting []int // the peers that have yet to take this step
	sent    bool  // Due has returned this peer's message for this step

	key *sealed.Key // from the checking step on
	own *sealed.KeyShare
	handover
}

func newKeyring(s *seat, ctx sealed.Context) *keyring {
	members := s.present[:min(len(s.present), maxMembers)]
	keys := make([][32]byte, len(members))
	for i, peer := range members {
		keys[i] = s.Peers[peer].Key
	}
	return &keyring{seat: s, table: s.Table, members: members, waiting: members, ceremony: sealed.NewCeremony(ctx, keys)}
}

func (k *keyring) ready() bool { return k.step == keyReady }

// reusable reports whether a new ceremony would only be the same peers again.
// Each deck starts from known faces and every shuffle is proved, so no card of
// an old deck can be slipped into a new one to have it opened.
func (k *keyring) reusable() bool {
	return k.ready() && k.current() && len(k.leavers) == 0
}

// goesOn reports whether a deck that is not yet shuffled can keep this key, or the
// making of it, in a new epoch.
func (k *keyring) goesOn() bool {
	if k.seat.restartsEachEpoch() {
		return k.usable()
	}
	// A member that is gone for good has handed nothing over, so the key could spare no other.
	whole := len(filter(k.members, k.seat.isVoter)) == len(k.members)
	return k.current() || k.usable() && whole && len(k.members) > 1
}

// current reports whether the members are just the present peers.
func (k *keyring) current() bool {
	return k.table == k.seat.Table && slices.Equal(k.members, k.seat.present)
}

// protects reports whether a peer's cards would be safe from each other peer.
func (k *keyring) protects(holder int) bool {
	return k.seat.trustsLoneKey() || len(k.members) > 1 || k.members[0] == holder
}

// member returns a peer's number in the ceremony, or -1.
func (k *keyring) member(peer int) int { return slices.Index(k.members, peer) }

// holders lists the members that are present.
func (k *keyring) holders() []int { return filter(k.keepers(), k.seat.isPresent) }

// usable reports whether enough members are present to open a card.
func (k *keyring) usable() bool { return k.ready() && len(k.holders()) >= k.needed() }

// lost reports whether too few members can ever come back.
func (k *keyring) lost() bool {
	return k.ready() && len(filter(k.keepers(), k.seat.isVoter)) < k.needed()
}

// share returns this peer's share of the key, or a complaint. It is worked out
// on demand, since a peer that replays the log is not asked what is due.
func (k *keyring) share() (own *sealed.KeyShare, complaint []byte) {
	if k.own == nil {
		k.own, complaint = k.ceremony.Share(k.seat.secret, k.member(k.seat.Self))
	}
	return k.own, complaint
}

func (k *keyring) due(write writer) {
	if k.sent || !slices.Contains(k.waiting, k.seat.Self) {
		return
	}
	k.sent = true
	switch me := k.member(k.seat.Self); k.step {
	case pledging:
		write(kindPledge, k.ceremony.Pledge(k.seat.secret, me))
	case sharing:
		write(kindKey, k.ceremony.Part(k.seat.secret, me))
	default:
		if _, complaint := k.share(); complaint != nil {
			write(kindComplaint, complaint)
		} else {
			write(kindAccept, nil)
		}
	}
}

func (k *keyring) apply(author int, m message) *Fault {
	if !slices.Contains(k.waiting, author) {
		return nil
	}
	switch from := k.member(author); {
	case k.step == pledging && m.kind == kindPledge:
		if k.ceremony.AddPledge(from, m.payload) != nil {
			return cheat(author, "made a bad pledge for the deck's key")
		}
	case k.step == sharing && m.kind == kindKey:
		if k.ceremony.AddPart(from, m.payload) != nil {
			return cheat(author, "gave a false part of the deck's key")
		}
	case k.step == checking && m.kind == kindComplaint:
		accused, err := k.ceremony.Judge(from, m.payload)
		if err != nil {
			return cheat(author, "made a false complaint about the deck's key")
		}
		// The accuser has done its part. The key is spoilt, so from here on it
		// waits for the cheat, whose events no longer count, until the epoch ends.
		k.waiting = filter(k.members, func(peer int) bool {
			return peer == k.members[accused] || peer != author && slices.Contains(k.waiting, peer)
		})
		return cheat(k.members[accused], "gave out a bad share of the deck's key")
	case k.step == checking && m.kind == kindAccept:
	default:
		return nil
	}
	k.waiting = filter(k.waiting, func(peer int) bool { return peer != author })
	if len(k.waiting) == 0 {
		k.advance()
	}
	return nil
}

func (k *keyring) advance() {
	k.step++
	if k.step == checking {
		k.key = k.ceremony.Key()
	}
	if !k.ready() {
		k.waiting, k.sent = k.members, false
	}
}
