package plain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"lanset/engine"
	"lanset/engine/game"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/read"
)

// standings lists the scores, highest first.
func (s *sitting) standings() string {
	v := s.now.View
	var seats []int
	for i, seat := range v.Seats {
		if read.Seated(seat) || seat.Score != 0 {
			seats = append(seats, i)
		}
	}
	slices.SortStableFunc(seats, func(a, b int) int { return v.Seats[b].Score - v.Seats[a].Score })
	var parts []string
	for _, i := range seats {
		part := fmt.Sprintf("%s, %d", s.name(i), v.Seats[i].Score)
		if n := v.Seats[i].Penalties; n > 0 {
			part += fmt.Sprintf(", penalties %d", n)
		}
		if n := v.Seats[i].Fines; n > 0 {
			part += ", " + phrase.Count(n, "fine")
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

func (s *sitting) sayScores() {
	v := s.now.View
	if !s.now.Ready || v.Phase == engine.Lobby {
		s.sayNext()
		return
	}
	s.sayf("Scores: %s.", s.standings())
	if v.Phase == engine.Over {
		return
	}
	clock := s.now.Clock
	if v.PausedAt > 0 {
		clock = v.PausedAt
	}
	s.sayf("%s in the deck. Time: %s.", phrase.Count(v.Deck, "card"), seconds(max(0, clock-v.Began).Round(time.Second)))
	if v.Rounds > 1 {
		s.sayf("Round %d of %d, dealer %s.", v.Round, v.Rounds, s.name(v.Dealer))
	}
}

var voteWords = map[engine.Verb]string{
	engine.DoNoSet: "sees no set", engine.DoHint: "wants a hint", engine.DoPause: "has voted on the pause",
	engine.DoEnd: "votes to end", engine.DoRematch: "wants a rematch",
}

func (s *sitting) sayPlayers() {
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
	case read.InClass(v): // pupils join the room, not this table
	case s.now.Addr != "" && s.now.Locked:
		s.sayf("Others can join at %s, with the password.", s.now.Addr)
	case s.now.Addr != "":
		s.sayf("Others can join at %s.", s.now.Addr)
	case len(v.Seats) == 0:
		s.sayNext()
	}
}

func (s *sitting) result() (*engine.Result, bool) {
	result := s.now.View.Result
	if result == nil {
		s.say("The game is not over.")
	}
	return result, result != nil
}

func (s *sitting) sayTimes() {
	result, ok := s.result()
	if !ok {
		return
	}
	for i, seat := range s.now.View.Seats {
		line := fmt.Sprintf("%s: score %d, %s won here", seat.Name, seat.Score, phrase.Count(seat.Wins, "game"))
		if i < len(result.Fastest) && result.Fastest[i] > 0 {
			line += fmt.Sprintf(", fastest %s, median %s", seconds(result.Fastest[i]), seconds(result.Median[i]))
		}
		if !seat.Removed {
			s.say(line + ".")
		}
	}
	if len(result.Missed) > 0 {
		s.sayf("Everyone missed %s. Type missed to hear them.", phrase.Count(len(result.Missed), "set"))
	}
	if s.now.Saved != "" {
		s.say("Saved as " + s.now.Saved)
	}
}

func (s *sitting) sayMissed() {
	if result, ok := s.result(); ok && len(result.Missed) == 0 {
		s.say("No set was missed.")
	} else if ok {
		s.saySets(result.Missed)
	}
}
