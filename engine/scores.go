package engine

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"lanset/engine/game"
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
	t.fastest = sooner(t.fastest, reaction)
	t.times = append(slices.Delete(t.times, 0, max(0, len(t.times)+1-maxTimes)), reaction)
	t.timesHash = sha256.Sum256(binary.AppendVarint(t.timesHash[:], int64(reaction)))
}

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
	var teams [maxTeams + 1]Team // by number; one that is not ranked has no Place
	for _, team := range g.teams {
		teams[team.Number] = team
	}
	for _, s := range players {
		team := teams[s.team]
		s.tally.result = choose(team.Place == 0, s.tally.score, team.Score)
		s.tally.barred = g.stage == ended && !g.mayWin(rules, s)
	}
	for _, s := range players {
		t := &s.tally
		t.ahead = players.count(func(other *seat) bool {
			return choose(other.tally.barred == t.barred, other.tally.result > t.result, t.barred)
		})
		t.place = cmp.Or(choose(t.barred, 0, teams[s.team].Place), t.ahead+1)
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

// ending is the sentence that names a game's winners.
func (g *gameState) ending(rules Rules, p Played) string {
	if len(p.Winners) > 0 {
		win := choose(len(p.Winners) == 1, "wins", "share the win")
		return fmt.Sprintf("%s %s with %d.", english.WordSeries(p.Winners, "and"), win, p.Score)
	}
	lost := rules.Solo && !g.early && g.counts
	return choose(lost, "The game is lost, with penalties not worked off.", "The game is over.")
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
		r.Median = append(r.Median, choose(rules.timed(), twiceMedian(s.tally.times)/2, 0))
		sets, most = sets+s.tally.sets, max(most, s.tally.sets)
	}
	aided := g.hinted || rules.Practice || viewer != nil && viewer.tally.gentle
	r.Lost = rules.Solo && len(r.Winners) == 0
	r.Record = g.counts && !r.Lost && !g.early && !g.timeUp && !aided
	couldBeEven := rules.sharedRace() && !rules.Even && len(seats.players()) > 1
	r.Runaway = couldBeEven && sets >= runawaySets && 4*most >= 3*sets
	return r
}
