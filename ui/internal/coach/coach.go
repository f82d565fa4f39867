// Package coach finds the kinds of set that a player is slow to see or misses,
// drills them, and keeps the drills' results.
package coach

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"time"

	"lanset/engine"
	"lanset/internal/pattern"
	"lanset/ui/internal/history"
	"lanset/ui/internal/phrase"
)

// Example is a set of a kind, always the same one.
func Example(kind pattern.Pattern) []engine.Card {
	return setOf(kind.Differs, rand.New(rand.NewPCG(1, uint64(kind.Differs))))
}

// Coach is one player's weak points and past drills.
type Coach struct {
	Kinds  []pattern.Pattern // the weakest first
	Drills []Record          // oldest first
	Advice []string          // which kinds are weak, or that it is too early to tell

	path    string
	problem error // why the drills could not be read
}

// Load reads the games in gamesDir, as slowly as history.Load, and the drills beside it.
func Load(ctx context.Context, gamesDir string) *Coach {
	h := history.Load(ctx, gamesDir)
	c := &Coach{Kinds: h.Patterns, Advice: h.Advice(), path: filepath.Join(gamesDir, "..", "drills.json")}
	c.Drills, c.problem = readDrills(c.path)
	if len(c.Advice) == 0 {
		c.Advice = []string{"No kind of set stands out in your games yet, " +
			"so the drill has those where three or four features differ."}
	}
	return c
}

// Progress tells how the drills have gone, overall and for each kind drilled more than once.
func (c *Coach) Progress() []string {
	if c.problem != nil {
		return []string{phrase.Capital(c.problem.Error()) + "."}
	}
	if len(c.Drills) == 0 {
		return []string{"You have not done a drill yet."}
	}
	var latest []string
	for _, r := range c.Drills[max(0, len(c.Drills)-8):] {
		latest = append(latest, fmt.Sprint(r.Found))
	}
	lines := []string{fmt.Sprintf("%s so far. Sets found, oldest first: %s. Your best is %d.",
		phrase.Count(len(c.Drills), "drill"), phrase.Join(", ", latest...), c.best())}
	for _, kind := range c.Kinds {
		var times []time.Duration
		for _, r := range c.Drills {
			if median, ok := r.ByKind[kind.Differs]; ok {
				times = append(times, median)
			}
		}
		if len(times) > 1 && len(lines) <= pattern.MaxWeak {
			lines = append(lines, fmt.Sprintf("Where %s: %s at first, %s now.", kind.Name, phrase.Seconds(times[0]),
				phrase.Seconds(times[len(times)-1])))
		}
	}
	return lines
}

func (c *Coach) best() (most int) {
	for _, r := range c.Drills {
		most = max(most, r.Found)
	}
	return most
}

// Finish sums a drill up. It saves one that ran its whole time, since only those compare.
func (c *Coach) Finish(d *Drill) (summary []string, err error) {
	r := d.record()
	line := fmt.Sprintf("You found %s, with %d wrong and %d skipped.", phrase.Count(r.Found, "set"), r.Wrong, r.Skipped)
	if r.Found > 0 {
		line += " Median time: " + phrase.Seconds(r.Median) + "."
	}
	if d.Left() > 0 {
		return []string{line, "A drill that is stopped early is not kept."}, nil
	}
	if c.Drills, c.problem = readDrills(c.path); c.problem != nil { // another lanset may have added one
		return []string{line}, c.problem
	}
	if len(c.Drills) > 0 && r.Found > c.best() {
		line += " A new best!"
	}
	c.Drills = append(c.Drills[max(0, len(c.Drills)-maxDrills+1):], r)
	return append([]string{line}, c.Progress()...), writeDrills(c.path, c.Drills)
}
