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
	j, err := journal.Open(cfg.Disk, func(records []byte, end int64) error {
		for len(records) > 0 {
			item, rest, err := wire.Next(records)
			if err == nil && r == nil {
				var me wire.Identity
				err = item.Open(&me)
				r = newReplica(cfg, me)
			} else if err == nil {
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
	r.writer.resend = cfg.Resend
	r.journal, r.writer.void, r.writer.queue = j, nil, nil
	r.reporter.next.Version += bootStep
	r.record(&wire.Boot{})
	if r.ledger != nil {
		r.clock = eventlog.Clock{Race: r.ledger.race, Frozen: r.clock.Frozen}
		r.clock.Stop(0)
	}
	if r.present() {
		// We have forgotten our clock, and might write an event before one that we
		// had acknowledged. So we stay frozen, and return through a new epoch.
		r.freeze()
		r.restarted = true
	}
	return r.save()
}

// bootStep is more than the statuses that one run of a peer can sign.
const bootStep = 1 << 32

func (r *Replica) restore(item wire.Item, end int64) error {
	switch {
	case item.Kind == wire.KindBoot:
		r.reporter.next.Version += bootStep
		return nil
	case r.ledger == nil:
		return r.found(item, end)
	}
	l := r.ledger
	switch item.Kind {
	case wire.KindEvent:
		e, err := eventlog.OpenEvent(item, l.id)
		if err != nil || e.Epoch != l.epoch || l.log.Of(e.Author) == nil {
			return errors.New("an event is out of place")
		}
		l.log.Of(e.Author).Add(e)
		r.witness.noteFork(l.log.Of(e.Author).Fork)
		return nil
	case wire.KindFinal:
		return l.restoreFinal(item)
	case wire.KindVote:
		return r.closer.restoreVote(item)
	}
	d, err := l.openDecision(item)
	if err != nil {
		return err
	}
	if !l.log.Reach(d.value.Cut) {
		return errors.New("a decision lacks its events")
	}
	return r.enterNext(d, end)
}

func (l *ledger) restoreFinal(item wire.Item) error {
	var final wire.Final
	if err := item.Open(&final); err != nil {
		return err
	}
	for l.log.Finals < final.Count {
		e := l.log.First(nil)
		if e == nil {
			return errors.New("a final event is missing")
		}
		l.apply(e)
	}
	return nil
}
