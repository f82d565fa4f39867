package settings

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2/unstable"

	"lanset/ui/internal/phrase"
)

// version is that of the file's format.
const version = 1

// A document is the file's text, with the place of each value in it. Saving
// replaces values in place, so all else that the player wrote stays.
type document struct {
	text     string
	settings Settings
	entries  map[string]entry
	topEnd   int // where the top-level keys end: at the first [table], if any
	problems []error
	mistaken bool // a problem is worse than an unknown key
}

// An entry is one "key = value", or a [table] header.
type entry struct {
	key, value string
	line       int
	from, to   int // the value's place in the text
	header     bool
	compound   bool // an array or an inline table
}

// loose matches a line that people mean well by but TOML refuses, such as
// `Bell = True`, `layout = azerty` or `red = #ff8800`.
var loose = func() *regexp.Regexp {
	const (
		gap    = `[\t\pZ]` // with the no-break spaces of text copied from a web page
		hex    = `#[[:xdigit:]]{6}|#[[:xdigit:]]{3}`
		quoted = `["“„][^"“”\\]*["“”]`
		bare   = `[\pL\pN](?:[^#="]*[^#="\s\pZ])?`
	)
	return regexp.MustCompile(`^` + gap + `*([A-Za-z][\w -]*?)` + gap + `*=` + gap + `*(` + hex + `|` + quoted + `|` + bare + `)(?:` + gap + `+#.*|` + gap + `*)$`)
}()

func parse(text string) *document {
	d := &document{text: text, settings: Default(), entries: map[string]entry{}, topEnd: len(text)}
	source := []byte(text)
	for i, b := range source {
		if b == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			source[i] = '\n'
		}
	}
	plain := string(source)
	lineEnd := func(from int) int {
		if n := strings.IndexByte(plain[from:], '\n'); n >= 0 {
			return from + n + 1
		}
		return len(plain)
	}
	table := ""
	for start, line := 0, 1; start < len(source); {
		end := lineEnd(start)
		if content := strings.TrimSpace(plain[start:end]); content != "" && content[0] != '#' {
			e, err := parseEntry(source[start:], plain[start:end])
			e.line, e.from, e.to = line, e.from+start, e.to+start
			switch {
			case err != nil:
				d.mistake(line, `%w; a line reads like: layout = "azerty"`, err)
			case e.header:
				table, d.topEnd = e.key+".", min(d.topEnd, start)
			default:
				e.key = table + e.key
				d.take(e)
				end = lineEnd(e.to)
			}
		}
		line += strings.Count(plain[start:end], "\n")
		start = end
	}
	return d
}

// parseEntry reads the entry that starts on the first line of rest. Entries are
// parsed one at a time so that a mistake costs only its own line.
func parseEntry(rest []byte, line string) (entry, error) {
	var parser unstable.Parser
	parser.Reset(rest)
	ok := parser.NextExpression()
	var e entry
	var keyEnd int
	if ok {
		var parts []string
		for keys := parser.Expression().Key(); keys.Next(); {
			parts = append(parts, string(keys.Node().Data))
			keyEnd = int(keys.Node().Raw.Offset + keys.Node().Raw.Length)
		}
		e.key = strings.Join(parts, ".")
		node := parser.Expression()
		if e.header = node.Kind != unstable.KeyValue; !e.header {
			value := node.Value()
			e.value, e.compound = string(value.Data), value.Kind == unstable.Array || value.Kind == unstable.InlineTable
			e.to = int(node.Raw.Offset + node.Raw.Length)
			e.from = e.to - len(strings.TrimLeft(string(rest[keyEnd:e.to]), " \t="))
		}
		// The parser looks at what follows an entry only when asked for the next.
		after, _, _ := strings.Cut(string(rest[e.to:min(len(rest), e.to+len(line))]), "\n")
		if after = strings.TrimSpace(after); e.header || after == "" || after[0] == '#' {
			return e, nil
		}
	}
	// A control character, even in the comment, would make the line unreadable once
	// its value was saved in strict TOML.
	line = strings.TrimRight(line, "\r\n")
	control := strings.ContainsFunc(line, func(r rune) bool { return r != '\t' && unicode.IsControl(r) })
	if m := loose.FindStringSubmatchIndex(line); m != nil && !control {
		return entry{key: line[m[2]:m[3]], value: strings.Trim(line[m[4]:m[5]], `"“”„`), from: m[4], to: m[5]}, nil
	}
	return entry{}, fmt.Errorf("cannot read %.40q", strings.TrimSpace(line))
}

