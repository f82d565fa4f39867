package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
)

const (
	// A player who is away is waited for briefly, which covers a blink of the Wi-Fi. If
	// that would leave one player to take every turn, the wait is long.
	shortAwayWait, longAwayWait = 4 * time.Second, 30 * time.Second
	// maxWarning is how long before the skip an idle player is warned, unless a
	// third of the idle time is less.
	maxWarning = 15 * time.Second
	thinkEvery = 10 * time.Second
	// thinksAnnounced is how many think fines of one turn get a timer. Later ones
	// are charged with the next move, so that a deserted table falls quiet.
	thinksAnnounced = 12
)

// step is how far a round of Tactical, or its present turn, has come.
type step uint8

const (
	inStartup   step = iota // the free-for-all
	beforeTurn              // waiting for the beat, or for another player's refill
	drawing                 // the turn's card is on its way
	acting                  // the player may take a set, and must discard
	skippedTurn             // time is up, and the table discards for them
)

// turn is whose turn it is in Tactical, how far it has come, and how long it may
// take. It knows nothing of the cards.
type turn struct {
	*playfield
	seat  int // NoSeat in the startup
	step  step
	since time.Duration // in play: when the step began, or the last card was turned up

	beat      bool          // a discard has just been made, with snatching on
	took      bool          // the turn's one set is taken
	scored    bool          // the player has won a set in this turn, if only by snatching
	awayUntil time.Duration // in play
	thinks    int           // think fines charged in this turn
}

// player is the seat on turn.
func (t *turn) player() *seat { return t.seats[t.seat] }

// next gives the turn to the player on the left of a seat.
func (t *turn) next(after int) {
	t.dropWarning()
	*t = turn{playfield: t.playfield, seat: t.seats.leftOf(after, (*seat).inRound)}
	t.enter(beforeTurn)
}

// mayTake reports whether it is a seat's turn, and that turn's set is still to be taken.
func (t *turn) mayTake(s *seat) bool {
	return t.seat == s.Seat && (t.step == drawing || t.step == acting) && !t.took
}

func (t *turn) enter(s step) { t.step, t.since = s, t.clock.play }

func (t *turn) end() {
	if !t.scored && t.player().present() {
		t.fine(t.player(), "miss", 1, "a turn without a set")
	}
	t.races.due = true // the next player's time starts now, even with no card to draw
	t.next(t.seat)
}

func (t *turn) notNow(s *seat) error {
	switch {
	case t.step == inStartup:
		return errors.New("the turns have not begun: anyone may claim a set")
	case t.seat != s.Seat:
		return fmt.Errorf("it is %s's turn", t.player().Name)
	case t.step == skippedTurn:
		return errSkipped
	case t.took:
		return errors.New("you have taken this turn's set: now discard")
	}
	return errors.New("wait for your card")
}

func (t *turn) timers(note alarm) {
	warnAt, _ := t.idleTimes()
	note(warnAt)
	note(t.until())
	if t.thinking() && t.thinks < thinksAnnounced {
		note(t.since + time.Duration(t.thinks+1)*thinkEvery)
	}
}

func (t *turn) show(v *View) {
	v.Turn, v.TurnUntil = t.seat, t.clock.fromPlay(t.until())
	v.Startup, v.Beat, v.Took = t.step == inStartup, t.step == beforeTurn, t.took || t.step == skippedTurn
}

// watchClock fines, warns and skips a player who takes too long.
func (t *turn) watchClock() bool {
	s, now := t.player(), t.clock.play
	switch {
	case s.present():
		t.awayUntil = 0
	case t.rules.first():
		t.awayUntil = cmp.Or(t.awayUntil, now+longAwayWait)
	case t.seats.count(func(s *seat) bool { return s.inRound() && s.present() }) > 1:
		t.awayUntil = s.active + shortAwayWait // counted once, from when they went
	default:
		t.awayUntil = s.active + longAwayWait
	}
	t.fineThinking()
	warnAt, idleAt := t.idleTimes()
	if warnAt != 0 && now >= warnAt && s.alertness == awake {
		s.alertness = warned
		text := fmt.Sprintf("%s's turn will be skipped in %v, unless a key is pressed.", s.Name,
			(idleAt - warnAt).Round(time.Second/10))
		t.event(s, IdleWarning, text)
	}
	if until := t.until(); until == 0 || now < until || t.call.made() {
		return false
	}
	text := s.Name + "'s turn is skipped."
	if idleAt != 0 && now >= idleAt && s.alertness == warned {
		s.alertness, text = skipped, s.Name+"'s turn is skipped, and so is every other until a key is pressed."
	}
	t.event(s, TurnSkipped, text)
	s.hand.grace, s.hand.payBy = t.races.current+graceRaces, min(s.hand.payBy, now)
	t.enter(skippedTurn)
	return true
}

// idleTimes says when the player on turn is warned and skipped if they are there
// and do nothing. Both are 0 if that does not apply.
func (t *turn) idleTimes() (warnAt, skipAt time.Duration) {
	if t.step != acting || t.rules.first() || !t.player().present() {
		return 0, 0
	}
	if t.player().alertness == skipped {
		return t.since, t.since
	}
	skipAt = max(t.since, t.player().active) + t.rules.IdleTime
	return skipAt - min(maxWarning, t.rules.IdleTime/3), skipAt
}

// until is when the turn will be skipped, or 0. Idleness counts once the
// player has been warned.
func (t *turn) until() time.Duration {
	if t.step != acting {
		return 0
	}
	until := t.awayUntil
	if t.rules.TurnTime != Off {
		until = sooner(until, t.since+t.rules.TurnTime)
	}
	if _, idleAt := t.idleTimes(); t.player().alertness != awake {
		until = sooner(until, idleAt)
	}
	return until
}

// dropWarning forgets a warning for idleness, once its turn has ended some other way.
func (t *turn) dropWarning() {
	if s := t.seats.at(t.seat); s != nil && s.alertness == warned {
		s.alertness = awake
	}
}

// thinking reports whether the think fines' clock runs.
func (t *turn) thinking() bool {
	return t.step == acting && t.awayUntil == 0 && slices.Contains(t.rules.Fines, "think")
}

func (t *turn) fineThinking() {
	end := min(t.clock.play, cmp.Or(t.until(), endOfTime))
	thinks := int(min((end-t.since)/thinkEvery, 1<<20)) // fits an int everywhere
	if t.thinking() {
		t.fine(t.player(), "think", thinks-t.thinks, "thinking")
	}
	t.thinks = max(t.thinks, thinks)
}
