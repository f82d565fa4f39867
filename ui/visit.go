package ui

import (
	"cmp"
	"errors"
	"fmt"

	"lanset/consensus/driver"
	"lanset/engine"
	"lanset/engine/seats"
	"lanset/internal/nearby"
	"lanset/ui/internal/phrase"
)

// ErrPassword has a front end ask for the table's password and try again, when
// an error from Tables.Join wraps it.
var ErrPassword = errors.New("wrong password")

// Visit describes a table to join.
type Visit struct {
	Table    nearby.Table // with only a Name if the player typed that, or an address
	Player   string
	Password string
	Watch    bool
	Stay     bool          // with no seat free, watch, and take one for the next game
	As       seats.Arrival // a person is Unsure until they have been asked
}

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
	yes, no := v, v
	switch {
	case errors.Is(err, ErrPassword) && v.Password == "":
		return &Question{Text: "Type the table's password."}
	case errors.Is(err, ErrPassword):
		return &Question{Text: "Wrong password. Try again."}
	case v.As == seats.Unsure && (errors.Is(err, driver.ErrNamesake) || errors.Is(err, driver.ErrMoved)):
		yes.As, no.As = seats.Reclaiming, seats.Newcomer
		return &Question{v.Player + " has a seat at this table. Is that you?",
			[]Answer{{"Yes, ask for my seat back", &yes}, {"No, give me a new seat", &no}}}
	case errors.Is(err, engine.ErrUnderWay) && !v.Stay:
		yes.Stay = true
		return &Question{"A game is under way, and takes no new players until it ends.",
			[]Answer{{"Watch, and seat me next game", &yes}, {"Go back", nil}}}
	}
	return nil
}

// Key is the same for a table for as long as it is listed.
func Key(t nearby.Table) string { return fmt.Sprint(t.ID, t.Name) }

// About describes a table nearby, in a few phrases.
func About(t nearby.Table) []string {
	if t.Problem != nil {
		return []string{t.Problem.Error()}
	}
	return phrase.List(phrase.If(t.Room, "classroom"), phrase.If(t.Seats > 0, phrase.Count(t.Seats, "player")),
		cmp.Or(t.Way, phrase.Capital(t.Mode)), phrase.If(t.Phase == "playing", "playing"))
}
