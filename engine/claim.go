package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
)

const (
	// wrongWait keeps a player from guessing at speed.
	wrongWait = time.Second
	// lastRaces is how many races before a round's end count as its last moments.
	lastRaces = 2
)

// mark remembers who won a race, so that the losers can be told by how much.
type mark struct {
	during int // the table's race when it happened; 0 if it has not
	seat   int // or NoSeat
	race   int // the winning move's own race and stamp
	at     time.Duration
}

func (k mark) made() bool { return k.during > 0 }

// ahead returns the mark if a move's author cannot have seen it yet.
func (k mark) ahead(mv move) mark {
	if k.during < mv.race {
		return mark{}
	}
	return k
}

func (r *round) markOf(mv move) mark {
	return mark{during: r.races.current, seat: mv.Seat, race: mv.race, at: mv.at}
}

// byNobody marks what the rules did by themselves.
func (r *round) byNobody() mark { return mark{during: r.races.current, seat: NoSeat} }

// plan judges a call, a claim, a discard or a pass.
func (r *round) plan(mv move) (effect, error) {
	switch {
	case r.game.stage == gathering:
		return nil, errNotStarted
	case mv.Verb == DoClaim:
		return r.planClaim(mv)
	case mv.Verb != DoCall:
		return r.flow.plan(mv)
	case r.caller() == mv.Seat:
		return nil, errors.New("you have called already: now name the cards")
	case r.lastWin.ahead(mv).made():
		// The set that this player saw may be the one just taken, and the call
		// would then run out through no fault of theirs.
		return r.late(mv, r.lastWin, "a set had just been taken"), nil
	}
	return r.planIfOpen(mv)
}

func (r *round) planClaim(mv move) (effect, error) {
	pick := r.rules.Pick()
	if len(mv.faces) != pick {
		return nil, fmt.Errorf("a claim is %d cards, not %d", pick, len(mv.faces))
	}
	if !distinct(mv.faces) {
		return nil, fmt.Errorf("a claim is %d different cards", pick)
	}
	if mv.faces[0].pack() != r.rules.deck().pack {
		return nil, fmt.Errorf("%v is not of this game's deck", mv.faces[0])
	}
	lastRound := r.late(mv, cmp.Or(r.before.firstTaker(mv.faces), r.beforeWin.ahead(mv)), "the round was over")
	// The hands of a past round of Tactical can no longer be checked.
	hadHands := r.rules.Mode == Tactical && r.deals.decks > 1
	if mv.race < r.firstRace && (hadHands || r.fitsLastRound(mv.faces, 0)) {
		return lastRound, nil
	}
	var gone []Card
	for _, card := range mv.faces {
		switch {
		case r.flow.reaches(mv, card):
		case r.sights[card.index()].gone.made():
			gone = append(gone, card)
		case mv.race == r.firstRace && r.fitsLastRound(mv.faces, mv.race-1-lastRaces):
			return lastRound, nil // picked just as the new round came up
		case r.rules.Mode == Tactical:
			return nil, fmt.Errorf("%v is neither on the board nor in your hand", card)
		default:
			return nil, fmt.Errorf("%v is not on the board", card)
		}
	}
	if len(gone) > 0 {
		return r.late(mv, r.sights.firstTaker(gone), "those cards were gone"), nil
	}
	return r.planIfOpen(mv)
}

// fitsLastRound reports whether the cards were all on view in the previous
// round, in the race numbered since or a later one.
func (r *round) fitsLastRound(cards []Card, since int) bool {
	return !slices.ContainsFunc(cards, func(card Card) bool {
		s := r.before[card.index()]
		return !s.seen || s.gone.made() && s.gone.during < since
	})
}

// planIfOpen calls a claim or a call late if the board is closed to its author.
func (r *round) planIfOpen(mv move) (effect, error) {
	switch {
	case r.game.stage == ended:
		return r.late(mv, r.lastWin.ahead(mv), "the game was over"), nil
	case mv.race < r.firstRace:
		return r.late(mv, mark{}, "the cards were not dealt yet"), nil
	case r.clock.paused:
		return r.late(mv, mark{}, "the game was paused"), nil
	case r.call.made() && r.caller() != mv.Seat:
		return r.late(mv, r.call, "a call held the board"), nil
	case mv.by.waitUntil != 0:
		return r.late(mv, mark{}, errWaiting.Error()), nil
	}
	return r.flow.plan(mv)
}

func (r *round) caller() int {
	if !r.call.made() {
		return NoSeat
	}
	return r.call.seat
}

func (r *round) holdBoard(mv move) effect {
	return func() {
		r.call, r.callUntil = r.markOf(mv), r.clock.play+r.rules.CallTime
		r.news.tell(mv.by, News{Event: Called, Text: mv.by.name + " calls Set!"})
	}
}

func (r *round) endCall() { r.call, r.callUntil = mark{}, 0 }

func (r *round) expireCall() bool {
	s := r.seats.at(r.caller())
	if s == nil || r.clock.play < r.callUntil {
		return false
	}
	r.endCall()
	r.news.tell(s, News{Kind: Timeout, Text: s.name + " called, but named no set in time."})
	r.flow.punish(s)
	return true
}

// win scores a claim. The mode then takes the cards away.
func (r *round) win(mv move) mark {
	reaction := r.races.reaction(mv)
	mv.by.tally.record(reaction)
	keepBest(&r.chronicle.fastest, Feat{Seat: mv.Seat, Rival: NoSeat, Cards: mv.faces, Time: max(reaction, time.Microsecond)})
	r.verdict(mv, News{Kind: Won, Text: fmt.Sprintf("%s found a set in %.1f s.", mv.by.name, reaction.Seconds())})
	r.endCall()
	r.forgetBoard()
	r.lastWin, r.races.due = r.markOf(mv), true
	return r.lastWin
}

func (r *round) wrong(mv move, why string) effect {
	return func() {
		r.endCall()
		mv.by.waitUntil = r.clock.play + wrongWait
		r.verdict(mv, News{Kind: Wrong, Why: why, Text: mv.by.name + " was wrong: " + why + "."})
		r.flow.punish(mv.by)
	}
}

// verdict tells what came of a claim or a call.
func (r *round) verdict(mv move, n News) {
	n.Cards, n.Reaction = mv.faces, r.races.reaction(mv)
	r.news.tell(mv.by, n)
}

// late is the verdict that costs nothing. The winner may be unknown.
func (r *round) late(mv move, winner mark, why string) effect {
	return func() {
		name := mv.by.name
		n := News{Kind: Late, Rival: NoSeat, Why: why, Text: fmt.Sprintf("%s's %s did not count: %s.", name, mv.Verb, why)}
		if winner.made() && winner.seat != NoSeat && winner.seat != mv.Seat {
			n.Rival = winner.seat
			rival := r.seats.all[winner.seat].name
			n.Text = fmt.Sprintf("%s was too late: %s was first.", name, rival)
			n.Other, n.ToOther = winner.seat, name+" was too late: you were first."
			if winner.race == mv.race {
				n.Margin = max(0, mv.at-winner.at)
				n.Text = fmt.Sprintf("%s was %d ms behind %s.", name, n.Margin.Milliseconds(), rival)
				n.ToOther = fmt.Sprintf("%s was %d ms behind you.", name, n.Margin.Milliseconds())
				if winner.during >= r.chronicle.firstRace && r.rules.Why(mv.faces) == "" {
					keepBest(&r.chronicle.closest, Feat{Seat: winner.seat, Rival: mv.Seat, Cards: mv.faces, Time: n.Margin})
				}
			}
		}
		r.verdict(mv, n)
	}
}
