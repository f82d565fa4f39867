package engine

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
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

// stage is a Phase without the two that only interrupt play.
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
	hinted bool
	early  bool
	missed [][]Card
}

// need refuses a move that belongs to another stage.
func (g *gameState) need(s stage) error {
	return when(g.stage != s, [...]string{errNotStarted.Error(), "the game is under way", "the game is over"}[g.stage])
}

// tally is one seat's part in one game.
type tally struct {
	played    bool
	dealt     bool // it has been the dealer
	won       bool
	died      bool // in the latest round
	score     int
	penalties int
	fines     int
	fastest   time.Duration
	times     []time.Duration
	timesHash [32]byte // chains every time recorded, so Hash need not read them
}

// record scores a set.
func (t *tally) record(reaction time.Duration) {
	t.score++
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

// end marks the winners, and returns the sentence that names them.
func (g *gameState) end(rules Rules, seats []*seat, now time.Duration, early bool) string {
	g.stage, g.early = ended, early
	if g.shown {
		g.took = now - g.began
	}
	var best []*seat
	for _, s := range seats {
		lostAlone := rules.Solo && (g.early || s.tally.penalties > 0)
		// Ending a game at once, or sleeping through it, is no way to win it.
		emptyHanded := (g.early || s.alertness == skipped) && s.tally.score <= 0
		s.waitUntil, s.alertness = 0, awake
		// In Tactical, dying or leaving can end the round.
		fled := s.tally.died || rules.Mode == Tactical && rules.Version != 1 && s.status() == game.Left
		switch {
		case !s.tally.played || lostAlone || fled || emptyHanded || s.status() == game.Out:
		case len(best) == 0 || s.tally.score > best[0].tally.score:
			best = []*seat{s}
		case s.tally.score == best[0].tally.score:
			best = append(best, s)
		}
	}
	var names []string
	for _, s := range best {
		s.tally.won, s.wins, names = true, s.wins+1, append(names, s.name)
	}
	switch len(best) {
	case 0:
		if rules.Solo && !early {
			return "The game is lost, with " + "penalties not worked off."
		}
		return "The game is over."
	case 1:
		return fmt.Sprintf("%s wins with %d.", names[0], best[0].tally.score)
	}
	return fmt.Sprintf("%s share the win with %d.", list(names, "and"), best[0].tally.score)
}

func (g *gameState) noteMissed(claims [][]Card) {
	for _, claim := range claims {
		if indexOfSet(g.missed, claim) < 0 && len(g.missed) < maxMissed {
			g.missed = append(g.missed, claim)
		}
	}
}

func (g *gameState) result(rules Rules, seats []*seat) *Result {
	r := &Result{Early: g.early, Took: g.took, Missed: cloneSets(g.missed)}
	for i, s := range seats {
		if s.tally.won {
			r.Winners = append(r.Winners, i)
		}
		r.Fastest = append(r.Fastest, s.tally.fastest)
		r.Median = append(r.Median, s.tally.median())
	}
	r.Lost = rules.Solo && len(r.Winners) == 0
	r.Record = !r.Lost && !g.early && !g.hinted && !rules.Practice
	return r
}
