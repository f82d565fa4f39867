package engine_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/engine/game"
	"lanset/engine/seats"
)

// TestMain seeds the property tests. Pass -rapid.seed=0 for fresh cases.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

const (
	ms     = time.Millisecond
	second = time.Second
)

// setFree is a largest selection with no set, one base-3 digit per feature.
var setFree = digits("0011 0012 0021 0022 0101 0102 0201 0202 1001 1002 1110 1120 1210 1220 2001 2002 2110 2120 2210 2220")

// richest is twelve cards with 14 sets.
var richest = digits("0001 0010 0021 0022 0102 0111 0120 0122 0200 0212 0221 0222")

// rows is a board whose rows of three are sets.
var rows = cards("1RFO 2RFO 3RFO  1GFS 2GFS 3GFS  1PSO 2PSO 3PSO  1ROD 2ROD 3ROD")

// noSet is three cards of rows.
var noSet = cards("1RFO 2RFO 3GFS")

func digits(text string) []engine.Card {
	var out []engine.Card
	for word := range strings.FieldsSeq(text) {
		var card engine.Card
		for _, digit := range word {
			card = card*3 + engine.Card(digit-'0')
		}
		out = append(out, card)
	}
	return out
}

func cards(text string) []engine.Card {
	var out []engine.Card
	for word := range strings.FieldsSeq(text) {
		card, err := engine.FullDeck.Parse(word)
		if err != nil {
			panic(err)
		}
		out = append(out, card)
	}
	return out
}

func lying(board []engine.Card) []engine.Card {
	return slices.DeleteFunc(slices.Clone(board), func(c engine.Card) bool { return c == engine.NoCard })
}

// rules reads flags such as "mode=tactical snatch=true".
func rules(flags string) engine.Rules {
	r := engine.DefaultRules()
	for word := range strings.FieldsSeq(flags) {
		name, value, _ := strings.Cut(word, "=")
		switch name {
		case "v3":
		case "v1", "v2":
			r.Version = int(name[1] - '0')
		case "class":
			r.Class = true
		case "solo":
			r.Solo = true
		case "forgiving":
			r.Forgiving = true
		case "sprint":
			r.Sprint = true
		case "daily":
			r.Daily = value
		default:
			if err := r.Set(name, value); err != nil {
				panic(err)
			}
		}
	}
	return r
}

// table audits the cards after each step, and fails the test on a refusal.
type table struct {
	*network
	t *testing.T
}

func lobby(t *testing.T, flags string, players int, stack ...engine.Card) table {
	t.Helper()
	pt, err := newNetwork(rules(flags), 1)
	require.NoError(t, err)
	pt.Stack = stack
	for i := range players {
		pt.Join(fmt.Sprint("p", i))
	}
	t.Cleanup(func() { require.NoError(t, pt.Audit()) })
	return table{pt, t}
}

func start(t *testing.T, flags string, players int, stack ...engine.Card) table {
	t.Helper()
	tb := lobby(t, flags, players, stack...)
	if tb.view().Phase == engine.Lobby {
		tb.do(0, engine.DoStart)
	}
	tb.TakeNews()
	return tb
}

func (tb table) view() engine.View      { return tb.View(engine.NoSeat, nil) }
func (tb table) seat(i int) engine.Seat { return tb.See(i).Seats[i] }
func (tb table) board() []engine.Card   { return lying(tb.view().Board) }

func (tb table) can(seat int, verb engine.Verb) bool { return slices.Contains(tb.See(seat).Can, verb) }

func (tb table) scores() []int {
	var scores []int
	for _, s := range tb.view().Seats {
		scores = append(scores, s.Score)
	}
	return scores
}

func (tb table) act(seat int, a engine.Action) {
	tb.t.Helper()
	require.NoError(tb.t, tb.Do(seat, a))
	require.NoError(tb.t, tb.Audit())
}

func (tb table) do(seat int, verb engine.Verb, cards ...engine.Card) {
	tb.t.Helper()
	tb.act(seat, engine.Action{Verb: verb, Cards: cards})
}

