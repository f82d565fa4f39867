package model

import (
	"lanset/engine"
	"lanset/ui/internal/phrase"
)

// Duty is what a game of Tactical asks of the player now.
type Duty string

// The duties.
const (
	Wait          Duty = "wait"    // it is another's turn, or between two
	Held          Duty = "held"    // the last rival has left, and may come back
	Forfeit       Duty = "forfeit" // put a card on the board, as a penalty
	FreeForAll    Duty = "free-for-all"
	Draw          Duty = "draw" // it is the player's turn, but their cards have not come
	TakeOrDiscard Duty = "take-or-discard"
	Discard       Duty = "discard"
	TakeOrPass    Duty = "take-or-pass"
	Pass          Duty = "pass"
)

// WaitingForLeaver explains Held.
const WaitingForLeaver = "The round ends in a moment, unless the player who left comes back."

// OnTurn reports whether a seat is on turn, or about to be.
func (t Table) OnTurn(seat int) bool {
	return t.Tactical() && t.UnderWay() && !t.View.Startup && seat == t.View.Turn && seat != engine.NoSeat
}

// MyTurn is OnTurn for the player.
func (t Table) MyTurn() bool { return t.OnTurn(t.View.You) }

// Duty says what the player is to do in Tactical.
func (t Table) Duty() Duty {
	v := t.View
	switch {
	case v.HeldUntil != 0:
		return Held
	case t.Me().Forfeits > 0:
		return Forfeit
	case v.Startup:
		return FreeForAll
	case !t.MyTurn() || v.Beat:
		return Wait
	case t.Can(engine.DoDiscard) && v.Took:
		return Discard
	case t.Can(engine.DoDiscard):
		return TakeOrDiscard
	case t.Can(engine.DoPass) && v.Took:
		return Pass
	case t.Can(engine.DoPass):
		return TakeOrPass
	}
	return Draw
}

func (t Table) deadSets() string {
	if t.View.Rules.Version == 1 {
		return "Your sets still count."
	}
	return "Your sets in it are void."
}

// Turn says whose turn it is in Tactical, and what the player may do.
type Turn struct {
	Duty Duty
	// Who and Badge together name the turn. Who is apart so that it can be shortened.
	Who, Badge string
	Text       string
}

// Turn words the turn, given what the front end's keys for two moves are called.
// Its Badge is empty while it is nobody's.
func (t Table) Turn(discardKey, passKey string) Turn {
	v, turn := t.View, Turn{Duty: t.Duty()}
	discard, pass := discardKey+" to discard.", passKey+" to pass."
	switch {
	case t.Mine(v.Turn):
		turn.Badge = "You are next"
	case t.Seat(v.Turn).Name != "":
		turn.Who, turn.Badge = t.Seat(v.Turn).Name, "'s turn"
	}
	say := func(badge, text string) { turn.Who, turn.Badge, turn.Text = "", badge, text }
	switch {
	case turn.Duty == Held:
		say("WAITING", WaitingForLeaver)
	case turn.Duty == Forfeit:
		say("FORFEIT", "You owe the board "+phrase.Count(t.Me().Forfeits, "card")+": press "+discard)
	case t.Me().Dead && v.Startup:
		say("FREE FOR ALL", "You are out of this round. "+t.deadSets())
	case t.Me().Dead:
		turn.Text = "You are out of this round. " + t.deadSets()
	case v.Startup && v.You == engine.NoSeat:
		say("FREE FOR ALL", "The first set starts the turns. You are watching.")
	case v.Startup:
		say("FREE FOR ALL", "Use the board and your hand. A set starts the turns.")
	case turn.Duty != Wait && v.Caller != engine.NoSeat:
		say("YOUR TURN", "A call holds the board.")
	case turn.Duty != Wait:
		say("YOUR TURN", map[Duty]string{
			Draw:          "Drawing…",
			TakeOrDiscard: "Take a set if you see one, then press " + discard,
			Discard:       "Now press " + discard,
			TakeOrPass:    "Take a set from the board, or press " + pass,
			Pass:          "Press " + pass,
		}[turn.Duty])
	case t.Can(engine.DoClaim):
		turn.Text = "Anyone may snatch a set that the last discard completed."
	case t.Queued: // Task says so
	case v.You == engine.NoSeat:
		turn.Text = "You are watching."
	case !t.Mine(v.Turn):
		turn.Text = "You may pick ahead for your turn."
	}
	if v.Phase == engine.Paused {
		turn.Text = "" // nothing can be done
	}
	return turn
}
