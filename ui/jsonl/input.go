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

	"lanset/consensus/table"
	"lanset/engine"
)

// order is one line of input, decoded.
type order struct {
	intent table.Intent
	cards  []string // as text, which only the deck in play can read
	player string   // whom the action is about, by name
	leave  bool
	err    error // why the line is bad
}

// doWeb is what a line calls engine.DoGuests.
const doWeb engine.Verb = "web"

const orderExample = `{"do":"claim","cards":["1RFO","2GSD","3POS"]}`

// fields are decoded one at a time, so that those a verb does not use cannot
// make its line bad.
type fields map[string]json.RawMessage

// field decodes one value. wanted describes it, for the error.
func field[T string | []string | int | bool](f fields, name, wanted string) (T, error) {
	var value *T
	if json.Unmarshal(f[name], &value) != nil || value == nil {
		return *new(T), fmt.Errorf("%q must be %s", name, wanted)
	}
	return *value, nil
}

func parseOrder(line Line) order {
	if line.Err != nil {
		return order{err: line.Err}
	}
	var raw fields
	if json.Unmarshal([]byte(line.Text), &raw) != nil || raw == nil {
		return order{err: errors.New("the line is not one JSON object, such as " + orderExample)}
	}
	f := make(fields, len(raw))
	for name, value := range raw {
		lower := strings.ToLower(name)
		if _, exact := raw[lower]; name == lower || !exact {
			f[lower] = value
		}
	}
	verb, err := field[string](f, "do", "an action, as in "+orderExample)
	if err != nil {
		return order{err: err}
	}
	switch verb = strings.ToLower(strings.TrimSpace(verb)); verb {
	case "leave":
		return order{leave: true}
	case "carry-on":
		return order{intent: table.Intent{CarryOn: true}}
	case "end-here":
		return order{intent: table.Intent{EndHere: true}}
	case "lab":
		return parseLab(f)
	}
	return parseAction(engine.Verb(verb), f)
}

func parseAction(verb engine.Verb, f fields) order {
	a := &engine.Action{Verb: verb}
	o := order{intent: table.Intent{Action: a}}
	switch verb {
	case engine.DoStart, engine.DoCall, engine.DoNoSet, engine.DoPass,
		engine.DoHint, engine.DoPause, engine.DoEnd, engine.DoRematch, engine.DoUnready, engine.DoHere:
	case "ready":
		a.Verb = engine.DoRematch
	case doWeb:
		if a.Verb, a.On = engine.DoGuests, true; f["on"] != nil {
			a.On, o.err = field[bool](f, "on", "true or false")
		}
	case engine.DoRename:
		a.Text, o.err = field[string](f, "name", "your new name")
	case engine.DoRules:
		var rules Rules
		if json.Unmarshal(f["rules"], &rules) != nil || len(rules) == 0 {
			o.err = errors.New(`"rules" must be rule flags by name, such as {"mode":"tactical","pace":"200ms"}`)
		}
		a.Rules = rules.flags()
	case engine.DoClaim:
		o.cards, o.err = field[[]string](f, "cards", `a list of cards, such as ["1RFO","2GSD","3POS"]`)
	case engine.DoDiscard:
		o.cards = make([]string, 1)
		o.cards[0], o.err = field[string](f, "card", `a card, such as "1RFO"`)
	case engine.DoChat:
		a.Text, o.err = field[string](f, "text", "what to say")
	case engine.DoAddBot:
		if a.Level = engine.Normal; f["level"] != nil {
			name, err := field[string](f, "level", "easy, normal, hard or instant")
			a.Level, o.err = engine.ParseLevel(name)
			o.err = cmp.Or(err, o.err)
		}
	case engine.DoHandicap:
		a.Delay, o.err = durationField(f, "delay")
		fallthrough
	case engine.DoKick, engine.DoRemoveBot:
		name, err := field[string](f, "player", "a player's name")
		if o.player, o.err = name, cmp.Or(err, o.err); o.err == nil && name == "" {
			o.err = errors.New(`"player" must be a player's name`)
		}
	default:
		o.err = fmt.Errorf("unknown action %.40q: do start, claim, call, no-set, discard, pass, chat, leave, "+
			"hint, pause, end, rematch, unready, rename, rules, here, web, kick, add-bot, remove-bot, handicap, carry-on, end-here or lab", verb)
	}
	if o.err != nil {
		return order{err: o.err}
	}
	return o
}

