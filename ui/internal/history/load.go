// Package history works out a player's games, records and rating from the
// transcripts that they have saved. It stores nothing that cannot be worked out
// again.
package history

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"lanset/engine/seats"
	"lanset/internal/smallfile"
	"lanset/ui/internal/phrase"
)

// maxReason, in characters, bounds the line that names a skipped file.
const maxReason = 400

// A file is one transcript, read.
type file struct {
	path   string
	digest [sha256.Size]byte
	games  []Game
	err    error
}

// Load reads every transcript in gamesDir. A file that it cannot read is
// skipped, and named in Skipped. If ctx ends, the History is not to be used.
//
// Checking a transcript takes time, so Load keeps a cache beside gamesDir and
// belongs off the drawing goroutine.
func Load(ctx context.Context, gamesDir string) *History {
	var games []Game
	skipped, latest, seen := []string{}, map[string]string{}, map[string]bool{}
	for _, f := range readAll(ctx, gamesDir) {
		if f.err != nil {
			reason := f.err.Error()
			reason = phrase.If(!strings.Contains(reason, f.path), f.path+": ") + reason
			skipped = append(skipped, seats.Clean(reason, maxReason))
		}
		for _, g := range f.games {
			g.File, latest[filepath.Base(f.path)] = f.path, g.ID
			if !seen[g.ID] {
				seen[g.ID], games = true, append(games, g)
			}
		}
	}
	slices.SortStableFunc(games, func(a, b Game) int { return cmp.Or(a.Ended.Compare(b.Ended), a.Number-b.Number) })
	h := sumUp(firstGoes(games))
	h.Skipped, h.latest = skipped, latest
	return h
}

func readAll(ctx context.Context, dir string) (files []*file) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return []*file{{path: dir, err: err}}
	}
	cachePath := filepath.Join(dir, "..", "history.cache")
	known := readCache(cachePath)
	var group errgroup.Group
	group.SetLimit(min(4, max(1, runtime.GOMAXPROCS(0)-1))) // each holds a whole file, and a game may be running
	for _, entry := range entries {
		// macOS leaves "._name" files on memory sticks.
		name := entry.Name()
		if ctx.Err() == nil && strings.EqualFold(filepath.Ext(name), ".lanset") && !strings.HasPrefix(name, ".") {
			f := &file{path: filepath.Join(dir, name)}
			files = append(files, f)
			group.Go(func() error {
				f.games, f.err = f.read(known)
				return nil
			})
		}
	}
	_ = group.Wait() // each file keeps its own error

	fresh := cache{}
	if ctx.Err() != nil {
		maps.Copy(fresh, known) // the files not reached may still be there
	}
	for _, f := range files {
		if f.err == nil {
			fresh[f.digest] = f.games
		}
	}
	if !maps.EqualFunc(fresh, known, func(_, _ []Game) bool { return true }) {
		writeCache(cachePath, fresh)
	}
	return files
}

func (f *file) read(known cache) ([]Game, error) {
	if info, err := os.Stat(f.path); err == nil && !info.Mode().IsRegular() { // a pipe would never open
		return nil, errors.New("not a transcript")
	}
	data, err := smallfile.Read(f.path, smallfile.MaxTranscript)
	f.digest = sha256.Sum256(data)
	if games, ok := known[f.digest]; ok || err != nil {
		return games, err
	}
	return gamesIn(data)
}

// firstGoes lets only the first go at a daily puzzle count: any other is from memory.
func firstGoes(games []Game) []Game {
	first := map[string]string{} // by date
	for i, g := range games {
		if g.Daily == "" {
			continue
		}
		if first[g.Daily] = cmp.Or(first[g.Daily], g.Sitting); first[g.Daily] != g.Sitting {
			games[i].Aided, games[i].Coached, games[i].Contest = true, false, ""
		}
	}
	return slices.DeleteFunc(games, func(g Game) bool { return g.GivenUp })
}
