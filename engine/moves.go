package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"lanset/engine/game"
	"lanset/engine/seats"
)

// move is an action with all that is needed to judge it.
type move struct {
	wireMove
	by     *seat
	race   int           // the race that its author had on screen
	at     time.Duration // its own stamp, which may lie before the clock
	waited time.Duration // how much of that is a delay that it has served
	peek   game.Peek     // its author's private cards; may be nil
}

// effect plays a move that has passed every check.
type effect func()

// Refusals that several verbs share.
var (
	errWatching = errors.New("you are watching, and have no seat")
	errDealing  = errors.New("wait for the new cards")
	errVoted    = errors.New("you have voted for that already")
	errHeld     = errors.New("a call holds the board")
	errWaiting  = errors.New("a wrong claim costs a short wait")
	errDelayed  = errors.New("your last claim is still serving its delay")
	errPlaying  = errors.New("that can only be done between games")
	errResting  = errors.New("you are sitting this game out")
)

// Prepare checks an action against the state, and encodes it as the body of a
// move. Its error is fit to show the player. The positions in open are the
// private cards that the move shows, which must come back in Move.Opened.
//
// A claim or a call that has lost its race is no error: it gets a Late verdict.
func (m *Match) Prepare(seat int, a Action, peek game.Peek) (body []byte, open []int, err error) {
	a.Race = min(cmp.Or(a.Race, m.Race()), m.Race())
	w := wireMove{Action: a, Seat: seat, Resume: m.clock.paused}.trimmed()
	s := m.author(w, 0)
	if _, err := m.plan(move{wireMove: w, by: s, race: max(0, a.Race), at: m.clock.now, peek: peek}); err != nil {
		return nil, nil, err
	}
	for _, card := range w.Cards {
		if i := m.round.findInHand(&s.hand, card, peek); i >= 0 && s.hand.cards[i].card == NoCard {
			open = append(open, s.hand.cards[i].position)
		}
	}
	if body = w.body(); len(body) > maxEncoded {
		return nil, nil, fmt.Errorf("that is too long: a move holds %d bytes", maxEncoded)
	}
	return body, open, nil
}

// Apply plays one final move, after whatever was due by its time. An illegal
// move only passes time.
func (m *Match) Apply(mv game.Move) {
	m.advanceTo(mv.At)
	if said, ok := seats.Decode(mv.Body); ok && !m.rules.legacy() {
		if do, err := m.planSeats(mv.Peer, said); err == nil {
			do()
			m.settle()
		}
		return
	}
	made, ok := m.read(mv)
	if !ok {
		return
	}
	s, byPerson := made.by, !made.Verb.Automatic() && !made.Teacher
	if s.lapsed && byPerson {
		m.round.chargeCall(s)
		m.settle()
	}
	made.at = m.clock.stamp
	if do, err := m.plan(made); err == nil {
		if m.game.stage == running && byPerson {
			s.active, s.alertness = m.clock.play, awake
		}
		do()
		m.settle()
	}
}

// read decodes a move, and reports whether its peer plays its seat.
func (m *Match) read(mv game.Move) (move, bool) {
	w, err := decodeMove(mv.Body)
	s := m.author(w, mv.Peer)
	race := max(0, min(mv.Race, m.Race(), cmp.Or(w.Race, m.Race())))
	own := s != nil && s.Peer.Number == mv.Peer && mv.Peer >= 0 && mv.Peer < len(m.roster.Peers)
	return move{wireMove: w, by: s, race: race, peek: peekAt(slices.Clone(mv.Opened))}, err == nil && own
}

// author returns a move's seat, or nil. A peer needs none to pass on a teacher's
// order, or to upgrade the table, and gets a stand-in.
func (m *Match) author(w wireMove, from int) *seat {
	if w.Teacher && w.Seat == NoSeat || w.Verb == DoUpgrade {
		return &seat{Player: &seats.Player{ID: NoSeat, Seat: NoSeat, Name: "The teacher", Peer: &seats.Peer{Number: from}}}
	}
	return m.seats.at(w.Seat)
}

// peekAt lets a move's proofs stand in for its author's private view, so that
// Prepare and Apply share every check.
func peekAt(opened []game.Opening) game.Peek {
	return func(position int) (int, bool) {
		for _, o := range opened {
			if o.Position == position {
				return o.Face, true
			}
		}
		return 0, false
	}
}
