package jsonl

import (
	"encoding/json"
	"io"
	"reflect"

	"lanset/engine"
	"lanset/ui/internal/model"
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
type Writer struct{ Out io.Writer }

func write[T stateLine | verdictLine | shortLine](w Writer, line T) {
	encoder := json.NewEncoder(w.Out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(line)
}

// Listening prints the address that others can join.
func (w Writer) Listening(addr string) { write(w, shortLine{Type: "listening", Addr: addr}) }

// Problem prints an error.
func (w Writer) Problem(message string) { write(w, shortLine{Type: "error", Message: message}) }

// Saved prints the path of a file that has been written.
func (w Writer) Saved(path string) { write(w, shortLine{Type: "saved", Path: path}) }

// Web prints the address of the page for guests.
func (w Writer) Web(url string) { write(w, shortLine{Type: "web", URL: url}) }

// jsonFormat is the output of --json.
type jsonFormat struct {
	Writer
	last stateLine
}

func (f *jsonFormat) news(n engine.News) {
	if !model.IsVerdict(n) {
		write(f.Writer, shortLine{Type: string(n.Kind), Player: n.Name, Text: n.Text, Event: n.Event})
		return
	}
	write(f.Writer, verdictLine{
		Type: "verdict", Player: n.Name, Cards: cardNames(n.Cards), Result: n.Kind, Why: n.Why,
		ReactionMS: ms(n.Reaction), MarginMS: ms(n.Margin), Points: n.Points,
	})
}

func (f *jsonFormat) link(text string) { write(f.Writer, shortLine{Type: "link", Text: text}) }

func (f *jsonFormat) saved(t model.Table) {
	write(f.Writer, shortLine{Type: "saved", Path: t.Saved, Hash: t.Results().Hash})
}

func (f *jsonFormat) state(t model.Table) {
	if line := newStateLine(t); !reflect.DeepEqual(line, f.last) {
		f.last = line
		write(f.Writer, line)
	}
}
