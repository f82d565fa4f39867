package classroom

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lanset/internal/atomicfile"
	"lanset/internal/class"
	"lanset/internal/evening"
	"lanset/internal/smallfile"
)

// maxResults, in bytes, is beyond any file that a class writes.
const maxResults = 16 << 20

// needing finds the table, open or retired, of which a transcript could tell the room more.
func (r *Room) needing(o offer) *group {
	return first(r.lesson.all(), func(g *group) bool { return g.Serial == o.Serial && g.needs(o.Games) })
}

// checkFile is check for a transcript that one of the room's own peers has saved.
func (r *Room) checkFile(o offer, path string) {
	r.work.Go(func() {
		transcript, _ := smallfile.Read(path, maxTranscript) // with none, the game stays as it was reported
		r.check(o, transcript)
	})
}

// check verifies a transcript, one at a time and apart from the room's goroutine,
// since it takes a while. It keeps one that tells the room something new.
func (r *Room) check(o offer, transcript []byte) {
	r.checking.Lock()
	defer r.checking.Unlock()
	var g *group
	if r.change(func() { g = r.needing(o) }); g == nil {
		return
	}
	if played, err := evening.Read(transcript, nil); err == nil {
		r.change(func() {
			if g.prove(played, r.closing || slices.Contains(r.lesson.Retired, g)) {
				r.file.keep(fmt.Sprintf("%03d-table-%d.lanset", g.Serial, g.Number), transcript)
			}
		})
	}
}

// ResultsFile is the place in the data folder for this lesson's results.
func (r *Room) ResultsFile() string { return r.file.stem() + ".csv" }

// Export saves a row for each pupil, and beside it a row for each pupil and game. It also
// works after Close. If a file cannot be replaced, as while Excel has it open, both go under
// the next free number, as marks.1.csv.
func (r *Room) Export(path string) (saved string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	path = cmp.Or(path, r.file.results)
	if err = r.file.export(path, r.standings); err == nil {
		return path, nil
	}
	if other := unusedName(path); r.file.export(other, r.standings) == nil {
		return other, nil
	}
	return "", fmt.Errorf("cannot save the results as %s: %w", path, err)
}

func (f *classFile) export(path string, s class.Standings) error {
	defer f.save()
	if err := f.replace(path, s.PupilsCSV()); err != nil {
		return err
	}
	return f.replace(class.GamesFile(path), s.GamesCSV())
}

// replace writes a file of results. One there that is not as this class wrote it,
// such as last week's, first moves aside.
func (f *classFile) replace(path string, data []byte) error {
	path, err := filepath.Abs(path)
	if info, statErr := os.Stat(path); statErr == nil && info.Mode().IsRegular() {
		if old, readErr := smallfile.Read(path, maxResults); readErr != nil || digest(old) != f.Results[path] {
			err = os.Rename(path, unusedName(path))
		}
	}
	if err == nil {
		err = atomicfile.Write(path, data)
	}
	if err == nil {
		f.Results[path] = digest(data)
	}
	return err
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// unusedName turns marks.csv into marks.1.csv, or the next free number.
func unusedName(path string) string {
	ext := filepath.Ext(path)
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s.%d%s", strings.TrimSuffix(path, ext), n, ext)
		if _, err := os.Lstat(name); err != nil {
			return name
		}
	}
}

// checkFolder says at the start what would be a bad surprise at the end.
func (f *classFile) checkFolder() {
	probe, err := os.CreateTemp(filepath.Dir(f.results), ".probe-")
	if err == nil {
		_ = errors.Join(probe.Close(), os.Remove(probe.Name())) // the folder can be written, which was the question
	} else if cause, ok := errors.AsType[*fs.PathError](err); ok {
		f.note = fmt.Sprintf("Cannot save the results as %s (%v). Make that folder, or they go in the data folder.",
			f.results, cause.Err)
	}
}
