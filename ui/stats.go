package ui

import (
	"context"
	"fmt"
	"io"
	"strings"

	"lanset/ui/internal/history"
)

// StatsFormat is a way to print a player's history.
type StatsFormat int

// The formats, which docs/history.md describes.
const (
	StatsText  StatsFormat = iota
	StatsPlain             // sentences, for a screen reader
	StatsJSON
	StatsCSV
)

// WriteStats prints the history of the transcripts in gamesDir. It returns a
// line for each damaged file that it left out.
func WriteStats(ctx context.Context, w io.Writer, gamesDir string, format StatsFormat) (skipped []string, err error) {
	h := history.Load(ctx, gamesDir)
	if err := ctx.Err(); err != nil {
		return nil, err // figures from some of the games would mislead
	}
	switch format {
	case StatsPlain:
		_, err = fmt.Fprintln(w, strings.Join(h.Sentences(), "\n"))
	case StatsJSON:
		err = h.WriteJSON(w)
	case StatsCSV:
		err = h.WriteCSV(w)
	default:
		err = h.WriteText(w)
	}
	return h.Skipped(), err
}
