package consensus

import (
	"errors"
	"slices"

	"lanset/consensus/internal/eventlog"
)

// These check the evidence that a value carries, as every peer and every transcript's reader does.

// differs reports whether a status has another state than we had at its step.
func (l *ledger) differs(s *eventlog.Status) bool {
	hash, ok := l.hashAt(s.Step)
	return ok && hash != s.State
}

func (l *ledger) openFork(v *value) error {
	if len(v.Fork) == 0 {
		return nil
	}
	a, errA := eventlog.OpenEvent(v.Fork[0], l.id)
	b, errB := eventlog.OpenEvent(v.Fork[1], l.id)
	if errA != nil || errB != nil || a.Hash == b.Hash || a.Author >= len(l.roster) ||
		a.Author != b.Author || a.Epoch != b.Epoch || a.Seq != b.Seq {
		return errors.New("its proof of a fork is none")
	}
	if key := l.roster[a.Author].key; !a.Item.SignedBy(key, a.Hash) || !b.Item.SignedBy(key, b.Hash) {
		return errors.New("its proof of a fork has a bad signature")
	}
	v.forker = a.Author
	return nil
}

// openLie checks all but a state hash, which is known only once the cut is applied.
func (l *ledger) openLie(v *value) error {
	for _, item := range v.More.Lie {
		s, err := l.openStatus(item)
		if s == nil || s.Author >= len(l.roster) || !l.signed(s) || err != nil && len(v.More.Lie) == 1 {
			return errors.New("its proof of a lie is forged, or of another epoch")
		}
		v.lie = append(v.lie, s)
	}
	if len(v.lie) == 2 && !contradict(v.lie[0], v.lie[1]) {
		return errors.New("its proof of a lie is none")
	}
	return nil
}

// convict names those whom a value proves to be cheats, once its cut is applied. A
// false hash in the value convicts its proposer, if another peer bears out ours.
func (l *ledger) convict(v *value) (notes []Note, err error) {
	const falseState = "was ejected for signing a false state hash"
	if hash, ok := l.hashAt(v.Step); !ok || hash != v.State {
		if !slices.ContainsFunc(v.promises, func(s *eventlog.Status) bool { return s.Step <= l.step && !l.differs(s) }) {
			return nil, errDiverged
		}
		notes = append(notes, Note{v.More.Proposer, falseState})
	}
	if len(v.lie) == 2 {
		notes = append(notes, Note{v.lie[0].Author, "was ejected for casting votes that contradict each other"})
	} else if len(v.lie) == 1 && l.differs(v.lie[0]) {
		notes = append(notes, Note{v.lie[0].Author, falseState})
	}
	if v.forker >= 0 {
		notes = append(notes, Note{v.forker, "was ejected for signing two versions of one event"})
	}
	return slices.Compact(notes), nil
}
