// Package store keeps the data folder. Each unfinished session has three files
// in tables/ (a journal, a ticket and a lock). One that was left while others played
// on keeps the first two in seats/. Each table played leaves a transcript in games/.
package store

import (
	"cmp"
	"crypto/rand"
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
)

const (
	tablesDir, seatsDir, gamesDir = "tables", "seats", "games"

	journalExt, ticketExt, lockExt, transcriptExt = ".journal", ".ticket", ".lock", ".lanset"

	// maxSlug is how many characters of a table's name go into its files' names.
	maxSlug = 24
	// maxJournal is in bytes. Resuming holds all of a journal in memory.
	maxJournal = 256 << 20
)

// ErrBusy means that another process holds a session, or some other lock.
var ErrBusy = errors.New("another lanset is playing it")

// Slot is one session's files, which this process alone holds.
type Slot struct {
	Entry
	Journal *os.File
	lock    *flock.Flock

	transcript, spare written
}

// Entry is a session in a data folder.
type Entry struct {
	Ticket Ticket // as it was when the session was listed, created or opened
	Damage error  // why there is no Ticket

	dir, folder, name string
}

func (e Entry) path(ext string) string { return filepath.Join(e.dir, e.folder, e.name+ext) }

// JournalPath is where the journal lies.
func (e Entry) JournalPath() string { return e.path(journalExt) }

// Create makes a session's files in dir. If that cannot be written, it uses a
// temporary folder and says so in the warning.
func Create(dir string, ticket Ticket) (slot *Slot, warning string, err error) {
	if dir != "" {
		if slot, err = create(dir, ticket); err == nil {
			return slot, "", nil
		}
		warning = fmt.Sprintf("cannot write to the data folder %s (%v)", dir, reason(err))
	}
	temporary, err := os.MkdirTemp("", "lanset-")
	if err == nil {
		slot, err = create(temporary, ticket)
	}
	if err != nil {
		return nil, "", fmt.Errorf("%s, and a temporary folder failed too (%w): choose one with --data-dir",
			cmp.Or(warning, "no data folder was given"), reason(err))
	}
	if warning != "" {
		warning += ", so this game is kept in " + temporary
	}
	return slot, warning, nil
}

// reason strips the operation and the path, which the caller words better.
func reason(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func create(dir string, ticket Ticket) (*Slot, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	for _, sub := range []string{tablesDir, gamesDir} {
		if err := Probe(filepath.Join(dir, sub), 0); err != nil {
			return nil, err
		}
	}
	forgetOldSeats(dir)
	// The random part keeps apart two players who share a folder and a table.
	name := fmt.Sprintf("%s-%s-%s", time.Now().Format("2006-01-02-150405"), slug(ticket.Table),
		strings.ToLower(rand.Text()[:8]))
	s := &Slot{Entry: Entry{Ticket: ticket, dir: dir, folder: tablesDir, name: name}}
	if s.lock, err = Lock(s.path(lockExt)); err != nil {
		return nil, err
	}
	if err = s.WriteTicket(ticket); err == nil {
		s.Journal, err = os.OpenFile(s.JournalPath(), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	}
	if err != nil {
		s.Remove()
		return nil, err
	}
	syncDir(filepath.Join(dir, tablesDir))
	return s, nil
}

// Probe makes a folder, and checks that it takes a file of that size.
func Probe(dir string, size int) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	probe, err := os.CreateTemp(dir, ".probe-")
	if err != nil {
		return err
	}
	if size > 0 {
		_, err = probe.Write(make([]byte, size))
		err = errors.Join(err, probe.Sync()) // this is when a full disk shows
	}
	return errors.Join(err, probe.Close(), os.Remove(probe.Name()))
}

// slug is safe in a file name on every system.
func slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	letters := []rune(strings.Join(words, "-"))
	return cmp.Or(strings.Trim(string(letters[:min(len(letters), maxSlug)]), "-"), "table")
}

// Lock takes a file for this process, or fails with ErrBusy. A lock has a file of its own,
// since on Windows it also blocks reading.
func Lock(path string) (*flock.Flock, error) {
	lock := flock.New(path, flock.SetPermissions(0o600))
	if held, err := lock.TryLock(); !held {
		return nil, cmp.Or(err, ErrBusy)
	}
	return lock, nil
}

// List returns the sessions in dir, the last played first.
func List(dir string) []Entry { return list(dir, tablesDir) }

func list(dir, folder string) []Entry {
	if dir == "" {
		return nil
	}
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	var entries []Entry
	for _, file := range NewestFirst(filepath.Join(dir, folder)) {
		// An empty journal is from a crash before anything was said to anyone.
		if name, ok := strings.CutSuffix(file.Name(), journalExt); ok && file.Size() > 0 {
			e := Entry{dir: dir, folder: folder, name: name}
			e.readTicket()
			entries = append(entries, e)
		}
	}
	return entries
}

// NewestFirst lists the files of a folder, if there is one.
func NewestFirst(dir string) (files []fs.FileInfo) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range slices.Backward(entries) { // names start with a date, which settles a tie
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortStableFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return files
}

// Open takes a session for this process, or fails with ErrBusy.
func (e Entry) Open() (_ *Slot, err error) {
	s := &Slot{Entry: e}
	s.folder = tablesDir
	if s.lock, err = Lock(s.path(lockExt)); err != nil {
		return nil, err
	}
	info, err := os.Stat(e.JournalPath())
	switch {
	case errors.Is(err, fs.ErrNotExist):
		s.Close() // its owner finished or moved it a moment ago
		os.Remove(s.path(lockExt))
		return nil, ErrBusy
	case err == nil && info.Size() > maxJournal:
		err = fmt.Errorf("%s is too large for a journal: the limit is %d MiB", e.JournalPath(), maxJournal>>20)
	case err == nil && e.folder != tablesDir:
		err = e.moveTo(tablesDir, ticketExt, journalExt)
	}
	if err == nil {
		s.Journal, err = os.OpenFile(s.JournalPath(), os.O_RDWR, 0)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	s.readTicket() // its last holder may have written it since it was listed
	return s, nil
}

// Close lets go of the files, which stay for a later Open.
func (s *Slot) Close() {
	s.Journal.Close() // it may be nil; whatever mattered has been synced
	os.Remove(s.sparePath())
	_ = s.lock.Unlock() // the system does it at exit anyway
}

// Remove ends the session for good. The journal goes while the lock is held, so
// that nobody resumes it in between.
func (s *Slot) Remove() {
	s.Journal.Close()
	if err := os.Remove(s.JournalPath()); err == nil || errors.Is(err, fs.ErrNotExist) {
		os.Remove(s.path(ticketExt))
	}
	s.Close()
	os.Remove(s.path(lockExt))
}

// syncDir makes a new name durable, on the systems that allow it.
func syncDir(dir string) {
	if d, err := os.Open(dir); err == nil {
		_ = d.Sync()
		d.Close()
	}
}
