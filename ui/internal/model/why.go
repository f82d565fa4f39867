package model

import (
	"slices"

	"lanset/engine"
	"lanset/engine/game"
)

// Why says what keeps the player from doing something, or "" if nothing does.
func (t Table) Why(verb engine.Verb) string {
	v, me := t.View, t.Me()
	is := func(verbs ...engine.Verb) bool { return slices.Contains(verbs, verb) }
	move := is(engine.DoCall, engine.DoClaim, engine.DoDiscard, engine.DoPass, engine.DoNoSet, engine.DoHint)
	switch {
	case t.Can(verb):
		return ""
	case t.Queued:
		return t.Task()
	case v.You == engine.NoSeat:
		return "You are watching, and have no seat."
	case me.Status != game.Present:
		return "The table has you down as " + me.Status.String() + "."
	case t.Stuck():
		return "The table is waiting for its majority."
	case is(engine.DoChat) && !v.Next.NoChat:
		return "Chat is held for now."
	case is(engine.DoChat):
		return "Chat is off at this table."
	case slices.Contains(me.Votes, verb):
		return "You have voted. The others have yet to agree."
	case move && v.Phase == engine.Dealing:
		return "Wait for the cards."
	case move && v.HeldUntil != 0:
		return WaitingForLeaver
	case is(engine.DoHint):
		return "The whole set has been hinted."
	case move && me.Dead:
		return "You are out of this round."
	case move && v.Caller != engine.NoSeat:
		return "A call holds the board."
	case is(engine.DoCall, engine.DoClaim) && me.WaitUntil != 0:
		return "Wait a second after a wrong claim."
	case move && me.Forfeits > 0:
		return "Pay your forfeit first."
	case move && v.Startup:
		return "The turns have not begun."
	case move && t.Tactical() && !t.MyTurn():
		return "It is not your turn."
	case move && v.Beat:
		return "Wait for your card."
	case is(engine.DoPass):
		return "You can pass only with no cards in hand: discard one."
	case is(engine.DoDiscard):
		return "You have no card to discard: pass."
	case move && v.Took:
		return "One set a turn: now discard."
	case is(engine.DoNoSet) && v.Rules.Sprint:
		return "There is a set: a sprint deals more cards by itself when there is none."
	case is(engine.DoNoSet):
		return "The board is full, and holds a set: look again, or ask for a hint."
	case is(engine.DoRemoveBot) && t.UnderWay():
		return "A bot can be removed only between games."
	case is(engine.DoStart, engine.DoRematch) && v.Next.Flow() == engine.TacticalFlow && t.Seated() < 2:
		return "Tactical needs two players: wait for one, or add a bot."
	case is(engine.DoStart, engine.DoRematch):
		return "This table starts by itself, or when its teacher says."
	case is(engine.DoUnready):
		return "You have not said that you are ready."
	case is(engine.DoRules) && t.UnderWay():
		return "The rules can be changed only between games."
	case is(engine.DoAddBot):
		return "This table takes no more bots."
	case is(engine.DoKick):
		return "There is nobody to vote out."
	}
	return "This table does not allow that now."
}
