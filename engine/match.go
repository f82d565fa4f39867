package engine

import (
	"fmt"
	"slices"
	"time"

	"lanset/engine/internal/evening"
	"lanset/engine/seats"
)

// maxGames is how many games the scoreboard lists.
const maxGames = 32

// Match is one table: its seats, and the games played there one after another.
// It is not safe for concurrent use.
type Match struct {
	table
	round *round
	votes voting
	game  gameState
	book  evening.Book
	games []Played // the latest

	next       Rules // of the next game; the same as rules, unless a game has ended
	teamsFixed bool  // someone has chosen a team, so they are not dealt again
	finished   int
	openedOld  bool // under rules of version 1 or 2
}

// New opens an empty table.
func New(rules Rules) (*Match, error) {
	if err := rules.Check(); err != nil {
		return nil, err
	}
	m := &Match{openedOld: rules.normal().legacy()}
	m.roster = seats.New(m)
	m.roster.Legacy = m.openedOld
	m.votes = voting{table: &m.table, game: &m.game}
	m.setNext(rules.normal())
	return m, nil
}

// setNext sets the next game's rules, which in the lobby are the table's.
func (m *Match) setNext(rules Rules) {
	m.next = rules
	if m.game.stage == gathering {
		m.rules = rules
		m.round = newRound(&m.table)
	}
}

// live reports whether cards are in play and the timers run.
func (m *Match) live() bool { return m.game.stage == running && !m.clock.paused }

func (m *Match) advanceTo(at time.Duration) {
	m.clock.tick(at)
	m.roster.Tick(m.clock.now)
	m.settle()
}

// catchUp is advanceTo for cards and rosters. They come at the table's time, and do not
// show that the moves stamped before it are all in.
func (m *Match) catchUp(at time.Duration) {
	if at <= m.clock.now && !m.rules.legacy() {
		at = m.clock.stamp
	}
	m.advanceTo(at)
}

// settle plays out all that follows with nobody moving. Each step looks at the
// state and not at what led to it, so no order of events can skip one.
func (m *Match) settle() {
	m.seats.expireWaits(&m.clock)
	for m.lineUp() || m.closeRound() || m.countVotes() || m.live() && m.round.advance() {
		continue
	}
	if m.game.stage != ended {
		m.game.place(m.rules, m.seats)
		m.story.chart(m.seats, m.clock.play-m.game.began)
	}
	if !m.live() {
		return
	}
	m.round.ask()
	if m.races.due && m.asked == nil {
		m.round.openRace()
	}
}

// lineUp seats those who wait, gives each player a team and a part in the game, and
// starts a table that has filled. It reports whether that started a game.
func (m *Match) lineUp() bool {
	if m.rules.legacy() {
		return false
	}
	stage := m.game.stage
	m.seatNewcomers()
	dealTeams(m.seats, m.next.Teams, &m.book)
	for _, s := range m.seats {
		if m.game.stage == running && s.present() && s.plays() && (s.hand.in || !m.rules.tactical()) {
			s.tally.played, s.tally.gentle = true, s.gentle
		}
	}
	return stage != m.game.stage
}

// Deadline is when the state next changes with nobody moving.
func (m *Match) Deadline() (at time.Duration, ok bool) {
	onClock := func(t time.Duration) {
		if t > m.clock.now && t <= endOfTime {
			at = sooner(at, t)
		}
	}
	inPlay := func(t time.Duration) {
		if m.live() {
			onClock(m.clock.fromPlay(t))
		}
	}
	givesWay, _ := m.roster.Deadline()
	onClock(givesWay)
	m.votes.timers(onClock, inPlay)
	for _, s := range m.seats {
		onClock(s.mutedUntil)
		onClock(s.busyUntil)
	}
	if m.live() {
		m.round.timers(inPlay)
	}
	return at, at != 0
}

// Race counts the changes that players race to react to.
func (m *Match) Race() int { return m.races.current }

// Finished counts the games that have ended at this table.
func (m *Match) Finished() int { return m.finished }

// TakeNews returns what has happened since it was last called. News is not part
// of the hashed state.
func (m *Match) TakeNews() (news []News) {
	news, m.news = m.news, nil
	return news
}

// needPlayers refuses a game that too few would play.
func (m *Match) needPlayers() error {
	return when(m.seats.count((*seat).plays) < m.next.minSeats(), choose(m.next.tactical(),
		"Tactical needs two players: wait for another, or add a bot", "nobody is there to play"))
}

func (m *Match) beginGame() {
	m.game = gameState{stage: running, number: m.game.number + 1}
	m.rules = m.next
	m.votes.clear(voteRematch)
	for _, s := range m.seats {
		s.tally, s.active = tally{}, m.clock.play
		s.team = choose(m.teamsFixed, s.team, 0)
	}
	m.story = story{firstRace: m.Race() + 1, race: make([]Point, 0, maxPoints)}
	m.beginRound()
}

