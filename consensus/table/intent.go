package table

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"lanset/consensus"
	"lanset/engine"
	"lanset/engine/game"
)

// maxDelayed claims may be serving a handicap at once.
const maxDelayed = 64

// idle is a time at which nothing is due.
const idle time.Duration = math.MaxInt64

// delayed is a move that is serving its seat's handicap, or waits for a game's end
// to be agreed.
type delayed struct {
	due    time.Duration
	sealed int // how many games must be sealed
	heldMove
}

// Do acts on what the player asks for. If that cannot be done, the reason shows
// in Snapshot.Refusals.
func (t *Table) Do(now time.Duration, intent Intent) {
	t.refresh()
	var err error
	switch {
	case intent.Guest != nil:
		t.guests.do(now, *intent.Guest, intent.Action)
	case intent.Serving != nil:
		t.guests.serve(*intent.Serving)
	case intent.Action != nil:
		err = t.playFor(now, t.replica.Stamp(now), t.seat(), *intent.Action)
	case intent.Lab != nil:
		t.note = intent.Lab.describe()
		t.changes++
	case intent.CarryOn || intent.EndHere:
		err = t.replica.CarryOn(now, intent.EndHere)
		t.ending = err == nil && intent.EndHere
	}
	if err != nil {
		t.refuse(err.Error())
	}
}

func (l Lab) describe() string {
	var faults []string
	if l.Delay > 0 {
		faults = append(faults, "delay "+l.Delay.String())
	}
	if l.Loss > 0 {
		faults = append(faults, fmt.Sprintf("loss %d%%", l.Loss))
	}
	if l.Cut {
		faults = append(faults, "cut off")
	}
	return strings.Join(faults, ", ")
}

func (t *Table) refuse(reason string) {
	t.refusals.add(reason)
	t.changes++
}

// refuseSeat tells whoever plays a seat, if that is a person.
func (t *Table) refuseSeat(seat int, reason string) {
	if seat == t.seat() {
		t.refuse(reason)
	} else {
		t.guests.refuse(seat, reason)
	}
}

// playFor plays what a person asks for. Even an action that is refused shows that
// they are there, and between games a start is a vote for the next.
func (t *Table) playFor(now time.Duration, at consensus.Time, seat int, action engine.Action) error {
	err := t.playAt(now, at, seat, action)
	if err == nil || seat == engine.NoSeat {
		return err
	}
	view := t.view(seat)
	if action.Verb == engine.DoStart && view.Phase == engine.Over {
		return t.play(now, seat, engine.Action{Verb: engine.DoRematch})
	}
	if slices.Contains(view.Can, engine.DoHere) && len(t.pending(seat)) == 0 {
		_ = t.play(now, seat, engine.Action{Verb: engine.DoHere})
	}
	return err
}

func (t *Table) play(now time.Duration, seat int, action engine.Action) error {
	return t.playAt(now, t.replica.Stamp(now), seat, action)
}

func (t *Table) playAt(now time.Duration, at consensus.Time, seat int, action engine.Action) error {
	switch {
	case t.replica.Watching():
		return errors.New("you are watching; join without --watch to play")
	case t.queued():
		return errors.New("you are watching until the table has a seat for you")
	case seat == engine.NoSeat:
		return errors.New("you have no seat yet; wait a moment")
	}
	body, open, err := t.reader.match.Prepare(seat, action, t.replica.Peek)
	if err != nil {
		return err
	}
	if (action.Verb == engine.DoNoSet || action.Verb == engine.DoHint) && at.Race < t.reader.match.Race() {
		return errors.New("the cards have just changed: look at them, and vote again")
	}
	move := heldMove{at: at, seat: seat, body: body, open: open}
	// The epoch that seals a game seats those who waited for it, so the next game
	// must not start sooner.
	if games := t.reader.match.Finished(); action.Verb == engine.DoRematch && t.link.Sealed < games && len(t.link.Waiting) == 0 && len(t.delayed) < maxDelayed {
		t.delayed = append(t.delayed, delayed{sealed: games, heldMove: move})
		t.changes++
		return nil
	}
	// A call is delayed too, or it would hold the board at no cost. The claim
	// that follows it has then served its time.
	if action.Verb == engine.DoClaim || action.Verb == engine.DoCall {
		if view := t.view(seat); view.Seats[seat].Handicap > 0 && view.Caller != seat && len(t.link.Waiting) == 0 {
			if len(t.delayed) >= maxDelayed {
				return errors.New("too many claims at once; wait a moment")
			}
			t.delayed = append(t.delayed, delayed{due: now + view.Seats[seat].Handicap, heldMove: move})
			t.changes++
			return nil
		}
	}
	return t.guests.submit(now, move)
}

