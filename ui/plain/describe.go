package plain

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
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

// hidden reports whether there are no cards to speak of now.
func (s *describer) hidden() bool {
	return !s.now.Ready || s.now.Over() || len(s.now.Reach()) == 0
}

func (s *describer) sayCards(cards []engine.Card) { s.say(s.numbers.lines(cards, s.now.FaceDown())...) }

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

// sayMatching reads the cards that some words or numbers mean, or with none, all of them.
func (s *describer) sayMatching(text string) error {
	matches, ok := filter(s.numbers.deck, text)
	switch {
	case s.hidden():
		s.sayNext()
	case tidy(text) == "":
		s.sayPlaces(matches)
	case !ok:
		cards, err := s.numbers.parse(text, s.now.Reach())
		if s.sayCards(cards); err != nil {
			return fmt.Errorf("%w. Give numbers, or words such as two red striped ovals", err)
		}
	case !s.sayPlaces(func(card engine.Card) bool { return matches(card) && !slices.Contains(s.now.FaceDown(), card) }):
		s.say("No such card.")
	}
	return nil
}

// holder finds a player whose hand or pile is asked for.
func (s *describer) holder(name string) (int, error) {
	if !s.now.Tactical() {
		return 0, errors.New("only Tactical has hands and piles. Type help for the commands")
	}
	return s.seatNamed(cmp.Or(name, "me"))
}

func (s *describer) sayHand(name string) error {
	seat, err := s.holder(name)
	player := s.now.Seat(seat)
	switch cards := model.FaceUp(player.Hand); {
	case err != nil:
	case len(cards) == 0:
		s.say(phrase.Count(len(player.Hand), "card") + phrase.If(len(player.Hand) > 0, ", hidden") + ".")
	case s.now.Mine(seat):
		s.sayCards(cards)
	default:
		s.sayf("In %s's hand: %s.", player.Name, inWords(cards))
	}
	return err
}

func (s *describer) sayPile(name string) error {
	seat, err := s.holder(name)
	if why := s.now.PileClosed(seat); err == nil && why != "" {
		s.say(why)
	} else if err == nil {
		s.saySets(s.now.Seat(seat).Pile)
	}
	return err
}

func (s *describer) saySets(sets [][]engine.Card) {
	s.say(phrase.If(len(sets) == 0, "No sets."))
	for i, set := range sets {
		s.sayf("Set %d: %s.", i+1, inWords(set))
	}
}

func (s *describer) sayFound() {
	for _, set := range s.now.View.Found {
		s.say(s.numbers.list(set) + ".")
	}
	s.sayNext()
}

func (s *describer) sayNext() { s.sayLines(s.next()) }

// next says how things stand, and what the player can do now.
func (s *describer) next() string {
	panel, status := s.now.Panel(), s.now.Status()
	if panel.Trouble || panel.Stage == model.Paused || panel.Stage == model.Dealing {
		return panel.Text
	}
	var options []string
	if s.now.Can(engine.DoClaim) {
		options = append(options, fmt.Sprintf("the numbers of %d cards", s.now.View.Pick))
	}
	for _, c := range s.now.Commands() {
		if c.Rank != model.InMenu && c.Why == "" {
			options = append(options, wordFor(c.Name()))
		}
	}
	options = phrase.List(append(options, phrase.If(!s.hidden(), "board"), phrase.If(s.now.Over(), "results"), "help")...)
	return phrase.Join(" ", s.notice(status.Main()), "Type "+phrase.Or(options)+".")
}

// notice words a notice, with the time that its countdown has left.
func (s *describer) notice(n model.Notice) string {
	left := (n.Until - s.now.Clock).Round(time.Second)
	badge := phrase.Join(" ", n.Badge, phrase.If(left > 0, "("+phrase.Spoken(left)+")"))
	return phrase.Join(" ", badge+phrase.If(badge != "", "."), phrase.Sentence(n.Text))
}
