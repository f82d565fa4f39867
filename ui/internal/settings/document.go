package settings

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"lanset/ui/internal/phrase"
)

// A document is the file as a list of entries. Saving replaces a value in
// place, so all else that the player wrote stays.
type document struct {
	entries  []entry
	values   map[*Setting]string
	places   map[*Setting]entry
	problems []error
	mistaken bool // a problem is worse than an unknown key
}

// spelling evens out the ways in which people write a key.
var spelling = strings.NewReplacer("-", "_", " ", "_", "color", "colour")

func parse(text string) *document {
	d := &document{entries: split(text), values: map[*Setting]string{}, places: map[*Setting]entry{}}
	var keys []string
	for _, s := range all {
		keys = append(keys, s.key)
	}
	for _, e := range d.entries {
		var err error
		switch known := slices.Index(keys, spelling.Replace(strings.ToLower(e.key))); {
		case strings.ContainsAny(e.text, "\x00\ufffd"):
			err = errors.New("this is not UTF-8: save the file as UTF-8")
		case e.unreadable:
			err = fmt.Errorf(`cannot read %.40q; a line reads like: layout = "azerty"`, strings.TrimSpace(e.text))
		case known >= 0:
			err = d.set(all[known], e)
		case e.key != "":
			d.problems = append(d.problems,
				fmt.Errorf("line %d: %.40q is not a setting; choose %s", e.line, e.key, phrase.Or(keys[1:])))
		}
		if err != nil {
			d.problems, d.mistaken = append(d.problems, fmt.Errorf("line %d: %w", e.line, err)), true
		}
	}
	return d
}

func (d *document) set(s *Setting, e entry) error {
	if first, twice := d.places[s]; twice {
		return fmt.Errorf("%s is already set on line %d; keep one of them", s.key, first.line)
	}
	if d.places[s] = e; e.compound {
		return fmt.Errorf("%s takes one value, not a list", s.key)
	}
	value, err := s.read(e.value)
	if err != nil {
		return fmt.Errorf("%s cannot be %.40q: %w", s.key, e.value, err)
	}
	d.values[s] = value
	return nil
}

// with returns the text with one setting changed. An empty file gets them all. New keys
// go before the first [table].
func (d *document) with(changed *Setting, value string) string {
	var top, tables, added string
	for _, e := range d.entries {
		if e == d.places[changed] {
			e.text = e.text[:e.from] + changed.literal(value) + e.text[e.to:]
		}
		if e.header || tables != "" {
			tables += e.text
		} else {
			top += e.text
		}
	}
	fresh := strings.TrimSpace(top+tables) == ""
	for _, s := range all {
		if _, there := d.places[s]; !there && (fresh || s == version || s == changed) {
			help := s.Help + phrase.If(s.Parse == nil, " "+phrase.Sentence(s.advice()))
			added += fmt.Sprintf("\n# %s\n%s = %s\n", help, s.key, s.literal(phrase.Either(s == changed, value, s.Default)))
		}
	}
	if fresh {
		top = "# lanset's settings. The game changes values in place, and keeps your comments.\n"
	} else if strings.Contains(top+tables, "\r\n") {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	return top + added + tables
}
