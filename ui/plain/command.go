package plain

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A command is something that the player can type. One table of them feeds
// both the parser and the help.
type command struct {
	names []string // the first is the one that help teaches; a name may be two words
	takes string   // what follows the name; empty if nothing may
	help  string
	run   func(rest string) error
	// applies, unless nil, says whether help should mention the command now.
	applies func() bool
}

// words splits typed text, whatever its letter case, width or punctuation.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(norm.NFKC.String(text)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '?'
	})
}

// lookUp finds the command that a line starts with, and returns the rest of the
// line as it was typed. The longest name wins, so "end here" is not "end".
func lookUp(commands []command, line string) (found command, rest string, ok bool) {
	typed := strings.Fields(line)
	for length := min(2, len(typed)); length > 0; length-- {
		name := strings.Join(words(strings.Join(typed[:length], " ")), "")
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
			for _, candidate := range c.names {
				// "end of the set?" is talk that lacks its "say", not a vote.
				if strings.ReplaceAll(candidate, " ", "") == name && (c.takes != "" || len(words(rest)) == 0) {
					return c, rest, true
				}
			}
		}
	}
	return command{}, "", false
}

// unknown answers a line that is no command.
func (c *console) unknown(commands []command, line string) {
	if typed := words(line); len(typed) > 0 && len(typed[0]) > 2 {
		for _, command := range commands {
			if nearly(typed[0], strings.ReplaceAll(command.names[0], " ", "")) {
				c.sayf("Not understood. Did you mean %s?", command.names[0])
				return
			}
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
		if command.applies != nil && !command.applies() {
			continue
		}
		usage := strings.TrimSpace(command.names[0] + " " + command.takes)
		if len(command.names) > 1 && len(command.names[1]) == 1 {
			usage += ", or " + command.names[1]
		}
		c.sayf("%s: %s.", usage, command.help)
	}
}

// does adapts a command that takes nothing and cannot fail.
func does(action func()) func(string) error {
	return func(string) error { action(); return nil }
}

// with adapts a command that cannot fail.
func with(action func(rest string)) func(string) error {
	return func(rest string) error { action(rest); return nil }
}
