package consensus

import (
	"slices"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/wire"
)

// These say what the final state is waiting for.

// pending reports whether some event that is held but not final passes a test.
func (l *ledger) pending(test func(*eventlog.Event) bool) bool {
	return slices.ContainsFunc(l.log.Chains, func(c *eventlog.Chain) bool { return slices.ContainsFunc(c.Pending(), test) })
}

// debtors lists the others whose part of a deal is due and not even on its way.
func (l *ledger) debtors() []int {
	return filter(l.dealer.Owing(), func(peer int) bool {
		c := l.log.Of(peer)
		return peer != l.self && c != nil && len(c.Pending()) == 0
	})
}

// midDeal reports whether we have a part in a deal, and other parts are to come.
func (l *ledger) midDeal() bool {
	if owing := l.dealer.Owing(); len(owing) > 0 {
		return slices.Contains(owing, l.self) && len(l.debtors()) > 0
	}
	// Commitments and early reveals are written before the game has asked for cards.
	written := func(c *eventlog.Chain) bool {
		return slices.ContainsFunc(c.Pending(), func(e *eventlog.Event) bool { return e.Deal })
	}
	return l.own() != nil && written(l.own()) && len(filter(l.log.Chains, written)) < len(l.present)
}

func (l *ledger) eventWait() liveness.Wait {
	e, stage := l.log.First(nil), liveness.Stage{Done: l.log.Finals}
	switch {
	case e == nil:
		return liveness.Wait{}
	case e.Time.Race > l.race:
		// Whatever opened that race would come before it, and we would hold it.
		return liveness.Wait{Offence: wire.BadClock, For: []int{e.Author}, Stage: stage}
	}
	return liveness.Wait{Offence: wire.Stalling, For: l.log.WaitsFor(e), Stage: stage}
}

func (l *ledger) dealWait() liveness.Wait {
	owing := l.dealer.Owing()
	if len(owing) == 0 {
		return liveness.Wait{}
	}
	progress := l.dealer.Progress()
	stage := liveness.Stage{Name: progress.Stage, Round: l.answered, Done: progress.Done, Left: len(owing)}
	if l.log.First(nil) != nil {
		owing = l.debtors() // a part that is on its way waits for acknowledgements, not for its author
	}
	return liveness.Wait{Offence: wire.Withholding, For: owing, Stage: stage}
}
