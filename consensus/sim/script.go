package sim

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxScript is the size in bytes of the largest scenario file.
const MaxScript = 256 << 10

// divider parts a scenario's commands from what they are expected to print.
const divider = "----"

var errUnexpected = errors.New("the scenario printed something else than the file expects")

// Script plays a scenario file. The file is blocks with a blank line between
// them. A block is commands, one to a line, and then perhaps "----" and what they
// should print. Script returns the file with what they did print, as far as it got,
// and how many "expect" commands held.
// Of the Config it uses Seed and Record.
func Script(file []byte, cfg Config) (played string, held int, err error) {
	if len(file) > MaxScript {
		return "", 0, fmt.Errorf("a scenario file has at most %d KiB", MaxScript>>10)
	}
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(file))
	if err != nil {
		return "", 0, err
	}
	var out []string
	var unexpected error
	s := newScenario(cfg)
	for _, b := range blocks(text) {
		for i, command := range b.commands {
			if err = s.do(command); err != nil {
				b.commands, err = b.commands[:i+1], fmt.Errorf("line %d: %w", b.line+i, err)
				break
			}
		}
		printed := s.narrator.take()
		if b.checked && unexpected == nil && !slices.EqualFunc(printed, b.expected, sameWords) {
			unexpected = fmt.Errorf("line %d: %w", b.line+len(b.commands), errUnexpected)
		}
		if b.checked || len(printed) > 0 {
			printed = slices.Insert(printed, 0, divider)
		}
		out = append(out, strings.Join(slices.Concat(b.commands, printed), "\n")+"\n")
		if err != nil {
			return strings.Join(out, "\n"), s.held, err
		}
	}
	if len(s.nodes) == 0 {
		return "", 0, errNoTable
	}
	return strings.Join(out, "\n"), s.held, unexpected
}

func sameWords(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }

type block struct {
	line               int // of its first command
	commands, expected []string
	checked            bool // it has a divider
}

func blocks(text string) []*block {
	var all []*block
	var b *block
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		trimmed := strings.TrimSpace(line)
		if trimmed == "" {
			b = nil
			continue
		}
		if b == nil {
			b = &block{line: i + 1}
			all = append(all, b)
		}
		switch {
		case trimmed == divider:
			b.checked = true
		case b.checked:
			b.expected = append(b.expected, trimmed)
		default:
			b.commands = append(b.commands, trimmed)
		}
	}
	return all
}
