package plain

import (
	"cmp"
	"errors"
	"fmt"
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
)

// askLater stands for a password that was left out so as to be typed unseen. No
// typed word can be it.
const askLater = " "

// parseSetup reads a table as the player describes it.
func parseSetup(kind tableKind, text string) (ui.Setup, error) {
	flags, err := parseFlags(text)
	if err != nil {
		return ui.Setup{}, err
	}
	// take removes a flag that is no rule. Where it has no place, the rules refuse it.
	take := func(name string, fits bool) (value string) {
		if fits {
			value = flags[name]
			delete(flags, name)
		}
		return value
	}
	s := ui.Setup{Offline: kind != hosted}
	s.Table, s.Password = take("table", !s.Offline), take("password", !s.Offline)
	r := model.UsualRules()
	r.Solo = kind == alone
	r.Sprint, r.Forgiving = take("sprint", r.Solo) != "", take("forgiving", r.Solo) != ""
	if take("daily", r.Solo) != "" {
		r.Mode, r.Daily = engine.Puzzle, time.Now().Format(time.DateOnly)
	}
	level := take("level", true)
	bots, _ := strconv.Atoi(cmp.Or(take("bots", true), phrase.If(kind == againstBots || level != "", "1")))
	if r.Solo && bots > 0 {
		return s, errors.New("that game is for one; type bots to play against bots")
	}
	s.Rules, err = r.With(flags)
	err = cmp.Or(err, s.Seat(bots, cmp.Or(engine.Level(level), engine.Normal)))
	return s, err
}

// optionOf gives the name of the option that a word is, or of the only one that has it for a value.
func optionOf(word string) (o engine.Option) {
	switch _, notLevel := engine.ParseLevel(word); {
	case notLevel == nil:
		o.Name = "level"
	case word == "table" || word == "password":
		o.Name = word
	case word == "sprint" || word == "forgiving" || word == "daily":
		o.Name, o.Switch = word, true
	}
	options := slices.DeleteFunc(engine.DefaultRules().Options(), func(o engine.Option) bool {
		return o.Name != word && (word < "a" || !slices.Contains(o.Choices, word))
	})
	if len(options) == 1 {
		return options[0]
	}
	return o
}

func keyword(word string) string { return strings.Trim(strings.ToLower(word), "-,.") }

// A request is some flags in words, read one at a time.
type request struct {
	left  []string // the words still to read, as typed
	flags map[string]string
}

// parseFlags reads options in any order, as "penalty forfeit", as the flag "--penalty=forfeit",
// or as a value alone. Their values are for the rules to judge.
func parseFlags(text string) (map[string]string, error) {
	r := request{strings.Fields(text), map[string]string{}}
	for len(r.left) > 0 {
		if err := r.read(); err != nil {
			return nil, err
		}
	}
	return r.flags, nil
}

// readWay takes the name of a way to play, of up to three words, if one comes next. Only what
// makes the way special replaces an earlier flag, so that "mega chain" is both.
func (r *request) readWay() bool {
	usual := engine.DefaultRules().Way().Changes()
	for n := min(3, len(r.left)); n > 0; n-- {
		for _, way := range engine.Ways() {
			if typed := squeeze(r.left[:n]...); typed != squeeze(way.ID) && typed != squeeze(way.Name) {
				continue
			}
			for name, value := range way.Changes() {
				if r.flags[name] == "" || value != usual[name] {
					r.flags[name] = value
				}
			}
			r.left = r.left[n:]
			return true
		}
	}
	return false
}

func (r *request) next() (word string) {
	if len(r.left) > 0 {
		word, r.left = r.left[0], r.left[1:]
	}
	return word
}

func (r *request) peek() string { return keyword(strings.Join(r.left[:min(1, len(r.left))], "")) }

func (r *request) read() error {
	if r.readWay() {
		return nil
	}
	word, value, valued := strings.Cut(r.next(), "=")
	if valued {
		r.left = slices.Insert(r.left, 0, value)
	}
	if word = keyword(word); optionOf(word+"-"+r.peek()).Name != "" { // "call time" for "call-time"
		word += "-" + keyword(r.next())
	}
	o := optionOf(word)
	_, notNumber := strconv.Atoi(word)
	switch value = word; {
	case notNumber == nil && slices.Contains([]string{"rounds", "players", "teams", "boards"}, r.peek()):
		o.Name = keyword(r.next())
	case notNumber == nil:
		o.Name = "bots"
	case word == "bots" || word == "bot":
		o.Name, value = "bots", cmp.Or(r.flags["bots"], "1")
	case slices.Contains([]string{"", "with", "to", "and"}, word):
		return nil
	case o.Name == "":
		return fmt.Errorf("%.20q is not an option here; type options to hear them", word)
	case o.Name != word:
		if r.peek() == o.Name { // "mini deck"
			r.next()
		}
	case o.Switch && r.peek() != "true" && r.peek() != "false":
		value = "true"
	case word == "password":
		value = cmp.Or(r.next(), askLater)
	case word == "table":
		for value = r.next(); len(r.left) > 0 && optionOf(r.peek()).Name == "" && !strings.HasPrefix(r.peek(), "bot"); {
			value += " " + r.next()
		}
		value = strings.Trim(value, `"`)
	default:
		value = strings.TrimRight(r.next(), ",.")
	}
	r.flags[o.Name] = phrase.Join(",", phrase.If(o.Many, r.flags[o.Name]), value)
	return nil
}