func (m *Match) beginRound() {
	m.game.round++
	mayDeal := choose(m.rules.Rounds == RoundsEach, (*seat).yetToDeal, (*seat).plays)
	dealer := m.seats[m.seats.leftOf(m.round.dealer, mayDeal)]
	dealer.tally.dealt = true
	news, countdown := News{Text: "The game begins."}, m.rules.Countdown
	switch count := fmt.Sprintf("%d of %d", m.game.round, m.rounds()); {
	case m.rules.party():
		news.Text, countdown = "Board "+count+".", choose(m.game.round == 1, countdown, 0)
	case m.rounds() > 1:
		round := "Round " + count + ": "
		news = News{Text: round + dealer.Name + " deals.", Other: dealer.Seat, ToOther: round + "you deal."}
	}
	m.tell(nil, news)
	for _, s := range m.seats {
		t := &s.tally
		t.roundStart, t.lastPlace = t.score, t.place
		t.played = t.played || m.rules.legacy() && s.taken()
	}
	m.round = m.round.next(dealer.Seat, countdown)
}

// rounds is how many rounds this game has, as far as can be told now.
func (m *Match) rounds() int {
	switch {
	case m.rules.party():
		return m.rules.Boards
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
	m.round.close()
	m.game.place(m.rules, m.seats)
	standings := endRound(m.seats)
	if more := m.game.round < m.rounds(); outcome == playedOut && more && m.needPlayers() == nil {
		text := fmt.Sprintf("After %s %d: %s.", choose(m.rules.party(), "board", "round"), m.game.round, standings)
		m.event(nil, RoundOver, text)
		m.beginRound()
	} else {
		m.game.timeUp = outcome == timeUp
		m.endGame(outcome == givenUp || outcome == playedOut && more)
	}
	return true
}

// halfPlayed reports whether half of the game's cards, or of its time, are gone.
func (m *Match) halfPlayed() bool {
	deck := len(m.rules.deck().Cards)
	played := (m.game.round-1)*deck + choose(m.round.complete, deck, len(m.round.spent))
	return 2*played >= m.rounds()*deck || m.clock.beyondLimit(m.clock.play+m.rules.TimeLimit/2)
}

func (m *Match) endGame(early bool) {
	m.finished++
	claimed := m.seats.count(func(s *seat) bool { return s.tally.sets+s.tally.wrong > 0 }) > 0
	m.game.early, m.game.counts = early, claimed && (!early || m.halfPlayed() || m.rules.Class)
	m.clock.paused, m.clock.byTeacher, m.clock.limit = false, false, 0
	m.votes.clear(votePause, voteEnd)
	m.game.stage, m.game.took = ended, choose(m.game.shown, m.clock.play-m.game.began, 0)
	m.game.place(m.rules, m.seats)
	m.story.chart(m.seats, m.game.took)
	m.event(nil, GameOver, m.game.ending(m.rules, m.enterGame()))
	for _, s := range m.seats {
		s.waitUntil, s.alertness = 0, awake
	}
	m.seatNewcomers()
}

// enterGame marks the winners of the game that has just ended, and adds it to the evening.
func (m *Match) enterGame() Played {
	played, players := Played{Number: m.game.number, Way: m.rules.Way().Name}, m.seats.players()
	for _, s := range players {
		t, total := &s.tally, m.book.Enter(s.Player)
		if m.game.counts {
			total.Stars += 1 + players.count(func(other *seat) bool { return other.tally.ahead > t.ahead })
		}
		if t.won = t.ahead == 0 && !t.barred && (m.game.counts || m.rules.legacy()); t.won {
			total.Wins++
			played.Winners, played.Score = append(played.Winners, s.Name), t.result
		}
		total.Points += t.score
		total.Sets += t.sets
		total.Wrong += t.wrong
		total.Hard += t.hard
		total.Close += t.close
		if m.rules.timed() {
			total.Fastest = sooner(total.Fastest, t.fastest)
		}
	}
	m.book.Update()
	m.games = append(slices.Clone(m.games[max(0, len(m.games)+1-maxGames):]), played) // views share the old
	return played
}

func (m *Match) setPaused(paused, byTeacher bool) {
	m.clock.byTeacher = byTeacher
	m.votes.clear(votePause)
	if m.clock.paused == paused {
		return
	}
	m.clock.paused = paused
	m.notice(nil, choose(paused, "The game is paused.", "The game goes on."))
	if !paused && m.round.dealt > 0 {
		m.races.open(m.raceStart())
		m.votes.clear(voteNoSet, voteHint)
	}
}

// countVotes carries out one vote that has passed, and reports whether it did.
func (m *Match) countVotes() bool {
	m.votes.timeRematch()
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
		m.roster.PutOut(s.Player)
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
		return (enough || m.votes.ranOut(b)) && m.needPlayers() == nil && !m.seats.anyBusy()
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
		m.game.hinted = true
		m.round.hint(nil)
	case votePause:
		m.setPaused(!m.clock.paused, false)
	case voteEnd:
		m.round.giveUp("The game was ended by vote.")
	case voteRematch:
		m.beginGame()
	}
}