// all has every person who is there do the same.
func (tb table) all(verb engine.Verb) {
	tb.t.Helper()
	for i, s := range tb.view().Seats {
		if s.Status == game.Present && s.Bot == "" {
			tb.do(i, verb)
		}
	}
}

func (tb table) refuses(text string, seat int, verb engine.Verb, cards ...engine.Card) {
	tb.t.Helper()
	require.ErrorContains(tb.t, tb.Do(seat, engine.Action{Verb: verb, Cards: cards}), text)
}

// later prepares a move on the present state, stamped after a delay.
func (tb table) later(delay time.Duration, seat int, verb engine.Verb, cards ...engine.Card) game.Move {
	tb.t.Helper()
	mv, err := tb.Move(seat, engine.Action{Verb: verb, Cards: cards})
	require.NoError(tb.t, err)
	mv.At += delay
	return mv
}

// verdict returns the last verdict since the news was last taken.
func (tb table) verdict() engine.News {
	tb.t.Helper()
	for _, n := range slices.Backward(tb.TakeNews()) {
		if slices.Contains([]engine.Kind{engine.Won, engine.Wrong, engine.Late, engine.Timeout}, n.Kind) {
			return n
		}
	}
	require.FailNow(tb.t, "no verdict")
	return engine.News{}
}

func (tb table) claim(seat int, want engine.Kind, cards ...engine.Card) engine.News {
	tb.t.Helper()
	tb.TakeNews()
	tb.do(seat, engine.DoClaim, cards...)
	n := tb.verdict()
	require.Equal(tb.t, want, n.Kind, n.Text)
	return n
}

// playUntil has one seat take every set of a face-up game, voting when there is none.
func (tb table) playUntil(seat int, done func(engine.View) bool) {
	tb.t.Helper()
	for v := tb.view(); !done(v); v = tb.view() {
		if claims := v.Claims(); len(claims) > 0 {
			tb.do(seat, engine.DoClaim, claims[0]...)
		} else {
			tb.all(engine.DoNoSet)
		}
	}
}

func over(v engine.View) bool { return v.Phase == engine.Over }

func (tb table) quiet() bool {
	_, due := tb.Deadline()
	return !due
}

// ignores checks that a move changes nothing and tells nothing.
func (tb table) ignores(mv game.Move) {
	tb.t.Helper()
	tb.Play(game.Move{At: mv.At})
	tb.TakeNews()
	before := tb.Hash()
	tb.Play(mv)
	require.Empty(tb.t, tb.TakeNews())
	require.Equal(tb.t, before, tb.Hash())
}

// says plays a move of the roster's.
func (tb table) says(peer int, mv seats.Move) {
	tb.Play(game.Move{Peer: peer, Body: mv.Encode(), Race: tb.Race(), At: tb.Now})
}

func (tb table) seatGuest(peer int, name string, lock []byte) {
	tb.t.Helper()
	tb.act(0, engine.Action{Verb: engine.DoGuests, On: true})
	tb.says(peer, seats.Move{Verb: seats.Sit, Name: name, Lock: lock})
}

func (tb table) report(seat int, status game.Status) {
	s := tb.seat(seat)
	tb.says(s.Peer, seats.Move{Verb: seats.Report, By: s.ID, Status: status})
}

// heard lists the kinds of news that a seat hears, with the cards of each.
func heard(news []engine.News, seat int) (kinds []string) {
	for _, n := range news {
		if n, ok := n.For(seat); ok {
			kinds = append(kinds, fmt.Sprint(n.Kind, n.Event, len(n.Cards)))
		}
	}
	return kinds
}

// Seats lists the seats that a peer serves.
func (tb table) Seats(peer int) (indexes []int) {
	for i, s := range tb.view().Seats {
		if s.Peer == peer && !s.Removed {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// refusesSaying checks why a move of the roster's cannot be played.
func (tb table) refusesSaying(text string, peer int, mv seats.Move) {
	tb.t.Helper()
	_, err := tb.Players().Plan(peer, mv)
	require.ErrorContains(tb.t, err, text)
	tb.ignores(game.Move{Peer: peer, Body: mv.Encode(), Race: tb.Race(), At: tb.Now})
}
