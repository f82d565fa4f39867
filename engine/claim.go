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

func (m *Match) markOf(mv move) mark {
	return mark{during: m.race, seat: mv.Seat, race: mv.race, at: mv.at}
}

// byNobody marks what the rules did by themselves.
func (m *Match) byNobody() mark { return mark{during: m.race, seat: NoSeat} }

// sighting is what everyone knows of one card in one round.
type sighting struct {
	seen bool
	gone mark
}

type sightings [81]sighting

// firstTaker finds who was first to take any of the cards.
func (s *sightings) firstTaker(cards []Card) mark {
	var first mark
	for _, card := range cards {
		if k := s[card].gone; k.made() && (!first.made() || k.at < first.at) {
			first = k
		}
	}
	return first
}

func (m *Match) planClaim(mv move) (effect, error) {
	switch pick := m.rules.pick(); {
	case m.stage == gathering:
		return nil, errNotStarted
	case len(mv.Cards) != pick:
		return nil, fmt.Errorf("a claim is %d cards, not %d", pick, len(mv.Cards))
	case !distinct(mv.Cards):
		return nil, fmt.Errorf("a claim is %d different cards", pick)
	}
	lastRound := m.late(mv, cmp.Or(m.before.firstTaker(mv.Cards), m.beforeWin.ahead(mv)), "the round was over")
	// The hands of a past round of Tactical can no longer be checked.
	hadHands := m.rules.Mode == Tactical && m.decks > 1
	if mv.race < m.round.firstRace && (hadHands || m.fitsLastRound(mv.Cards, 0)) {
		return lastRound, nil
	}
	var gone []Card
	for _, card := range mv.Cards {
		switch {
		case m.mode.reaches(mv, card):
		case m.round.sights[card].gone.made():
			gone = append(gone, card)
		case mv.race == m.round.firstRace && m.fitsLastRound(mv.Cards, mv.race-1-lastRaces):
			return lastRound, nil // picked just as the new round came up
		case m.rules.Mode == Tactical:
			return nil, fmt.Errorf("%v is neither on the board nor in your hand", card)
		default:
			return nil, fmt.Errorf("%v is not on the board", card)
		}
	}
	if len(gone) > 0 {
		return m.late(mv, m.round.sights.firstTaker(gone), "those cards were gone"), nil
	}
	if late := m.shutOut(mv); late != nil {
		return late, nil
	}
	return m.mode.plan(mv)
}

// fitsLastRound reports whether the cards were all on view in the previous
// round, in the race numbered since or a later one.
func (m *Match) fitsLastRound(cards []Card, since int) bool {
	return !slices.ContainsFunc(cards, func(card Card) bool {
		s := m.before[card]
		return !s.seen || s.gone.made() && s.gone.during < since
	})
}

// shutOut returns the late verdict on a claim or a call that finds the board
// closed to its author, and nil if it is open.
func (m *Match) shutOut(mv move) effect {
	switch {
	case m.stage == ended:
		return m.late(mv, m.round.lastWin.ahead(mv), "the game was over")
	case mv.race < m.round.firstRace:
		return m.late(mv, mark{}, "the cards were not dealt yet")
	case m.paused:
		return m.late(mv, mark{}, "the game was paused")
	case m.round.call.made() && m.caller() != mv.Seat:
		return m.late(mv, m.round.call, "a call held the board")
	case m.seats[mv.Seat].waitUntil != 0:
		return m.late(mv, mark{}, errWaiting.Error())
	}
	return nil
}

func (m *Match) planCall(mv move) (effect, error) {
	switch {
	case m.stage == gathering:
		return nil, errNotStarted
	case m.caller() == mv.Seat:
		return nil, errors.New("you have called already: now name the cards")
	case m.round.lastWin.ahead(mv).made():
		// The set that this player saw may be the one just taken, and the call
		// would then run out through no fault of theirs.
		return m.late(mv, m.round.lastWin, "a set had just been taken"), nil
	}
	if late := m.shutOut(mv); late != nil {
		return late, nil
	}
	return m.mode.plan(mv)
}

func (m *Match) caller() int {
	if !m.round.call.made() {
		return NoSeat
	}
	return m.round.call.seat
}

func (m *Match) call(mv move) effect {
	return func() {
		m.round.call, m.round.callUntil = m.markOf(mv), m.now+m.rules.CallTime
		m.tell(News{Kind: Notice, Event: Called, Seat: mv.Seat, Text: m.seats[mv.Seat].name + " calls Set!"})
	}
}

func (m *Match) endCall() { m.round.call, m.round.callUntil = mark{}, 0 }

func (m *Match) expireCall() bool {
	seat := m.caller()
	if seat == NoSeat || m.now < m.round.callUntil {
		return false
	}
	m.endCall()
	m.tell(News{Kind: Timeout, Seat: seat, Text: m.seats[seat].name + " called, but named no set in time."})
	m.mode.punish(seat)
	return true
}

// reaction is how long a move came after its race opened, or 0 if that is forgotten.
func (m *Match) reaction(mv move) time.Duration {
	if mv.race == 0 || mv.race <= m.race-racesKept {
		return 0
	}
	return max(0, mv.at-m.opened[mv.race%racesKept])
}

// win scores a claim. The mode then takes the cards away.
func (m *Match) win(mv move) mark {
	s := m.seats[mv.Seat]
	reaction := m.reaction(mv)
	s.tally.score++
	s.tally.record(reaction)
	m.tell(News{
		Kind: Won, Seat: mv.Seat, Cards: mv.Cards, Reaction: reaction,
		Text: fmt.Sprintf("%s found a set in %.1f s.", s.name, reaction.Seconds()),
	})
	m.endCall()
	m.forgetBoard()
	m.round.lastWin, m.stirred = m.markOf(mv), true
	return m.round.lastWin
}

// spend puts a card out of play.
func (m *Match) spend(card Card, by mark) {
	m.round.spent = append(m.round.spent, card)
	if card != NoCard {
		m.round.sights[card] = sighting{seen: true, gone: by}
	}
}

func (m *Match) wrong(mv move, why string) effect {
	return func() {
		s := m.seats[mv.Seat]
		m.endCall()
		s.waitUntil = m.now + wrongWait
		m.tell(News{
			Kind: Wrong, Seat: mv.Seat, Cards: mv.Cards, Reaction: m.reaction(mv), Why: why,
			Text: fmt.Sprintf("%s was wrong: %s.", s.name, why),
		})
		m.mode.punish(mv.Seat)
	}
}

// late is the verdict that costs nothing. The winner may be unknown.
func (m *Match) late(mv move, winner mark, why string) effect {
	return func() {
		name := m.seats[mv.Seat].name
		n := News{
			Kind: Late, Seat: mv.Seat, Cards: mv.Cards, Reaction: m.reaction(mv), Rival: NoSeat, Why: why,
			Text: fmt.Sprintf("%s's %s did not count: %s.", name, mv.Verb, why),
		}
		if winner.made() && winner.seat != NoSeat && winner.seat != mv.Seat {
			n.Rival = winner.seat
			rival := m.seats[winner.seat].name
			n.Text = fmt.Sprintf("%s was too late: %s was first.", name, rival)
			if winner.race == mv.race {
				n.Margin = max(0, mv.at-winner.at)
				n.Text = fmt.Sprintf("%s was %d ms behind %s.", name, n.Margin.Milliseconds(), rival)
			}
		}
		m.tell(n)
	}
}
