package play

import (
	"lanset/engine"
	"lanset/ui/internal/keys"
)

// offers lists what can be done with the cards now, the most useful first.
func (g *game) offers() (offers []keys.Offer) {
	t, b, p := g.t, g.board, g.board.picker
	call := t.offer(keys.Call, engine.DoCall)
	switch {
	case p.calling:
		send := call.Run
		offers = append(offers, keys.Offer{Binding: keys.Claim, As: call.Short, Run: func() { p.calling = false; send() }})
	case p.full():
		offers = append(offers, keys.Offer{Binding: keys.Claim, Why: t.Why(engine.DoClaim), Run: p.claim})
	case b.cursor != nil:
		offers = append(offers, keys.Offer{Binding: keys.Choose, As: "pick", Run: func() { p.point(*b.cursor, false) }})
	}
	if !p.binding() {
		if p.discarding || p.calling || len(p.picks) > 0 {
			offers = append(offers, keys.Offer{Binding: keys.Back, As: "cancel", Run: p.clear, Quiet: !p.discarding && !p.calling})
		}
		offers = append(offers, keys.Offer{Binding: keys.Unpick, Run: p.clear, Quiet: len(p.picks) == 0})
	}
	if t.Deadly() { // Space is easy to hit by accident, and a call that runs out is fatal
		call.Run = func() { p.calling = true; t.feed.dismiss() }
	}
	call.Quiet = t.View.Rules.Solo || p.calling || len(p.picks) > 0
	if t.Tactical() {
		discard := func() { p.picks, p.discarding, p.calling = nil, !p.discarding, false }
		offers = append(offers, keys.Offer{Binding: keys.Discard, Why: t.Why(engine.DoDiscard), Run: discard, Quiet: p.discarding},
			t.offer(keys.Pass, engine.DoPass), call)
	} else {
		offers = append(offers, call, t.offer(keys.NoSet, engine.DoNoSet))
	}
	return append(append(offers, t.offer(keys.Hint, engine.DoHint)), g.bankOffers()...)
}

func (g *game) bankOffers() []keys.Offer {
	if g.board.banks() == 1 {
		return nil
	}
	return []keys.Offer{
		{Binding: keys.NextBank, Run: func() { g.board.turnBank(1) }},
		{Binding: keys.PrevBank, Run: func() { g.board.turnBank(-1) }, Quiet: true},
	}
}
