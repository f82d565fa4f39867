package engine

import (
	"crypto/sha256"
	"encoding/binary"
	"time"

	"lanset/engine/seats"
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

func (h *hasher) list(values []int) {
	h.ints(len(values))
	h.ints(values...)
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

func (h *hasher) sightings(all sightings, cards []Card) {
	for _, card := range cards {
		taker, seen := all[card]
		gone := taker != mark{}
		h.flags(seen, gone)
		if gone {
			h.mark(taker)
		}
	}
}

// Hash digests the whole public state.
func (m *Match) Hash() [32]byte {
	h := make(hasher, 0, 2048)
	h.text("lanset state 1")
	h.text(string(m.rules.Encode()))
	h.times(m.clock.now, m.clock.play)
	h.times(m.races.opened[:]...)
	h.times(m.votes.until[:]...)
	h.ints(m.races.current, int(m.game.stage), m.finished, m.round.dealer, m.decks)
	h.flags(m.races.due, m.clock.paused, m.asked != nil)
	if want := m.asked; want != nil {
		h.ints(want.deck, len(want.draws))
		for _, d := range want.draws {
			h.ints(d.seat, d.position, d.holder)
			h.flags(d.private, d.again)
		}
	}
	if m.rules.legacy() {
		m.hashPeers(&h)
	}
	for _, s := range m.seats {
		s.hash(&h, m.book.Of(s.Player).Wins)
	}
	h.ints(m.game.number, m.game.round)
	h.flags(m.game.shown, m.game.hinted, m.game.early)
	h.times(m.game.began, m.game.took)
	h.sets(m.game.missed)
	m.round.hash(&h)
	if !m.rules.first() {
		m.hashVersion2(&h)
	}
	if !m.rules.legacy() {
		m.hashVersion3(&h)
	}
	return sha256.Sum256(h)
}

func (m *Match) hashVersion2(h *hasher) {
	h.text(string(m.next.Encode()))
	h.flags(m.roster.Invites)
	h.times(m.round.dealAt)
	if want := m.asked; want != nil {
		h.ints(want.size)
		h.flags(want.sealed)
	}
	for _, s := range m.seats {
		h.text(choose(s.Kind == seats.Own, s.Peer.Serves, ""))
		h.flags(s.tally.died, s.inBrowser, s.guest())
		h.ints(int(s.alertness))
		if s.guest() {
			h.ints(int(s.Said))
			*h = append(*h, s.Lock[:]...)
		}
	}
}

func (m *Match) hashVersion3(h *hasher) {
	roster, r := m.roster.Hash(), m.round
	*h = append(*h, roster[:]...)
	h.flags(m.teamsFixed, m.votes.mostReady, m.clock.byTeacher, m.game.timeUp, m.game.counts,
		r.over, r.complete, r.call.excused, m.openedOld)
	h.times(m.clock.limit, r.call.waited)
	for _, s := range m.seats {
		h.flags(s.gentle, s.sittingOut, s.lapsed, s.tally.gentle, s.delayed != nil)
		h.ints(s.team, s.hints, s.hand.misses, s.tally.sets, s.tally.wrong, m.book.Of(s.Player).Stars)
		h.times(s.busyUntil)
		for _, c := range s.hand.cards {
			h.ints(c.holder)
		}
		if d := s.delayed; d != nil {
			h.text(string(d.body()))
			h.ints(d.race)
			h.times(d.at, d.until)
		}
	}
}

func (s *seat) hash(h *hasher, wins int) {
	h.text(s.Name)
	h.text(string(s.bot))
	h.text(s.note)
	h.ints(s.Peer.Number, wins)
	h.list(s.kickers)
	h.flags(s.hosted(), s.Removed())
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
		if c.missed {
			h.ints(c.holder)
		}
	}
	h.sets(hand.pile)
	h.times(hand.payBy)
}

func (r *round) hash(h *hasher) {
	h.ints(r.firstRace, r.dealt, r.hints)
	h.cards(r.board)
	h.cards(r.spent)
	h.sightings(r.sights, r.rules.deck().Pack)
	h.mark(r.lastWin)
	h.mark(r.call.mark)
	h.times(r.call.until)
	h.sightings(r.before, r.rules.deck().Pack)
	h.mark(r.beforeWin)
	r.flow.hash(h)
}
