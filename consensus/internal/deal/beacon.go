package deal

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
)

const linkSize = sha256.Size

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

// begin goes on with a roll whose links may have been seen, if all who still owe one
// are present: closing an epoch then gets nobody another roll. Otherwise it discards
// the old links.
func (b *beacon) begin() []Fault {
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
	var faults []Fault
	for _, peer := range missing {
		if !begun || b.seat.isOut(peer) { // it has been named for worse
			continue
		}
		faults = append(faults, Fault{Peer: peer, Reason: "did not reveal in time" + Rerolled})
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
	return faults
}

// roll starts on a new seed, which is ready once rolling is false again.
func (b *beacon) roll() {
	b.rolling, b.rollers = true, b.seat.present
	b.finishIfComplete()
}

// ready reports whether a link may be revealed before the roll that will use it.
func (b *beacon) ready(peer int) bool {
	unstarted := func(peer int) bool { return !b.chains[peer].started }
	allCommitted := !slices.ContainsFunc(b.seat.present, unstarted)
	return allCommitted && !b.rolling && !b.chains[peer].in && b.seat.revealsEarly()
}

// reveal returns our next link, unless it has been returned before.
func (b *beacon) reveal() []byte {
	n := b.chains[b.seat.Self].count
	if b.revealed > n {
		return nil
	}
	b.revealed = n + 1
	link, next := b.link(n), b.commit(b.seat.Self, n+1, b.link(n+1))
	return message{kindReveal, n, slices.Concat(link[:], next[:])}.encode()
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

func (b *beacon) uncommitted() []int {
	return filter(b.rollers, func(peer int) bool { return !b.chains[peer].started })
}

func (b *beacon) missing() []int {
	return filter(b.rollers, func(peer int) bool { return !b.chains[peer].in })
}

func (b *beacon) owing() []int {
	if !b.rolling {
		return nil
	}
	if late := b.uncommitted(); len(late) > 0 {
		return late
	}
	return b.missing()
}

// wants reports whether a peer's next link is due. None is while a commitment
// is open, or its author could choose a link after seeing the others.
func (b *beacon) wants(peer int) bool {
	return b.rolling && !b.chains[peer].in && slices.Contains(b.rollers, peer) && len(b.uncommitted()) == 0
}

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
			return cheat(author, "revealed a false link")
		}
		c.count++
		c.in, c.link, c.commitment = true, link, [linkSize]byte(m.payload[linkSize:])
		b.finishIfComplete()
	default:
		return cheat(author, malformed)
	}
	return nil
}

// finishIfComplete hashes the links alone. The next commitments and the order of the
// reveals stay out, since the last peer to reveal could choose those.
func (b *beacon) finishIfComplete() {
	if !b.rolling || len(b.missing()) > 0 {
		return
	}
	links := []byte("lanset roll 1")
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
