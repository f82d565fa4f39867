package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"lanset/engine/internal/pack"
)

// lastRaces is how many races before a round's end count as its last moments.
const lastRaces = 2

// mark remembers who won a race, so that the losers can be told by how much.
type mark struct {
	during int // the table's race when it happened; 0 if it has not
	seat   int // or NoSeat
	race   int // the winning move's own race and stamp
	at     time.Duration
}

func (k mark) made() bool { return k.during > 0 }

// ahead returns the mark if a move's author cannot have seen it yet.
func (k mark) ahead(mv move) mark { return choose(k.during < mv.race, mark{}, k) }

// late is the verdict that costs nothing. It travels as an error, but the move is legal.
type late struct {
	winner mark // if known
	why    string
	// named says that a caller has named a true set, so that the call costs nothing.
	named bool
}

func (l late) Error() string { return l.why }

func lateTo(winner mark, why string) error { return late{winner: winner, why: why} }

// plan judges a call or a claim.
func (r *round) plan(mv move) (effect, error) {
	if r.caller() == mv.Seat && r.call.race == mv.race { // a later race, as after a pause, is timed afresh
		mv.waited = r.call.waited
	}
	do, err := r.judge(mv)
	if l, ok := errors.AsType[late](err); ok {
		return func() { r.tellLate(mv, l) }, nil
	}
	if delay := r.delayOf(mv); delay > 0 {
		return func() { r.delay(mv, delay) }, err
	}
	return do, err
}

func (r *round) judge(mv move) (effect, error) {
	switch {
	case mv.by.sittingOut:
		return nil, errResting
	case mv.Verb == DoClaim:
		return r.judgeClaim(mv)
	case r.rules.party():
		return nil, errNoCalls
	case r.caller() == mv.Seat:
		return nil, errors.New("you have called already: now name the cards")
	case r.lastWin.ahead(mv).made():
		// The set that this player saw may be the one just taken, and the call
		// would then run out through no fault of theirs.
		why := choose(r.lastWin.seat == NoSeat, "the board had just been replaced", "a set had just been taken")
		return nil, lateTo(r.lastWin, why)
	}
	return r.judgeIfOpen(mv)
}

func (r *round) judgeClaim(mv move) (effect, error) {
	switch pick := r.rules.Pick(); {
	case len(mv.Cards) != pick:
		return nil, fmt.Errorf("a claim is %d cards, not %d", pick, len(mv.Cards))
	case !pack.Distinct(mv.Cards):
		return nil, fmt.Errorf("a claim is %d different cards", pick)
	case !r.rules.deck().Fits(mv.Cards[0]):
		return nil, fmt.Errorf("%v is not of this game's deck", mv.Cards[0])
	}
	lastRound := lateTo(cmp.Or(r.before.firstTaker(mv.Cards), r.beforeWin.ahead(mv)), "the round was over")
	// The hands of a past round of Tactical can no longer be checked.
	hadHands := r.rules.tactical() && r.decks > 1
	if mv.race < r.firstRace && (hadHands || r.fitsLastRound(mv.Cards, 0)) {
		return nil, lastRound
	}
	var gone []Card
	for _, card := range mv.Cards {
		switch {
		case r.flow.reaches(mv, card):
		case r.sights[card].made():
			gone = append(gone, card)
		case mv.race == r.firstRace && r.fitsLastRound(mv.Cards, mv.race-1-lastRaces):
			return nil, lastRound // picked just as the new round came up
		case r.rules.tactical():
			return nil, fmt.Errorf("%v is neither on the board nor in your hand", card)
		default:
			return nil, fmt.Errorf("%v is not on the board", card)
		}
	}
	if len(gone) > 0 {
		return nil, lateTo(r.sights.firstTaker(gone), "those cards were gone")
	}
	return r.judgeIfOpen(mv)
}

// fitsLastRound reports whether the cards were all on view in the previous
// round, in the race numbered since or a later one.
func (r *round) fitsLastRound(cards []Card, since int) bool {
	return !slices.ContainsFunc(cards, func(card Card) bool {
		gone, seen := r.before[card]
		return !seen || gone.made() && gone.during < since
	})
}

// judgeIfOpen calls a claim or a call late if the board is closed to its author.
func (r *round) judgeIfOpen(mv move) (effect, error) {
	switch {
	case r.over:
		return nil, lateTo(r.lastWin.ahead(mv), "the game was over")
	case mv.race < r.firstRace:
		return nil, late{why: "the cards were not dealt yet"}
	case r.clock.paused:
		named := mv.Verb == DoClaim && r.rules.Why(mv.Cards) == "" && !r.rules.legacy()
		return nil, late{why: "the game was paused", named: named}
	case r.call.made() && r.caller() != mv.Seat:
		return nil, lateTo(r.call.mark, "a call held the board")
	case mv.by.waitUntil != 0:
		return nil, late{why: errWaiting.Error()}
	case mv.by.delayed != nil && mv.waited == 0:
		return nil, late{why: "an earlier one was still serving its delay"}
	}
	return r.flow.plan(mv)
}

func (r *round) tellLate(mv move, l late) {
	if l.named && r.caller() == mv.Seat {
		if r.clock.paused {
			r.excuse(mv.by) // they still hold the board, to name it again
		} else {
			r.endCall()
		}
	}
	name, winner := mv.by.Name, l.winner
	n := News{Kind: Late, Rival: NoSeat, Why: l.why, private: r.rules.party()}
	n.Text = fmt.Sprintf("%s's %s did not count: %s.", name, mv.Verb, l.why)
	if rival := r.seats.at(winner.seat); winner.made() && rival != nil && rival != mv.by {
		n.Rival, n.Other = winner.seat, winner.seat
		n.Text = fmt.Sprintf("%s was too late: %s was first.", name, rival.Name)
		n.ToOther = name + " was too late: you were first."
		if winner.race == mv.race {
			n.Margin = max(0, mv.at-winner.at)
			behind := fmt.Sprintf("%s was %d ms behind ", name, n.Margin.Milliseconds())
			n.Text, n.ToOther = behind+rival.Name+".", behind+"you."
			n.closeRace = choose(r.rules.Why(mv.Cards) == "", winner.during, 0)
		}
	}
	r.verdict(mv, n)
}
