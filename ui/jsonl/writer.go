package jsonl

import (
	"encoding/json"
	"fmt"
	"io"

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

// Writer prints JSON lines. It ignores write errors, so Out should be a
// bufio.Writer, which returns the first of them when it is flushed.
type Writer struct {
	Out io.Writer
	log bool // print each line's sentence in its place, as --bot does without --json
}

func write[T stateLine | verdictLine | shortLine](w Writer, line T, sentence string) {
	if w.log {
		fmt.Fprintln(w.Out, sentence)
		return
	}
	encoder := json.NewEncoder(w.Out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(line)
}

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
