package ui

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"lanset/ui/internal/history"
)

// Stats says how to print a player's history. docs/history.md describes the formats.
type Stats struct{ JSON, CSV, Plain bool }

// Write prints the history of the transcripts in gamesDir. It returns a line for each damaged
// file that it left out.
func (s Stats) Write(ctx context.Context, w io.Writer, gamesDir string) (skipped []string, err error) {
	h := history.Load(ctx, gamesDir)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err() // figures from some of the games would mislead
	case s.Plain:
		_, err = fmt.Fprintln(w, strings.Join(h.Sentences(), "\n"))
	case s.JSON:
		err = json.NewEncoder(w).Encode(h)
	case s.CSV:
		_, err = w.Write(h.CSV())
	default:
		_, err = fmt.Fprintln(w, strings.Join(h.Text(), "\n"))
	}
	return h.Skipped, err
}
