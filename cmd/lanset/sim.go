package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"lanset/consensus/sim"
	"lanset/engine"
)

func init() { register(newSimCommand) }

type simFlags struct {
	seed                 uint64
	games, peers, expect int
	mode, save, script   string
	calm, log, wifi      bool
	race                 raceFlags
	draw                 drawFlags
}

func newSimCommand() *cobra.Command {
	var f simFlags
	cmd := &cobra.Command{
		Use:   "sim",
		Short: "Play games on a simulated network and disk, with faults, and check the protocol",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := cmp.Or(f.check(), f.race.check(cmd), f.draw.check(cmd, f.script, f.save))
			switch {
			case err != nil:
				return err
			case f.script != "":
				err = f.playScript(cmd)
			case f.wifi:
				err = f.playWiFi(cmd.Context(), cmd.OutOrStdout())
			case f.race.races > 0:
				err = f.race.run(cmd.Context(), f.config(), cmd.OutOrStdout())
			default:
				err = f.run(cmd.Context(), cmd.OutOrStdout())
			}
			return cmp.Or(f.draw.save(cmd.ErrOrStderr()), err)
		},
	}
	flags := cmd.Flags()
	flags.Uint64Var(&f.seed, "seed", 1, "the first evening's seed `N`; the next count up from it")
	flags.IntVar(&f.games, "games", 100, "play `N` evenings, each of one to three games")
	flags.IntVar(&f.peers, "peers", 0, "seat `N` peers (default: mostly 1 to 5, by the seed)")
	flags.StringVar(&f.mode, "mode", "", "play only this `MODE` (default: any, by the seed)")
	flags.BoolVar(&f.calm, "calm", false, "leave out the faults, and play at a human pace")
	flags.BoolVar(&f.log, "log", false, "print each fault and each epoch of one game")
	flags.StringVar(&f.save, "save", "", "write one game's transcript to `FILE`")
	flags.BoolVar(&f.wifi, "wifi", false, "race on each kind of bad Wi-Fi, and print what it costs the players")
	flags.StringVar(&f.script, "script", "", "play the scenario in `FILE`, and print its messages")
	flags.IntVar(&f.expect, "expect", 0, "with --script, fail unless at least `N` expect lines hold")
	f.race.add(cmd)
	f.draw.add(cmd)
	for _, name := range []string{"games", "peers", "mode", "calm", "log", "save"} {
		cmd.MarkFlagsMutuallyExclusive("script", "races", name)
	}
	for _, name := range []string{"script", "races", "games", "mode", "calm", "log", "save", "draw", "shiviz"} {
		cmd.MarkFlagsMutuallyExclusive("wifi", name)
	}
	return cmd
}

func (f *simFlags) playScript(cmd *cobra.Command) error {
	file, err := os.Open(f.script)
	if err != nil {
		return err
	}
	defer file.Close()
	script, err := io.ReadAll(io.LimitReader(file, sim.MaxScript+1))
	if err != nil {
		return err
	}
	played, held, err := sim.Script(script, f.config())
	for line := range strings.Lines(played) {
		fmt.Fprintln(cmd.OutOrStdout(), strings.Map(printable, line))
	}
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", f.script, err)
	case held < f.expect:
		return fmt.Errorf("%s needs at least %d expect lines, and has %d", f.script, f.expect, held)
	case held > 0:
		fmt.Fprintln(cmd.ErrOrStderr(), "expect lines that held:", held)
	}
	return nil
}

// printable drops the control characters that a file's comments may hold.
func printable(r rune) rune {
	if unicode.IsControl(r) && r != '\t' {
		return -1
	}
	return r
}

func (f *simFlags) check() error {
	if f.log || f.save != "" || f.draw.record() != nil {
		f.games = 1
	}
	if f.expect != 0 && f.script == "" {
		return usagef("--expect goes with --script")
	}
	if f.games < 1 {
		return usagef("--games must be at least 1")
	}
	if f.peers < 0 || f.peers > sim.MaxPeers {
		return usagef("--peers must be 1 to %d", sim.MaxPeers)
	}
	if f.mode == "" {
		return nil
	}
	f.mode = strings.ToLower(f.mode)
	rules := engine.DefaultRules()
	rules.Mode, rules.Players = engine.Mode(f.mode), f.peers
	if err := rules.Check(); err != nil {
		return usagef("%v", err)
	}
	return nil
}

func (f *simFlags) config() sim.Config {
	return sim.Config{Seed: f.seed, Peers: f.peers, Mode: engine.Mode(f.mode), Calm: f.calm, Record: f.draw.record()}
}

func (f *simFlags) run(ctx context.Context, out io.Writer) error {
	batch := sim.Batch{Config: f.config(), Games: f.games, Play: sim.Run, Command: "lanset sim"}
	if f.log {
		batch.Log = out
	}
	if f.save != "" {
		batch.Play = func(cfg sim.Config) (sim.Report, error) {
			report, err := sim.Run(cfg)
			if err == nil {
				err = os.WriteFile(f.save, report.Transcript, 0o644)
			}
			return report, err
		}
	}
	err := batch.Run(ctx, out)
	if errors.Is(err, sim.ErrFailed) {
		return errReported
	}
	return err
}
