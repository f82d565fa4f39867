package settings

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/adrg/xdg"
	"github.com/gofrs/flock"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"lanset/internal/atomicfile"
	"lanset/internal/smallfile"
)

const (
	// maxFile, in bytes, is far more than anyone's comments need.
	maxFile = 64 << 10
	// maxProblems keeps a file that is not settings at all from filling the screen.
	maxProblems = 5
	// lockWait bounds how long a save waits for another process's.
	lockWait = 3 * time.Second
)

// Path returns the settings file in dataDir or, if that is empty, in the
// platform's usual place.
func Path(dataDir string) string {
	if dataDir == "" {
		dataDir = filepath.Join(xdg.ConfigHome, "lanset")
	}
	return filepath.Join(dataDir, "settings.toml")
}

// Store holds the settings in use and keeps them in a file. It is safe for
// concurrent use.
type Store struct {
	path    string
	mu      sync.Mutex
	current Settings
	problem error
}

// Load reads the file at path, and never fails: what is missing or mistaken
// keeps its default, and Problem tells of the mistakes. With an empty path the
// settings live in memory alone.
func Load(path string) *Store {
	store := &Store{path: path, current: Default()}
	if path != "" {
		doc, problem := read(path)
		store.current, store.problem = doc.settings, problem
	}
	return store
}

// Get returns the settings in use.
func (s *Store) Get() Settings {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

// Problem tells what is wrong with the file, one line for each mistake, or nil.
func (s *Store) Problem() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.problem
}

// Override changes the settings for this run alone, as a flag does.
func (s *Store) Override(change func(*Settings)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.current)
}

// Save changes the settings and writes only what changed, so another process's
// changes stay. Valid settings are in use even if writing them fails. A file
// with a mistake in it is left alone until its owner has mended it.
func (s *Store) Save(change func(*Settings)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	wanted, next := s.current, s.current
	change(&wanted)
	var changed []Field
	for _, f := range fields {
		if value := f.get(wanted); value != f.get(s.current) {
			if err := f.set(&next, value); err != nil {
				return fmt.Errorf("%s cannot be %.40q: %w", f.key, value, err)
			}
			changed = append(changed, f)
		}
	}
	s.current = next
	if s.path == "" || len(changed) == 0 {
		return nil
	}
	if err := s.write(changed); err != nil {
		return fmt.Errorf("not saved, so for this run only: %w", err)
	}
	return nil
}

// FirstMeeting is true once for each id, such as a mode's, and then remembers it.
func (s *Store) FirstMeeting(id string) bool {
	id = strings.ReplaceAll(id, " ", "-")
	first := !slices.Contains(strings.Fields(s.Get().Met), id)
	if first {
		_ = s.Save(func(s *Settings) { s.Met += " " + id }) // unsaved, it is only introduced again next time
	}
	return first
}

func (s *Store) write(changed []Field) error {
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return err
	}
	// The lock is a file of its own, since each save replaces the settings file.
	lock := flock.New(s.path + ".lock")
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return fmt.Errorf("cannot lock %s: %w", s.path, err)
	}
	defer lock.Close()

	doc, problem := read(s.path)
	if s.problem = problem; doc.mistaken {
		return problem
	}
	if info, err := os.Stat(s.path); err == nil && info.Mode().Perm()&0o200 == 0 {
		return fmt.Errorf("%s is read-only", s.path)
	}
	merged := doc.settings
	for _, f := range changed {
		if err := f.set(&merged, f.get(s.current)); err != nil {
			return err
		}
	}
	data := doc.with(merged)
	if len(data) > maxFile {
		return fmt.Errorf("%s would be over %d KiB; shorten it", s.path, maxFile>>10)
	}
	return atomicfile.Write(s.path, []byte(data))
}

// read always returns a document: an empty, mistaken one for an unreadable file.
func read(path string) (*document, error) {
	data, err := smallfile.Read(path, maxFile)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return &document{settings: Default(), mistaken: true}, fmt.Errorf("cannot read the settings: %w", err)
	}
	doc := parse(string(data))
	var problems []error
	for _, problem := range doc.problems[:min(len(doc.problems), maxProblems)] {
		problems = append(problems, fmt.Errorf("%s %w", path, problem))
	}
	if more := len(doc.problems) - maxProblems; more > 0 {
		problems = append(problems, fmt.Errorf("and %d more", more))
	}
	return doc, errors.Join(problems...)
}
