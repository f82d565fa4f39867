package engine_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/engine/bot"
	"lanset/engine/internal/pack"
)

func faces(deck engine.Deck, text string) (out []engine.Card) {
	for word := range strings.FieldsSeq(text) {
		face, err := deck.Parse(word)
		if err != nil {
			panic(err)
		}
		out = append(out, face)
	}
	return out
}

func claimsAmong(r engine.Rules, board []engine.Card) [][]engine.Card {
	return engine.View{Rules: r, Board: board}.Claims()
}

// mixes lists every pair of a mode and a deck that can be played.
func mixes() (all []string) {
	options := engine.DefaultRules().Options()
	choices := func(name string) []string {
		return options[slices.IndexFunc(options, func(o engine.Option) bool { return o.Name == name })].Choices
	}
	for _, mode := range choices("mode") {
		for _, deck := range choices("deck") {
			if flags := "mode=" + mode + " deck=" + deck; rules(flags).Check() == nil {
				all = append(all, flags)
			}
		}
	}
	return all
}

// subsets calls visit with each choice of n of the cards.
func subsets(cards, chosen []engine.Card, n int, visit func([]engine.Card)) {
	if len(chosen) == n {
		visit(chosen)
		return
	}
	for i, card := range cards {
		subsets(cards[i+1:], append(chosen, card), n, visit)
	}
}

// holds judges a claim by the words of its rule, and by none of the engine's algebra.
func holds(r engine.Rules, claim []engine.Card) bool {
	type values [5]int
	v := make([]values, len(claim))
	for i, card := range claim {
		for f := range v[i] {
			v[i][f] = card.Value(engine.Feature(f))
		}
	}
	missing := func(a, b values) values {
		for f := range a {
			if a[f] != b[f] {
				a[f] = 3 - a[f] - b[f]
			}
		}
		return a
	}
	isSet := func(cards ...values) bool {
		for f := range 5 {
			count := map[int]int{}
			for _, card := range cards {
				count[card[f]]++
			}
			twoPairs := len(cards) == 4 && len(count) == 2 && count[cards[0][f]] == 2
			if len(count) != 1 && len(count) != len(cards) && !twoPairs {
				return false
			}
		}
		return true
	}
	switch {
	case len(claim) == 6:
		return isSet(missing(v[0], v[3]), missing(v[1], v[5]), missing(v[2], v[4]))
	case strings.HasPrefix(string(r.Mode), "ultra"):
		return missing(v[0], v[1]) == missing(v[2], v[3]) || missing(v[0], v[2]) == missing(v[1], v[3]) || missing(v[0], v[3]) == missing(v[1], v[2])
	}
	return isSet(v...)
}

func TestEveryClaimRuleAgreesWithBruteForce(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for _, flags := range mixes() {
		r, found := rules(flags), 0
		if r.Flow() != engine.RaceFlow {
			continue
		}
		deck := r.PlayedDeck().Cards()
		for range 12 {
			dice.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
			var want, got []string
			subsets(deck[:12], nil, r.Pick(), func(claim []engine.Card) {
				good := holds(r, claim)
				require.Equal(t, good, r.Why(claim) == "", "%s: %v", flags, claim)
				if good {
					want = append(want, fmt.Sprint(slices.Sorted(slices.Values(claim))))
				}
			})
			for _, claim := range claimsAmong(r, slices.Insert(slices.Clone(deck[:12]), 4, engine.NoCard)) {
				got = append(got, fmt.Sprint(slices.Sorted(slices.Values(claim))))
			}
			require.ElementsMatch(t, want, got, flags)
			found += len(want)
		}
		assert.Positive(t, found, flags)
	}
}

func TestTheSetsOfEachDeck(t *testing.T) {
	for deck, want := range map[engine.Deck][2]int{
		engine.FullDeck: {81, 1080}, engine.MiniDeck: {27, 117}, engine.MegaDeck: {243, 9801},
		engine.FourDeck: {256, 690880}, engine.FourMiniDeck: {64, 10416},
	} {
		all := deck.Cards()
		assert.Equal(t, want, [2]int{len(all), len(claimsAmong(rules("deck="+string(deck)), all))}, deck)
		for _, face := range all {
			assert.Equal(t, []engine.Card{face}, faces(deck, strings.ToLower(face.String())))
		}
	}
}

func TestAnyThreeOfFourMiniHaveExactlyOneFourth(t *testing.T) {
	r := rules("deck=four-mini")
	all, fourths := r.PlayedDeck().Cards(), map[[3]engine.Card]int{}
	for _, set := range claimsAmong(r, all) {
		require.True(t, holds(r, set))
		require.Equal(t, set[3], pack.Complete(set[:3]...))
		subsets(set, nil, 3, func(three []engine.Card) { fourths[[3]engine.Card(three)]++ })
	}
	// Four triples for each of the 10,416 sets, and no two alike.
	assert.Len(t, fourths, 64*63*62/6)
	assert.Equal(t, engine.NoCard, pack.Complete(all[0], all[1]))
}