// pending lists a seat's actions that are not yet final.
func (t *Table) pending(seat int) []engine.Action {
	bodies := t.replica.Pending()
	for _, d := range t.delayed {
		bodies = append(bodies, d.body)
	}
	for _, move := range t.guests.held {
		bodies = append(bodies, move.body)
	}
	var actions []engine.Action
	for _, body := range bodies {
		if actor, action, err := engine.DecodeAction(body); err == nil && actor == seat {
			actions = append(actions, action)
		}
	}
	return actions
}

func (t *Table) reportVoid() {
	for _, body := range t.replica.TakeVoid() {
		t.lost(body)
	}
}

func (t *Table) lost(body []byte) {
	automatic := []engine.Verb{engine.DoNote, engine.DoAutoplay, engine.DoServe, engine.DoAddGuest, engine.DoMoveGuest, engine.DoGuestStatus}
	if seat, action, err := engine.DecodeAction(body); err == nil && !slices.Contains(automatic, action.Verb) {
		t.refuseSeat(seat, fmt.Sprintf("your %s did not reach the table, and does not count", action.Verb))
	}
}

// act makes the moves that need no key press, and returns when more are due.
func (t *Table) act(now time.Duration) (wake time.Duration) {
	wake = idle
	t.delayed = slices.DeleteFunc(t.delayed, func(d delayed) bool {
		if d.sealed > t.link.Sealed {
			return false
		}
		if d.due > now {
			wake = min(wake, d.due)
			return false
		}
		if d.at = t.replica.Stamp(now); t.guests.submit(now, d.heldMove) != nil {
			t.lost(d.body)
		}
		return true
	})
	wake = min(wake, t.guests.tend(now))
	if !t.mayMove() {
		return wake
	}
	t.settleUp(now)
	return min(wake, t.think(now))
}

// mayMove reports whether a move made now would be written.
func (t *Table) mayMove() bool {
	return len(t.seats) > 0 && t.status() == game.Present && !t.link.Frozen && t.link.Stalled == nil && t.link.Halted == nil
}

// settleUp makes the moves that were asked for before they could be made.
func (t *Table) settleUp(now time.Duration) {
	var actions []engine.Action
	for _, level := range t.addBots {
		actions = append(actions, engine.Action{Verb: engine.DoAddBot, Level: level})
	}
	if t.ending {
		actions = append(actions, engine.Action{Verb: engine.DoEnd})
	}
	t.addBots, t.ending = nil, false
	for _, action := range actions {
		if err := t.play(now, t.seat(), action); err != nil {
			t.refuse(err.Error())
		}
	}
	if t.labelled != t.Version() && len(t.replica.Pending())+len(t.guests.held) == 0 {
		t.label(now)
		t.labelled = t.Version()
	}
}

// label has our seat say whether a bot plays it, and which lab faults are on.
// If that is refused, the next change tries again.
func (t *Table) label(now time.Duration) {
	seat := t.view(t.seat()).Seats[t.seat()]
	if seat.Bot != t.ownBot {
		_ = t.play(now, t.seat(), engine.Action{Verb: engine.DoAutoplay, Level: t.ownBot})
	}
	if seat.Note != t.note {
		_ = t.play(now, t.seat(), engine.Action{Verb: engine.DoNote, Text: t.note})
	}
}
