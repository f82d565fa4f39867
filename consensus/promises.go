package consensus

import (
	"errors"
	"fmt"
	"slices"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/wire"
)

// From protocol 2 a value is signed by its proposer, and carries the promises that it
// was composed from. So anyone can check that its cut drops nothing that may be final,
// that those it keeps were there, and that each blame has a second witness.

func (l *ledger) openPromises(v *value) error {
	if l.protocol < 2 {
		v.More = wire.ValueMore{}
		return nil
	}
	proposer := v.More.Proposer
	if !l.roster.is(proposer, member.active) || !v.SignedBy(l.roster[proposer].key, l.id) {
		return errors.New("its proposer has not signed it")
	}
	if v.Split {
		v.More.Promises = nil
		if len(v.Blames) > 0 || !slices.Contains(v.Present, proposer) {
			return errors.New("it is no way to carry on")
		}
		return nil
	}
	for _, item := range v.More.Promises {
		s, err := l.openStatus(item)
		if err != nil || s.Promised == 0 || !l.roster[s.Author].voter || v.heard(s.Author) || !l.signed(s) {
			return errors.New("one of its promises is forged, or counted twice")
		}
		v.promises = append(v.promises, s)
	}
	if !l.roster[proposer].present() || v.forker == proposer || !l.majority(len(v.promises)+1) {
		return errors.New("its proposer had no right to make it")
	}
	return l.checkPromises(v)
}

func (l *ledger) checkPromises(v *value) error {
	for _, peer := range v.Present {
		if !v.heard(peer) {
			return fmt.Errorf("peer %d is present without a promise", peer)
		}
	}
	for _, blame := range v.Blames {
		if !v.seconded(blame.Peer) {
			return fmt.Errorf("peer %d is blamed on one peer's word", blame.Peer)
		}
	}
	for slot, head := range v.Cut {
		if head.Count < l.floor(v, slot) {
			return fmt.Errorf("it cuts out events of peer %d that may be final", l.present[slot])
		}
	}
	return nil
}

// heard reports whether a peer made a value, or has its promise in it.
func (v *value) heard(peer int) bool { return peer == v.More.Proposer || v.promise(peer) != nil }

func (v *value) promise(peer int) *eventlog.Status {
	if i := slices.IndexFunc(v.promises, func(s *eventlog.Status) bool { return s.Author == peer }); i >= 0 {
		return v.promises[i]
	}
	return nil
}

// floor is how much of a chain every one of a value's promises acknowledges. No more
// than that is final anywhere, so a cut that reaches it is safe.
func (l *ledger) floor(v *value, slot int) int {
	author := l.present[slot]
	var counts []int
	for _, s := range v.promises {
		if author != v.More.Proposer && slices.Contains(s.More.Blames, wire.Blame{Peer: author, Offence: wire.Backdating}) {
			return 0 // its accuser or the author is the cheat, so the proposer can be trusted
		}
		// Of two present peers, neither has to take the other's word for its own events.
		if len(s.Counts) == len(l.present) && (s.Author != author || len(l.present) > 2) {
			counts = append(counts, s.Counts[slot])
		}
	}
	if counts == nil || author == v.forker {
		return 0
	}
	return slices.Min(counts)
}

// written is how many events a present peer's promise says that it wrote.
func (l *ledger) written(v *value, peer int) int {
	if s := v.promise(peer); s != nil && len(s.Counts) == len(l.present) {
		return s.Counts[l.log.Slot(peer)]
	}
	return 0
}

// trims reports whether a value may leave out events of a peer that promised.
func (l *ledger) trims(v *value) bool {
	return slices.ContainsFunc(v.promises, func(s *eventlog.Status) bool {
		slot := l.log.Slot(s.Author)
		return slot >= 0 && (len(s.Counts) != len(v.Cut) || s.Counts[slot] > v.Cut[slot].Count)
	})
}
