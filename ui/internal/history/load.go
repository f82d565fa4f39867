// Package history works out a player's games, records and rating from the
// transcripts that they have saved. It stores nothing that cannot be worked out
// again.
package history

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"lanset/engine"
	"lanset/internal/smallfile"
)

// maxReason, in characters, bounds the line that names a skipped file.
const maxReason = 400

// History is what a folder of transcripts says of their keeper.
type History struct {
	games   []played          // oldest first
	latest  map[string]string // the ID of each file's last game
	skipped []string
	Report  Report
}

// A file is one transcript, read.
type file struct {
	name, digest string
	games        []played
	err          error
}

// Load reads every transcript in gamesDir. A file that it cannot read is
// skipped and named by Skipped. If ctx ends, it returns what it has so far.
//
// Checking a transcript takes time, so Load keeps a cache beside gamesDir and
// belongs off the drawing goroutine.
func Load(ctx context.Context, gamesDir string) *History {
	h := &History{latest: map[string]string{}}
	entries, err := os.ReadDir(gamesDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		h.skip(gamesDir, err)
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		// macOS leaves "._name" files on memory sticks.
		return !strings.EqualFold(filepath.Ext(e.Name()), ".lanset") || strings.HasPrefix(e.Name(), ".")
	})
	if len(entries) > 0 {
		h.merge(gamesDir, readAll(ctx, gamesDir, entries))
	}
	h.Report = sumUp(h.games)
	return h
}

func readAll(ctx context.Context, dir string, entries []fs.DirEntry) []file {
	cachePath := filepath.Join(filepath.Dir(filepath.Clean(dir)), "history.cache")
	known := readCache(cachePath)
	files := make([]file, len(entries))
	var group errgroup.Group
	group.SetLimit(min(4, max(1, runtime.GOMAXPROCS(0)-1))) // each holds a whole file, and a game may be running
	for i, entry := range entries {
		group.Go(func() error {
			if ctx.Err() == nil {
				files[i] = readFile(dir, entry.Name(), known)
			}
			return nil
		})
	}
	_ = group.Wait() // each file keeps its own error

	fresh, grown := cache{}, false
	if ctx.Err() != nil {
		fresh = known // the files not reached may still be there
	}
	for _, f := range files {
		if f.digest != "" && f.err == nil {
			_, had := known[f.digest]
			fresh[f.digest], grown = f.games, grown || !had
		}
	}
	if grown || len(fresh) != len(known) {
		writeCache(cachePath, fresh)
	}
	return files
}

// readTranscript reads a file of the games folder, unless it cannot be a transcript.
func readTranscript(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // a pipe would never open
		return nil, errors.New("not a transcript")
	}
	return smallfile.Read(path, smallfile.MaxTranscript)
}

func readFile(dir, name string, known cache) file {
	f := file{name: name}
	data, err := readTranscript(filepath.Join(dir, name))
	if f.err = err; err != nil {
		return f
	}
	digest := sha256.Sum256(data)
	f.digest = hex.EncodeToString(digest[:])
	var ok bool
	if f.games, ok = known[f.digest]; !ok {
		f.games, f.err = gamesIn(data)
	}
	return f
}

func (h *History) merge(dir string, files []file) {
	seen := map[string]bool{}
	for _, f := range files {
		if f.err != nil {
			h.skip(filepath.Join(dir, f.name), f.err)
		}
		for _, g := range f.games {
			g.file = filepath.Join(dir, f.name)
			h.latest[f.name] = g.ID
			if !seen[g.ID] {
				seen[g.ID] = true
				h.games = append(h.games, g)
			}
		}
	}
	slices.SortStableFunc(h.games, func(a, b played) int {
		return cmp.Or(a.Ended.Compare(b.Ended), a.Number-b.Number)
	})
	h.games = firstGoes(h.games)
}

// firstGoes lets only the first go at a daily puzzle count: any other is from memory.
func firstGoes(games []played) []played {
	first := map[string]string{} // by date
	for i, g := range games {
		if g.Daily == "" {
			continue
		}
		if first[g.Daily] = cmp.Or(first[g.Daily], g.Sitting); first[g.Daily] != g.Sitting {
			games[i].Aided, games[i].Coached, games[i].Contest = true, false, ""
		}
	}
	return slices.DeleteFunc(games, func(g played) bool { return g.GivenUp })
}

func (h *History) skip(path string, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if !errors.Is(err, smallfile.ErrTooLarge) { // which names the file itself
		err = fmt.Errorf("%s: %w", path, err)
	}
	h.skipped = append(h.skipped, engine.Clean(err.Error(), maxReason))
}

// Skipped names each file that was left out, with the reason.
func (h *History) Skipped() []string { return slices.Clone(h.skipped) }
