package main

import (
	"fmt"
	"io"
	"strings"

	"lanset/consensus/table"
	"lanset/engine"
)

// botReport is the log that --bot prints without --json, for a person to glance at.
type botReport struct {
	out      io.Writer
	headline string
}

func (r *botReport) listening(addr string)  { fmt.Fprintf(r.out, "Listening on %s.\n", addr) }
func (r *botReport) problem(message string) { fmt.Fprintln(r.out, message) }
func (r *botReport) saved(path string)      { fmt.Fprintf(r.out, "Saved %s\n", path) }

func (r *botReport) news(n engine.News) {
	if n.Kind == engine.Chat {
		n.Text = n.Name + " says: " + n.Text
	}
	fmt.Fprintln(r.out, n.Text)
}

func (r *botReport) state(s table.Snapshot) {
	var headline string
	switch {
	case len(s.Link.Waiting) > 0:
		headline = fmt.Sprintf("Paused, waiting for %s.", strings.Join(waitingFor(s), ", "))
	case s.View.Phase == engine.Lobby && s.Addr != "":
		headline = fmt.Sprintf("In the lobby of %s: %s.", s.Table, s.View.Rules.Summary())
	case s.View.Phase == engine.Over:
		var scores []string
		for _, seat := range s.View.Seats {
			if !seat.Removed {
				scores = append(scores, fmt.Sprintf("%s %d", seat.Name, seat.Score))
			}
		}
		headline = fmt.Sprintf("Final scores: %s.", strings.Join(scores, ", "))
	}
	if headline != r.headline && headline != "" {
		fmt.Fprintln(r.out, headline)
	}
	r.headline = headline
}
