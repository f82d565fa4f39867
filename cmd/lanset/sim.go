package main

import (
	"cmp"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"lanset/cmd/internal/cli"
	"lanset/consensus/sim"
	"lanset/engine"
)

const maxRaces = 100_000

// simulation is one run of sim, as its flags describe it.
type simulation struct {
	sim.Batch
	recording                       sim.Recording
	mode, save, script, svg, shiviz string
	expect, races                   int
	delay                           time.Duration
	log, wifi, asJSON               bool
}

func newSimCommand() *cobra.Command {
	s := simulation{Batch: sim.Batch{Command: "lanset sim"}}
	cmd := &cobra.Command{
		Use:   "sim",
		Short: "Play games on a simulated network and disk, with faults, and check the protocol",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			play := s.playGames
			switch err := s.configure(cmd); {
			case err != nil:
				return err
			case s.script != "":
				play = s.playScript
			case s.wifi:
				play = s.playWiFi
			case s.races > 0:
				play = s.playRaces
			}
			err := play(cmd)
			return cmp.Or(s.draw(cmd, s.svg, s.recording.SVG), s.draw(cmd, s.shiviz, s.recording.ShiViz), err)
		},
	}
	flags := cmd.Flags()
	flags.Uint64Var(&s.Seed, "seed", 1, "the first evening's seed `N`; the next count up from it")
	flags.IntVar(&s.Games, "games", 100, "play `N` evenings, each of one to three games")
	flags.IntVar(&s.Peers, "peers", 0, "seat `N` peers (default: mostly 1 to 5, by the seed)")
	flags.StringVar(&s.mode, "mode", "", "play only this `MODE` (default: any, by the seed)")
	flags.BoolVar(&s.Calm, "calm", false, "leave out the faults, and play at a human pace")
	flags.BoolVar(&s.log, "log", false, "print each fault and each epoch of one game")
	flags.StringVar(&s.save, "save", "", "write one game's transcript to `FILE`")
	flags.BoolVar(&s.wifi, "wifi", false, "race on each kind of bad Wi-Fi, and print what it costs the players")
	flags.StringVar(&s.script, "script", "", "play the scenario in `FILE`, and print its messages")
	flags.IntVar(&s.expect, "expect", 0, "with --script, fail unless at least `N` expect lines hold")
	flags.IntVar(&s.races, "races", 0, "run `N` races for a card, and compare three ways to order the claims")
	flags.DurationVar(&s.delay, "delay", 0, "with --races, delay one racer's packets by this `TIME`, each way")
	flags.BoolVar(&s.asJSON, "json", false, "with --races, print one JSON object")
	flags.StringVar(&s.svg, "draw", "", "draw one run's messages in `FILE`, as SVG")
	flags.StringVar(&s.shiviz, "shiviz", "", "write one run's messages to `FILE`, as a log for ShiViz")
	flags.IntVar(&s.recording.Last, "last", 300, "with --draw or --shiviz, keep the last `N` lines")
	flags.DurationVar(&s.recording.To, "to", 0,
		"with --draw or --shiviz, stop at this simulated `TIME` (default: the end)")
	for _, name := range []string{"games", "peers", "mode", "calm", "log", "save"} {
		cmd.MarkFlagsMutuallyExclusive("script", "races", name)
	}
	for _, name := range []string{"script", "races", "games", "mode", "calm", "log", "save", "draw", "shiviz"} {
		cmd.MarkFlagsMutuallyExclusive("wifi", name)
	}
	return cmd
}

// configure completes the batch, and checks the flags.
func (s *simulation) configure(cmd *cobra.Command) error {
	if s.svg != "" || s.shiviz != "" {
		s.Record = &s.recording
	}
	if s.log {
		s.Log = cmd.OutOrStdout()
	}
	if s.log || s.save != "" || s.Record != nil {
		s.Games = 1
	}
	rules, given := engine.DefaultRules(), cmd.Flags().Changed
	s.Mode = engine.Mode(strings.ToLower(s.mode))
	rules.Mode, rules.Players = s.Mode, s.Peers
	switch err := rules.Check(); {
	case s.expect != 0 && s.script == "":
		return usagef("--expect goes with --script")
	case s.Games < 1:
		return usagef("--games must be at least 1")
	case s.Peers < 0 || s.Peers > sim.MaxPeers:
		return usagef("--peers must be 1 to %d", sim.MaxPeers)
	case s.Mode != "" && err != nil:
		return usagef("%w", err)
	case s.wifi && s.Peers == 1:
		return usagef("--wifi needs at least 2 peers to race")
	case !given("races") && (given("delay") || given("json")):
		return usagef("--delay and --json go with --races, as in --races 200 --delay 100ms --json")
	case given("races") && (s.races < 1 || s.races > maxRaces):
		return usagef("--races must be 1 to %d", maxRaces)
	case s.delay < 0 || s.delay > sim.MaxRaceDelay:
		return usagef("--delay must be 0s to %v", sim.MaxRaceDelay)
	case s.Record == nil && (given("last") || given("to")):
		return usagef("--last and --to go with --draw or --shiviz")
	case s.recording.Last < 1 || s.recording.Last > sim.MaxLines:
		return usagef("--last must be 1 to %d", sim.MaxLines)
	case s.recording.To < 0:
		return usagef("--to must be a time such as 2.5s")
	}
	return cmp.Or(spares(s.svg, s.script, s.save), spares(s.shiviz, s.script, s.save, s.svg))
}

// spares refuses a drawing that would replace another of the command's files.
func spares(drawing string, others ...string) error {
	for _, other := range others {
		if drawing != "" && (drawing == other || cli.SameFile(drawing, other)) {
			return usagef("%s would be overwritten: name another file for --draw or --shiviz", other)
		}
	}
	return nil
}

func (s *simulation) playGames(cmd *cobra.Command) error {
	s.Play = func(cfg sim.Config) (sim.Report, error) {
		report, err := sim.Run(cfg)
		if err == nil && s.save != "" {
			err = os.WriteFile(s.save, report.Transcript, 0o644)
		}
		return report, err
	}
	err := s.Run(cmd.Context(), cmd.OutOrStdout())
	if errors.Is(err, sim.ErrFailed) {
		return cli.ErrReported
	}
	return err
}
