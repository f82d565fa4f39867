package engine

import (
	"cmp"
	"time"

	"lanset/engine/game"
)

// endOfTime caps the clock, so that adding a timer to it never overflows.
const endOfTime = time.Duration(1) << 61

// racesKept is how many races' opening times are remembered, to time a claim
// that was made before the latest cards were shown.
const racesKept = 8

// stage is a Phase without the two that only interrupt play.
type stage uint8

const (
	gathering stage = iota
	running
	ended
)

// Match is one table: its seats, and the games played there one after another.
// It is not safe for concurrent use.
type Match struct {
	rules Rules
	setup string // the rules, encoded
	peers []peer
	seats []*seat

	// There are two clocks. Timers of the cards run on now, which a pause by
	// vote stops. Votes and chat run on clock, and so does all that is exported.
	clock time.Duration
	now   time.Duration
	stamp time.Duration // the latest call's own time, which may lie before clock

	race    int
	opened  [racesKept]time.Duration // by race, modulo racesKept
	stirred bool                     // the board changed, so a race is to open

	stage    stage
	paused   bool
	motions  [ballots]time.Duration // when each standing vote runs out
	finished int
	dealer   int
	decks    int
	want     *request

	game  gameState
	round roundState
	mode  mode
	// How the previous round's cards were last seen, and who won its last set,
	// for the claims that arrive after it has ended.
	before    sightings
	beforeWin mark

	news []News
}

var _ game.Machine = (*Match)(nil)

// New opens an empty table.
func New(rules Rules) (*Match, error) {
	if err := rules.Check(); err != nil {
		return nil, err
	}
	m := &Match{rules: rules.normal(), setup: string(rules.Encode()), dealer: NoSeat}
	m.mode = newMode(m)
	return m, nil
}

// Apply plays one final move, after whatever was due by its time. An illegal
// move only passes time.
func (m *Match) Apply(mv game.Move) {
	m.advanceTo(mv.At)
	w, err := decodeMove(mv.Body)
	if err != nil || !m.hasSeat(w.Seat) || m.seats[w.Seat].peer != mv.Peer {
		return
	}
	race := max(0, min(mv.Race, m.race, cmp.Or(w.Race, m.race)))
	do, err := m.plan(move{wireMove: w, race: race, at: m.stamp, peek: peekAt(mv.Opened)})
	if err != nil {
		return
	}
	// The last two are sent by the program, so they do not show that anyone is there.
	if m.stage == running && w.Verb != DoNote && w.Verb != DoAutoplay {
		m.seats[w.Seat].active = m.now
	}
	do()
	m.settle()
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

func (m *Match) advanceTo(at time.Duration) {
	m.tick(at)
	m.settle()
}

func (m *Match) tick(at time.Duration) {
	m.stamp = max(0, min(at, endOfTime))
	passed := max(0, m.stamp-m.clock)
	m.clock += passed
	if !m.paused {
		m.now += passed
	}
}

// settle plays out all that follows with nobody moving. Each step looks at the
// state and not at what led to it, so no order of events can skip one.
func (m *Match) settle() {
	m.expireWaits()
	for m.countVotes() || m.live() && (m.expireCall() || m.mode.advance()) {
		continue
	}
	if !m.live() {
		return
	}
	m.ask()
	if m.stirred && m.want == nil {
		m.openRace()
	}
}

// live reports whether cards are in play and the timers run.
func (m *Match) live() bool { return m.stage == running && !m.paused }

func (m *Match) expireWaits() {
	for _, s := range m.seats {
		if s.waitUntil <= m.now {
			s.waitUntil = 0
		}
		if s.mutedUntil <= m.clock {
			s.mutedUntil = 0
		}
	}
}

// Deadline is when the state next changes with nobody moving.
func (m *Match) Deadline() (at time.Duration, ok bool) {
	onClock := func(t time.Duration) {
		if t > m.clock && t <= endOfTime && (!ok || t < at) {
			at, ok = t, true
		}
	}
	inPlay := func(t time.Duration) {
		if m.live() {
			onClock(m.onClock(t))
		}
	}
	for _, until := range m.motions {
		onClock(until)
	}
	voting := m.cast(voteNoSet)+m.cast(voteHint)+m.cast(votePause) > 0
	for _, s := range m.seats {
		onClock(s.mutedUntil)
		onClock(s.kickUntil)
		inPlay(s.waitUntil)
		if voting && m.status(s) == game.Present {
			inPlay(s.active + idleAfter)
		}
	}
	if m.round.call.made() {
		inPlay(m.round.callUntil)
	}
	if m.live() {
		m.mode.timers(inPlay)
	}
	return at, ok
}

// onClock turns a time of play into a time on the game clock. Zero, which
// stands for no timer, stays zero.
func (m *Match) onClock(t time.Duration) time.Duration {
	if t == 0 {
		return 0
	}
	return t + m.clock - m.now
}

// Race counts the changes that players race to react to.
func (m *Match) Race() int { return m.race }

func (m *Match) openRace() {
	m.race++
	m.opened[m.race%racesKept] = m.stamp
	m.stirred = false
	m.forgetBoard()
}

// forgetBoard drops the votes and hints that were about the cards as they lay.
func (m *Match) forgetBoard() {
	m.round.hints = 0
	m.clearVotes(voteNoSet)
	m.clearVotes(voteHint)
}

// Finished counts the games that have ended at this table.
func (m *Match) Finished() int { return m.finished }
