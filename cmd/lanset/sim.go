package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"lanset/consensus/sim"
	"lanset/engine"
)

func init() { register(newSimCommand) }

type simFlags struct {
	seed               uint64
	games, peers       int
	mode, save, script string
	calm, log, wifi    bool
	race               raceFlags
	draw               drawFlags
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
				err = playScript(f.script, f.config(f.seed), cmd.OutOrStdout())
			case f.wifi:
				err = f.playWiFi(cmd.Context(), cmd.OutOrStdout())
			case f.race.races > 0:
				err = f.race.run(cmd.Context(), f.config(f.seed), cmd.OutOrStdout())
			default:
				err = f.run(cmd.Context(), cmd.OutOrStdout())
			}
			return cmp.Or(f.draw.save(cmd.ErrOrStderr()), err)
		},
	}
	flags := cmd.Flags()
	flags.Uint64Var(&f.seed, "seed", 1, "the first game's seed `N`; the next games count up from it")
	flags.IntVar(&f.games, "games", 100, "play `N` games")
	flags.IntVar(&f.peers, "peers", 0, "seat `N` peers (default: 2 to 5, by the seed)")
	flags.StringVar(&f.mode, "mode", "", "play only this `MODE` (default: any, by the seed)")
	flags.BoolVar(&f.calm, "calm", false, "leave out the faults, and play at a human pace")
	flags.BoolVar(&f.log, "log", false, "print each fault and each epoch of one game")
	flags.StringVar(&f.save, "save", "", "write one game's transcript to `FILE`")
	flags.BoolVar(&f.wifi, "wifi", false, "race on each kind of bad Wi-Fi, and print what it costs the players")
	flags.StringVar(&f.script, "script", "", "play the scenario in `FILE`, and print its messages")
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

func playScript(path string, cfg sim.Config, out io.Writer) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	script, err := io.ReadAll(io.LimitReader(file, sim.MaxScript+1))
	if err != nil {
		return err
	}
	played, err := sim.Script(script, cfg)
	for line := range strings.Lines(played) {
		fmt.Fprintln(out, strings.Map(printable, line))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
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

func (f *simFlags) config(seed uint64) sim.Config {
	return sim.Config{Seed: seed, Peers: f.peers, Mode: engine.Mode(f.mode), Calm: f.calm, Record: f.draw.record()}
}

func (f *simFlags) run(ctx context.Context, out io.Writer) error {
	// A game makes much garbage and keeps little.
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	tally := simTally{out: out, of: f.games, began: time.Now(), faults: map[string]int{}, modes: map[string]int{}, tricks: map[string]int{}}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < f.games && ctx.Err() == nil; i++ {
		group.Go(func() error {
			cfg := f.config(f.seed + uint64(i))
			if f.log {
				cfg.Log = out
			}
			report, err := sim.Run(cfg)
			tally.add(cfg, report, err)
			if err == nil && f.save != "" {
				return os.WriteFile(f.save, report.Transcript, 0o644)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	tally.print()
	switch {
	case tally.failed > 0:
		return errReported
	case tally.done < f.games:
		return fmt.Errorf("stopped after %d of %d games", tally.done, f.games)
	}
	return nil
}

// simTally adds up the games as they end, and shows progress.
type simTally struct {
	mu                     sync.Mutex
	out                    io.Writer
	of, done, failed       int
	began                  time.Time
	shown                  time.Duration
	elapsed                time.Duration
	steps, epochs, changed int
	faults, modes, tricks  map[string]int
}

func (t *simTally) add(cfg sim.Config, report sim.Report, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.done++
	if err != nil {
		t.failed++
		replay := fmt.Sprintf("lanset sim --seed %d --peers %d --log", cfg.Seed, report.Peers)
		if cfg.Mode != "" {
			replay += " --mode " + string(cfg.Mode)
		}
		if cfg.Calm {
			replay += " --calm"
		}
		fmt.Fprintf(t.out, "seed %d FAILED: %v\n  replay it with: %s\n", cfg.Seed, err, replay)
		return
	}
	t.elapsed, t.steps, t.epochs = t.elapsed+report.Elapsed, t.steps+report.Steps, t.epochs+report.Epochs
	for _, way := range report.Ways {
		t.modes[way]++
	}
	if report.Trick != "" {
		t.changed++
		t.tricks[report.Trick]++
	}
	if report.CutShort {
		t.faults["a deck lost with its key holders"]++
	}
	for name, count := range report.Faults {
		t.faults[name] += count
	}
	if since := time.Since(t.began); since > t.shown+2*time.Second {
		t.shown = since
		fmt.Fprintf(t.out, "%d of %d games, %d failed\n", t.done, t.of, t.failed)
	}
}

func (t *simTally) print() {
	list := func(title string, counts map[string]int) {
		var parts []string
		for _, name := range slices.Sorted(maps.Keys(counts)) {
			parts = append(parts, fmt.Sprintf("%s %d", name, counts[name]))
		}
		if len(parts) > 0 {
			fmt.Fprintf(t.out, "%s: %s\n", title, strings.Join(parts, ", "))
		}
	}
	list("modes", t.modes)
	list("faults", t.faults)
	list(fmt.Sprintf("%d games had a changed program, which", t.changed), t.tricks)
	fmt.Fprintf(t.out, "%d steps in %d epochs; %v of play in %v\n",
		t.steps, t.epochs, t.elapsed.Round(time.Second), time.Since(t.began).Round(time.Millisecond))
	fmt.Fprintf(t.out, "%d games agreed at every step and ended; %d failed\n", t.done-t.failed, t.failed)
}
