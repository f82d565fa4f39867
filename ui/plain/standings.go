package plain

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
	"time"

	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
)

func (s *describer) sayEvening() {
	board := s.now.Scoreboard()
	if len(board.Games) == 0 {
		s.say("No game has been finished at this table yet.")
	}
	s.say(append(s.now.Podium(), board.Games...)...)
}

func (s *describer) sayScores() {
	if !s.now.UnderWay() && !s.now.Over() {
		s.sayNext()
		return
	}
	s.sayf("Scores: %s.", s.now.ScoreLine())
	if facts := s.now.Facts(); s.now.UnderWay() {
		s.say(phrase.Sentence(strings.Join(facts.Words, ", ")))
		s.sayf("Time: %s.", cmp.Or(facts.Clock, phrase.Spoken(facts.Played.Round(time.Second))))
	}
}

func (s *describer) sayPlayers() {
	for _, p := range s.now.Players() {
		s.sayf("Player %d: %s.", p.Index+1, phrase.Join(", ", p.Name, phrase.If(p.You, "you"), strings.Join(p.Tags, ", "),
			phrase.If(p.Wins > 0, phrase.Count(p.Wins, "game")+" won"), phrase.If(p.Exposed, "hand visible")))
	}
	s.say(s.notice(s.now.Status().Votes), s.page())
	if s.now.Addr != "" && !s.now.InClass() { // pupils join the room, not this table
		s.sayf("Others can join at %s%s.", s.now.Addr, phrase.If(s.now.Locked, ", with the password"))
	}
}

// page says where guests can play, if they can.
func (s *describer) page() string {
	return phrase.If(s.now.WebURL != "", "Guests can play in a browser at "+s.now.WebURL)
}

func (s *describer) sayResults(string) error {
	if !s.now.Over() {
		return errors.New("the game is not over")
	}
	r := s.now.Results()
	s.say(r.Headline + phrase.If(!strings.HasSuffix(r.Headline, "!"), "."))
	s.say(r.Scores.Sentences()...)
	for _, feat := range r.Feats {
		s.sayf("%v: %s.", feat, inWords(feat.Cards))
	}
	s.say(s.race(r.Race),
		phrase.If(len(r.Missed) > 0, "Everyone missed "+phrase.Count(len(r.Missed), "set")+". Type missed to hear them."),
		phrase.If(s.now.Saved != "", "Saved as "+s.now.Saved),
		phrase.If(r.Hash != "", "Final hash: "+r.Hash+". Everyone at the table should have the same."))
	return nil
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
			leads = append(leads, s.now.Name(leader)+" from "+phrase.Spoken(p.At.Round(time.Second)))
		}
	}
	if len(leads) == 0 || len(s.now.View.Seats) < 2 {
		return ""
	}
	return "In the lead: " + strings.Join(leads[max(0, len(leads)-5):], "; ") + "."
}

// seatNamed finds a player by their name, the start of it, or their number in
// the list of players, which reaches names in scripts that one cannot type.
func (s *describer) seatNamed(name string) (int, error) {
	found := meant(s.now.Players(), name, func(p model.Player) (string, string) {
		return p.Name, cmp.Or(phrase.If(p.You && strings.EqualFold(name, "me"), name), strconv.Itoa(p.Index+1))
	})
	if len(found) != 1 {
		return 0, errors.New("which player? Give a name, or a number from the list that players reads")
	}
	return found[0].Index, nil
}
