package engine_test

import (
	"encoding/hex"
	"os"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/engine/seats"
)

func TestImpossibleRulesAreRefusedWithTheReason(t *testing.T) {
	for flags, want := range map[string]string{
		"mode=tactical players=9":           "2 to 8 players, not 9",
		"mode=tactical players=1":           "2 to 8 players, not 1",
		"mode=tactical players=5 deck=mini": "2 to 4 players, not 5",
		"mode=tactical solo":                "alone",
		"mode=tactical sprint":              "alone",
		"mode=tactical deck=mega":           "too many cards",
		"mode=tactical deck=four":           "too many cards",
		"mode=ghost deck=four":              "no such card",
		"mode=ultra-chain deck=four-mini":   "no such card",
		"mode=puzzle board=17":              "at most 16",
		"daily=2026-12-25 deck=mega":        "full deck",
		"solo players=2":                    "one player",
		"daily=2026-02-30":                  "needs a date",
		"daily=2026-12-25 deck=mini":        "full deck",
		"daily=2026-12-25 mode=ultra":       "another mode",
		"daily=2026-12-25 rounds=2":         "one round",
	} {
		_, err := engine.New(rules(flags))
		assert.ErrorContains(t, err, want, flags)
	}
	assert.ErrorContains(t, engine.Rules{}.Check(), "mode must be classic, party, tactical, chain, ultra, puzzle, ")
}

func TestEveryChoiceOfEveryOptionWorks(t *testing.T) {
	for i, o := range engine.DefaultRules().Options() {
		of := func(r engine.Rules) engine.Option { return r.Options()[i] }
		base := rules("mode=tactical")
		if !of(base).Applies || o.Name == "deck" {
			base = rules("")
		}
		if !of(base).Applies {
			base = rules("mode=party")
		}
		require.True(t, of(base).Applies, o.Name)
		encodings := map[string]bool{}
		for _, choice := range o.Choices {
			r := base
			require.NoError(t, r.Set(o.Name, " "+strings.ToUpper(choice)))
			assert.Equal(t, choice, of(r).Value)
			decoded, err := engine.DecodeRules(r.Encode())
			require.NoError(t, err)
			assert.Equal(t, r.Flags(), decoded.Flags())
			encodings[string(r.Encode())] = true
		}
		alike := map[string]int{"board": 1}[o.Name] // auto is 12
		assert.Len(t, encodings, len(o.Choices)-alike, o.Name)
		if !o.Many {
			assert.Contains(t, o.Choices, of(base).Value)
		}
		for _, bad := range []string{"maybe", "-1", "-1ns", "99999", "NaN"} {
			r := base
			assert.ErrorContains(t, r.Set(o.Name, bad), o.Name+" must be", bad)
			assert.Equal(t, base, r)
		}
	}
	assert.Equal(t, 1500*ms, rules("call-time=1.5").CallTime)
}

func TestRulesThatPlayAlikeEncodeAlike(t *testing.T) {
	assert.Equal(t, rules("").Encode(), rules("snatch=true penalty=expose forgiving").Encode())
	assert.Equal(t, rules("sprint").Encode(), rules("sprint solo").Encode())
	r := rules("mode=tactical")
	r.Fines = []string{"gift", "think", "gift"}
	assert.Equal(t, rules("mode=tactical fines=think,gift").Encode(), r.Encode())
}

func TestSummary(t *testing.T) {
	for flags, want := range map[string]string{
		"":                        "Classic",
		"solo forgiving":          "Solo, forgiving",
		"daily=2026-12-25":        "Daily puzzle 2026-12-25",
		"mode=ultra rounds=each":  "Ultra, everyone deals",
		"deck=mini auto-deal=off": "Classic, mini deck, more cards only by vote",
		"mode=tactical penalty=forfeit snatch=true fines=miss,gift turn-time=60s": "Tactical, forfeit penalty, snatch, fines for miss/gift, 1m turns",
	} {
		assert.Equal(t, want, rules(flags).Summary())
	}
}

func TestParseLevel(t *testing.T) {
	level, err := engine.ParseLevel(" Hard")
	require.NoError(t, err)
	assert.Equal(t, engine.Hard, level)
	_, err = engine.ParseLevel("")
	assert.ErrorContains(t, err, "easy, normal, hard or instant")
}

