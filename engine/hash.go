package engine

import (
	"crypto/sha256"
	"encoding/binary"
	"time"
)

// hasher writes values so that no two sequences of them give the same bytes.
//
// Transcripts store these hashes, so every field is written by hand, in an order
// that must never change. A field added later goes at the very end, behind a
// name, and only when it is not zero: old games then hash as they always did.
type hasher []byte

func (h *hasher) ints(values ...int) {
	for _, v := range values {
		*h = binary.AppendVarint(*h, int64(v))
	}
}

func (h *hasher) times(values ...time.Duration) {
	for _, v := range values {
		*h = binary.AppendVarint(*h, int64(v))
	}
}

func (h *hasher) flags(values ...bool) {
	bits := 0
	for i, v := range values {
		if v {
			bits |= 1 << i
		}
	}
	h.ints(bits)
}

func (h *hasher) text(s string) {
	h.ints(len(s))
	*h = append(*h, s...)
}

func (h *hasher) cards(cards []Card) {
	h.ints(len(cards))
	for _, card := range cards {
		if card > NoCard {
			*h = append(*h, 128+byte(card>>8)) // no printed card has such a number
		}
		*h = append(*h, byte(card))
	}
}

func (h *hasher) sets(sets [][]Card) {
	h.ints(len(sets))
	for _, set := range sets {
		h.cards(set)
	}
}

func (h *hasher) mark(k mark) {
	h.ints(k.during, k.seat, k.race)
	h.times(k.at)
}

func (h *hasher) sightings(all sightings) {
	for _, s := range all {
		gone := s.gone != mark{}
		h.flags(s.seen, gone)
		if gone {
			h.mark(s.gone)
		}
	}
}

// Hash digests the whole public state.
func (m *Match) Hash() [32]byte {
	h := make(hasher, 0, 2048)
	h.text("lanset state 1")
	h.text(m.setup)
	h.times(m.clock.now, m.clock.play)
	h.times(m.races.opened[:]...)
	h.times(m.votes.until[:]...)
	h.ints(m.races.current, int(m.game.stage), m.finished, m.round.dealer, m.deals.decks)
	h.flags(m.races.due, m.clock.paused, m.deals.open != nil)
	if want := m.deals.open; want != nil {
		h.ints(want.deck, len(want.draws))
		for _, d := range want.draws {
			h.ints(d.seat, d.position, d.holder)
			h.flags(d.private, d.again)
		}
	}
	h.ints(len(m.seats.peers), len(m.seats.all))
	for _, p := range m.seats.peers {
		h.text(p.name)
		h.ints(int(p.status))
		h.flags(p.seated, p.expelled)
	}
	for _, s := range m.seats.all {
		s.hash(&h)
	}
	h.ints(m.game.number, m.game.round)
	h.flags(m.game.shown, m.game.hinted, m.game.early)
	h.times(m.game.began, m.game.took)
	h.sets(m.game.missed)
	m.round.hash(&h)
	if m.rules.Version != 1 {
		m.hashVersion2(&h)
	}
	return sha256.Sum256(h)
}

func (m *Match) hashVersion2(h *hasher) {
	h.text(m.nextSetup)
	h.flags(m.guests)
	h.times(m.round.dealAt)
	if want := m.deals.open; want != nil {
		h.ints(want.size)
		h.flags(want.sealed)
	}
	for _, s := range m.seats.all {
		h.text(s.serves)
		h.flags(s.tally.died, s.inBrowser, s.guest != nil)
		h.ints(int(s.alertness))
		if s.guest != nil {
			h.ints(int(s.guest.status))
			*h = append(*h, s.guest.commit[:]...)
		}
	}
}

func (s *seat) hash(h *hasher) {
	h.text(s.name)
	h.text(string(s.bot))
	h.text(s.note)
	h.ints(s.peer.number, s.wins, len(s.kickers))
	h.ints(s.kickers...)
	h.flags(s.hosted, s.removed)
	h.flags(s.votes[:]...)
	h.times(s.handicap, s.active, s.waitUntil, s.chatDebt, s.mutedUntil, s.kickUntil)

	t := &s.tally
	h.flags(t.played, t.dealt, t.won)
	h.ints(t.score, t.penalties, t.fines)
	h.times(t.fastest)
	*h = append(*h, t.timesHash[:]...)

	hand := &s.hand
	h.flags(hand.in, hand.passed, hand.exposed)
	h.ints(hand.due, hand.short, hand.owed, hand.grace, len(hand.cards))
	for _, c := range hand.cards {
		h.ints(c.position, int(c.card))
		if c.missedBy != nil {
			h.ints(c.missedBy.number)
		}
	}
	h.sets(hand.pile)
	h.times(hand.payBy)
}

func (r *round) hash(h *hasher) {
	h.ints(r.firstRace, r.dealt, r.hints)
	h.cards(r.board)
	h.cards(r.spent)
	h.sightings(r.sights)
	h.mark(r.lastWin)
	h.mark(r.call)
	h.times(r.callUntil)
	h.sightings(r.before)
	h.mark(r.beforeWin)
	r.flow.hash(h)
}
