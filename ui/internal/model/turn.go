package model

import (
	"lanset/engine"
	"lanset/ui/internal/phrase"
)

// Duty is what a game of Tactical asks of the player now. It is zero at an unusual moment, such as a forfeit.
type Duty int

// The duties of an ordinary turn.
const (
	Wait Duty = iota + 1 // it is another's turn, or between two
	Draw                 // it is the player's turn, but they cannot move yet
	Move                 // take a set or not, and end the turn
)

// OnTurn reports whether a seat is on turn, or about to be.
func (t Table) OnTurn(seat int) bool {
	return t.Tactical() && t.UnderWay() && !t.View.Startup && seat == t.View.Turn && seat != engine.NoSeat
}

// turn says whose turn it is, and what the player may do.
func (t Table) turn() (n Notice, duty Duty) {
	v := t.View
	n = Notice{Badge: "Your turn", Until: v.TurnUntil, Yours: true}
	end := phrase.Either(t.Can(engine.DoPass), t.how(engine.DoPass)+" to pass.", t.how(engine.DoDiscard)+" to discard.")
	switch {
	case v.HeldUntil != 0:
		n = Notice{Badge: "Waiting", Text: "The round ends in a moment, unless the player who left comes back."}
	case t.Me().Forfeits > 0:
		n.Badge, n.Text, n.Tone = "Forfeit", "You owe the board "+phrase.Count(t.Me().Forfeits, "card")+": "+end, Bad
	case v.Startup:
		n = Notice{Badge: "Free for all", Text: "Use the board and your hand. A set starts the turns.", Tone: Strong}
	case v.Turn == engine.NoSeat:
		return Notice{}, Wait
	case !t.Mine(v.Turn) || v.Beat:
		who := t.Name(v.Turn)
		n, duty = Notice{Badge: "You are next", Until: v.TurnUntil, Tone: Quiet}, Wait
		if !t.Mine(v.Turn) {
			n.Who, n.Badge, n.Text = who, who+"'s turn", "You may pick ahead for your turn."
		}
		if t.Can(engine.DoClaim) {
			n.Text = "Anyone may snatch a set that the last discard completed."
		}
	case !t.Can(engine.DoDiscard) && !t.Can(engine.DoPass):
		n.Text, duty = phrase.Either(v.Caller != engine.NoSeat, "A call holds the board.", "Drawing…"), Draw
	case v.Took:
		n.Text = "Now " + end
	default:
		n.Text, duty = "Take a set if you see one, then "+end, Move
	}
	switch {
	case v.Phase == engine.Paused || t.Stuck() || v.You == engine.NoSeat:
		n.Text = "" // nothing can be done
	case t.Me().Dead:
		n.Text = "You are out of this round. Your sets in it are void."
	}
	return n, duty
}
