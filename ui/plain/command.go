package plain

import (
	"slices"
	"strings"
	"unicode"

	"lanset/ui/internal/phrase"

	"golang.org/x/text/unicode/norm"
)

// A command is something that the player can type. One table of them feeds
// both the parser and the help.
type command struct {
	names string // with commas between; the first is the one that help teaches, and a name may be two words
	takes string // what follows the name; empty if nothing may
	help  string // empty while help does not list it
	run   func(rest string) error
}

func (c command) name() string { name, _, _ := strings.Cut(c.names, ","); return name }

// words splits typed text, whatever its letter case, width or punctuation.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(norm.NFKC.String(text)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '?'
	})
}

// tidy is the words with one space between them.
func tidy(text string) string { return strings.Join(words(text), " ") }

// squeeze is the words with none, so that "no set" and "noset" are alike.
func squeeze(text ...string) string { return strings.Join(words(strings.Join(text, "")), "") }

// numeric reports whether the first word starts with a digit.
func numeric(line string) bool { return "0" <= tidy(line) && tidy(line) < ":" }

// lookUp finds the command that a line starts with, and returns the rest of the
// line as it was typed. The longest name wins, so "end here" is not "end".
func lookUp(commands []command, line string) (found command, rest string, ok bool) {
	typed := strings.Fields(line)
	for length := min(2, len(typed)); length > 0; length-- {
		rest = line
		for _, word := range typed[:length] {
			_, rest, _ = strings.Cut(rest, word)
		}
		rest = strings.TrimSpace(rest)
		// "say :)" is not a name of two words.
		if len(words(typed[length-1])) == 0 {
			continue
		}
		for _, c := range commands {
			called := slices.Contains(strings.Split(strings.ReplaceAll(c.names, " ", ""), ","), squeeze(typed[:length]...))
			// "end of the set?" is talk that lacks its "say", not a vote.
			if called && (c.takes != "" || len(words(rest)) == 0) {
				return c, rest, true
			}
		}
	}
	return command{}, "", false
}

// unknown answers a line that is no command.
func (c *console) unknown(commands []command, line string) {
	typed, _, _ := strings.Cut(tidy(line), " ")
	for _, command := range commands {
		if len(typed) > 2 && nearly(typed, squeeze(command.name())) {
			c.sayf("Not understood. Did you mean %s?", command.name())
			return
		}
	}
	c.say("Not understood. Type help for the commands.")
}

// nearly reports whether typed starts name, or is name with one slip in it.
func nearly(typed, name string) bool {
	for typed != "" && name != "" && typed[0] == name[0] {
		typed, name = typed[1:], name[1:]
	}
	if typed == "" || name == "" {
		return len(typed) <= 1
	}
	swapped := len(typed) > 1 && typed[1:2]+typed[:1]+typed[2:] == name
	return swapped || typed[1:] == name[1:] || typed[1:] == name || typed == name[1:]
}

func (c *console) help(commands []command) {
	for _, command := range commands {
		usage := phrase.Join(" ", command.name(), command.takes)
		if names := strings.Split(command.names, ", "); len(names) > 1 && len(names[1]) == 1 {
			usage += ", or " + names[1]
		}
		if command.help != "" {
			c.say(usage + ": " + command.help + ".")
		}
	}
}

// does adapts a command that takes nothing and cannot fail.
func does(action func()) func(string) error {
	return func(string) error { action(); return nil }
}

// meant returns the items that some text means: by their name, by their number, or by the start of their name.
func meant[T any](items []T, text string, called func(T) (name, number string)) []T {
	var matches [3][]T
	for _, item := range items {
		name, number := called(item)
		name, lower := strings.ToLower(name), strings.ToLower(text)
		if i := slices.Index([]bool{name == lower, number == text, strings.HasPrefix(name, lower)}, true); i >= 0 {
			matches[i] = append(matches[i], item)
		}
	}
	return matches[max(0, slices.IndexFunc(matches[:], func(found []T) bool { return len(found) > 0 }))]
}
