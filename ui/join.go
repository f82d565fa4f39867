package ui

import (
	"cmp"
	"errors"
	"slices"

	"lanset/engine"
)

// Question is what a person must answer before a table lets them in.
type Question struct {
	Text string
	// Answers has the usual one first. With none, the question asks for Visit.Password.
	Answers []Answer
}

// Answer leads to another try with its Visit. With none, it gives up.
type Answer struct {
	Label string
	Visit *Visit
}

// Question returns what to ask when a visit has failed with err, or nil if no answer would help.
func (v Visit) Question(err error) *Question {
	switch {
	case errors.Is(err, ErrPassword) && v.Password == "":
		return &Question{Text: "Type the table's password."}
	case errors.Is(err, ErrPassword):
		return &Question{Text: "Wrong password. Try again."}
	case errors.Is(err, engine.ErrUnderWay) && !v.Stay:
		v.Stay = true
		return &Question{"A game is under way, and takes no new players until it ends.",
			[]Answer{{"Watch, and seat me next game", &v}, {"Go back", nil}}}
	}
	return nil
}

// Seat gives a setup its bots, and checks it. With no network there is nobody else to wait for.
func (s *Setup) Seat(bots int, level engine.Level) error {
	s.Bots = slices.Repeat([]engine.Level{level}, bots)
	seated := s.Rules
	if seated.Players = 1 + bots; s.Offline {
		s.Rules = seated
	}
	if bots == 0 {
		return s.Rules.Check()
	}
	return cmp.Or(seated.Check(), s.Rules.Check())
}
