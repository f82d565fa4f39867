package ledger

import (
	"slices"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/list"
	"lanset/consensus/internal/liveness"
)

// These say what the final state is waiting for.

// Debtors lists the others whose part of a deal is due and not even on its way.
func (l *Ledger) Debtors() []int {
	return list.Where(l.Others(l.Dealer.Owing()), func(peer int) bool {
		c := l.Log.Of(peer)
		return c != nil && len(c.Pending()) == 0
	})
}

// MidDeal reports whether we have a part in a deal, and other parts are to come.
func (l *Ledger) MidDeal() bool {
	if owing := l.Dealer.Owing(); len(owing) > 0 {
		return slices.Contains(owing, l.Self) && len(l.Debtors()) > 0
	}
	// Commitments and early reveals are written before the game has asked for cards.
	written := func(c *eventlog.Chain) bool {
		return slices.ContainsFunc(c.Pending(), func(e *eventlog.Event) bool { return e.Deal })
	}
	return l.Own() != nil && written(l.Own()) && len(list.Where(l.Log.Chains, written)) < len(l.Present)
}

// Waits returns whom the earliest event waits for, and whom the deal does.
func (l *Ledger) Waits() [2]liveness.Wait {
	event := liveness.Wait{Stage: [3]int{l.Step}}
	deal := liveness.Wait{For: l.Dealer.Owing()}
	deal.Stage = [3]int{l.answered, l.Dealer.Progress().Done, len(deal.For)}
	if e := l.Log.First(nil); e != nil {
		event.For = l.Log.WaitsFor(e)
		if e.Seq > l.Log.Of(e.Author).Acked {
			event.For = []int{e.Author} // we will not have it, so those who agree are not the cause
		}
		deal.For = l.Debtors() // a part that is on its way waits for acknowledgements, not for its author
	}
	return [2]liveness.Wait{event, deal}
}
