package node

import (
	"crypto/rand"
	"runtime"
	"slices"
	"time"

	"lanset/consensus/driver"
	"lanset/p2p/internal/latest"
	"lanset/p2p/internal/store"
)

// Session is a driver.Session on a real network, disk and clock. It is safe for concurrent use.
type Session[V, A, N any] struct {
	*Node
	driver *driver.Driver[V, A, N] // for calls on the node's goroutine only
	clone  func(A) A
	taken  int // from pending, since the last snapshot

	// Node.mu guards these.
	latest  driver.Snapshot[V, A, N]
	at      time.Duration // when that was made
	pending []A           // asked for, and not yet in it
}

// beginner is one of a game's three ways to begin.
type beginner[V, A, N any] func(driver.Config) (*driver.Driver[V, A, N], error)

func (c Launcher[V, A, N]) newSession(slot *store.Slot, begin beginner[V, A, N]) (*Session[V, A, N], error) {
	cfg := driver.Config{
		Name: c.Name, As: c.As, Stay: c.Stay, MustSit: c.mustSit, Disk: &store.JournalFile{File: slot.Journal},
	}
	_, _ = rand.Read(cfg.Secret[:]) // documented never to fail
	d, err := begin(cfg)
	if err != nil {
		return nil, err
	}
	s := &Session[V, A, N]{driver: d, clone: c.Game.Clone}
	s.Node = newLoop(d.Peer, slot, s.publish).node
	return s, nil
}

// publish adds what the loop knows to the driver's snapshot, and tells the readers.
func (s *Session[V, A, N]) publish(now time.Duration) {
	l, next := s.loop, s.driver.Snapshot(now)
	if l.transcript.path == "" {
		next.Outcome = nil
	}
	for t := &next; t != nil; t = t.Outcome {
		t.Locked, t.Saved, t.Warning, t.Ended = s.gate.Locked, l.transcript.path, l.warning(), l.ending.stopped
		if l.network != nil {
			t.Addr = l.network.mesh.Addr().String()
		}
	}
	s.mu.Lock()
	s.latest, s.at, s.pending, s.taken = next, now, s.pending[s.taken:], 0
	for _, reader := range s.readers {
		latest.Signal(reader)
	}
	s.mu.Unlock()
	runtime.Gosched() // so that a verdict is shown before the work on the next cards
}

// Snapshot returns the latest state, with its clocks brought up to now. An action
// is Pending from the moment that Do returns.
func (s *Session[V, A, N]) Snapshot() driver.Snapshot[V, A, N] {
	s.mu.Lock()
	defer s.mu.Unlock()
	snapshot, age := s.latest, s.Now()-s.at
	if snapshot.Ended {
		return snapshot
	}
	if snapshot.RaceAge += age; len(snapshot.Link.Waiting) == 0 {
		snapshot.Clock += age
	}
	snapshot.Pending = append(slices.Clip(snapshot.Pending), s.pending...)
	return snapshot
}

// Do asks for something, and never blocks. A refusal shows in Snapshot.Refusals.
func (s *Session[V, A, N]) Do(intent driver.Intent[A]) {
	if intent.Action != nil {
		intent.Action = new(s.clone(*intent.Action))
	}
	own := intent.Action != nil && intent.Guest == nil
	s.mu.Lock()
	defer s.mu.Unlock()
	queued := s.do(func(now time.Duration) {
		if intent.Lab != nil {
			s.loop.setFaults(now, *intent.Lab)
			intent.Lab = new(s.driver.Lab) // as far as it could be done
		}
		if s.driver.Do(now, intent); own {
			s.taken++
		}
	})
	if queued && own {
		s.pending = append(s.pending, *intent.Action)
	}
}
