package plain

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"lanset/engine"
	"lanset/ui"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
)

type tableKind int

const (
	hosted tableKind = iota
	againstBots
	alone
	changing // the table that the player is at
)

// askLater stands for a password that was left out so as to be typed unseen. No
// typed word can be it.
const askLater = " "

// A request is a table as the player describes it, read a word at a time.
type request struct {
	ui.Setup
	kind tableKind
	left []string // the words still to read, as typed
	// changes are the rule flags. Those in implied come from a way's name, and
	// yield to any other.
	changes, implied map[string]string
	bots             int
	level            engine.Level
}

// parseSetup reads options in any order, as "penalty forfeit", as the flag
// "--penalty=forfeit", or as a value alone where that can mean only one thing.
func parseSetup(kind tableKind, text string) (ui.Setup, error) {
	r := request{kind: kind, Setup: ui.Setup{Rules: model.UsualRules(), Offline: kind != hosted}}
	r.Rules.Solo = kind == alone
	err := r.readAll(text)
	if err == nil {
		r.Rules, err = r.Rules.With(r.changes)
	}
	if err != nil {
		return ui.Setup{}, err
	}
	if r.bots == 0 && (kind == againstBots || r.level != "") {
		r.bots = 1
	}
	if kind == alone && r.bots > 0 {
		return ui.Setup{}, errors.New("that game is for one; type bots to play against bots")
	}
	err = r.Seat(r.bots, cmp.Or(r.level, engine.Normal))
	return r.Setup, err
}

// parseChanges reads changes to the rules of the table that the player is at.
func parseChanges(text string) (map[string]string, error) {
	r := request{kind: changing}
	err := r.readAll(text)
	if err == nil && (len(r.changes) == 0 || r.bots > 0) {
		err = errors.New("type change and a mode or some rules, such as: change chain rounds 2. Or type modes, or options")
	}
	return r.changes, err
}

func (r *request) readAll(text string) error {
	r.changes, r.implied = map[string]string{}, map[string]string{}
	for word := range strings.FieldsSeq(text) {
		if name, value, ok := strings.Cut(word, "="); ok && r.known(keyword(name)) {
			r.left = append(r.left, name, value)
		} else {
			r.left = append(r.left, word)
		}
	}
	for len(r.left) > 0 {
		if err := r.read(); err != nil {
			return err
		}
	}
	maps.Copy(r.implied, r.changes)
	r.changes = r.implied
	return nil
}

// set notes a rule's value, if the rule takes it.
func (r *request) set(option engine.Option, value string) error {
	r.changes[option.Name] = value
	return new(engine.Rules).Set(option.Name, value)
}

// readWay takes the name of a way to play, of up to three words, if one comes next.
// What makes the way special is a change, and the rest is only implied, so that
// "mega chain" is both.
func (r *request) readWay() bool {
	squeeze := func(text string) string { return strings.Join(words(text), "") }
	usual := engine.DefaultRules().Way().Changes()
	for n := min(3, len(r.left)); n > 0; n-- {
		typed := squeeze(strings.Join(r.left[:n], " "))
		for _, way := range engine.Ways() {
			if typed != squeeze(way.ID) && typed != squeeze(way.Name) {
				continue
			}
			for name, value := range way.Changes() {
				if r.implied[name] = value; value != usual[name] {
					r.changes[name] = value
				}
			}
			r.left = r.left[n:]
			return true
		}
	}
	return false
}

func keyword(word string) string {
	return strings.Trim(strings.ToLower(word), "-,.")
}

func (r *request) next() string {
	if len(r.left) == 0 {
		return ""
	}
	word := r.left[0]
	r.left = r.left[1:]
	return word
}

func (r *request) peek() string {
	if len(r.left) == 0 {
		return ""
	}
	return keyword(r.left[0])
}

func optionNamed(name string) (engine.Option, bool) {
	options := engine.DefaultRules().Options()
	if i := slices.IndexFunc(options, func(o engine.Option) bool { return o.Name == name }); i >= 0 {
		return options[i], true
	}
	return engine.Option{}, false
}

// optionFor finds the only option that has a value among its choices.
func optionFor(value string) (engine.Option, bool) {
	options := slices.DeleteFunc(engine.DefaultRules().Options(),
		func(o engine.Option) bool { return o.Switch || !slices.Contains(o.Choices, value) })
	if len(options) != 1 || value[0] <= '9' {
		return engine.Option{}, false
	}
	return options[0], true
}

func (r *request) known(word string) bool {
	_, isName := optionNamed(word)
	_, isValue := optionFor(word)
	_, notLevel := engine.ParseLevel(word)
	return isName || isValue || notLevel == nil || slices.Contains([]string{"table", "password", "bots", "bot"}, word)
}

func (r *request) read() error {
	if r.readWay() {
		return nil
	}
	word := keyword(r.next())
	if r.known(word + "-" + r.peek()) { // "call time" for "call-time"
		word += "-" + keyword(r.next())
	}
	if option, ok := optionNamed(word); ok {
		return r.readOption(option)
	}
	if option, ok := optionFor(word); ok {
		if r.peek() == option.Name { // "mini deck"
			r.next()
		}
		if option.Many {
			word = phrase.Join(",", r.changes[option.Name], word)
		}
		return r.set(option, word)
	}
	if level, err := engine.ParseLevel(word); err == nil {
		r.level = level
		return nil
	}
	if n, err := strconv.Atoi(word); err == nil {
		if slices.Contains([]string{"rounds", "players", "teams", "boards"}, r.peek()) {
			option, _ := optionNamed(keyword(r.next()))
			return r.set(option, word)
		}
		if r.bots = n; n < 1 || n >= engine.MaxSeats {
			return fmt.Errorf("the number of bots must be from 1 to %d", engine.MaxSeats-1)
		}
		return nil
	}
	switch {
	case word == "bots" || word == "bot":
		r.bots = max(r.bots, 1)
	case word == "" || word == "with" || word == "to" || word == "and":
	case word == "table" && r.kind == hosted:
		name := []string{r.next()}
		for len(r.left) > 0 && !r.known(r.peek()) {
			name = append(name, r.next())
		}
		r.Table = strings.Trim(strings.Join(name, " "), `"`)
	case word == "password" && r.kind == hosted:
		r.Password = cmp.Or(r.next(), askLater)
	case word == "sprint" && r.kind == alone:
		r.Rules.Sprint = true
	case word == "forgiving" && r.kind == alone:
		r.Rules.Forgiving = true
	case word == "daily" && r.kind == alone:
		r.Rules.Mode, r.Rules.Daily = engine.Puzzle, time.Now().Format(time.DateOnly)
	default:
		return fmt.Errorf("%.20q is not an option here; type options to hear them", word)
	}
	return nil
}

func (r *request) readOption(option engine.Option) error {
	switch {
	case option.Switch && (r.peek() == "true" || r.peek() == "false"):
	case option.Switch:
		return r.set(option, "true")
	case option.Many:
		values := []string{r.next()}
		for slices.Contains(option.Choices, r.peek()) {
			values = append(values, keyword(r.next()))
		}
		return r.set(option, strings.Join(values, ","))
	}
	return r.set(option, strings.TrimRight(r.next(), ",."))
}
