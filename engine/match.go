package engine

import (
	"cmp"
	"fmt"
	"time"

	"lanset/engine/game"
)

// table holds the parts that outlast a round. Each keeps its own state.
type table struct {
	rules     Rules
	clock     clock
	news      newsLog
	seats     seating
	votes     voting
	races     races
	deals     deals
	game      gameState
	chronicle chronicle
}

// live reports whether cards are in play and the timers run.
func (t *table) live() bool { return t.game.stage == running && !t.clock.paused }

// Match is one table: its seats, and the games played there one after another.
// It is not safe for concurrent use.
type Match struct {
	table
	round            *round
	next             Rules  // of the next game; the same as rules, unless a game has ended
	setup, nextSetup string // both, encoded
	guests           bool   // they may join
	finished         int
}

var (
	_ game.Machine  = (*Match)(nil)
	_ game.Returner = (*Match)(nil)
)

// New opens an empty table.
func New(rules Rules) (*Match, error) {
	if err := rules.Check(); err != nil {
		return nil, err
	}
	m := &Match{table: table{rules: rules.normal()}, setup: string(rules.Encode())}
	m.next, m.nextSetup = m.rules, m.setup
	m.news = newsLog{clock: &m.clock}
	m.seats = seating{clock: &m.clock, news: &m.news, game: &m.game, rules: &m.rules}
	m.votes = voting{clock: &m.clock, seats: &m.seats}
	m.round = newRound(&m.table, NoSeat)
	return m, nil
}

// Apply plays one final move, after whatever was due by its time. An illegal
// move only passes time.
func (m *Match) Apply(mv game.Move) {
	m.advanceTo(mv.At)
	w, err := decodeMove(mv.Body)
	s := m.seats.at(w.Seat)
	if err != nil || s == nil || s.peer.number != mv.Peer {
		return
	}
	race := max(0, min(mv.Race, m.Race(), cmp.Or(w.Race, m.Race())))
	do, err := m.plan(move{wireMove: w, by: s, race: race, at: m.clock.stamp, peek: peekAt(mv.Opened)})
	if err != nil {
		return
	}
	if m.game.stage == running && !ruleOf(w.Verb).automatic {
		s.active, s.alertness = m.clock.play, awake
	}
	do()
	m.settle()
}

func (m *Match) advanceTo(at time.Duration) {
	m.clock.tick(at)
	m.settle()
}

// settle plays out all that follows with nobody moving. Each step looks at the
// state and not at what led to it, so no order of events can skip one.
func (m *Match) settle() {
	m.seats.expireWaits()
	for m.closeRound() || m.countVotes() || m.live() && m.round.advance() {
		continue
	}
	m.chronicle.chart(m.seats.all, m.clock.play-m.game.began)
	if !m.live() {
		return
	}
	m.round.ask()
	if m.races.due && m.deals.open == nil {
		m.round.openRace()
	}
}

// Deadline is when the state next changes with nobody moving.
func (m *Match) Deadline() (at time.Duration, ok bool) {
	onClock := func(t time.Duration) {
		if t > m.clock.now && t <= endOfTime && (!ok || t < at) {
			at, ok = t, true
		}
	}
	inPlay := func(t time.Duration) {
		if m.live() {
			onClock(m.clock.fromPlay(t))
		}
	}
	m.votes.timers(onClock, inPlay)
	for _, s := range m.seats.all {
		onClock(s.mutedUntil)
		inPlay(s.waitUntil)
	}
	if m.live() {
		inPlay(m.round.dealAt)
		inPlay(m.round.heldUntil())
		inPlay(m.round.callUntil)
		m.round.flow.timers(inPlay)
	}
	return at, ok
}

// Race counts the changes that players race to react to.
func (m *Match) Race() int { return m.races.current }

// Finished counts the games that have ended at this table.
func (m *Match) Finished() int { return m.finished }

// TakeNews returns what has happened since it was last called. News is not part
// of the hashed state.
func (m *Match) TakeNews() (news []News) {
	news, m.news.items = m.news.items, nil
	return news
}

func (m *Match) enoughPlayers() bool { return m.seats.count((*seat).taken) >= m.next.minSeats() }

