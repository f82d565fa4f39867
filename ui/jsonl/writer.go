package jsonl

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"lanset/engine"
)

type verdictLine struct {
	Type   string      `json:"type"`
	Player string      `json:"player"`
	Cards  []string    `json:"cards"`
	Result engine.Kind `json:"result"`

	ReactionMS float64 `json:"reaction_ms"`
	MarginMS   float64 `json:"margin_ms,omitempty"`
	Points     int     `json:"points,omitempty"`
	Why        string  `json:"why,omitempty"`
}

// shortLine is every other kind of line.
type shortLine struct {
	Type    string       `json:"type"`
	Addr    string       `json:"addr,omitempty"`
	Player  string       `json:"player,omitempty"`
	Text    string       `json:"text,omitempty"`
	Message string       `json:"message,omitempty"`
	Path    string       `json:"path,omitempty"`
	Hash    string       `json:"hash,omitempty"`
	URL     string       `json:"url,omitempty"`
	Event   engine.Event `json:"event,omitempty"`
}

// Style is how lines are printed.
type Style int

// The styles.
const (
	JSON Style = iota
	// Log prints each line's sentence in its place, as --bot does without --json.
	Log
	// Terminal is a Log for a person who plays by it. It ends on the game's own last words,
	// and leaves it to the game's state to tell of trouble.
	Terminal
)

// Writer prints JSON lines. It ignores write errors, so Out should be a
// bufio.Writer, which returns the first of them when it is flushed.
type Writer struct {
	Out   io.Writer
	style Style
}

// Say prints a line as it is.
func (w Writer) Say(line string) { fmt.Fprintln(w.Out, line) }

func encode[T stateLine | verdictLine | shortLine](line T) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(line) // plain data cannot fail
	return strings.TrimSpace(text.String())
}

func write[T verdictLine | shortLine](w Writer, line T, sentence string) {
	if w.style == JSON {
		w.Say(encode(line))
	} else {
		w.Say(sentence)
	}
}

// Notice prints a piece of news.
func (w Writer) Notice(text string) { write(w, shortLine{Type: "notice", Text: text}, text) }

// Listening prints the address that others can join.
func (w Writer) Listening(addr string) {
	write(w, shortLine{Type: "listening", Addr: addr}, "Listening on "+addr+".")
}

// Problem prints an error.
func (w Writer) Problem(message string) {
	write(w, shortLine{Type: "error", Message: message}, message)
}

// Saved prints the path of a file that has been written.
func (w Writer) Saved(path string) { write(w, shortLine{Type: "saved", Path: path}, "Saved "+path) }

// Web prints the address of the page for guests.
func (w Writer) Web(url string) {
	write(w, shortLine{Type: "web", URL: url}, "Guests can play at "+url)
}
