package jsonl

import (
	"fmt"
	"io"
	"strings"

	"lanset/engine"
	"lanset/ui/internal/model"
)

// logFormat is what --bot prints without --json, for a person to glance at.
type logFormat struct {
	out      io.Writer
	headline string
}

func (f *logFormat) Listening(addr string)  { fmt.Fprintf(f.out, "Listening on %s.\n", addr) }
func (f *logFormat) Problem(message string) { fmt.Fprintln(f.out, message) }
func (f *logFormat) Web(url string)         { fmt.Fprintf(f.out, "Guests can play at %s\n", url) }
func (f *logFormat) link(text string)       { fmt.Fprintln(f.out, text) }
func (f *logFormat) saved(t model.Table)    { fmt.Fprintf(f.out, "Saved %s\n", t.Saved) }

func (f *logFormat) news(n engine.News) {
	if n.Kind == engine.Chat {
		n.Text = n.Name + " says: " + n.Text
	}
	fmt.Fprintln(f.out, n.Text)
}

func (f *logFormat) state(s model.Table) {
	var headline string
	switch {
	case s.Stuck():
		headline = fmt.Sprintf("Paused, waiting for %s.", strings.Join(s.WaitingFor(), ", "))
	case s.View.Phase == engine.Lobby && s.Addr != "":
		headline = fmt.Sprintf("In the lobby of %s: %s.", s.Table, s.View.Rules.Summary())
	case s.Over():
		var scores []string
		for _, seat := range s.View.Seats {
			if !seat.Removed {
				scores = append(scores, fmt.Sprintf("%s %d", seat.Name, seat.Score))
			}
		}
		headline = fmt.Sprintf("Final scores: %s.", strings.Join(scores, ", "))
	}
	if headline != f.headline && headline != "" {
		fmt.Fprintln(f.out, headline)
	}
	f.headline = headline
}
