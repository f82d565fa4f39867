// Package tabletest runs real tables over a network in memory, for tests of the
// front ends in a testing/synctest bubble.
package tabletest

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/consensus/table"
	"lanset/engine"
)

// LAN joins sessions with no delay and no loss. Its games follow from its seed.
type LAN struct {
	t     testing.TB
	seed  int
	began time.Time

	mu       sync.Mutex // guards every session too
	sessions map[consensus.Key]*Session
}

// New returns an empty network.
func New(t testing.TB, seed int) *LAN {
	return &LAN{t: t, seed: seed, began: time.Now(), sessions: map[consensus.Key]*Session{}}
}

// Session is a table.Session.
type Session struct {
	lan           *LAN
	table         *table.Table
	key           consensus.Key
	kick, changed chan struct{}
	cut           bool
	sealed        int
	dir, saved    string
}

// Open opens a table.
func (l *LAN) Open(player, name string, rules engine.Rules, bots ...engine.Level) *Session {
	return l.start(player, func(cfg driver.Config) (*table.Table, error) {
		return table.Game(table.Options{Rules: rules, Bots: bots}).Open(cfg, name)
	})
}

// Join takes a seat at via's table, or watches it.
func (l *LAN) Join(player string, via *Session, watch bool) *Session {
	id := via.Snapshot().Link.ID
	return l.start(player, func(cfg driver.Config) (*table.Table, error) {
		return table.Game(table.Options{}).Join(cfg, id, via.key, watch)
	})
}

func (l *LAN) start(player string, begin func(driver.Config) (*table.Table, error)) *Session {
	l.mu.Lock()
	defer l.mu.Unlock()
	secret := sha256.Sum256(fmt.Append(nil, l.seed, len(l.sessions)))
	journal, err := os.CreateTemp(l.t.TempDir(), "")
	require.NoError(l.t, err)
	l.t.Cleanup(func() { _ = journal.Close() })
	t, err := begin(driver.Config{Name: player, Secret: secret, Disk: disk{journal}})
	require.NoError(l.t, err)
	stop := make(chan struct{})
	s := &Session{
		lan: l, table: t, key: consensus.Key(t.Identity().Public().(ed25519.PublicKey)),
		kick: make(chan struct{}, 1), changed: make(chan struct{}, 1),
	}
	l.sessions[s.key] = s
	l.t.Cleanup(func() { close(stop) })
	go s.run(stop)
	return s
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (s *Session) run(stop <-chan struct{}) {
	defer close(s.changed)
	var version uint64
	for {
		var sleep time.Duration
		s.with(func(now time.Duration) {
			packets, wake := s.table.Flush(now)
			for _, packet := range packets {
				if to := s.lan.sessions[packet.To]; to != nil && !to.cut && !s.cut {
					to.table.Receive(now, bytes.Clone(packet.Data))
					signal(to.kick)
				}
			}
			if sleep = min(wake-now, time.Hour); version != s.table.Version() {
				version = s.table.Version()
				s.save(now)
				signal(s.changed)
			}
		})
		select {
		case <-stop:
			return
		case <-s.kick:
		case <-time.After(sleep):
		}
	}
}

// SaveIn has the transcript saved in dir after each game, and returns dir.
func (s *Session) SaveIn(dir string) string {
	s.with(func(time.Duration) { s.dir = dir })
	return dir
}

func (s *Session) save(now time.Duration) {
	link := s.table.Snapshot(now).Link
	// Leaving as the test ends may end a game, while its folder is being removed.
	if s.dir == "" || link.Sealed == s.sealed || s.lan.t.Context().Err() != nil {
		return
	}
	var transcript bytes.Buffer
	s.sealed, s.saved = link.Sealed, filepath.Join(s.dir, fmt.Sprintf("%x.lanset", link.ID[:4]))
	assert.NoError(s.lan.t, s.table.Transcript(&transcript, time.Now()))
	assert.NoError(s.lan.t, os.MkdirAll(s.dir, 0o700))
	assert.NoError(s.lan.t, os.WriteFile(s.saved, transcript.Bytes(), 0o600))
}

func (s *Session) with(f func(now time.Duration)) {
	s.lan.mu.Lock()
	defer s.lan.mu.Unlock()
	f(time.Since(s.lan.began))
}

// Snapshot returns the latest state.
func (s *Session) Snapshot() (snapshot table.Snapshot) {
	s.with(func(now time.Duration) {
		if snapshot = s.table.Snapshot(now); snapshot.View.Phase == engine.Over {
			snapshot.Saved = s.saved
		}
	})
	return snapshot
}

// Changed signals a new Snapshot.
func (s *Session) Changed() <-chan struct{} { return s.changed }

// Do passes on an intent.
func (s *Session) Do(intent table.Intent) {
	s.with(func(now time.Duration) { s.table.Do(now, intent) })
	signal(s.kick)
}

// Act is Do for an action.
func (s *Session) Act(verb engine.Verb, cards ...engine.Card) {
	s.Do(table.Intent{Action: &engine.Action{Verb: verb, Cards: cards}})
}

// Shown starts the reaction clock.
func (s *Session) Shown(race int) {
	s.with(func(now time.Duration) { s.table.Shown(now, race) })
	signal(s.kick)
}

// Cut pulls the cable out, or puts it back.
func (s *Session) Cut(cut bool) { s.with(func(time.Duration) { s.cut = cut }) }

// Close leaves the table. The session answers its peers until the test ends.
func (s *Session) Close() error {
	s.with(s.table.Leave)
	signal(s.kick)
	return nil
}

// disk is a file that spares the tests the wait for a real sync.
type disk struct{ *os.File }

func (disk) Sync() error { return nil }
