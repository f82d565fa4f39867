package engine

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"lanset/engine/game"
	"lanset/engine/internal/pack"
	"lanset/engine/seats"
)

const (
	// rulesVersion leads encoded rules. It also stands for the encoding of the
	// moves, and for how both are played, since they are stored together.
	rulesVersion = 3
	// maxEncoded is the most bytes that a move or a set of rules can take.
	maxEncoded = 1024
)

// ErrOtherGame is returned by DecodeRules for the setup of a game that is not Set.
var ErrOtherGame = errors.New("they are of another game, not Set")

// wireMove is the body of a move.
type wireMove struct {
	Action
	Seat   int    `cbor:"1,keyasint,omitempty"`
	Bytes  []byte `cbor:"3,keyasint,omitempty"` // in place of Cards, if each fits in a byte
	Resume bool   `cbor:"8,keyasint,omitempty"` // DoPause: cast during a pause

	// Only version 2 has these: see serving.
	Secret []byte      `cbor:"13,keyasint,omitempty"`
	Commit []byte      `cbor:"14,keyasint,omitempty"` // the SHA-256 of a secret
	Status game.Status `cbor:"15,keyasint,omitempty"`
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

// trimmed keeps only the fields that the verb uses, so that an action has one encoding.
func (w wireMove) trimmed() wireMove {
	t := wireMove{Seat: w.Seat, Resume: w.Resume && w.Verb == DoPause}
	t.Verb, t.Teacher = w.Verb, w.Teacher
	switch w.Verb {
	case DoCall:
		t.Race = max(0, w.Race)
	case DoClaim:
		t.Race, t.Cards = max(0, w.Race), w.Cards
	case DoDiscard:
		t.Cards = w.Cards
	case DoChat:
		t.Text = seats.Clean(w.Text, MaxChat+2) // too long a text stays too long
	case DoNote, doServe:
		t.Text = seats.Clean(w.Text, maxNote)
	case DoKick, DoRemoveBot:
		t.Target = w.Target
	case DoAddBot, DoAutoplay:
		t.Level = w.Level
	case DoHandicap:
		t.Target, t.Delay = w.Target, w.Delay
	case DoRename:
		t.Text = seats.Clean(w.Text, seats.MaxName+2)
	case DoRules:
		t.Rules = map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(w.Rules)) {
			t.Rules[seats.Clean(name, maxNote)] = seats.Clean(w.Rules[name], maxNote)
		}
	case DoPause:
		t.On = w.On && w.Teacher
	case DoGuests, DoSitOut, DoBusy, DoLapse, DoUpgrade:
		t.On = w.On
	case DoTeam:
		t.Target, t.Team = w.Target, w.Team
	case DoGentle:
		t.Target, t.On = w.Target, w.On
	case doAddGuest:
		t.Text, t.Commit = seats.Clean(w.Text, seats.MaxName), w.Commit
	case doMoveGuest:
		t.Target, t.Secret, t.Commit = w.Target, w.Secret, w.Commit
	case doGuestStatus:
		t.Target, t.Status = w.Target, w.Status
	}
	return t
}

func (w wireMove) body() []byte {
	if !slices.ContainsFunc(w.Cards, func(c Card) bool { return c > NoCard }) {
		w.Bytes, w.Cards = each(w.Cards, func(c Card) byte { return byte(c) }), nil
	}
	return encode(w)
}

func decodeMove(body []byte) (wireMove, error) {
	w, err := decode[wireMove](body)
	if len(w.Bytes) > 0 {
		w.Cards = each(w.Bytes, func(b byte) Card { return Card(b) })
	}
	switch err := cmp.Or(err, w.Verb.check()); {
	case err != nil:
		return w, err
	case w.Seat < choose(w.Teacher || w.Verb == DoUpgrade, NoSeat, 0),
		!pack.Distinct(w.Cards) || w.Level != "" && w.Level.check() != nil:
		return w, errors.New("no such seat, cards or level")
	}
	return w, when(!bytes.Equal(w.trimmed().body(), body), "not in its one encoding")
}

// DecodeAction reads the body of a move. It does not say that the move is legal.
func DecodeAction(body []byte) (seat int, a Action, err error) {
	w, err := decodeMove(body)
	if err != nil {
		return NoSeat, Action{}, fmt.Errorf("unreadable move: %w", err)
	}
	w.Race = 0 // so that the action can be made again
	return w.Seat, w.Action, nil
}

// Encode returns the rules' one encoding, in which every option that does not
// apply has its default.
func (r Rules) Encode() []byte {
	r = r.normal()
	// What the first version lacked is left out while it is as usual.
	r.IdleTime = choose(r.IdleTime == DefaultRules().IdleTime, 0, r.IdleTime)
	if !r.party() {
		r.Boards, r.BoardTime = 0, 0
	}
	return append([]byte{byte(cmp.Or(r.Version, rulesVersion))}, encode(r)...)
}

// DecodeRules reads what Encode wrote, in any version, and checks it.
func DecodeRules(data []byte) (Rules, error) {
	var head struct {
		Mode Mode `cbor:"1,keyasint"`
	}
	if len(data) == 0 || data[0] == 0 || cbor.Unmarshal(data[1:], &head) != nil || head.Mode == "" {
		return Rules{}, ErrOtherGame
	}
	if data[0] > rulesVersion {
		return Rules{}, fmt.Errorf("these rules are of version %d and this lanset knows only %d: upgrade it",
			data[0], rulesVersion)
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