func durationField(f fields, name string) (time.Duration, error) {
	const wanted = `a time, such as "500ms"`
	text, _ := field[string](f, name, wanted) // an empty text fails below
	d, err := time.ParseDuration(text)
	if err != nil {
		return 0, fmt.Errorf("%q must be %s", name, wanted)
	}
	return d, nil
}

// parseLab turns off each fault that the line leaves out.
func parseLab(f fields) order {
	var lab table.Lab
	var delayErr, lossErr, cutErr error
	if f["delay"] != nil {
		lab.Delay, delayErr = durationField(f, "delay")
	}
	if f["loss"] != nil {
		lab.Loss, lossErr = field[int](f, "loss", "a whole percentage")
	}
	if f["cut"] != nil {
		lab.Cut, cutErr = field[bool](f, "cut", "true or false")
	}
	if err := cmp.Or(delayErr, lossErr, cutErr); err != nil {
		return order{err: err}
	}
	return order{intent: table.Intent{Lab: &lab}}
}

// Parse reads one line of input as an intent at a table, or as the wish to leave it.
func Parse(text string, at table.Snapshot) (intent table.Intent, leave bool, err error) {
	o := parseOrder(Line{Text: text})
	if err := cmp.Or(o.err, o.aim(at.View)); err != nil {
		return table.Intent{}, false, err
	}
	return o.intent, o.leave, nil
}

// aim turns the names in an order into cards and a seat.
func (o order) aim(v engine.View) error {
	var cards []engine.Card
	for _, name := range o.cards {
		card, err := v.Rules.PlayedDeck().Parse(name)
		if err != nil {
			return err
		}
		cards = append(cards, card)
	}
	if cards != nil {
		*o.intent.Action = engine.Play(o.intent.Action.Verb, cards...)
	}
	if o.player == "" {
		return nil
	}
	seat := slices.IndexFunc(v.Seats, func(s engine.Seat) bool { return !s.Removed && s.Name == o.player })
	if seat < 0 {
		seat = slices.IndexFunc(v.Seats, func(s engine.Seat) bool { return !s.Removed && strings.EqualFold(s.Name, o.player) })
	}
	if seat < 0 {
		return fmt.Errorf("nobody at the table is called %.40q", o.player)
	}
	o.intent.Action.Target = seat
	return nil
}

// Rules are rule flags by name. A value is spelt as on the command line, with or
// without quotes.
type Rules map[string]json.RawMessage

// flags spells each value as text.
func (r Rules) flags() map[string]string {
	flags := make(map[string]string, len(r))
	for name, raw := range r {
		var list []string
		value, err := field[string](fields(r), name, "")
		if err != nil && json.Unmarshal(raw, &list) == nil && list != nil {
			value = strings.Join(list, ",")
		} else if err != nil {
			value = string(raw)
		}
		flags[strings.ToLower(name)] = value
	}
	return flags
}

// Amend sets the rules that are named. Those called fixed may not be.
func (r Rules) Amend(rules engine.Rules, fixed ...string) (engine.Rules, error) {
	var given []engine.Option
	options, flags := engine.Options(), r.flags()
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		i := slices.IndexFunc(options, func(o engine.Option) bool { return strings.EqualFold(o.Name, name) })
		if i < 0 || slices.Contains(fixed, options[i].Name) {
			return rules, fmt.Errorf("unknown rule %.40q: --help lists them", name)
		}
		if err := options[i].Set(&rules, flags[name]); err != nil {
			return rules, err
		}
		given = append(given, options[i])
	}
	for _, o := range given {
		if !o.Applies(rules) {
			return rules, fmt.Errorf("%s does not apply to this game (%s)", o.Name, rules.Summary())
		}
	}
	return rules, nil
}