func (d *document) take(e entry) {
	key := spelling.Replace(strings.ToLower(e.key))
	f, known := fieldFor(key)
	if !known && key != "version" {
		var keys []string
		for _, f := range fields {
			keys = append(keys, f.key)
		}
		d.problems = append(d.problems, fmt.Errorf("line %d: %.40q is not a setting; choose %s", e.line, e.key, phrase.Or(keys)))
		return
	}
	if first, twice := d.entries[key]; twice {
		d.mistake(e.line, "%s is already set on line %d; keep one of them", key, first.line)
		return
	}
	d.entries[key] = e
	switch {
	case e.compound:
		d.mistake(e.line, "%s takes one value, not a list. %s", key, f.advice())
	case key == "version":
		if n, err := strconv.Atoi(e.value); err != nil || n < 1 {
			d.mistake(e.line, "version cannot be %.40q: choose %d", e.value, version)
		} else if n > version {
			d.mistake(e.line, "version %d is from a newer lanset; upgrade, or choose %d", n, version)
		}
	default:
		if err := f.set(&d.settings, e.value); err != nil {
			d.mistake(e.line, "%s cannot be %.40q: %w", key, e.value, err)
		}
	}
}

func (d *document) mistake(line int, format string, args ...any) {
	d.mistaken = true
	d.problems = append(d.problems, fmt.Errorf("line %d: %w", line, fmt.Errorf(format, args...)))
}

// advice is the comment above a field in the file.
func (f field) advice() string {
	if f.typed || len(f.choices) == 0 {
		return f.help
	}
	return f.help + " Choose " + phrase.Or(f.choices) + "."
}

// with returns the text changed to hold s. If asciiOnly, it escapes the
// characters that the file's encoding may lack.
func (d *document) with(s Settings, asciiOnly bool) string {
	newline := "\n"
	if strings.Contains(d.text, "\r\n") {
		newline = "\r\n"
	}
	fresh := strings.TrimSpace(d.text) == ""
	var added string
	if fresh {
		added = "# lanset's settings. The game changes values in place, and keeps your comments.\n"
	}
	if _, ok := d.entries["version"]; !ok {
		added += fmt.Sprintf("version = %d\n", version)
	}
	var edits []entry
	for _, f := range fields {
		value := f.get(s)
		if !fresh && value == f.get(d.settings) {
			continue
		}
		if !f.toggle {
			value = quote(value, asciiOnly)
		}
		if e, ok := d.entries[f.key]; ok {
			edits = append(edits, entry{from: e.from, to: e.to, value: value})
		} else {
			added += fmt.Sprintf("\n# %s\n%s = %s\n", f.advice(), f.key, value)
		}
	}
	if added != "" && d.topEnd > 0 && d.text[d.topEnd-1] != '\n' {
		added = "\n" + added
	}
	text := d.text[:d.topEnd] + strings.ReplaceAll(added, "\n", newline) + d.text[d.topEnd:]
	// From the end backwards, so that each edit leaves the others' places true.
	slices.SortFunc(edits, func(a, b entry) int { return b.from - a.from })
	for _, e := range edits {
		text = text[:e.from] + e.value + text[e.to:]
	}
	return text
}

func quote(value string, asciiOnly bool) string {
	var text strings.Builder
	for _, r := range value {
		switch {
		case r == '"' || r == '\\':
			text.WriteString(`\` + string(r))
		case unicode.IsControl(r) || asciiOnly && r > unicode.MaxASCII:
			fmt.Fprintf(&text, `\U%08X`, r)
		default:
			text.WriteRune(r)
		}
	}
	return `"` + text.String() + `"`
}
