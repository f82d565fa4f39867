package plain

import (
	"fmt"
	"strings"

	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
)

func (s *describer) sayNext() { s.say(s.next()) }

// next says what the player can do now.
func (s *describer) next() string {
	v := s.now.View
	switch {
	case !s.now.Ready:
		return "Waiting for a seat. Type leave to give up."
	case s.now.Stuck() && v.Phase != engine.Over:
		names := s.now.WaitingFor()
		if why := s.now.WaitingForKey(); why != "" && !s.now.Watching {
			return why + " You can wait, type carry on, or type end here."
		}
		if s.now.Watching {
			return "Waiting for " + strings.Join(names, ", ") + "."
		}
		return "Waiting for " + strings.Join(names, ", ") + ". You can wait, type carry on to play without them, or type end here."
	case s.now.Queued:
		return s.now.Task() + " Type board, score, or leave."
	case s.now.Can(engine.DoUnready):
		return s.now.Readiness() + " Type not ready to take that back."
	case v.Phase == engine.Over && s.now.Can(engine.DoRematch):
		return phrase.Join(" ", sentence(s.now.NextGame()), "Type rematch, results, or leave.", s.changeHint())
	case v.Phase == engine.Over:
		return "Type results, or leave."
	case s.now.Watching:
		return "You are watching. Type board, score, or leave."
	case v.Phase == engine.Lobby && s.now.Can(engine.DoStart):
		return "Type start, bot to add a bot, or help."
	case v.Phase == engine.Lobby && s.now.Can(engine.DoAddBot):
		return "Waiting for players. Type bot to add a bot, or help."
	case s.now.InClass():
		return "The teacher starts the game."
	case v.Phase == engine.Lobby:
		return "Waiting for the game to start."
	case v.Phase == engine.Paused:
		return "The cards are hidden. Type pause to vote to go on."
	case s.now.Me().Dead:
		return "You are out of this round, and watching."
	case len(s.reach()) == 0 && v.Phase == engine.Dealing:
		return "Dealing."
	case s.now.Duty() == model.Held:
		return model.WaitingForLeaver
	case s.now.Tactical():
		return s.nextInTactical()
	case s.now.Can(engine.DoNoSet):
		return fmt.Sprintf("Type the numbers of %d cards, b for the board, or n for no set.", v.Pick)
	}
	return fmt.Sprintf("Type the numbers of %d cards, or b for the board.", v.Pick)
}

func (s *describer) changeHint() string {
	if !s.now.Can(engine.DoRules) {
		return ""
	}
	return "For another game, type change and a mode."
}

func (s *describer) nextInTactical() string {
	prompt, mine := s.turn()
	switch v := s.now.View; {
	case prompt == "":
		return "Between turns."
	case !mine || s.now.Me().Forfeits > 0 || s.now.Can(engine.DoPass):
		return prompt
	case v.Took:
		return "Discard: type d and the number of a card in your hand."
	}
	return "Your turn. You may take a set by its numbers. Then type d and a number to discard."
}

// turn returns "" between two turns, and reports whether the table waits for the player.
func (s *describer) turn() (prompt string, mine bool) {
	v := s.now.View
	switch duty := s.now.Duty(); {
	case duty == model.Forfeit:
		return "Forfeit a card: type d and its number.", true
	case duty == model.FreeForAll:
		return "Startup: anyone may claim a set from the board and their hand.", false
	case duty == model.Draw || duty == model.Held || v.Beat || v.Turn == engine.NoSeat:
		return "", false
	case duty == model.Wait:
		return s.now.Name(v.Turn) + "'s turn.", false
	case duty == model.Pass || duty == model.TakeOrPass:
		return "Your turn: take a set, or pass.", true
	case duty == model.Discard:
		return "Now discard.", true
	case v.Rules.TurnTime != engine.Off:
		return fmt.Sprintf("Your turn, for %s.", seconds(v.Rules.TurnTime)), true
	}
	return "Your turn.", true
}

// settled reports whether the table has come to rest after joining.
func (s *describer) settled() bool {
	v := s.now.View
	// With no address, the seats still empty are for bots that are sitting down.
	starting := v.Phase == engine.Lobby && v.Rules.Players > 0 && (len(v.Seats) >= v.Rules.Players || s.now.Addr == "")
	return s.now.Ready && v.Phase != engine.Dealing && !starting
}
