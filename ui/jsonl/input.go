package jsonl

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"lanset/consensus/driver"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/seats"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
)

// What a line calls the orders that are no verb of the game, and engine.DoGuests.
const (
	doLeave engine.Verb = "leave"
	doLab   engine.Verb = "lab"
	doWeb   engine.Verb = "web"
)

const orderExample = `{"do":"claim","cards":["1RFO","2GSD","3POS"]}`

// takes lists every order with its fields. Those after a ? may be left out.
var takes = map[engine.Verb]string{
	engine.DoStart: "", engine.DoCall: "", engine.DoNoSet: "", engine.DoPass: "", engine.DoHint: "", engine.DoPause: "",
	engine.DoEnd: "", engine.DoRematch: "", "ready": "", engine.DoUnready: "", engine.DoHere: "",
	model.CarryOn: "", model.EndHere: "", doLeave: "", doLab: "?delay ?loss ?cut",
	engine.DoClaim: "cards", engine.DoDiscard: "card", engine.DoChat: "text", engine.DoRename: "name",
	engine.DoRules: "rules", engine.DoAddBot: "?level", doWeb: "?on", engine.DoSitOut: "?on", engine.DoBusy: "?on",
	engine.DoKick: "player", engine.DoRemoveBot: "player", engine.DoHandicap: "player delay",
	engine.DoTeam: "player team", engine.DoGentle: "player ?on", model.Vouch: "player ?on",
}

// wanted describes each field, for an error.
var wanted = map[string]string{
	"cards": `a list of cards, such as ["1RFO","2GSD","3POS"]`, "card": `a card, such as "1RFO"`,
	"text": "what to say", "name": "your new name", "player": "a player's name", "team": "a team's number",
	"rules": `rule flags by name, such as {"mode":"tactical","pace":"200ms"}`, "level": "easy, normal, hard or instant",
	"delay": `a time, such as "500ms"`, "loss": "a whole percentage", "on": "true or false", "cut": "true or false",
}

// order is one line of input.
type order struct {
	Do     engine.Verb `json:"do"`
	Cards  []string    `json:"cards,omitempty"`
	Card   string      `json:"card,omitempty"`
	Text   string      `json:"text,omitempty"`
	Name   string      `json:"name,omitempty"`
	Player string      `json:"player,omitempty"`
	Level  string      `json:"level,omitempty"`
	Delay  string      `json:"delay,omitempty"`
	Rules  Rules       `json:"rules,omitempty"`
	Team   int         `json:"team,omitempty"`
	Loss   int         `json:"loss,omitempty"`
	On     bool        `json:"on"`
	Cut    bool        `json:"cut,omitempty"`
	delay  time.Duration
}

// parseOrder decodes only the fields that the verb uses, so that no other can make its line bad.
func parseOrder(line string) (o order, err error) {
	var raw map[string]json.RawMessage
	if json.Unmarshal([]byte(line), &raw) != nil || raw == nil {
		return o, errors.New("the line is not one JSON object, such as " + orderExample)
	}
	for name, value := range raw {
		if lower := strings.ToLower(name); raw[lower] == nil {
			raw[lower] = value
		}
	}
	o = order{On: true, Level: string(engine.Normal), Delay: "0s"}
	read := func(name string) bool {
		return string(raw[name]) != "null" && json.Unmarshal(fmt.Appendf(nil, `{%q:%s}`, name, raw[name]), &o) == nil
	}
	if !read("do") {
		return o, errors.New(`"do" must be an action, as in ` + orderExample)
	}
	o.Do = engine.Verb(strings.ToLower(strings.TrimSpace(string(o.Do))))
	fields, known := takes[o.Do]
	if !known {
		return o, fmt.Errorf("unknown action %.40q: do one of %s", o.Do, slices.Sorted(maps.Keys(takes)))
	}
	for field := range strings.FieldsSeq(fields) {
		name, optional := strings.CutPrefix(field, "?")
		sound := optional && raw[name] == nil || read(name)
		o.delay, err = time.ParseDuration(o.Delay)
		empty := name == "player" && o.Player == "" || name == "rules" && len(o.Rules) == 0
		if !sound || empty || err != nil {
			return o, fmt.Errorf("%q must be %s", name, wanted[name])
		}
	}
	return o, nil
}

// parse turns the names in a line into cards and a seat.
func parse(line string, s table.Snapshot) (intent table.Intent, leave bool, err error) {
	o, err := parseOrder(line)
	if err != nil {
		return intent, false, err
	}
	v := s.View
	a := engine.Action{Verb: o.Do, Text: o.Text + o.Name, Team: o.Team, Delay: o.delay, Rules: o.Rules}
	switch a.On = o.On && strings.Contains(takes[o.Do], "?on"); o.Do {
	case doLeave:
		return intent, true, nil
	case doLab:
		return table.Intent{Lab: &driver.Faults{Delay: o.delay, Loss: o.Loss, Cut: o.Cut}}, false, nil
	case "ready":
		a.Verb = engine.DoRematch
	case doWeb:
		a.Verb = engine.DoGuests
	case engine.DoAddBot:
		a.Level, err = engine.ParseLevel(o.Level)
	case engine.DoDiscard:
		o.Cards = []string{o.Card}
	}
	for _, name := range o.Cards {
		card, bad := v.Rules.PlayedDeck().Parse(name)
		a.Cards, err = append(a.Cards, card), cmp.Or(err, bad)
	}
	if o.Player != "" {
		a.Target = slices.IndexFunc(v.Seats, func(s engine.Seat) bool { return !s.Removed && s.Name == o.Player })
		if a.Target < 0 {
			a.Target = slices.IndexFunc(v.Seats, func(s engine.Seat) bool { return !s.Removed && seats.Alike(s.Name, o.Player) })
		}
	}
	if a.Target < 0 {
		err = fmt.Errorf("nobody at the table is called %.40q", o.Player)
	}
	if err != nil {
		return intent, false, err
	}
	return model.Of(s).Intent(a), false, nil
}

// Order is the line that gives one of a table's commands. A discard still lacks its card, and a rename its name.
func Order(t model.Table, a engine.Action) json.RawMessage {
	line, _ := json.Marshal(order{ // which cannot fail
		Do: spelt(a.Verb), On: a.On, Team: a.Team, Level: string(a.Level), Rules: a.Rules,
		Player: phrase.If(strings.Contains(takes[a.Verb], "player"), t.Seat(a.Target).Name),
		Delay:  phrase.If(a.Verb == engine.DoHandicap, a.Delay.String()),
	})
	return line
}

// Rules are rule flags by name. In JSON a value is spelt as on the command line, with or without quotes.
type Rules map[string]string

// UnmarshalJSON spells each value as text.
func (r *Rules) UnmarshalJSON(data []byte) error {
	var raw map[string]json.RawMessage
	err := json.Unmarshal(data, &raw)
	*r = Rules{}
	for name, value := range raw {
		text, list := string(value), []string(nil)
		if json.Unmarshal(value, &text) != nil && json.Unmarshal(value, &list) == nil {
			text = strings.Join(list, ",")
		}
		(*r)[strings.ToLower(name)] = text
	}
	return err
}
