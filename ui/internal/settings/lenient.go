package settings

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// This file holds what docs/settings.md promises beyond strict TOML.

// An entry is a piece of the file: a key and its value, a [table] header, or a
// line with neither.
type entry struct {
	text       string
	line       int
	key, value string
	from, to   int // the value's place in text

	header, compound, unreadable bool
}

var (
	lineEnd = regexp.MustCompile(`\r\n?|\n|$`)
	// loose matches a line that TOML refuses but whose meaning is plain, such as
	// `Bell = True` or `red = #ff8800`. Each _ stands for any kind of space.
	loose = regexp.MustCompile(strings.ReplaceAll(`^_*([A-Za-z][\w -]*?)_*=_*`+
		`(#[[:xdigit:]]{6}|#[[:xdigit:]]{3}|["“„][^"“”\\\p{Cc}]*["“”]|[\pL\pN](?:[^#="\p{Cc}]*[^#="\p{Cc}\pZ])?)`+
		`(?:_+#[\t\P{Cc}]*|_*)[\r\n]*$`, "_", `[\t\pZ]`))
)

// split parses entries one at a time, so that a mistake costs only its own line.
func split(text string) (entries []entry) {
	source := []byte(strings.NewReplacer("\r\n", "\r\n", "\r", "\n", "\ufeff", "   ").Replace(text))
	for start, line, table := 0, 1, ""; start < len(source); {
		e, size := firstEntry(source[start:])
		if e.header {
			table, e.key = e.key+".", ""
		} else if e.key != "" {
			e.key = table + e.key
		}
		e.text, e.line = text[start:start+size], line
		entries = append(entries, e)
		start, line = start+size, line+bytes.Count(source[start:start+size], []byte("\n"))
	}
	return entries
}

func firstEntry(source []byte) (e entry, size int) {
	size = lineEnd.FindIndex(source)[1]
	if blank(source[:size]) {
		return e, size
	}
	var parser unstable.Parser
	if parser.Reset(source); parser.NextExpression() {
		node := parser.Expression()
		for keys := node.Key(); keys.Next(); {
			e.key = strings.TrimPrefix(e.key+"."+string(keys.Node().Data), ".")
			e.from = int(keys.Node().Raw.Offset + keys.Node().Raw.Length)
		}
		if e.header = node.Kind != unstable.KeyValue; e.header {
			return e, size
		}
		kind := node.Value().Kind
		e.value, e.compound = string(node.Value().Data), kind == unstable.Array || kind == unstable.InlineTable
		e.to = int(node.Raw.Offset + node.Raw.Length)
		e.from = e.to - len(bytes.TrimLeft(source[e.from:e.to], " \t="))
		if end := e.to + lineEnd.FindIndex(source[e.to:])[1]; blank(source[e.to:end]) {
			return e, end
		}
	}
	if m := loose.FindSubmatchIndex(source[:size]); m != nil {
		return entry{key: string(source[m[2]:m[3]]), value: string(bytes.Trim(source[m[4]:m[5]], `"“”„`)), from: m[4],
			to: m[5]}, size
	}
	return entry{unreadable: true}, size
}

// blank reports whether a line holds at most a comment.
func blank(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) == 0 || line[0] == '#'
}
