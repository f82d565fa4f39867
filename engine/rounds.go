package engine

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"lanset/engine/game"
)

const (
	// maxTimes is how many of a seat's latest reactions make its median. It
	// keeps a long game's memory flat.
	maxTimes = 128
	// maxMissed is how many missed sets a result lists.
	maxMissed = 24
)

// gameState starts afresh with each game.
type gameState struct {
	number int
	round  int
	shown  bool          // its first cards have been dealt
	began  time.Duration // in play
	took   time.Duration
	hinted bool
	early  bool
	missed [][]Card
}

// roundState starts afresh with each deck.
type roundState struct {
	firstRace int
	dealt     int
	board     board
	spent     []Card // won or put aside; NoCard for one that nobody saw
	sights    sightings
	lastWin   mark
	call      mark
	callUntil time.Duration // in play
	hints     int
}

// tally is one seat's part in one game.
type tally struct {
	played    bool
	dealt     bool // it has been the dealer
	won       bool
	score     int
	penalties int
	fines     int
	fastest   time.Duration
	times     []time.Duration
	timesHash [32]byte // chains every time recorded, so Hash need not read them
}

func (t *tally) record(reaction time.Duration) {
	reaction = max(reaction, time.Microsecond) // zero stands for no set
	if t.fastest == 0 || reaction < t.fastest {
		t.fastest = reaction
	}
	if len(t.times) == maxTimes {
		t.times = slices.Delete(t.times, 0, 1)
	}
	t.times = append(t.times, reaction)
	t.timesHash = chained(t.timesHash, reaction)
}

func (t *tally) median() time.Duration {
	n := len(t.times)
	if n == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(t.times))
	return (sorted[(n-1)/2] + sorted[n/2]) / 2
}

func (m *Match) enoughPlayers() bool { return m.countSeats(m.sitting) >= m.rules.minSeats() }

func (m *Match) beginGame() {
	m.stage = running
	m.game = gameState{number: m.game.number + 1}
	m.clearVotes(voteRematch)
	for _, s := range m.seats {
		s.tally, s.active = tally{}, m.now
	}
	m.beginRound()
}

func (m *Match) beginRound() {
	m.game.round++
	m.decks++
	m.before, m.beforeWin = m.round.sights, m.round.lastWin
	m.round = roundState{firstRace: m.race + 1}
	m.stirred = false
	m.forgetBoard()
	for _, s := range m.seats {
		s.hand, s.waitUntil = hand{}, 0
		s.tally.played = s.tally.played || m.sitting(s)
	}
	mayDeal := m.sitting
	if m.rules.Rounds == RoundsEach {
		mayDeal = m.yetToDeal
	}
	m.dealer = m.leftOf(m.dealer, mayDeal)
	dealer := m.seats[m.dealer]
	dealer.tally.dealt = true
	text := "The game begins."
	if m.rounds() > 1 {
		text = fmt.Sprintf("Round %d of %d: %s deals.", m.game.round, m.rounds(), dealer.name)
	}
	m.notice(NoSeat, text)
	m.mode = newMode(m)
	m.mode.begin()
}

func (m *Match) yetToDeal(s *seat) bool { return m.sitting(s) && !s.tally.dealt }

// rounds is how many rounds this game has, as far as can be told now.
func (m *Match) rounds() int {
	switch {
	case m.rules.Rounds != RoundsEach:
		return m.rules.Rounds
	case m.stage == ended:
		return m.game.round
	}
	return m.game.round + m.countSeats(m.yetToDeal)
}

func (m *Match) endRound() {
	if m.game.round < m.rounds() && m.enoughPlayers() {
		m.mode.end()
		m.beginRound()
		return
	}
	m.endGame(m.game.round < m.rounds())
}

func (m *Match) endGame(early bool) {
	m.mode.end()
	m.stage, m.paused, m.stirred = ended, false, false
	m.finished++
	m.game.early = early
	if m.game.shown {
		m.game.took = m.now - m.game.began
	}
	m.endCall()
	m.forgetBoard()
	m.clearVotes(votePause)
	m.clearVotes(voteEnd)
	m.notice(NoSeat, m.crown())
	m.seatNewcomers()
}

// crown marks the winners and returns the sentence that names them.
func (m *Match) crown() string {
	var best []*seat
	for _, s := range m.seats {
		s.waitUntil = 0
		lostAlone := m.rules.Solo && (m.game.early || s.tally.penalties > 0)
		// Walking out of a game, or ending it at once, is no way to win it.
		emptyHanded := m.game.early && s.tally.score <= 0
		switch {
		case !s.tally.played || lostAlone || emptyHanded || m.status(s) == game.Out:
		case len(best) == 0 || s.tally.score > best[0].tally.score:
			best = []*seat{s}
		case s.tally.score == best[0].tally.score:
			best = append(best, s)
		}
	}
	var names []string
	for _, s := range best {
		s.tally.won = true
		s.wins++
		names = append(names, s.name)
	}
	switch last := len(names) - 1; last {
	case -1:
		return "The game is over."
	case 0:
		return fmt.Sprintf("%s wins with %d.", names[0], best[0].tally.score)
	default:
		return fmt.Sprintf("%s and %s share the win with %d.", strings.Join(names[:last], ", "), names[last], best[0].tally.score)
	}
}

func (m *Match) noteMissed(claims [][]Card) {
	for _, claim := range claims {
		known := slices.ContainsFunc(m.game.missed, func(c []Card) bool { return sameCards(c, claim) })
		if !known && len(m.game.missed) < maxMissed {
			m.game.missed = append(m.game.missed, claim)
		}
	}
}

func (m *Match) result() *Result {
	r := &Result{Early: m.game.early, Took: m.game.took, Missed: cloneSets(m.game.missed)}
	for i, s := range m.seats {
		if s.tally.won {
			r.Winners = append(r.Winners, i)
		}
		r.Fastest = append(r.Fastest, s.tally.fastest)
		r.Median = append(r.Median, s.tally.median())
	}
	return r
}
