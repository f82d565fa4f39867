package jsonl

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"lanset/consensus/driver"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/internal/tabletest"
)

// decoded is what Parse makes of a line.
type decoded struct {
	intent table.Intent
	leave  bool
	err    error
}

var twoPlayers = table.Snapshot{View: engine.View{Seats: []engine.Seat{{Name: "p1"}, {Name: "p2"}}}}

func decodeAll(t *testing.T, input string) (orders []decoded) {
	for l := range ReadLines(t.Context(), strings.NewReader(input)) {
		intent, leave, err := Set.Parse(l.Text, twoPlayers)
		orders = append(orders, decoded{intent, leave, err})
	}
	return orders
}

func TestACommandsLineReadsBackAsItsAction(t *testing.T) {
	for _, a := range []engine.Action{
		{Verb: engine.DoHandicap, Target: 1}, {Verb: engine.DoGuests}, {Verb: engine.DoSitOut, On: true},
		{Verb: engine.DoTeam, Target: 1, Team: 2}, {Verb: engine.DoGentle, Target: 1}, {Verb: model.CarryOn},
		{Verb: model.Vouch, Target: 1, On: true}, {Verb: model.Vouch},
		{Verb: engine.DoAddBot, Level: engine.Hard}, {Verb: engine.DoRules, Rules: map[string]string{"even": "true"}},
	} {
		assert.Equal(t, []decoded{{intent: model.Of(twoPlayers).Intent(a)}}, decodeAll(t, string(Order(model.Of(twoPlayers), a))))
	}
}

func TestInputAsPeopleAndWindowsWriteIt(t *testing.T) {
	const plain = `{"do":"claim","cards":["1RFO","2GSS","3POD"]}` + "\n" + `{"do":"leave"}` + "\n"
	want := []decoded{{intent: table.Intent{Action: new(engine.Play(engine.DoClaim, 0, 40, 80))}}, {leave: true}}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	require.NoError(t, err)
	for name, input := range map[string]string{
		"plain":              plain,
		"CRLF":               strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":                 strings.ReplaceAll(plain, "\n", "\r"),
		"blank lines":        "\n \t\n" + strings.ReplaceAll(plain, "\n", "\n\n"),
		"no last newline":    strings.TrimSpace(plain),
		"byte-order marks":   "\ufeff" + strings.ReplaceAll(plain, "\n", "\n\ufeff"),
		"UTF-16":             wide,
		"lower case":         strings.ToLower(plain),
		"upper case":         strings.ToUpper(plain),
		"unknown and unused": strings.ReplaceAll(plain, "{", `{"id":{"a":[1]},"text":5,"level":null,`),
	} {
		assert.Equal(t, want, decodeAll(t, input), name)
	}
}

func TestOrdersWithArguments(t *testing.T) {
	assert.Equal(t, []decoded{
		{intent: table.Intent{Action: &engine.Action{Verb: engine.DoHandicap, Target: 1, Delay: 2 * time.Second}}},
		{intent: table.Intent{Lab: &driver.Faults{Delay: 50 * time.Millisecond, Loss: 10, Cut: true}}},
		{intent: table.Intent{Lab: &driver.Faults{}}},
		{intent: table.Intent{Action: &engine.Action{Verb: engine.DoGuests}}},
		{intent: table.Intent{Action: &engine.Action{Verb: engine.DoRules, Rules: map[string]string{"snatch": "true", "rounds": "2", "fines": "miss,gift"}}}},
	}, decodeAll(t, `{"do":"handicap","player":"p2","delay":"2s"}
		{"do":"lab","delay":"50ms","loss":10,"cut":true}
		{"do":"lab"}
		{"do":"web","on":false}
		{"do":"rules","rules":{"Snatch":true,"rounds":2,"fines":["miss","gift"]}}`))
}

func FuzzJSONLines(f *testing.F) {
	f.Add(orderExample + "\r\n" + `{"do":"discard","card":"1rfo"}`)
	f.Add("\ufeff" + `{"do":"handicap","player":"p1","delay":"1s"}` + "\n" + `{"do":"lab","loss":5}`)
	f.Add("\xff\xfe{\x00}\x00")
	f.Fuzz(func(t *testing.T, input string) {
		for _, o := range decodeAll(t, input) {
			i := o.intent
			set := []bool{o.err != nil, o.leave, i.Action != nil, i.CarryOn, i.EndHere, i.Lab != nil, i.Seats != nil}
			require.Len(t, slices.DeleteFunc(set, func(b bool) bool { return !b }), 1, "an order is exactly one thing")
			if o.err != nil {
				var out strings.Builder
				Writer{Out: &out}.Problem(o.err.Error())
				require.True(t, json.Valid([]byte(out.String())))
			}
		}
	})
}

func TestEveryActionOnOfferCanBeOrdered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rules := engine.DefaultRules()
		rules.Solo = true
		s := tabletest.New(t, 1).Open("p1", "den", rules)
		time.Sleep(10 * time.Second)
		can := newStateLine(model.Of(s.Snapshot())).Can
		require.Contains(t, can, engine.DoClaim)
		for _, verb := range can {
			text := `{"do":"` + string(verb) + `","cards":["1RFO"],"text":"hello","player":"p1","delay":"1s","name":"p2","team":1,"rules":{"mode":"chain"}}`
			_, err := parseOrder(text)
			assert.NoError(t, err)
		}
	})
}
