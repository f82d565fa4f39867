package deal

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
)

const (
	linkSize  = sha256.Size
	rollLabel = "lanset roll 1"
	falseLink = "revealed a false link"
)

// beacon is commit-reveal: it rolls seeds that no peer can foresee or choose.
// Each present peer commits to a secret link when an epoch starts. A roll is
// the hash of everyone's link, and each reveal commits to the link after it.
type beacon struct {
	seat   *seat
	chains []chain  // by peer
	table  [32]byte // and epoch in which the chains began
	epoch  uint64

	committed bool   // Due has returned this peer's commitment
	revealed  uint64 // and this many of its links

	rolling bool
	rollers []int // who contributes to the roll
	benched []int // who was missing from an earlier try at it
	seed    [32]byte
}

// chain is what is final of one peer's links.
type chain struct {
	started    bool
	count      uint64 // links revealed
	commitment [linkSize]byte
	in         bool // link is part of the roll under way
	link       [linkSize]byte
}

// roll starts on a new seed, to which every present peer contributes. The seed is ready
// once rolling is false again, which is at once if all their links came early.
//
//course:write
func (b *beacon) roll() {
	b.rolling, b.rollers = true, b.seat.present
	b.finishIfComplete()
}

// reveal returns the event for our next link, or nil if revealed says that it has been
// returned before. Its serial is n, the count of our chain. Its payload is link n, and
// then the commitment to link n+1.
//
//course:write
func (b *beacon) reveal() []byte {
	n := b.chains[b.seat.Self].count
	if b.revealed > n {
		return nil
	}
	b.revealed = n + 1
	link, next := b.link(n), b.commit(b.seat.Self, n+1, b.link(n+1))
	return message{kindReveal, n, slices.Concat(link[:], next[:])}.encode()
}

// uncommitted lists the rollers whose chain has not started.
//
//course:write
func (b *beacon) uncommitted() []int {
	return filter(b.rollers, func(peer int) bool { return !b.chains[peer].started })
}

// missing lists the rollers whose link is not in.
//
//course:write
func (b *beacon) missing() []int {
	return filter(b.rollers, func(peer int) bool { return !b.chains[peer].in })
}

// owing lists those whom a roll under way waits for: the uncommitted if there are any,
// and otherwise the missing.
//
//course:write
func (b *beacon) owing() []int {
	if !b.rolling {
		return nil
	}
	if late := b.uncommitted(); len(late) > 0 {
		return late
	}
	return b.missing()
}

// wants reports whether a peer's next link is due: it is a roller, and is missing from a
// roll under way. None is due while any roller has yet to commit, or that roller could
// choose its link after seeing the others.
//
//course:write
func (b *beacon) wants(peer int) bool {
	return b.rolling && !b.chains[peer].in && slices.Contains(b.rollers, peer) && len(b.uncommitted()) == 0
}

// due returns the events that this peer should write now, each of them once. One is the
// commitment to link 0, with serial 0, until our chain has started. The other is our
// reveal, when it is wanted.
//
//course:write
func (b *beacon) due() [][]byte {
	var bodies [][]byte
	self := b.seat.Self
	own := &b.chains[self]
	if !own.started && !b.committed {
		b.committed = true
		first := b.commit(self, 0, b.link(0))
		bodies = append(bodies, message{kindCommit, 0, first[:]}.encode())
	}
	if b.revealed <= own.count && b.wants(self) {
		bodies = append(bodies, b.reveal())
	}
	return bodies
}

// apply takes a final commit or reveal.
//
// A commit starts its author's chain, and a second one changes nothing. A reveal is
// ignored unless its serial is the chain's count, and its link is wanted or ready. If
// the link fits the chain's commitment, it is in, and the rest of the payload is the next
// commitment. If not, its author is a cheat, for falseLink. A payload of the wrong size
// makes a cheat too, for malformed.
//
//course:write
func (b *beacon) apply(author int, m message) *Fault {
	c := &b.chains[author]
	switch {
	case m.kind == kindCommit && len(m.payload) == linkSize:
		if !c.started {
			c.started, c.commitment = true, [linkSize]byte(m.payload)
		}
	case m.kind == kindReveal && len(m.payload) == 2*linkSize:
		if m.serial != c.count || !b.wants(author) && !b.ready(author) {
			return nil
		}
		link := [linkSize]byte(m.payload)
		if b.commit(author, c.count, link) != c.commitment {
			return cheat(author, falseLink)
		}
		c.count++
		c.in, c.link, c.commitment = true, link, [linkSize]byte(m.payload[linkSize:])
		b.finishIfComplete()
	default:
		return cheat(author, malformed)
	}
	return nil
}

// finishIfComplete ends a roll that misses no link. The seed is the SHA-256 of rollLabel
// and the links, in the order of the rollers. The next commitments and the order of the
// reveals stay out, since the last peer to reveal could choose those. The links are then
// no longer in, and nobody is benched.
//
//course:write
func (b *beacon) finishIfComplete() {
	if !b.rolling || len(b.missing()) > 0 {
		return
	}
	links := []byte(rollLabel)
	for _, peer := range b.rollers {
		links = append(links, b.chains[peer].link[:]...)
		b.chains[peer].in = false
	}
	b.seed = sha256.Sum256(links)
	b.rolling, b.benched = false, nil
}

// link is this peer's nth secret.
func (b *beacon) link(n uint64) [linkSize]byte {
	return b.hash("lanset link 1", b.seat.Self, n, b.seat.secret)
}

// commit is the commitment to a peer's nth link. It fits no other peer, place or epoch.
func (b *beacon) commit(peer int, n uint64, link [linkSize]byte) [linkSize]byte {
	return b.hash("lanset commit 1", peer, n, link)
}

func (b *beacon) hash(purpose string, peer int, n uint64, value [32]byte) [linkSize]byte {
	data := append(make([]byte, 0, 128), purpose...)
	data = append(data, b.table[:]...)
	data = binary.BigEndian.AppendUint64(data, b.epoch)
	data = append(data, b.seat.Peers[peer].Key[:]...)
	data = binary.BigEndian.AppendUint64(data, n)
	return sha256.Sum256(append(data, value[:]...))
}
