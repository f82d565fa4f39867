package classroom

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"lanset/internal/atomicfile"
	"lanset/internal/smallfile"
)

// maxResults, in bytes, is beyond any file that a class writes.
const maxResults = 16 << 20

// lessonStem begins the path of all that this lesson leaves in the data folder.
func (r *Room) lessonStem() string {
	return strings.TrimSuffix(r.path, ".json") + r.state.Began.Format("-2006-01-02-150405")
}

// ResultsFile is a place in the data folder for this lesson's results.
func (r *Room) ResultsFile() string { return r.lessonStem() + ".csv" }

// SaveResults writes a file of results, also after Close. A file there that is not
// as this class wrote it, such as last week's, first moves from marks.csv to
// marks.1.csv or the next free number.
func (r *Room) SaveResults(path string, data []byte) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if info, statErr := os.Stat(path); statErr == nil && info.Mode().IsRegular() {
		if old, readErr := smallfile.Read(path, maxResults); readErr != nil || digest(old) != r.state.Results[path] {
			err = moveAside(path)
		}
	}
	if err == nil {
		err = atomicfile.Write(path, data)
	}
	if err != nil {
		return fmt.Errorf("cannot save the results as %s: %w", path, err)
	}
	if r.state.Results == nil {
		r.state.Results = map[string]string{}
	}
	r.state.Results[path], r.written = digest(data), nil
	r.save()
	return nil
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func moveAside(path string) error {
	ext := filepath.Ext(path)
	for n := 1; ; n++ {
		aside := fmt.Sprintf("%s.%d%s", strings.TrimSuffix(path, ext), n, ext)
		if _, err := os.Lstat(aside); errors.Is(err, fs.ErrNotExist) {
			return os.Rename(path, aside)
		} else if err != nil {
			return err
		}
	}
}
