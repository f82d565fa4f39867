package model

import (
	"lanset/engine"
	"lanset/ui/internal/phrase"
)

// Duty is what a game of Tactical asks of the player now.
type Duty string

// The duties.
const (
	Wait       Duty = "wait"    // it is another's turn, or between two
	Held       Duty = "held"    // the last rival has left, and may come back
	Forfeit    Duty = "forfeit" // put a card on the board, as a penalty
	FreeForAll Duty = "free-for-all"
	Draw       Duty = "draw"   // it is the player's turn, but they cannot move yet
	Move       Duty = "move"   // take a set or not, and end the turn
	Finish     Duty = "finish" // end the turn
)

// OnTurn reports whether a seat is on turn, or about to be.
func (t Table) OnTurn(seat int) bool {
	return t.Tactical() && t.UnderWay() && !t.View.Startup && seat == t.View.Turn && seat != engine.NoSeat
}

func (t Table) duty() Duty {
	switch v := t.View; {
	case v.HeldUntil != 0:
		return Held
	case t.Me().Forfeits > 0:
		return Forfeit
	case v.Startup:
		return FreeForAll
	case !t.OnTurn(v.You) || v.Beat:
		return Wait
	case !t.Can(engine.DoDiscard) && !t.Can(engine.DoPass):
		return Draw
	case v.Took:
		return Finish
	}
	return Move
}

// turn says whose turn it is, and what the player may do.
func (t Table) turn(duty Duty) Notice {
	v, n := t.View, Notice{Badge: "Your turn", Until: t.View.TurnUntil, Yours: true}
	end := t.how(engine.DoDiscard) + " to discard."
	if t.Can(engine.DoPass) {
		end = t.how(engine.DoPass) + " to pass."
	}
	switch duty {
	case Held:
		n = Notice{Badge: "Waiting", Text: "The round ends in a moment, unless the player who left comes back."}
	case Forfeit:
		n.Badge, n.Text, n.Tone = "Forfeit", "You owe the board "+phrase.Count(t.Me().Forfeits, "card")+": "+end, Bad
	case FreeForAll:
		n = Notice{Badge: "Free for all", Text: "Use the board and your hand. A set starts the turns.", Tone: Strong}
	case Draw:
		n.Text = phrase.Either(v.Caller != engine.NoSeat, "A call holds the board.", "Drawing…")
	case Move:
		n.Text = "Take a set if you see one, then " + end
	case Finish:
		n.Text = "Now " + end
	case Wait:
		who := t.Name(v.Turn)
		n = Notice{Who: who, Badge: who + "'s turn", Until: v.TurnUntil, Tone: Quiet}
		n.Text = "You may pick ahead for your turn."
		if v.Turn == engine.NoSeat {
			return Notice{}
		} else if t.Mine(v.Turn) {
			n.Who, n.Badge, n.Text = "", "You are next", ""
		}
		if t.Can(engine.DoClaim) {
			n.Text = "Anyone may snatch a set that the last discard completed."
		}
	}
	switch {
	case v.Phase == engine.Paused || t.Stuck() || v.You == engine.NoSeat:
		n.Text = "" // nothing can be done
	case t.Me().Dead:
		n.Text = "You are out of this round. Your sets in it are void."
	}
	return n
}
