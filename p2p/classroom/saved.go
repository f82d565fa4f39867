package classroom

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/gofrs/flock"

	"lanset/engine"
	"lanset/engine/seats"
	"lanset/internal/atomicfile"
	"lanset/internal/class"
	"lanset/internal/smallfile"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/store"
)

const (
	savedVersion = 3
	// maxSaved, in bytes, holds the fullest class several times over.
	maxSaved = 64 << 20
	// lessonLife is how long a class that was not dismissed can be taken up again.
	// Next week's lesson under the same name starts from nothing.
	lessonLife = 12 * time.Hour
)

// saved is a class on the teacher's disk.
type saved struct {
	Version int       `json:"version"`
	Began   time.Time `json:"began"`
	Saved   time.Time `json:"saved"`
	Runs    uint32    `json:"runs"` // how often the room has been opened
	// Seed makes the room's key, by which its pupils know it again.
	Seed [32]byte `json:"seed"`
	advert.Gate
	WebPort uint16 `json:"web_port"`
	Roll    lesson `json:"roll"`
	// Results holds the SHA-256 of each file of results as last written, by its path.
	Results map[string]string `json:"results"`
}

// classFile keeps a class, and all else that its lesson leaves on the disk.
type classFile struct {
	*saved
	path, results string
	lock          *flock.Flock
	written       []byte // as last saved
	failure       error  // of the last save
	note          string // of another file
}

// claim keeps a second room from writing a class's file.
func claim(dataDir, name string) (*classFile, error) {
	dir, stem := filepath.Join(dataDir, "classes"), fileStem(name)
	f := &classFile{path: filepath.Join(dir, stem+".json")}
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		f.lock, err = store.Lock(filepath.Join(dir, "."+stem+".lock"))
	}
	if errors.Is(err, store.ErrBusy) {
		return nil, fmt.Errorf(
			"the class %q is open already on this machine: close that one, or choose another name with --table", name)
	} else if err != nil {
		return nil, fmt.Errorf("cannot keep the class in %s (name another folder with --data-dir): %w", dir, err)
	}
	return f, nil
}

// fileStem names a class's files on any system, and alike in any letter case.
func fileStem(name string) string {
	name = strings.ToLower(name)
	safe := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '-'
	}, seats.Clean(name, seats.MaxName))
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s-%x", safe, sum[:2])
}

// stem begins the path of all that this lesson leaves in the data folder.
func (f *classFile) stem() string {
	return strings.TrimSuffix(f.path, ".json") + f.Began.Format("-2006-01-02-150405")
}

// save writes the class if it has changed. A lesson goes on without a disk.
func (f *classFile) save() {
	if data, _ := json.Marshal(f.saved); bytes.Equal(data, f.written) {
		return
	}
	f.Saved = time.Now()
	data, err := json.Marshal(f.saved)
	if err == nil {
		err = atomicfile.Write(f.path, data)
	}
	if f.written, f.failure = data, nil; err != nil {
		f.written, f.failure = nil, fmt.Errorf("the class is not being saved: %w", err)
	}
}

// keep writes a table's transcript.
func (f *classFile) keep(name string, transcript []byte) {
	err := cmp.Or(os.MkdirAll(f.stem(), 0o700), atomicfile.Write(filepath.Join(f.stem(), name), transcript))
	if err != nil {
		f.note = fmt.Sprintf("A transcript was verified, but not saved: %v", err)
	}
}

func (f *classFile) warning() string {
	if f.failure != nil {
		return f.failure.Error()
	}
	return f.note
}

// load returns nil if there is no class to take up.
func load(path string, now time.Time) (*saved, error) {
	data, err := smallfile.Read(path, maxSaved)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var s *saved
	if err == nil {
		s, err = decodeSaved(data)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot take up the class in %s: %w; --fresh puts it aside and starts anew", path, err)
	}
	// With nobody in it there is nothing to take up, not even a password.
	if s.Roll.Dismissed || now.Sub(s.Saved) > lessonLife || len(s.Roll.Pupils) == 0 {
		return nil, nil
	}
	return s, nil
}

var errDamaged = errors.New("it is damaged")

func decodeSaved(data []byte) (*saved, error) {
	s := new(saved)
	err := json.Unmarshal(data, s)
	hasGap := slices.Contains(s.Roll.Pupils, nil) || slices.Contains(slices.Concat(s.Roll.Tables, s.Roll.Retired), nil)
	switch {
	case s.Version > savedVersion:
		return nil, fmt.Errorf("a newer lanset wrote it (format %d)", s.Version)
	case err != nil:
		return nil, fmt.Errorf("%w (%w)", errDamaged, err)
	case s.Version < 1 || hasGap:
		return nil, errDamaged
	}
	if s.Version == 1 {
		s.Roll.numberPupils()
	}
	if !s.Roll.sound() {
		return nil, errDamaged
	}
	return s, nil
}

// sound checks what the rest of the package takes for granted.
func (l *lesson) sound() bool {
	_, err := engine.DecodeRules(l.Rules)
	tooMany := len(l.Pupils) > class.MaxPupils || len(l.Tables) > class.MaxPupils || len(l.Retired) > maxRetired
	if err != nil || l.Size < 2 || l.Size > class.MaxSize || tooMany || l.Serial < 0 {
		return false
	}
	serials := map[int]bool{}
	fresh := func(serial int) bool {
		taken := serials[serial]
		serials[serial] = true
		return !taken && serial > 0 && serial <= l.Serial
	}
	for _, g := range l.all() {
		_, err := engine.DecodeRules(g.Rules)
		badGame := slices.ContainsFunc(g.Games, func(sheet scoresheet) bool { return !sheet.sound() })
		badSeat := slices.ContainsFunc(g.Seats, func(h holder) bool { return h.Seat < 0 })
		if err != nil || !fresh(g.Serial) || badGame || badSeat {
			return false
		}
	}
	return !slices.ContainsFunc(l.Pupils, func(e *entry) bool {
		e.Name = cleanName(e.Name)
		return !fresh(e.Serial) || e.Table != 0 && l.table(e) == nil
	})
}

// archive keeps an earlier class's file under its date.
func archive(path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return os.Rename(path, strings.TrimSuffix(path, ".json")+info.ModTime().Format("-2006-01-02-150405.000")+".json")
}
