package p2p

import (
	"maps"
	"slices"
	"sync"
	"time"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/p2p/node"
)

// Session is one player's place at one table. It is safe for concurrent use.
type Session struct {
	node   *node.Node
	driver *driver

	mu      sync.Mutex
	latest  published
	pending []engine.Action // asked for, and not yet in the snapshot
	shown   int
}

// published is what the driver hands to the front end.
type published struct {
	snapshot table.Snapshot
	at       time.Duration
	ended    bool
}

func (s *Session) publish(p published, actionsTaken int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest, s.pending = p, s.pending[actionsTaken:]
}

// Snapshot returns the latest state, with its Clock brought up to now. An action
// is Pending from the moment that Do returns.
func (s *Session) Snapshot() table.Snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	snapshot := s.latest.snapshot
	if s.latest.ended {
		return snapshot
	}
	if len(snapshot.Link.Waiting) == 0 {
		snapshot.Clock += s.node.Now() - s.latest.at
	}
	snapshot.Pending = append(slices.Clip(snapshot.Pending), s.pending...)
	return snapshot
}

// Changed signals one reader that there is a new Snapshot. Changes that come
// faster than they are read merge into one. It closes when the session has ended.
func (s *Session) Changed() <-chan struct{} { return s.node.Changed() }

// Subscribe returns a channel like Changed, for one more reader.
func (s *Session) Subscribe() <-chan struct{} { return s.node.Subscribe() }

// Admits reports whether a password opens the table, as any does an open one. At a
// locked table each call takes 64 MiB and a good part of a second.
func (s *Session) Admits(password string) bool { return s.node.Admits(password) }

// Do asks for something, and never blocks. A refusal shows in Snapshot.Refusals.
func (s *Session) Do(intent table.Intent) {
	switch d := s.driver; {
	case intent.Lab != nil:
		s.node.SetFaults(node.Faults(*intent.Lab))
	case intent.Guest != nil: // its move is not this player's, and the table says what it changes
		s.node.Do(func(now time.Duration) { d.table.Do(now, intent) })
	case intent.Action == nil:
		s.node.Do(func(now time.Duration) { d.do(now, intent) })
	default:
		intent.Action = new(*intent.Action)
		a := intent.Action
		a.Cards, a.Rules = slices.Clone(a.Cards), maps.Clone(a.Rules)
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.node.Do(func(now time.Duration) { d.do(now, intent); d.actions++ }) {
			s.pending = append(s.pending, *intent.Action)
		}
	}
}

// Shown says that a Snapshot with this View.Race is in front of the player, which
// starts their reaction clock. Without it, the clock starts after about a second, and at
// once for later races until it is called again.
func (s *Session) Shown(race int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if race != s.shown && s.node.Shown(race) {
		s.shown = race
	}
}

// Close leaves the table, once the moves already made are final, and saves the
// transcript. It takes a few seconds at worst. Join gives the seat back.
func (s *Session) Close() error { return s.node.Close() }

// Suspend stops at once and keeps the seat for Resume: the others see this player
// as away. If there is no game to come back to, it is Close.
func (s *Session) Suspend() error { return s.node.Suspend() }
