package consensus

import (
	"errors"
	"fmt"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/journal"
	"lanset/consensus/internal/wire"
)

// ErrDamaged is returned for a journal that is damaged in a way that a crash
// does not explain.
var ErrDamaged = journal.ErrDamaged

// Resume brings a peer back from its journal, with the final state that it last
// showed. A write that a crash tore is cut off. On any error the journal is left
// as it was.
func Resume(cfg Config) (*Replica, error) {
	var r *Replica
	runs := uint64(1)
	j, err := journal.Open(cfg.Disk, func(records []byte, end int64) error {
		for len(records) > 0 {
			item, rest, err := wire.Next(records)
			switch {
			case err != nil:
			case r == nil:
				var me wire.Identity
				err = item.Open(&me)
				r = newReplica(cfg, me)
			case item.Kind == wire.KindBoot:
				runs++
			default:
				err = r.restore(item, end)
			}
			if err != nil {
				return fmt.Errorf("%w before byte %d: %w", ErrDamaged, end, err)
			}
			records = rest
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	r.journal = *j
	r.record(&wire.Boot{})
	r.writer.Forget()
	r.reporter.Boot(runs)
	r.clock.Restart(0)
	return r.save()
}

func (r *Replica) restore(item wire.Item, end int64) error {
	l := r.ledger
	var final wire.Final
	switch {
	case !r.founded():
		return r.found(item, end)
	case item.Kind == wire.KindEvent:
		e, err := eventlog.OpenEvent(item, l.ID)
		if err != nil || e.Epoch != l.Epoch || l.Log.Of(e.Author) == nil {
			return errors.New("an event is out of place")
		}
		l.Log.Of(e.Author).Add(e)
		r.witness.ExamineChain(l.Log.Of(e.Author))
		return nil
	case item.Open(&final) == nil:
		for l.Log.Finals < final.Count {
			e := l.Log.First(nil)
			if e == nil {
				return errors.New("a final event is missing")
			}
			l.Apply(e)
		}
		return nil
	case item.Kind == wire.KindVote:
		return r.closer.RestoreVote(item)
	}
	d, err := l.OpenDecision(item)
	if err != nil {
		return err
	}
	if !l.Log.Reach(d.Value.Cut) {
		return errors.New("a decision lacks its events")
	}
	return r.enterNext(d, end)
}
