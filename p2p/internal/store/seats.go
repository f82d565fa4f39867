package store

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rogpeppe/go-internal/robustio"
)

// seatLife is how long a seat that was given up can be taken back.
const seatLife = 24 * time.Hour

// ListWithSeats is List, followed by the sessions that were put aside.
func ListWithSeats(dir string) []Entry { return slices.Concat(List(dir), list(dir, seatsDir)) }

// PutAside ends the session but keeps its files, where List does not see them.
// Opening it brings them back.
func (s *Slot) PutAside() {
	s.Journal.Close() // whatever mattered has been synced
	if os.MkdirAll(filepath.Join(s.dir, seatsDir), 0o700) == nil {
		_ = s.moveTo(seatsDir, journalExt, ticketExt) // at worst, joining again gives a new seat
	}
	s.Remove()
}

func (e Entry) moveTo(folder string, exts ...string) error {
	to := e
	to.folder = folder
	for _, ext := range exts {
		if err := robustio.Rename(e.path(ext), to.path(ext)); err != nil {
			return err
		}
	}
	return nil
}

// forgetOldSeats removes keys that no table will ask for again.
func forgetOldSeats(dir string) {
	dir = filepath.Join(dir, seatsDir)
	for _, file := range NewestFirst(dir) {
		if time.Since(file.ModTime()) > seatLife {
			os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}
