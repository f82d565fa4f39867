package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/engine"
)

// maxTranscript, in bytes, is far beyond any real table. It stops a wrong file,
// such as a disk image, from filling the memory.
const maxTranscript = 256 << 20

func init() { register(newVerifyCommand) }

func newVerifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "verify FILE",
		Short: "Check a transcript's signatures, order, deals, rules and scores",
		Args:  oneTranscript,
		RunE: func(cmd *cobra.Command, args []string) error {
			transcript, err := readTranscript(args[0])
			if err != nil {
				return err
			}
			var found findings
			summary, err := table.Replay(transcript, found.visit)
			switch {
			case errors.Is(err, table.ErrUnfinished):
				found.print(cmd.OutOrStdout(), "unfinished", summary)
				return fmt.Errorf("%s is unfinished: it stops before the end of its last game, so it proves no result for that game", args[0])
			case err != nil:
				return fmt.Errorf("%s fails the check: %w", args[0], err)
			}
			found.print(cmd.OutOrStdout(), "sound", summary)
			return nil
		},
	}
}

func oneTranscript(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return usagef("name one transcript: finished games are kept in %s", dataDir("").games())
	}
	return nil
}

func readTranscript(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the transcript: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxTranscript+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read the transcript: %w", err)
	case len(data) > maxTranscript:
		return nil, fmt.Errorf("%s is over %d MiB, too large to be a transcript", path, maxTranscript>>20)
	}
	return data, nil
}

// findings are what verify tells of a transcript beside its verdict.
type findings struct {
	games []engine.View // each as it ended, or as it last stood
	notes []string
}

func (f *findings) visit(frame table.Frame) {
	view := frame.Match.View(engine.NoSeat, nil)
	switch last := len(f.games) - 1; {
	case last < 0 || f.games[last].Game != view.Game:
		f.games = append(f.games, view)
	case f.games[last].Result == nil:
		f.games[last] = view
	}
	for _, note := range frame.Step.Notes {
		text := note.Text
		if note.Peer >= 0 && note.Peer < len(frame.Step.Peers) {
			text = engine.Clean(frame.Step.Peers[note.Peer].Name, engine.MaxName) + " " + text
		}
		f.notes = append(f.notes, fmt.Sprintf("note at step %d: %s", frame.Step.Number, text))
	}
}

func (f *findings) print(w io.Writer, verdict string, summary consensus.Summary) {
	fmt.Fprintf(w, "%s: table %q, id %x, %d steps in %d epochs\n",
		verdict, engine.Clean(summary.Name, engine.MaxChat), summary.ID[:8], summary.Steps, summary.Epochs)
	for _, view := range f.games {
		heading := fmt.Sprintf("game %d: %s", view.Game, view.Rules.Summary())
		var winners []int
		switch {
		case view.Result == nil:
			heading += " (unfinished)"
		case view.Result.Early:
			heading += " (ended early)"
			fallthrough
		default:
			winners = view.Result.Winners
		}
		fmt.Fprintln(w, heading)
		for i, seat := range view.Seats {
			var remarks []string
			if slices.Contains(winners, i) {
				remarks = append(remarks, " (winner)")
			}
			if seat.Bot != "" {
				remarks = append(remarks, " (bot)")
			}
			fmt.Fprintf(w, "%5d  %s%s\n", seat.Score, seat.Name, strings.Join(remarks, ""))
		}
	}
	for _, note := range f.notes {
		fmt.Fprintln(w, note)
	}
}
