package settings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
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

// Store holds the settings in use and keeps them in a file. It is for one goroutine.
type Store struct {
	File    string // empty if the settings live in memory alone
	Problem error  // what is wrong with the file, one line for each mistake
	values  map[*Setting]string
}

// Load reads a file, and never fails: what is missing or mistaken keeps its default.
func Load(file string) *Store {
	s := &Store{File: file}
	s.values = s.read().values
	return s
}

// Get returns the value in use.
func (s *Store) Get(setting *Setting) string { return cmp.Or(s.values[setting], setting.Default) }

// On reports whether a switch is.
func (s *Store) On(setting *Setting) bool { return s.Get(setting) == On }

// Override changes a setting for this run alone, as a flag does. An empty value changes nothing.
func (s *Store) Override(setting *Setting, value string) {
	s.values[setting] = cmp.Or(value, s.values[setting])
}

// ErrUnsaved marks an error after which a value is in use all the same.
var ErrUnsaved = errors.New("not saved, so for this run only")

// Set changes a setting and writes only that, so another process's changes stay. A file
// with a mistake in it is left alone until its owner has mended it.
func (s *Store) Set(setting *Setting, text string) error {
	value, err := setting.read(text)
	if err != nil || value == s.Get(setting) {
		return err
	}
	if s.values[setting] = value; s.File != "" {
		if err := s.write(setting); err != nil {
			return fmt.Errorf("%w: %w", ErrUnsaved, err)
		}
	}
	return nil
}

// FirstMeeting is true once for each id, such as a mode's, and then remembers it.
func (s *Store) FirstMeeting(id string) bool {
	id = strings.ReplaceAll(id, " ", "-")
	first := !slices.Contains(strings.Fields(s.Get(Met)), id)
	if first {
		_ = s.Set(Met, s.Get(Met)+" "+id) // unsaved, it is only introduced again next time
	}
	return first
}

func (s *Store) write(changed *Setting) error {
	if err := os.MkdirAll(filepath.Dir(s.File), 0o700); err != nil {
		return err
	}
	// The lock is a file of its own, since each save replaces the settings file.
	lock := flock.New(s.File + ".lock")
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return fmt.Errorf("cannot lock %s: %w", s.File, err)
	}
	defer lock.Close()

	doc := s.read()
	data := doc.with(changed, s.Get(changed))
	switch info, err := os.Stat(s.File); {
	case doc.mistaken:
		return s.Problem
	case err == nil && info.Mode().Perm()&0o200 == 0:
		return fmt.Errorf("%s is read-only", s.File)
	case len(data) > maxFile:
		return fmt.Errorf("%s would be over %d KiB; shorten it", s.File, maxFile>>10)
	}
	return atomicfile.Write(s.File, []byte(data))
}

// read notes the file's Problem. For an unreadable file it returns an empty, mistaken document.
func (s *Store) read() *document {
	data, err := smallfile.Read(s.File, maxFile)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.Problem = fmt.Errorf("cannot read the settings: %w", err)
		doc := parse("")
		doc.mistaken = true
		return doc
	}
	doc := parse(string(data))
	s.Problem = nil
	for i, problem := range doc.problems {
		if i == maxProblems {
			s.Problem = fmt.Errorf("%w\nand %d more", s.Problem, len(doc.problems)-i)
			break
		}
		s.Problem = errors.Join(s.Problem, fmt.Errorf("%s %w", s.File, problem))
	}
	return doc
}