// Sets stay sets under any affine change of a card's six bits. So a selection that
// spans them can be taken to hold the seven cards with at most one bit, and one that
// spans only five bits the first six of those.
func TestTenCardsOfFourMiniHoldASetAndNineNeedNot(t *testing.T) {
	r := rules("deck=four-mini")
	all := r.PlayedDeck().Cards()
	var largest func(chosen, rest []engine.Card) int
	largest = func(chosen, rest []engine.Card) int {
		most := len(chosen)
		for i, card := range rest {
			if next := append(slices.Clone(chosen), card); !slices.Contains(chosen, card) && len(claimsAmong(r, next)) == 0 {
				most = max(most, largest(next, rest[i+1:]))
			}
		}
		return most
	}
	basis := []engine.Card{all[0], all[1], all[2], all[4], all[8], all[16], all[32]}
	assert.Equal(t, 9, largest(basis, all))
	assert.Equal(t, 7, largest(basis[:6], all[:32]))
}

func TestTheNewCardsInText(t *testing.T) {
	mega, four := faces(engine.MegaDeck, "2GSDL")[0], faces(engine.FourDeck, "4BDT")[0]
	assert.Equal(t, "two green striped diamonds with a line border", mega.Words())
	assert.Equal(t, "four blue dotted triangles", four.Words())
	assert.Equal(t, []int{1, 5, 3, 3, 4, 4}, []int{mega.Value(engine.Border), mega.Features(), mega.Values(), four.Value(engine.Shape), four.Features(), four.Values()})
	for text, want := range map[string]string{"2GSD": "five characters, such as 2GSDL", "2GSDX": "the border must be N, L or D", "4GSDL": "1, 2 or 3"} {
		_, err := engine.MegaDeck.Parse(text)
		assert.ErrorContains(t, err, want)
	}
}

func TestAWrongClaimNamesItsFeature(t *testing.T) {
	for _, c := range [][3]string{
		{"deck=mega", "1RFON 2RFON 3RFOD", "two have no border, one has a border of dots"},
		{"deck=four", "1RFO 2RFO 3RFO 4BFO", "three are red, one is blue"},
		{"deck=four", "1RFO 2RFS 3RFT 4RFT", "two are triangles, one is an oval, one is a squiggle"},
		{"deck=four", "4RFO 4GFO 4PFO 1BFO", "three have four symbols, one has one"},
		{"deck=four", "1RFO 2RFO 3RFO", "a set is four different cards"},
		{"mode=ultra", "1RFO 3RFO 2GSD 2POD", "however they are paired, the pairs need different fifth cards: at best those differ in shape"},
		{"mode=ghost", "1RFO 2RFO 1GSS 2GSS 1POD 2GOD", "the three missing cards are no set in colour: of the six, three are green, two are red, one is purple"},
	} {
		r := rules(c[0])
		assert.Equal(t, c[2], r.Why(faces(r.PlayedDeck(), c[1])))
	}
}

func TestEachWayIsChosenByItsFlags(t *testing.T) {
	ids := map[string]bool{}
	for _, w := range engine.Ways() {
		r, err := rules("board=15 deck=mini").With(w.Changes())
		require.NoError(t, err)
		assert.Equal(t, w, r.Way())
		assert.Equal(t, w, rules(strings.NewReplacer("--mode ", "mode=", "--deck ", "deck=", "--board ", "board=").Replace(w.Flags())).Way())
		ids[w.ID] = true
	}
	assert.Len(t, ids, len(engine.Ways()), "no two have one ID")
	for id := range strings.FieldsSeq(`classic tactical junior chain ultra puzzle shuffle memory ultra9 ultra-chain ultra-puzzle
		mega ghost four four-junior four-chain four-puzzle`) {
		assert.True(t, ids[id], "records are kept under %s", id)
	}
	for flags, want := range map[string]string{
		"deck=mini": "classic+mini|Classic, mini deck", "deck=mega board=12": "mega+12|MegaSet, board of 12",
		"mode=tactical deck=four-mini": "tactical+four-mini|Tactical, four-mini deck", "daily=2026-12-25": "puzzle|Puzzle",
	} {
		assert.Equal(t, want, rules(flags).Way().ID+"|"+rules(flags).Way().Name)
	}
	assert.NotContains(t, rules("mode=chain deck=four").Way().Rule, "Three cards")
}

var update = flag.Bool("update", false, "write the table of ways in docs/rules.md again")

