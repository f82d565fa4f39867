package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"lanset/consensus/sim"
)

const maxRaces = 100_000

// raceFlags are those of sim --races.
type raceFlags struct {
	races  int
	delay  time.Duration
	asJSON bool
}

func (f *raceFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.IntVar(&f.races, "races", 0, "run `N` races for a card, and compare three ways to order the claims")
	flags.DurationVar(&f.delay, "delay", 0, "with --races, delay one racer's packets by this `TIME`, each way")
	flags.BoolVar(&f.asJSON, "json", false, "with --races, print one JSON object")
}

func (f *raceFlags) check(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	switch {
	case !given("races") && (given("delay") || given("json")):
		return usagef("--delay and --json go with --races, as in --races 200 --delay 100ms --json")
	case given("races") && (f.races < 1 || f.races > maxRaces):
		return usagef("--races must be 1 to %d", maxRaces)
	case f.delay < 0 || f.delay > sim.MaxRaceDelay:
		return usagef("--delay must be 0s to %v", sim.MaxRaceDelay)
	}
	return nil
}

func (f *raceFlags) run(ctx context.Context, cfg sim.Config, out io.Writer) error {
	s, err := sim.Races(ctx, cfg, f.races, f.delay)
	if err != nil {
		return err
	}
	if f.asJSON {
		return json.NewEncoder(out).Encode(s)
	}
	_, err = fmt.Fprintf(out, `Of %d races with p3 %v away, the faster reaction won
%6d by reaction time, as lanset orders them
%6d by a plain Lamport counter
%6d by arrival at a host, p1
`, s.Races, f.delay, s.Reaction, s.Counter, s.Arrival)
	return err
}

// drawFlags are those that save a simulated run's messages.
type drawFlags struct {
	svg, shiviz string
	recording   sim.Recording
}

func (f *drawFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.svg, "draw", "", "draw one run's messages in `FILE`, as SVG")
	flags.StringVar(&f.shiviz, "shiviz", "", "write one run's messages to `FILE`, as a log for ShiViz")
	flags.IntVar(&f.recording.Last, "last", 300, "with --draw or --shiviz, keep the last `N` lines")
	flags.DurationVar(&f.recording.To, "to", 0,
		"with --draw or --shiviz, stop at this simulated `TIME` (default: the end)")
}

// record is nil if no file is asked for.
func (f *drawFlags) record() *sim.Recording {
	if f.svg == "" && f.shiviz == "" {
		return nil
	}
	return &f.recording
}

// check is given the other files that the command reads or writes.
func (f *drawFlags) check(cmd *cobra.Command, others ...string) error {
	switch given := cmd.Flags().Changed; {
	case f.record() == nil && (given("last") || given("to")):
		return usagef("--last and --to go with --draw or --shiviz")
	case f.recording.Last < 1 || f.recording.Last > sim.MaxLines:
		return usagef("--last must be 1 to %d", sim.MaxLines)
	case f.recording.To < 0:
		return usagef("--to must be a time such as 2.5s")
	}
	for _, path := range []string{f.svg, f.shiviz} {
		for _, other := range others {
			if path != "" && (path == other || sameFile(path, other)) {
				return usagef("%s would be overwritten: name another file for --draw or --shiviz", other)
			}
		}
		others = append(others, path)
	}
	return nil
}

// save writes what was recorded, also of a run that failed.
func (f *drawFlags) save(notices io.Writer) error {
	lines := f.recording.Lines()
	for _, file := range []struct {
		path    string
		content func() []byte
	}{{f.svg, f.recording.SVG}, {f.shiviz, f.recording.ShiViz}} {
		if file.path == "" {
			continue
		}
		if lines == 0 {
			fmt.Fprintf(notices, "%s is not written: the run had nothing to draw\n", file.path)
			continue
		}
		if err := os.WriteFile(file.path, file.content(), 0o644); err != nil {
			return fmt.Errorf("cannot save the run: %w", err)
		}
		if lines > f.recording.Last {
			fmt.Fprintf(notices, "%s has the last %d of %d lines; --last and --to choose others\n", file.path,
				f.recording.Last, lines)
		}
	}
	return nil
}
