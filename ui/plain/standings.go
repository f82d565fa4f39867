package plain

import (
	"fmt"
	"strings"
	"time"

	"lanset/engine"
	"lanset/engine/game"
	"lanset/ui/internal/phrase"
)

// standings lists the scores, highest first.
func (s *visit) standings() string {
	var parts []string
	for _, p := range s.now.Ranking() {
		part := fmt.Sprintf("%s, %d", s.name(p.Index), p.Score)
		if p.Penalties > 0 {
			part += fmt.Sprintf(", penalties %d", p.Penalties)
		}
		if p.Fines > 0 {
			part += ", " + phrase.Count(p.Fines, "fine")
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

func (s *visit) sayScores() {
	v := s.now.View
	if !s.now.Ready || v.Phase == engine.Lobby {
		s.sayNext()
		return
	}
	s.sayf("Scores: %s.", s.standings())
	if v.Phase == engine.Over {
		return
	}
	s.sayf("%s in the deck. Time: %s.", phrase.Count(v.Deck, "card"), seconds(s.now.Played().Round(time.Second)))
	if v.Rounds > 1 {
		s.sayf("Round %d of %d, dealer %s.", v.Round, v.Rounds, s.name(v.Dealer))
	}
}

var voteWords = map[engine.Verb]string{
	engine.DoNoSet: "sees no set", engine.DoHint: "wants a hint", engine.DoPause: "has voted on the pause",
	engine.DoEnd: "votes to end", engine.DoRematch: "wants a rematch",
}

func (s *visit) sayPlayers() {
	v := s.now.View
	for i, seat := range v.Seats {
		if seat.Removed {
			continue
		}
		parts := []string{seat.Name}
		add := func(holds bool, text string) {
			if holds {
				parts = append(parts, text)
			}
		}
		add(i == v.You, "you")
		add(seat.Bot != "" && !seat.Hosted, string(seat.Bot)+" bot")
		add(seat.Status != game.Present, seat.Status.String())
		add(seat.Handicap > 0, "handicap "+seconds(seat.Handicap))
		add(seat.Wins > 0, phrase.Count(seat.Wins, "game")+" won")
		add(seat.Dead, "out of the round")
		add(len(seat.Hand) > 0, phrase.Count(len(seat.Hand), "card"))
		add(seat.Exposed, "hand visible")
		add(i == v.Caller, "has called")
		add(seat.Note != "", seat.Note)
		for _, vote := range seat.Votes {
			add(true, voteWords[vote])
		}
		s.sayf("Player %d: %s.", i+1, strings.Join(parts, ", "))
	}
	switch {
	case s.now.InClass(): // pupils join the room, not this table
	case s.now.Addr != "" && s.now.Locked:
		s.sayf("Others can join at %s, with the password.", s.now.Addr)
	case s.now.Addr != "":
		s.sayf("Others can join at %s.", s.now.Addr)
	case len(v.Seats) == 0:
		s.sayNext()
	}
}

func (s *visit) result() (*engine.Result, bool) {
	result := s.now.View.Result
	if result == nil {
		s.say("The game is not over.")
	}
	return result, result != nil
}

func (s *visit) sayTimes() {
	result, ok := s.result()
	if !ok {
		return
	}
	for _, p := range s.now.Players() {
		line := fmt.Sprintf("%s: score %d, %s won here", p.Name, p.Score, phrase.Count(p.Wins, "game"))
		if p.Fastest > 0 {
			line += fmt.Sprintf(", fastest %s, median %s", seconds(p.Fastest), seconds(p.Median))
		}
		s.say(line + ".")
	}
	if len(result.Missed) > 0 {
		s.sayf("Everyone missed %s. Type missed to hear them.", phrase.Count(len(result.Missed), "set"))
	}
	if s.now.Saved != "" {
		s.say("Saved as " + s.now.Saved)
	}
}

func (s *visit) sayMissed() {
	if result, ok := s.result(); ok && len(result.Missed) == 0 {
		s.say("No set was missed.")
	} else if ok {
		s.saySets(result.Missed)
	}
}