func TestTheManualListsEveryWay(t *testing.T) {
	table := "| Name | Flags | Board | In short |\n|---|---|---|---|\n"
	for _, w := range engine.Ways() {
		board := fmt.Sprint(w.Board)
		if w.Board == 0 {
			board = "any"
		}
		table += fmt.Sprintf("| %s | `%s` | %s | %s |\n", w.Name, w.Flags(), board, w.Line)
	}
	manual, err := os.ReadFile("../docs/rules.md")
	require.NoError(t, err)
	if *update {
		manual = regexp.MustCompile(`(?m)^\| Name \| Flags.*\n(\|.*\n)*`).ReplaceAllLiteral(manual, []byte(table))
		require.NoError(t, os.WriteFile("../docs/rules.md", manual, 0o644))
	}
	assert.True(t, strings.Contains(strings.ReplaceAll(string(manual), "\r", ""), table+"\n"), "run this test with -update")
}

func TestEveryMixIsPlayedToItsEnd(t *testing.T) {
	for _, flags := range mixes() {
		r := rules(flags)
		w := r.Way()
		assert.True(t, holds(r, w.Example) && len(w.Example) == r.Pick(), flags)
		assert.Subset(t, r.PlayedDeck().Cards(), w.Example, flags)

		tb := start(t, flags+" practice=true", 2)
		if r.Mode != engine.Tactical {
			require.Len(t, tb.view().Board, w.Board, flags)
			for len(tb.view().Claims()) == 0 {
				tb.all(engine.DoNoSet)
			}
			for range r.Pick() {
				tb.do(0, engine.DoHint)
			}
			tb.act(0, engine.Play(engine.DoClaim, tb.view().Hint...))
			require.Equal(t, engine.Won, tb.verdict().Kind, flags)
		}
		require.NoError(t, tb.Run(bot.New(engine.Instant, 1), bot.New(engine.Instant, 2)), flags)
		v := tb.view()
		assert.False(t, v.Result.Early, flags)
		assert.True(t, v.Deck < max(w.Board, 1) || r.Mode == engine.Party, flags)
		assert.Positive(t, v.Seats[v.Result.Winners[0]].Score, flags)
	}
}

func TestAChainOfFourUsesTwoCards(t *testing.T) {
	for _, flags := range []string{"mode=ultra-chain", "mode=chain deck=four-mini"} {
		tb := start(t, flags, 1)
		first := tb.view().Claims()[0]
		tb.act(0, engine.Play(engine.DoClaim, first...))
		v, links := tb.view(), map[int][]engine.Card{}
		var want [][]engine.Card
		for _, claim := range claimsAmong(v.Rules, slices.Concat(first, v.Board)) {
			n := len(slices.DeleteFunc(slices.Clone(claim), func(c engine.Card) bool { return !slices.Contains(first, c) }))
			if links[n] = claim; n == 2 {
				want = append(want, claim)
			}
		}
		require.NotEmpty(t, want)
		assert.Equal(t, want, v.Claims())
		tb.act(0, engine.Play(engine.DoClaim, links[1]...))
		assert.Equal(t, "a set must use exactly two cards of the previous set", tb.verdict().Why)
	}
}

func TestAMegaBoardGrowsPast21(t *testing.T) {
	tb := start(t, "deck=mega", 1)
	for tb.can(0, engine.DoNoSet) {
		tb.do(0, engine.DoNoSet)
	}
	assert.Len(t, tb.view().Board, 46)
	tb.refuses("46 cards always hold a set", 0, engine.DoNoSet)
	tb.refuses("not of this game's deck", 0, engine.DoClaim, rows[:3]...)
}

func TestShuffleMovesEveryCardTheSameWayEverywhere(t *testing.T) {
	var boards [2][]engine.Card
	for i := range boards {
		tb := start(t, "mode=shuffle", 1, rows...)
		tb.claim(0, engine.Won, rows[:3]...)
		boards[i] = tb.view().Board
	}
	assert.Equal(t, boards[0], boards[1])
	assert.ElementsMatch(t, rows[3:], boards[0][3:])
	for slot := 3; slot < len(rows); slot++ {
		assert.NotEqual(t, rows[slot], boards[0][slot])
	}
}

func TestMemoryShowsEachCardOnce(t *testing.T) {
	tb := start(t, "mode=memory", 1, rows...)
	down := func() int { return len(slices.DeleteFunc(tb.view().FaceDown, func(down bool) bool { return !down })) }
	assert.Equal(t, 20*second, tb.view().FlipAt)
	tb.Wait(20*second - ms)
	assert.Equal(t, 0, down())
	tb.Wait(ms)
	assert.Equal(t, 21, down())
	assert.True(t, tb.quiet())

	tb.claim(0, engine.Wrong, noSet...)
	assert.Equal(t, []int{0}, tb.scores(), "a miss costs only the wait")
	tb.claim(0, engine.Late, rows[:3]...)
	tb.Wait(second)
	tb.claim(0, engine.Won, rows[:3]...)
	assert.Equal(t, []bool{false, false, false, true}, tb.view().FaceDown[:4])
	tb.do(0, engine.DoPause)
	tb.Wait(time.Minute)
	tb.do(0, engine.DoPause)
	assert.Equal(t, tb.Now+3*second, tb.view().FlipAt, "a pause does not use the time up")
	tb.Wait(3 * second)
	assert.Equal(t, 21, down())
}
