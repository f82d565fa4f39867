package plain

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"lanset/engine"
	"lanset/engine/game"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
)

// standings lists the scores, highest first.
func standings(t model.Table) string {
	var parts []string
	for _, p := range t.Ranking() {
		part := fmt.Sprintf("%s, %d", t.Name(p.Index), p.Score)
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

// evening lists everyone's wins and points over all the games at this table.
func (s *describer) evening() string {
	var parts []string
	for _, p := range s.now.Evening() {
		parts = append(parts, fmt.Sprintf("%s, %s, %s", s.now.Name(p.Index), phrase.Count(p.Wins, "win"), phrase.Count(p.Points, "point")))
	}
	return "This evening: " + strings.Join(parts, "; ") + "."
}

func (s *describer) sayEvening() {
	if len(s.now.View.Games) == 0 {
		s.say("No game has been finished at this table yet.")
		return
	}
	s.say(s.evening())
	for _, line := range s.now.Games() {
		s.say(line + ".")
	}
}

func (s *describer) sayScores() {
	v := s.now.View
	if !s.now.Ready || v.Phase == engine.Lobby {
		s.sayNext()
		return
	}
	s.sayf("Scores: %s.", standings(s.now))
	if v.Phase == engine.Over {
		return
	}
	s.sayf("%s in the deck. Time: %s.", phrase.Count(v.Deck, "card"), seconds(s.now.Played().Round(time.Second)))
	if v.Rounds > 1 {
		s.sayf("Round %d of %d, dealer %s.", v.Round, v.Rounds, s.now.Name(v.Dealer))
	}
}

var voteWords = map[engine.Verb]string{
	engine.DoNoSet: "sees no set", engine.DoHint: "wants a hint", engine.DoPause: "has voted on the pause",
	engine.DoEnd: "votes to end", engine.DoRematch: "ready",
}

func (s *describer) sayPlayers() {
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
		add(seat.Guest, "in a browser")
		add(seat.Skipped && s.now.UnderWay(), "idle")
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
	if s.now.WebURL != "" {
		s.say("Guests can play in a browser at " + s.now.WebURL)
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

func (s *describer) result() (*engine.Result, bool) {
	result := s.now.View.Result
	if result == nil {
		s.say("The game is not over.")
	}
	return result, result != nil
}

func (s *describer) sayTimes() {
	result, ok := s.result()
	if !ok {
		return
	}
	results := s.now.Results()
	s.say(sentence(strings.TrimSuffix(results.Headline, "!")))
	for _, p := range s.now.Ranking() {
		line := fmt.Sprintf("%s: score %d, %s won here", p.Name, p.Score, phrase.Count(p.Wins, "game"))
		if p.Fastest > 0 {
			line += fmt.Sprintf(", fastest %s, median %s", seconds(p.Fastest), seconds(p.Median))
		}
		s.say(line + ".")
	}
	if f := result.FastestSet; f != nil {
		s.sayf("Fastest set: %s, in %s: %s.", s.now.Name(f.Seat), seconds(f.Time), inWords(f.Cards))
	}
	if f := result.Closest; f != nil {
		s.sayf("Closest finish: %s beat %s by %s.", s.now.Name(f.Seat), s.now.Name(f.Rival), phrase.Count(int(max(1, f.Time.Milliseconds())), "millisecond"))
	}
	s.say(s.race(results.Race))
	if len(result.Missed) > 0 {
		s.sayf("Everyone missed %s. Type missed to hear them.", phrase.Count(len(result.Missed), "set"))
	}
	if s.now.Saved != "" {
		s.say("Saved as " + s.now.Saved)
	}
	if results.Hash != "" {
		s.sayf("Final hash: %s. Everyone at the table should have the same.", results.Hash)
	}
}

// race tells the last few times that the lead changed hands.
func (s *describer) race(points []engine.Point) string {
	var leads []string
	scores, leader := map[int]int{}, engine.NoSeat
	for _, p := range points {
		scores[p.Seat] = p.Score
		before := leader
		for seat := range s.now.View.Seats {
			if scores[seat] > scores[leader] {
				leader = seat
			}
		}
		if leader != before {
			leads = append(leads, s.now.Name(leader)+" from "+seconds(p.At.Round(time.Second)))
		}
	}
	if len(leads) == 0 || len(s.now.View.Seats) < 2 {
		return ""
	}
	return "In the lead: " + strings.Join(leads[max(0, len(leads)-5):], "; ") + "."
}

func (s *describer) sayMissed() {
	if result, ok := s.result(); ok && len(result.Missed) == 0 {
		s.say("No set was missed.")
	} else if ok {
		s.saySets(result.Missed)
	}
}

func (s *describer) seatOrMine(name string) (int, bool) {
	if name == "" {
		name = "me"
	}
	return s.seatNamed(name)
}

// seatNamed finds a player by their name, the start of it, or their number in
// the list of players, which reaches names in scripts that one cannot type.
func (s *describer) seatNamed(name string) (int, bool) {
	v := s.now.View
	name = strings.ToLower(name)
	var started []int
	for i, seat := range v.Seats {
		if strings.ToLower(seat.Name) == name {
			return i, true
		}
		if name != "" && model.Seated(seat) && strings.HasPrefix(strings.ToLower(seat.Name), name) {
			started = append(started, i)
		}
	}
	number, _ := strconv.Atoi(name)
	switch {
	case name == "me" && v.You != engine.NoSeat:
		return v.You, true
	case number >= 1 && number <= len(v.Seats):
		return number - 1, true
	case len(started) == 1:
		return started[0], true
	}
	s.say("Which player? Give a name, or a number from the list that players reads.")
	return 0, false
}
