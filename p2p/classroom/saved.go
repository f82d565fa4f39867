package classroom

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"lanset/engine"
	"lanset/internal/smallfile"
	"lanset/p2p/internal/advert"
)

const (
	savedVersion = 2
	// maxSaved, in bytes, holds the fullest roll several times over.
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
	Seed   [32]byte `json:"seed"`
	Salt   [16]byte `json:"salt"`
	Locked bool     `json:"locked"`
	Check  [16]byte `json:"check"`
	Roll   roll     `json:"roll"`
	// Results holds the SHA-256 of each file of results as last written, by its path.
	Results map[string]string `json:"results"`
}

func newSaved(now time.Time, gate advert.Gate) *saved {
	s := &saved{Version: savedVersion, Began: now, Salt: gate.Salt, Locked: gate.Locked, Check: gate.Check}
	_, _ = rand.Read(s.Seed[:]) // documented never to fail
	s.Roll.Size, s.Roll.Rules = DefaultSize, engine.DefaultRules().Encode()
	return s
}

func (s *saved) gate() advert.Gate {
	return advert.Gate{Salt: s.Salt, Locked: s.Locked, Check: s.Check}
}

// fileStem names a class's files on any system, and alike in any letter case.
func fileStem(name string) string {
	name = strings.ToLower(name)
	safe := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '-'
	}, engine.Clean(name, engine.MaxName))
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s-%x", safe, sum[:2])
}

// load returns nil if there is no class to take up.
func load(path string, now time.Time) (*saved, error) {
	data, err := smallfile.Read(path, maxSaved)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot take up the class: %w; --fresh puts it aside and starts anew", err)
	}
	s, err := decodeSaved(data)
	if err != nil {
		return nil, fmt.Errorf("cannot take up the class in %s: %w; --fresh puts it aside and starts anew", path, err)
	}
	if s.Roll.Dismissed || now.Sub(s.Saved) > lessonLife {
		return nil, nil
	}
	return s, nil
}

func decodeSaved(data []byte) (*saved, error) {
	s := new(saved)
	err := json.Unmarshal(data, s)
	switch {
	case s.Version > savedVersion:
		return nil, fmt.Errorf("a newer lanset wrote it (format %d)", s.Version)
	case err != nil:
		return nil, fmt.Errorf("it is damaged (%w)", err)
	case s.Version < 1 || slices.Contains(s.Roll.Pupils, nil) || slices.Contains(s.Roll.Tables, nil) || slices.Contains(s.Roll.Retired, nil):
		return nil, errDamaged
	case s.Version == 1:
		s.Version = savedVersion
		s.Roll.numberPupils()
	}
	if !s.Roll.sound() {
		return nil, errDamaged
	}
	return s, nil
}

var errDamaged = errors.New("it is damaged")

// numberPupils brings a roll up from version 1, where a pupil had no serial and a
// table did not know whose its seats were.
func (r *roll) numberPupils() {
	for _, e := range r.Pupils {
		r.Serial++
		e.Serial = r.Serial
		if g := r.table(e); g != nil && e.Seat >= 0 {
			g.Seats = append(g.Seats, holder{Seat: e.Seat, Pupil: e.Serial})
		}
	}
}

// sound checks what the rest of the package takes for granted.
func (r *roll) sound() bool {
	_, err := engine.DecodeRules(r.Rules)
	if err != nil || r.Size < 2 || r.Size > MaxSize || len(r.Pupils) > maxPupils || len(r.Tables) > maxPupils || len(r.Retired) > maxRetired {
		return false
	}
	serials := map[int]bool{}
	fresh := func(serial int) bool {
		taken := serials[serial]
		serials[serial] = true
		return !taken && serial > 0 && serial <= r.Serial
	}
	for _, g := range slices.Concat(r.Tables, r.Retired) {
		if _, err := engine.DecodeRules(g.Rules); err != nil || !fresh(g.Serial) ||
			slices.ContainsFunc(g.Games, func(g scoresheet) bool { return !g.sound() }) ||
			slices.ContainsFunc(g.Seats, func(h holder) bool { return h.Seat < 0 }) {
			return false
		}
	}
	return r.Serial >= 0 && !slices.ContainsFunc(r.Pupils, func(e *entry) bool {
		return !fresh(e.Serial) || e.Table != 0 && r.table(e) == nil || e.Name != cleanName(e.Name)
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
