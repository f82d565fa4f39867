package sim

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// ErrFailed is returned by a Batch that has printed its failures.
var ErrFailed = errors.New("the simulation failed a check")

// Batch plays many seeds on all cores, and prints what came of them.
type Batch struct {
	// Config is the first run's. The seeds count up.
	Config
	Games int
	// Play is [Run], or calls [RunGame].
	Play func(Config) (Report, error)
	// Command is how a failure is replayed, such as "lanset sim".
	Command string
}

// Run prints progress, each failure, and a summary.
func (b Batch) Run(ctx context.Context, out io.Writer) error {
	// A run makes much garbage and keeps little.
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	var (
		mu           sync.Mutex
		group        errgroup.Group
		sum          Report
		done, failed int
	)
	modes, faults, tricks := map[string]int{}, map[string]int{}, map[string]int{}
	began, shown := time.Now(), time.Now()
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < b.Games && ctx.Err() == nil; i++ {
		group.Go(func() error {
			cfg := b.Config
			cfg.Seed += uint64(i)
			report, err := b.Play(cfg)
			mu.Lock()
			defer mu.Unlock()
			if done++; err != nil {
				failed++
				fmt.Fprintf(out, "seed %d FAILED: %v\n  replay it with: %s\n", cfg.Seed, err, b.replay(cfg))
			}
			sum.Elapsed, sum.Steps, sum.Epochs = sum.Elapsed+report.Elapsed, sum.Steps+report.Steps, sum.Epochs+report.Epochs
			for _, way := range report.Ways {
				modes[way]++
			}
			for name, count := range report.Faults {
				faults[name] += count
			}
			if tricks[report.Trick]++; time.Since(shown) > 2*time.Second {
				shown = time.Now()
				fmt.Fprintf(out, "%d of %d games, %d failed\n", done, b.Games, failed)
			}
			return nil
		})
	}
	_ = group.Wait() // none returns an error
	changed := done - tricks[""]
	delete(tricks, "")
	tally(out, "modes", modes)
	tally(out, "faults", faults)
	tally(out, fmt.Sprintf("%d games had a changed program, which", changed), tricks)
	fmt.Fprintf(out, "%d steps in %d epochs; %v of play in %v\n",
		sum.Steps, sum.Epochs, sum.Elapsed.Round(time.Second), time.Since(began).Round(time.Millisecond))
	fmt.Fprintf(out, "%d games agreed at every step and ended; %d failed\n", done-failed, failed)
	switch {
	case failed > 0:
		return ErrFailed
	case done < b.Games:
		return fmt.Errorf("stopped after %d of %d games", done, b.Games)
	}
	return nil
}

func (b Batch) replay(cfg Config) string {
	line := fmt.Sprintf("%s --seed %d --log", b.Command, cfg.Seed)
	if cfg.Peers > 0 {
		line += fmt.Sprint(" --peers ", cfg.Peers)
	}
	if cfg.Mode != "" {
		line += " --mode " + string(cfg.Mode)
	}
	if cfg.Calm {
		line += " --calm"
	}
	return line
}

func tally(out io.Writer, title string, counts map[string]int) {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(name, " ", counts[name]))
	}
	if len(parts) > 0 {
		fmt.Fprintf(out, "%s: %s\n", title, strings.Join(parts, ", "))
	}
}
