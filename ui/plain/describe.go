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

// sayPlace reads those of some cards that the words fit, under the name of where they lie. It counts them.
func (s *describer) sayPlace(name string, all []engine.Card, text string) int {
	all = model.FaceUp(all)
	cards := slices.DeleteFunc(slices.Clone(all), func(card engine.Card) bool {
		return !describes(text, card) || tidy(text) != "" && slices.Contains(s.now.FaceDown(), card)
	})
	if len(cards) > 0 {
		some := phrase.If(len(cards) < len(all), fmt.Sprint(len(cards), " of "))
		s.sayf("%s, %s%s:", name, some, phrase.Count(len(all), "card"))
		s.sayCards(cards)
	}
	return len(cards)
}

// sayMatching reads the cards that some words or numbers mean, or with none, all of them.
func (s *describer) sayMatching(text string) error {
	switch {
	case s.hidden():
		s.sayNext()
	case tidy(text) != "" && !isFilter(s.numbers.deck, text):
		cards, err := s.numbers.parse(text, s.now.Reach())
		if s.sayCards(cards); err != nil {
			return fmt.Errorf("%w. Give numbers, or words such as two red striped ovals", err)
		}
	default:
		found := s.sayPlace("Board", s.now.View.Board, text) + s.sayPlace("Chain", s.now.View.Chain, text) +
			s.sayPlace("Your hand", s.hand(), text)
		if found == 0 {
			s.say("No such card.")
		}
	}
	return nil
}

// ofPlayer makes a command of a question about one player's cards.
func (s *describer) ofPlayer(say func(seat int)) func(name string) error {
	return func(name string) error {
		if !s.now.Tactical() {
			return errors.New("only Tactical has hands and piles. Type help for the commands")
		}
		seat, err := s.seatNamed(cmp.Or(name, "me"))
		if err == nil {
			say(seat)
		}
		return err
	}
}

func (s *describer) sayHand(seat int) {
	player := s.now.Seat(seat)
	switch cards := model.FaceUp(player.Hand); {
	case len(cards) == 0:
		s.say(phrase.Count(len(player.Hand), "card") + phrase.If(len(player.Hand) > 0, ", hidden") + ".")
	case s.now.Mine(seat):
		s.sayCards(cards)
	default:
		s.sayf("In %s's hand: %s.", player.Name, inWords(cards))
	}
}

func (s *describer) sayPile(seat int) {
	if why := s.now.PileClosed(seat); why != "" {
		s.say(why)
	} else {
		s.saySets(s.now.Seat(seat).Pile)
	}
}

func (s *describer) saySets(sets [][]engine.Card) {
	if len(sets) == 0 {
		s.say("No sets.")
	}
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
	if panel := s.now.Panel(); panel.Trouble || panel.Stage == model.Paused || panel.Stage == model.Dealing {
		return panel.Text
	}
	options := []string{phrase.If(s.now.Can(engine.DoClaim), fmt.Sprintf("the numbers of %d cards", s.now.View.Pick))}
	for _, c := range s.now.Commands() {
		if c.Rank != model.InMenu && c.Why == "" {
			options = append(options, wordFor(c.Name()))
		}
	}
	options = phrase.List(append(options, phrase.If(!s.hidden(), "board"), phrase.If(s.now.Over(), "results"), "help")...)
	return phrase.Join(" ", s.notice(s.now.Status().Main()), "Type "+phrase.Or(options)+".")
}

// notice words a notice, with the time that its countdown has left.
func (s *describer) notice(n model.Notice) string {
	left := (n.Until - s.now.Clock).Round(time.Second)
	badge := phrase.Join(" ", n.Badge, phrase.If(left > 0, "("+phrase.Spoken(left)+")"))
	return phrase.Join(" ", badge+phrase.If(badge != "", "."), phrase.Sentence(n.Text))
}
