package engine

import (
	"cmp"
	"fmt"
	"time"
)

const (
	// awayWait is how long the table waits for a player who is away.
	awayWait = 30 * time.Second
	// maxWarning is how long before the skip an idle player is warned, unless a
	// third of the idle time is less.
	maxWarning = 15 * time.Second
)

// watchClock fines, warns and skips a player who takes too long.
func (t *tactical) watchClock() bool {
	s, now := t.player(), t.clock.play
	switch {
	case s.present():
		t.awayUntil = 0
	case t.rules.Version != 1:
		t.awayUntil = s.active + awayWait // counted once, from when they went
	case t.awayUntil == 0:
		t.awayUntil = now + awayWait
	}
	t.fineThinking()
	warnAt, idleAt := t.idleTimes()
	if warnAt != 0 && now >= warnAt && s.alertness == awake {
		s.alertness = warned
		text := fmt.Sprintf("%s's turn will be skipped in %v, unless a key is pressed.", s.name, (idleAt - warnAt).Round(time.Second/10))
		t.news.tell(s, News{Event: IdleWarning, Text: text})
	}
	if until := t.turnUntil(); until == 0 || now < until || t.call.made() {
		return false
	}
	text := s.name + "'s turn is skipped."
	if idleAt != 0 && now >= idleAt && s.alertness == warned {
		s.alertness, text = skipped, s.name+"'s turn is skipped, and so is every other until a key is pressed."
	}
	t.news.tell(s, News{Event: TurnSkipped, Text: text})
	s.hand.grace, s.hand.payBy = t.races.current+graceRaces, min(s.hand.payBy, now)
	t.enter(skippedTurn)
	return true
}

// idleTimes says when the player on turn is warned and skipped if they are there
// and do nothing. Both are 0 if that does not apply.
func (t *tactical) idleTimes() (warnAt, skipAt time.Duration) {
	if t.step != acting || t.rules.Version == 1 || !t.player().present() {
		return 0, 0
	}
	if t.player().alertness == skipped {
		return t.since, t.since
	}
	skipAt = max(t.since, t.player().active) + t.rules.IdleTime
	return skipAt - min(maxWarning, t.rules.IdleTime/3), skipAt
}

// turnUntil is when the turn will be skipped, or 0. Idleness counts once the
// player has been warned.
func (t *tactical) turnUntil() time.Duration {
	if t.step != acting {
		return 0
	}
	until := t.awayUntil
	sooner := func(at time.Duration) { until = min(at, cmp.Or(until, at)) }
	if t.rules.TurnTime != Off {
		sooner(t.since + t.rules.TurnTime)
	}
	if _, idleAt := t.idleTimes(); idleAt != 0 && t.player().alertness != awake {
		sooner(idleAt)
	}
	return until
}

// dropWarning forgets a warning for idleness, once its turn has ended some other way.
func (t *tactical) dropWarning() {
	if s := t.seats.at(t.turn); s != nil && s.alertness == warned {
		s.alertness = awake
	}
}
