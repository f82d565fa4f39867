package p2p

import (
	"slices"
	"sync"
	"time"

	"lanset/consensus/table"
)

// maxRequests intents may wait for the loop, which is far more than a person or
// a bot makes during one write to the disk.
const maxRequests = 256

// Session is one player's place at one table. It is safe for concurrent use.
type Session struct {
	origin  time.Time
	changed chan struct{}
	wake    chan struct{}
	done    chan struct{}
	err     error // set before done closes

	mu        sync.Mutex
	snapshot  table.Snapshot
	published time.Duration
	backlog   int
	outcome   *table.Snapshot
	requests  []request
	taken     []request // by the loop, but not yet in snapshot
	dropped   bool      // an intent found the queue full
	shown     int
	stop      stopping
	ended     bool
}

// request is a call from a front end. It carries its own time, so that a loop
// busy with the disk adds as little as it can to a reaction.
type request struct {
	at     time.Duration
	intent *table.Intent // or else a race has been shown
	race   int
}

type stopping uint8

const (
	running stopping = iota
	leaving
	suspending
)

func newSession() *Session {
	return &Session{
		origin: time.Now(), shown: -1,
		changed: make(chan struct{}, 1), wake: make(chan struct{}, 1), done: make(chan struct{}),
	}
}

func (s *Session) now() time.Duration { return time.Since(s.origin) }

// Snapshot returns the latest state, with its Clock brought up to now. An action
// is Pending from the moment that Do returns.
func (s *Session) Snapshot() table.Snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	snapshot := s.snapshot
	if len(snapshot.Link.Waiting) == 0 && !s.ended {
		snapshot.Clock += s.now() - s.published
	}
	for _, r := range slices.Concat(s.taken, s.requests) {
		if r.intent != nil && r.intent.Action != nil && !s.ended {
			snapshot.Pending = append(slices.Clip(snapshot.Pending), *r.intent.Action)
		}
	}
	return snapshot
}

// Changed signals one reader that there is a new Snapshot. Changes that come
// faster than they are read merge into one. It closes when the session has ended.
func (s *Session) Changed() <-chan struct{} { return s.changed }

// Backlog is how much of Snapshot.NewsCount is history: what happened before this
// peer was seated, or before it was resumed.
func (s *Session) Backlog() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.backlog
}

// Outcome is the table at the step that proved the game on show, once its transcript
// is saved. It is the same step on every peer, whereas Snapshot moves on with chat
// and goodbyes. There is none for a game that ended before this peer was there.
func (s *Session) Outcome() (table.Snapshot, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.outcome == nil {
		return table.Snapshot{}, false
	}
	return *s.outcome, true
}

// Do asks for something, and never blocks. A refusal shows in Snapshot.Refusals.
func (s *Session) Do(intent table.Intent) {
	if intent.Action != nil {
		action := *intent.Action
		action.Cards = slices.Clone(action.Cards)
		intent.Action = &action
	}
	if intent.Lab != nil {
		intent.Lab = new(*intent.Lab)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dropped = !s.enqueue(request{intent: &intent}) || s.dropped
}

// Shown says that a Snapshot with this View.Race is in front of the player, which
// starts their reaction clock. Without it, the clock starts after 250 ms.
func (s *Session) Shown(race int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if race != s.shown && s.enqueue(request{race: race}) {
		s.shown = race
	}
}

func (s *Session) enqueue(r request) bool {
	if len(s.requests) >= maxRequests {
		return false
	}
	r.at = s.now()
	s.requests = append(s.requests, r)
	nudge(s.wake)
	return true
}

// Close leaves the table for good, once the moves already made are final. It
// saves the transcript and removes the journal, and takes a few seconds at worst.
func (s *Session) Close() error { return s.end(leaving) }

// Suspend stops at once and keeps the seat for Resume: the others see this player
// as away. If there is no game to come back to, it is Close.
func (s *Session) Suspend() error { return s.end(suspending) }

func (s *Session) end(how stopping) error {
	s.mu.Lock()
	if s.stop == running {
		s.stop = how
	}
	s.mu.Unlock()
	nudge(s.wake)
	<-s.done
	return s.err
}

// The rest is the loop's side.

func (s *Session) takeRequests() (requests []request, dropped bool, stop stopping) {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests, dropped = s.requests, s.dropped
	s.requests, s.taken, s.dropped = nil, requests, false
	return requests, dropped, s.stop
}

func (s *Session) publish(now time.Duration, snapshot table.Snapshot, backlog int, outcome *table.Snapshot) {
	s.mu.Lock()
	s.snapshot, s.published, s.backlog, s.outcome, s.taken = snapshot, now, backlog, outcome, nil
	s.mu.Unlock()
	s.signal()
}

func (s *Session) signal() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.ended {
		nudge(s.changed)
	}
}

func (s *Session) finish(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.err, s.ended = err, true
	close(s.changed)
	close(s.done)
}

func nudge(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