const sampleFlags = "mode=tactical players=3 deck=mini rounds=each penalty=expose snatch=true winnings=open " +
	"hands=open sets=one-feature fines=all pace=1s turn-time=30s practice=true no-chat=true"

func TestStoredRulesStillOpen(t *testing.T) {
	for file, flags := range map[string]string{
		"rules-v1.hex": sampleFlags + " v1",
		"rules-v2.hex": "mode=chain deck=four-mini board=15 countdown=3s idle-time=20s rounds=3 v2",
		"rules-v3.hex": "mode=party deck=mini board=9 boards=6 board-time=40s teams=2 time-limit=5m",
	} {
		stored, err := os.ReadFile("testdata/" + file)
		require.NoError(t, err)
		data, err := hex.DecodeString(strings.TrimSpace(string(stored)))
		require.NoError(t, err)
		r, err := engine.DecodeRules(data)
		require.NoError(t, err)
		assert.Equal(t, rules(flags), r)
		assert.Equal(t, data, r.Encode())

		for i := range data {
			_, err := engine.DecodeRules(data[:i])
			assert.Error(t, err)
		}
		data[0] = 4
		_, err = engine.DecodeRules(data)
		assert.ErrorContains(t, err, "upgrade")
	}
	_, err := engine.DecodeRules([]byte("pig to 100"))
	assert.ErrorContains(t, err, "another game")
	_, err = engine.DecodeRules(nil)
	assert.ErrorContains(t, err, "another game", "one with no setup")
	_, err = engine.DecodeRules(append([]byte{1}, rules("mode=ghost").Encode()[1:]...))
	assert.ErrorContains(t, err, "version 1 of the rules has no such game")
}

func TestAMoveHasOneEncoding(t *testing.T) {
	tb := start(t, "", 2, rows...)
	mv, err := tb.Move(1, engine.Action{Verb: engine.DoClaim, Cards: rows[:3], Text: "unused", Target: 9})
	require.NoError(t, err)
	assert.Equal(t, "\xa4\x01\x01\x02\x65claim\x03\x43\x00\x1b\x36\x09\x01", string(mv.Body))
	seat, a, err := engine.DecodeAction(mv.Body)
	require.NoError(t, err)
	assert.Equal(t, 1, seat)
	assert.Equal(t, engine.Action{Verb: engine.DoClaim, Cards: rows[:3]}, a)

	for _, body := range []string{
		"", string(mv.Body) + "\x00",
		"\xa3\x02\x65claim\x01\x01\x03\x43\x00\x1b\x36", // keys out of order
		"\xa3\x01\x01\x02\x65claim\x03\x43\x00\x1b\x51", // card 81
		"\xa3\x01\x01\x02\x64call\x04\x01",              // a field of another verb
		"\xa3\x01\x01\x02\x64chat\x05\x62a\x1b",         // text that is not clean
		"\xa2\x01\x20\x02\x64call",                      // seat -1
	} {
		_, _, err := engine.DecodeAction([]byte(body))
		assert.Error(t, err, "%q", body)
		mv.Body = []byte(body)
		tb.ignores(mv)
	}
}

func FuzzDecodeRules(f *testing.F) {
	for _, flags := range []string{"", sampleFlags, "sprint daily=2026-12-25"} {
		f.Add(rules(flags).Encode())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if r, err := engine.DecodeRules(data); err == nil {
			require.Equal(t, data, r.Encode())
			require.Equal(t, seats.Clean(r.Summary(), 1000), r.Summary())
			_, err := engine.New(r)
			require.NoError(t, err)
		}
	})
}

func FuzzText(f *testing.F) {
	f.Add("2gsd", 5)
	f.Add(" a\x1b[0m \u202e\xff b", 3)
	f.Fuzz(func(t *testing.T, text string, limit int) {
		clean := seats.Clean(text, limit)
		require.Equal(t, clean, seats.Clean(clean, limit))
		require.True(t, utf8.ValidString(clean))
		require.LessOrEqual(t, utf8.RuneCountInString(clean), max(limit, 0))
		require.False(t, strings.ContainsFunc(clean, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }))
		if card, err := engine.FullDeck.Parse(text); err == nil {
			require.Less(t, card, engine.Card(81))
		}
		for _, o := range engine.DefaultRules().Options() {
			if r := rules("mode=tactical"); r.Set(o.Name, text) == nil && o.Name != "players" {
				require.NoError(t, r.Check())
			}
		}
	})
}
