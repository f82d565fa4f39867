package plain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
)

// A describer answers questions about a table as it stands.
type describer struct {
	*console
	now     model.Table // the latest that was announced
	numbers numbering
}

// sentence makes an error's text into one.
func sentence(text string) string {
	if text == "" {
		return ""
	}
	return phrase.Capital(strings.TrimSuffix(text, ".")) + "."
}

// seconds spells a time out, since speech reads "1:05" as a time of day.
func seconds(d time.Duration) string {
	if d = d.Round(time.Second / 10); d >= time.Minute {
		d = d.Round(time.Second)
		return phrase.Count(int(d/time.Minute), "minute") + " " + phrase.Count(int(d%time.Minute/time.Second), "second")
	}
	if d%time.Second == 0 {
		return phrase.Count(int(d/time.Second), "second")
	}
	return fmt.Sprintf("%.1f seconds", d.Seconds())
}

// hidden reports whether there are no cards to speak of now.
func (s *describer) hidden() bool {
	return !s.now.Ready || s.now.Over() || len(s.reach()) == 0
}

func (s *describer) sayCards(cards []engine.Card) {
	for _, card := range s.numbers.sorted(cards) {
		if slices.Contains(s.now.FaceDown(), card) {
			s.sayf("%d: face down.", s.numbers.of(card))
		} else {
			s.say(s.numbers.line(card))
		}
	}
}

// sayPlaces reads the cards that match, under the name of where they lie.
func (s *describer) sayPlaces(matches func(engine.Card) bool) (said bool) {
	v := s.now.View
	for _, place := range []struct {
		name  string
		cards []engine.Card
	}{{"Board", model.FaceUp(v.Board)}, {"Chain", model.FaceUp(v.Chain)}, {"Your hand", s.hand()}} {
		size := phrase.Count(len(place.cards), "card")
		cards := slices.DeleteFunc(place.cards, func(card engine.Card) bool { return !matches(card) })
		if len(cards) == 0 {
			continue
		}
		if len(cards) < len(place.cards) {
			size = fmt.Sprintf("%d of %s", len(cards), size)
		}
		s.sayf("%s, %s:", place.name, size)
		s.sayCards(cards)
		said = true
	}
	return said
}

func (s *describer) sayBoard() {
	if s.hidden() {
		s.sayNext()
		return
	}
	s.sayPlaces(func(engine.Card) bool { return true })
}

func (s *describer) sayMatching(text string) {
	matches, ok := filter(s.numbers.deck, text)
	switch {
	case s.hidden():
		s.sayNext()
	case len(words(text)) == 0:
		s.sayBoard()
	case !ok:
		cards, err := s.numbers.parse(text, s.reach())
		if s.sayCards(cards); err != nil {
			s.say(sentence(err.Error()) + " Give numbers, or words such as two red striped ovals.")
		}
	case !s.sayPlaces(func(card engine.Card) bool { return matches(card) && !slices.Contains(s.now.FaceDown(), card) }):
		s.say("No such card.")
	}
}

func (s *describer) sayHand(name string) {
	if !s.now.Tactical() {
		s.say("Only Tactical has hands. Type help for the commands.")
		return
	}
	seat, ok := s.seatOrMine(name)
	player := s.now.Seat(seat)
	switch cards := model.FaceUp(player.Hand); {
	case !ok:
	case len(player.Hand) == 0:
		s.say("No cards.")
	case len(cards) == 0:
		s.sayf("%s, hidden.", phrase.Count(len(player.Hand), "card"))
	case seat == s.now.View.You:
		s.sayCards(cards)
	default:
		s.sayf("In %s's hand: %s.", player.Name, inWords(cards))
	}
}

func (s *describer) sayPile(name string) {
	v := s.now.View
	if !s.now.Tactical() {
		s.say("Only Tactical has piles.")
		return
	}
	seat, ok := s.seatOrMine(name)
	switch {
	case !ok:
	case v.Rules.Winnings == "closed" || v.Rules.Winnings == "own" && seat != v.You:
		s.say("That pile is closed at this table.")
	case len(v.Seats[seat].Pile) == 0:
		s.say("No sets yet.")
	default:
		s.saySets(v.Seats[seat].Pile)
	}
}

func (s *describer) saySets(sets [][]engine.Card) {
	for i, set := range sets {
		s.sayf("Set %d: %s.", i+1, inWords(set))
	}
}

func (s *describer) sayFound() {
	v := s.now.View
	switch {
	case v.Rules.Flow() != engine.PuzzleFlow:
		s.say("Only the puzzle keeps a list of the sets found.")
	case s.hidden():
		s.sayNext()
	default:
		for _, set := range v.Found {
			s.say(s.numbers.list(set) + ".")
		}
		s.sayf("%d of %d found.", len(v.Found), v.ToFind)
	}
}