func (m *Match) beginGame() {
	m.game = gameState{stage: running, number: m.game.number + 1}
	m.rules, m.setup = m.next, m.nextSetup
	m.chronicle.beginGame(m.seats.all, m.Race()+1)
	m.votes.clear(voteRematch)
	for _, s := range m.seats.all {
		s.tally, s.active = tally{}, m.clock.play
	}
	m.beginRound()
}

func (m *Match) beginRound() {
	m.game.round++
	m.deals.decks++
	mayDeal := (*seat).taken
	if m.rules.Rounds == RoundsEach {
		mayDeal = (*seat).yetToDeal
	}
	dealer := m.seats.all[m.seats.leftOf(m.round.dealer, mayDeal)]
	dealer.tally.dealt = true
	news := News{Text: "The game begins."}
	if m.rounds() > 1 {
		round := fmt.Sprintf("Round %d of %d: ", m.game.round, m.rounds())
		news = News{Text: round + dealer.name + " deals.", Other: dealer.index, ToOther: round + "you deal."}
	}
	m.news.tell(nil, news)
	m.round = m.round.next(dealer.index)
}

// rounds is how many rounds this game has, as far as can be told now.
func (m *Match) rounds() int {
	switch {
	case m.rules.Rounds != RoundsEach:
		return m.rules.Rounds
	case m.game.stage == ended:
		return m.game.round
	}
	return m.game.round + m.seats.count((*seat).yetToDeal)
}

// closeRound follows a round that has ended with the next one, or with the end
// of the game. It reports whether it did.
func (m *Match) closeRound() bool {
	outcome := m.round.outcome
	if outcome == undecided {
		return false
	}
	m.round.outcome = undecided
	m.round.flow.end()
	standings := m.chronicle.endRound(m.seats.all)
	if more := m.game.round < m.rounds(); outcome == playedOut && more && m.enoughPlayers() {
		m.news.tell(nil, News{Event: RoundOver, Text: fmt.Sprintf("After round %d: %s.", m.game.round, standings)})
		m.beginRound()
	} else {
		m.endGame(more || outcome == givenUp)
	}
	return true
}

func (m *Match) endGame(early bool) {
	m.finished++
	m.clock.paused, m.races.due, m.round.dealAt = false, false, 0
	m.round.endCall()
	m.round.forgetBoard()
	m.votes.clear(votePause, voteEnd)
	m.news.tell(nil, News{Event: GameOver, Text: m.game.end(m.rules, m.seats.all, m.clock.play, early)})
	m.chronicle.endGame(m.game.number, m.rules, m.seats.all)
	m.seatNewcomers()
}

// countVotes carries out one vote that has passed, and reports whether it did.
func (m *Match) countVotes() bool {
	for b := range ballots {
		if m.carried(b) {
			m.votes.clear(b)
			m.enact(b)
			return true
		}
		m.votes.expire(b)
	}
	s := m.votes.kicked()
	if s != nil {
		m.changeStatus(s.putOut)
		m.seatNewcomers()
	}
	return s != nil
}

// carried reports whether a vote has its support, and can be carried out now.
func (m *Match) carried(b ballot) bool {
	if m.votes.cast(b) == 0 {
		return false
	}
	v := m.votes.count(b)
	enough := v.For >= v.Need
	switch b {
	case voteNoSet:
		return enough && m.live() && !m.round.call.made()
	case voteHint:
		return (enough || m.rules.Practice) && m.live()
	case voteRematch:
		return (enough || m.votes.ranOut(b)) && m.enoughPlayers()
	case votePause:
		return enough || m.clock.paused && m.votes.ranOut(b)
	}
	return enough
}

func (m *Match) enact(b ballot) {
	switch b {
	case voteNoSet:
		m.game.noteMissed(m.round.flow.claims())
		m.round.flow.agreeNone()
	case voteHint:
		m.round.hint()
	case votePause:
		m.round.togglePause()
	case voteEnd:
		m.news.notice(nil, "The game was ended by vote.")
		m.round.outcome = givenUp
	case voteRematch:
		m.beginGame()
	}
}
