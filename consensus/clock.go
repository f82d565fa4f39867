package consensus

import (
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

// Shown says that the state with this race number is on the screen, which
// starts the player's reaction clock.
func (r *Replica) Shown(now time.Duration, race int) {
	r.setTime(now)
	r.screen.stuck = false
	r.screen.show(race, r.now)
}

// Stamp is the time that a move made now would bear.
func (r *Replica) Stamp(now time.Duration) Time {
	r.setTime(now)
	return exportTime(r.clock.At(r.now))
}

// screen starts the reaction clock for each race, and carries it over epochs.
type screen struct {
	*local
	unshown timing.Timer // runs while a new race is not on the screen
	stuck   bool         // the last race never was, so nobody waits for the next
}

func (s *screen) show(race int, zero time.Duration) {
	if s.ledger != nil && race > s.clock.Race && race <= s.ledger.race {
		if resumed := s.ledger.resumed; resumed.Race == race {
			// The others saw it while the last epoch was closing, which may have taken long.
			zero = min(zero, s.began-resumed.Elapsed()+s.lateScreen())
		}
		s.clock.Race, s.clock.Zero, s.clock.Jumped, s.unshown = race, zero, 0, timing.Timer{}
	}
}

func (s *screen) NextDeadline() time.Duration { return s.unshown.After(s.lateScreen()) }

// run gives up on a screen that does not show a race.
func (s *screen) run() {
	if s.clock.Race == s.ledger.race {
		return
	}
	if s.unshown.Start(s.now); s.stuck || s.now >= s.NextDeadline() {
		s.stuck = true
		s.show(s.ledger.race, s.unshown.Since)
	}
}

// begin starts an epoch's clock. A race runs on through the change, so a peer that
// played keeps its own zero. The others, and everyone after a pause, take up the
// race where the value says that it stood. Protocol 1 starts it afresh.
func (s *screen) begin(played bool) {
	l, old := s.ledger, s.clock
	var elapsed time.Duration
	if l.resumed.Race == l.race {
		elapsed = l.resumed.Elapsed()
	}
	s.clock = eventlog.Clock{Race: old.Race, Zero: s.now - elapsed}
	switch {
	case !played:
		s.clock.Race, s.unshown = l.race, timing.Timer{}
	case old.Stopped.Running:
	case old.Race != l.race: // the cut has ended the race on our screen
		s.clock.Zero = old.Zero
	default:
		s.clock.Zero, s.clock.Jumped = max(old.Zero, s.clock.Zero-maxAhead), old.Jumped
	}
}

// lateScreen is how long a screen may take to show a race, and so how long a rival's
// event is set aside for our own player.
func (p *local) lateScreen() time.Duration {
	if p.ledger.protocol < 2 {
		return 250 * time.Millisecond
	}
	return liveness.LateScreen
}

// passedAt is when our clock passes an event of its race, or jumps to it.
func (p *local) passedAt(e *eventlog.Event) time.Duration {
	return min(p.clock.Reaches(e.Time), e.Arrived+p.lateScreen())
}

// settledAt is when any claim that beats a pending move must have reached us. A
// proposer waits for that, since frozen peers still write such claims.
func (p *local) settledAt() time.Duration {
	at := timing.LongAgo
	for _, c := range p.ledger.log.Chains {
		for _, e := range c.Pending() {
			if p.ledger.protocol >= 2 && e.IsMove() && e.Time.Race == p.clock.Race {
				at = max(at, e.Arrived, p.passedAt(e))
			}
		}
	}
	return min(at, p.clock.Frozen.After(liveness.LateScreen)) + p.live.AnswerTime() + screensApart
}

// tooFarAhead reports whether a time is more than maxAhead ahead of our clock. One
// in an earlier race is compared on the game clock, and a later race is hardly older
// than the epoch.
func (p *local) tooFarAhead(t wire.Time) bool {
	switch l := p.ledger; {
	case t.Race == p.clock.Race:
		return p.clock.Reaches(t)-p.now > maxAhead
	case t.Race < p.clock.Race:
		return l.when(t)-max(l.at, l.when(p.clock.At(p.now))) > maxAhead
	}
	return t.Elapsed()-(p.now-p.began) > maxAhead
}

// badClock reports whether no honest clock could have stamped an event of a chain.
func (p *local) badClock(c *eventlog.Chain, e *eventlog.Event) bool {
	backwards := e.Seq > 1 && !c.Events[e.Seq-2].Time.Before(e.Time)
	return backwards || p.ledger.log.Backdated(e) || p.tooFarAhead(e.Time) || p.jumpsTooFar(e)
}

// jumpsTooFar keeps a cheat from hurrying the game by many small jumps. Those of one
// race may add up to maxAhead, and to 2% more for clocks that drift.
func (p *local) jumpsTooFar(e *eventlog.Event) bool {
	jump := p.clock.Reaches(e.Time) - max(p.passedAt(e), p.now)
	return p.ledger.protocol >= 2 && e.Time.Race == p.clock.Race && jump > 0 && p.clock.Jumped+jump > maxAhead+e.Time.Elapsed()/50
}
