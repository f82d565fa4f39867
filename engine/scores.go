package engine

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"time"

	"lanset/engine/game"
	"lanset/engine/internal/words"
)

const (
	// maxTimes is how many of a seat's latest reactions make its median. It
	// keeps a long game's memory flat.
	maxTimes = 128
	// maxMissed is how many missed sets a result lists.
	maxMissed = 24
	// A runaway is a race of at least runawaySets sets, of which one player took three in four.
	runawaySets = 6
)

// stage is a Phase without those that only interrupt play.
type stage uint8

const (
	gathering stage = iota
	running
	ended
)

// gameState starts afresh with each game.
type gameState struct {
	stage  stage
	number int
	round  int
	shown  bool          // its first cards have been dealt
	began  time.Duration // in play
	took   time.Duration
	missed [][]Card
	teams  []Team // best first

	hinted, early, timeUp, counts bool
}

// need refuses a move that belongs to another stage.
func (g *gameState) need(s stage) error {
	return when(g.stage != s,
		[...]string{"the game has not started", "the game is under way", "the game is over"}[g.stage])
}

// tally is one seat's part in one game.
type tally struct {
	played bool
	gentle bool // it played so
	dealt  bool // it has been the dealer
	won    bool
	died   bool // in the latest round

	score, sets, wrong, penalties, fines int

	fastest   time.Duration
	times     []time.Duration
	timesHash [32]byte // chains every time recorded, so Hash need not read them

	ranking
}

// ranking is the part of a tally that follows from the scores, and is only shown.
type ranking struct {
	result      int // the score that it is placed by: its own, or its team's
	place       int
	ahead       int  // how many players are placed above it
	barred      bool // the game has ended so that it cannot win
	lastPlace   int  // when this round began
	roundStart  int  // the score then
	lastRound   int  // the points won in the round that ended last
	charted     int  // the score at its last Point
	hard, close int  // see evening.Entry
}

// record scores a set.
func (t *tally) record(reaction time.Duration, points int) {
	t.score, t.sets = t.score+points, t.sets+1
	reaction = max(reaction, time.Microsecond) // zero stands for no set
	t.fastest = min(reaction, cmp.Or(t.fastest, reaction))
	t.times = slices.Delete(t.times, 0, max(0, len(t.times)+1-maxTimes))
	t.times = append(t.times, reaction)
	t.timesHash = sha256.Sum256(binary.AppendVarint(t.timesHash[:], int64(reaction)))
}

func (t *tally) median() time.Duration {
	n := len(t.times)
	if n == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(t.times))
	return (sorted[(n-1)/2] + sorted[n/2]) / 2
}

func (t *tally) beginRound() { t.roundStart, t.lastPlace = t.score, t.place }

func (s *seat) played() bool { return s.tally.played }

// endRound returns the scores in words, best first.
func endRound(seats seating) string {
	ranked := seats.players()
	slices.SortStableFunc(ranked, func(a, b *seat) int { return b.tally.score - a.tally.score })
	return strings.Join(each(ranked, func(s *seat) string {
		s.tally.lastRound = s.tally.score - s.tally.roundStart
		return fmt.Sprint(s.Name, " ", s.tally.score)
	}), ", ")
}

// place ranks the teams and the players as the scores stand. Once the game is over,
// those who cannot win come last.
func (g *gameState) place(rules Rules, seats seating) {
	players := seats.players()
	g.teams = rankTeams(rules, choose(g.stage == gathering, filter(seats, (*seat).plays), players))
	teamOf := func(s *seat) int { return slices.IndexFunc(g.teams, func(t Team) bool { return t.Number == s.team }) }
	for _, s := range players {
		if s.tally.result = s.tally.score; teamOf(s) >= 0 {
			s.tally.result = g.teams[teamOf(s)].Score
		}
		s.tally.barred = g.stage == ended && !g.mayWin(rules, s)
	}
	for _, s := range players {
		t := &s.tally
		t.ahead = players.count(func(other *seat) bool {
			return choose(other.tally.barred == t.barred, other.tally.result > t.result, t.barred)
		})
		if t.place = t.ahead + 1; teamOf(s) >= 0 && !t.barred {
			t.place = g.teams[teamOf(s)].Place
		}
	}
}

// mayWin reports whether a player can win the game that has just ended.
func (g *gameState) mayWin(rules Rules, s *seat) bool {
	lostAlone := rules.Solo && (g.early || s.tally.penalties > 0)
	// Ending a game early, or sleeping through it, is no way to win it.
	emptyHanded := (g.early || s.alertness == skipped) && s.tally.result <= 0
	// In Tactical, dying or leaving can end the round.
	fled := s.tally.died || rules.tactical() && !rules.first() && s.Status() == game.Left
	return !lostAlone && !emptyHanded && !fled && s.Status() != game.Out
}

// end marks the winners, and returns the sentence that names them.
func (g *gameState) end(rules Rules, seats seating, now time.Duration) string {
	g.stage, g.took = ended, choose(g.shown, now-g.began, 0)
	g.place(rules, seats)
	var winners []string
	var score int
	for _, s := range seats.players() {
		t := &s.tally
		if t.won = t.ahead == 0 && !t.barred && (g.counts || rules.legacy()); t.won {
			winners, score = append(winners, s.Name), t.result
		}
	}
	for _, s := range seats {
		s.waitUntil, s.alertness = 0, awake
	}
	switch {
	case len(winners) == 0 && rules.Solo && !g.early && g.counts:
		return "The game is lost, with penalties not worked off."
	case len(winners) == 0:
		return "The game is over."
	case len(winners) == 1:
		return fmt.Sprintf("%s wins with %d.", winners[0], score)
	}
	return fmt.Sprintf("%s share the win with %d.", words.List(winners, "and"), score)
}

func (g *gameState) noteMissed(claims [][]Card) {
	for _, claim := range claims {
		if indexOfSet(g.missed, claim) < 0 && len(g.missed) < maxMissed {
			g.missed = append(g.missed, claim)
		}
	}
}

func (g *gameState) result(rules Rules, seats seating, viewer *seat) *Result {
	r := &Result{Early: g.early, TimeUp: g.timeUp, Counts: g.counts, Took: g.took, Missed: cloneSets(g.missed)}
	var sets, most int
	for i, s := range seats {
		if s.tally.won {
			r.Winners = append(r.Winners, i)
		}
		r.Fastest = append(r.Fastest, choose(rules.timed(), s.tally.fastest, 0))
		r.Median = append(r.Median, choose(rules.timed(), s.tally.median(), 0))
		sets, most = sets+s.tally.sets, max(most, s.tally.sets)
	}
	aided := g.hinted || rules.Practice || viewer != nil && viewer.tally.gentle
	r.Lost = rules.Solo && len(r.Winners) == 0
	r.Record = g.counts && !r.Lost && !g.early && !g.timeUp && !aided
	couldBeEven := rules.sharedRace() && !rules.Even && len(seats.players()) > 1
	r.Runaway = couldBeEven && sets >= runawaySets && 4*most >= 3*sets
	return r
}
