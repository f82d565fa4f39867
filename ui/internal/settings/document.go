package settings

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lanset/ui/internal/phrase"
)

// version is that of the file's format.
const version = 1

// A document is the file as a list of entries. Saving replaces values in
// place, so all else that the player wrote stays.
type document struct {
	entries  []entry
	settings Settings
	places   map[string]int // each known key's index in entries
	problems []error
	mistaken bool // a problem is worse than an unknown key
}

func parse(text string) *document {
	d := &document{entries: split(text), settings: Default(), places: map[string]int{}}
	for i, e := range d.entries {
		key := spelling.Replace(strings.ToLower(e.key))
		f, known := fieldFor(key)
		first, twice := d.places[key]
		var err error
		switch {
		case strings.ContainsAny(e.text, "\x00\ufffd"):
			err = errors.New("this is not UTF-8: save the file as UTF-8")
		case e.unreadable:
			err = fmt.Errorf(`cannot read %.40q; a line reads like: layout = "azerty"`, strings.TrimSpace(e.text))
		case key == "":
			continue
		case !known && key != "version":
			d.problems = append(d.problems, fmt.Errorf("line %d: %.40q is not a setting; choose %s", e.line, e.key, allKeys()))
			continue
		case twice:
			err = fmt.Errorf("%s is already set on line %d; keep one of them", key, d.entries[first].line)
		default:
			d.places[key], err = i, d.set(key, f, e)
		}
		if err != nil {
			d.problems, d.mistaken = append(d.problems, fmt.Errorf("line %d: %w", e.line, err)), true
		}
	}
	return d
}

func (d *document) set(key string, f Field, e entry) error {
	switch n, _ := strconv.Atoi(e.value); {
	case e.compound:
		return fmt.Errorf("%s takes one value, not a list. %s", key, f.advice())
	case key != "version":
		if err := f.set(&d.settings, e.value); err != nil {
			return fmt.Errorf("%s cannot be %.40q: %w", key, e.value, err)
		}
	case n < 1:
		return fmt.Errorf("version cannot be %.40q: choose %d", e.value, version)
	case n > version:
		return fmt.Errorf("version %d is from a newer lanset; upgrade, or choose %d", n, version)
	}
	return nil
}

func allKeys() string {
	var keys []string
	for _, f := range fields {
		keys = append(keys, f.key)
	}
	return phrase.Or(keys)
}

// advice is the comment above a field in the file.
func (f Field) advice() string {
	if f.Typed || len(f.Choices) == 0 {
		return f.Help
	}
	return f.Help + " Choose " + cmp.Or(phrase.If(f.toggle, "false or true"), phrase.Or(f.Choices)) + "."
}

// with returns the text changed to hold s. New keys go before the first [table].
func (d *document) with(s Settings) string {
	var parts []string
	for _, e := range d.entries {
		parts = append(parts, e.text)
	}
	old := strings.Join(parts, "")
	fresh := strings.TrimSpace(old) == ""
	var added string
	if fresh {
		added = "# lanset's settings. The game changes values in place, and keeps your comments.\n"
	}
	if _, ok := d.places["version"]; !ok {
		added += fmt.Sprintf("version = %d\n", version)
	}
	for _, f := range fields {
		value := f.get(s)
		if !fresh && value == f.get(d.settings) {
			continue
		}
		if !f.toggle {
			value = strconv.Quote(value)
		}
		if i, ok := d.places[f.key]; ok {
			parts[i] = parts[i][:d.entries[i].from] + value + parts[i][d.entries[i].to:]
		} else {
			added += fmt.Sprintf("\n# %s\n%s = %s\n", f.advice(), f.key, value)
		}
	}
	end := slices.IndexFunc(d.entries, func(e entry) bool { return e.header })
	if end < 0 {
		end = len(parts)
	}
	if added != "" && end > 0 && !strings.HasSuffix(parts[end-1], "\n") {
		added = "\n" + added
	}
	if strings.Contains(old, "\r\n") {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	return strings.Join(slices.Insert(parts, end, added), "")
}
