package plain

import (
	"fmt"
	"strings"

	"lanset/engine"
	"lanset/ui/internal/phrase"
)

func (s *visit) sayNext() { s.say(s.next()) }

// next says what the player can do now.
func (s *visit) next() string {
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
	case s.now.Tactical():
		return s.nextInTactical()
	case s.now.Can(engine.DoNoSet):
		return fmt.Sprintf("Type the numbers of %d cards, b for the board, or n for no set.", v.Pick)
	}
	return fmt.Sprintf("Type the numbers of %d cards, or b for the board.", v.Pick)
}

func (s *visit) changeHint() string {
	if !s.now.Can(engine.DoRules) {
		return ""
	}
	return "For another game, type change and a mode."
}

func (s *visit) nextInTactical() string {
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
