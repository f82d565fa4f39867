package engine

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/fxamacker/cbor/v2"

	"lanset/engine/game"
)

const (
	// rulesVersion leads encoded rules. It also stands for the encoding of the
	// moves, and for how both are played, since they are stored together.
	rulesVersion = 2
	// maxEncoded is the most bytes that a move or a set of rules can take.
	maxEncoded = 1024
)

// wireMove is the body of a move.
type wireMove struct {
	Seat   int           `cbor:"1,keyasint,omitempty"`
	Verb   Verb          `cbor:"2,keyasint"`
	Bytes  []byte        `cbor:"3,keyasint,omitempty"` // the cards, if each fits in a byte
	Target int           `cbor:"4,keyasint,omitempty"`
	Text   string        `cbor:"5,keyasint,omitempty"`
	Level  Level         `cbor:"6,keyasint,omitempty"`
	Delay  time.Duration `cbor:"7,keyasint,omitempty"`
	Resume bool          `cbor:"8,keyasint,omitempty"` // DoPause: cast during a pause
	// Race is the race in which a claim or a call was prepared, or 0. One that
	// serves a handicap is sent in a later race, but was still made in this one.
	Race int `cbor:"9,keyasint,omitempty"`

	// The rest came with version 2.
	Cards  []Card            `cbor:"10,keyasint,omitempty"` // or else these
	Rules  map[string]string `cbor:"11,keyasint,omitempty"`
	On     bool              `cbor:"12,keyasint,omitempty"`
	Secret []byte            `cbor:"13,keyasint,omitempty"`
	Commit []byte            `cbor:"14,keyasint,omitempty"`
	Status game.Status       `cbor:"15,keyasint,omitempty"`
}

// encoder sorts the keys of a map, so that a value has one encoding.
var encoder, _ = cbor.EncOptions{Sort: cbor.SortCanonical}.EncMode()

func encode[T wireMove | Rules](value T) []byte {
	data, err := encoder.Marshal(value)
	if err != nil {
		panic(err) // neither type holds anything that CBOR cannot
	}
	return data
}

func decode[T wireMove | Rules](data []byte) (value T, err error) {
	if len(data) > maxEncoded {
		return value, fmt.Errorf("longer than %d bytes", maxEncoded)
	}
	err = cbor.Unmarshal(data, &value)
	return value, err
}

// toWire keeps only the fields that the verb uses, so an action has one encoding.
func toWire(seat int, a Action, paused bool, race int) wireMove {
	w := wireMove{Seat: seat, Verb: a.Verb, Resume: paused && a.Verb == DoPause}
	if a.Verb.races() {
		w.Race = max(0, race)
	}
	switch a.Verb {
	case DoClaim, DoDiscard:
		if slices.ContainsFunc(a.Cards, func(c Card) bool { return c > NoCard }) {
			w.Cards = a.Cards
		} else {
			w.Bytes = each(a.Cards, func(c Card) byte { return byte(c) })
		}
	case DoChat:
		w.Text = Clean(a.Text, MaxChat+2) // too long a text stays too long
	case DoNote, DoServe:
		w.Text = Clean(a.Text, maxNote)
	case DoKick, DoRemoveBot:
		w.Target = a.Target
	case DoAddBot, DoAutoplay:
		w.Level = a.Level
	case DoHandicap:
		w.Target, w.Delay = a.Target, a.Delay
	case DoRename:
		w.Text = Clean(a.Text, MaxName+2)
	case DoRules:
		w.Rules = map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(a.Rules)) {
			w.Rules[Clean(name, maxNote)] = Clean(a.Rules[name], maxNote)
		}
	case DoGuests:
		w.On = a.On
	case DoAddGuest:
		w.Text, w.Commit = Clean(a.Text, MaxName), a.Commit
	case DoMoveGuest:
		w.Target, w.Secret, w.Commit = a.Target, a.Secret, a.Commit
	case DoGuestStatus:
		w.Target, w.Status = a.Target, a.Status
	}
	return w
}

func (w wireMove) cards() []Card {
	if len(w.Bytes) > 0 {
		return each(w.Bytes, func(b byte) Card { return Card(b) })
	}
	return w.Cards
}

// each converts every item of a list, and keeps a nil list nil.
func each[From, To any](from []From, convert func(From) To) []To {
	if from == nil {
		return nil
	}
	to := make([]To, len(from))
	for i, item := range from {
		to[i] = convert(item)
	}
	return to
}

func (w wireMove) action() Action {
	return Action{
		Verb: w.Verb, Cards: w.cards(), Target: w.Target, Text: w.Text, Level: w.Level, Delay: w.Delay,
		Rules: w.Rules, On: w.On, Secret: w.Secret, Commit: w.Commit, Status: w.Status,
	}
}

func decodeMove(body []byte) (wireMove, error) {
	w, err := decode[wireMove](body)
	if err != nil {
		return wireMove{}, err
	}
	switch {
	case ruleOf(w.Verb) == nil:
		return wireMove{}, fmt.Errorf("unknown action %.20q", w.Verb)
	case w.Seat < 0 || !distinct(w.action().Cards) || w.Level != "" && w.Level.check() != nil:
		return wireMove{}, errors.New("no such seat, cards or level")
	case !bytes.Equal(encode(toWire(w.Seat, w.action(), w.Resume, w.Race)), body):
		return wireMove{}, errors.New("not in its one encoding")
	}
	return w, nil
}

// DecodeAction reads the body of a move. It does not say that the move is legal.
func DecodeAction(body []byte) (seat int, a Action, err error) {
	w, err := decodeMove(body)
	if err != nil {
		return NoSeat, Action{}, fmt.Errorf("unreadable move: %w", err)
	}
	return w.Seat, w.action(), nil
}

// Encode returns the rules' one encoding, in which every option that does not
// apply has its default.
func (r Rules) Encode() []byte {
	r = r.normal()
	if r.IdleTime == DefaultRules().IdleTime {
		r.IdleTime = 0
	}
	return append([]byte{byte(cmp.Or(r.Version, rulesVersion))}, encode(r)...)
}

// DecodeRules reads what Encode wrote, in any version, and checks it.
func DecodeRules(data []byte) (Rules, error) {
	var head struct {
		Mode Mode `cbor:"1,keyasint"`
	}
	if len(data) == 0 || data[0] == 0 || cbor.Unmarshal(data[1:], &head) != nil || head.Mode == "" {
		return Rules{}, errors.New("they are of another game, not Set")
	}
	if data[0] > rulesVersion {
		return Rules{}, fmt.Errorf("these rules are of version %d and this lanset knows only %d: upgrade it", data[0], rulesVersion)
	}
	rules, err := decode[Rules](data[1:])
	if err != nil {
		return Rules{}, fmt.Errorf("unreadable rules: %w", err)
	}
	rules.Version = int(data[0])
	if err := rules.Check(); err != nil {
		return Rules{}, err
	}
	if !bytes.Equal(rules.Encode(), data) {
		return Rules{}, errors.New("unreadable rules: they may need a newer lanset")
	}
	return rules.normal(), nil
}
