package referee

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"lanset/engine"
	"lanset/engine/game"
)

// tally is the referee's own record of one game.
type tally struct {
	players   map[string]*player
	claimed   bool    // there was a claim, right or wrong
	win, call attempt // the latest of each
	rung      int     // the latest board of a party whose bell has
	beganAt   time.Duration

	// Of this round, or this board of a party.
	round, firstRace, deck int
	board                  int // how many cards a full one has
	startupRace            int // the last of Tactical's startup
	dealtAt                time.Duration
	taken                  []engine.Card
}

type player struct {
	played                  bool
	score, penalties, fines int
	call                    attempt
	roundPlayer
}

// roundPlayer is what a new round wipes.
type roundPlayer struct {
	sets, slips int
	dead        bool
	waitUntil   time.Duration
	waiting     *attempt        // a claim or a call that is serving its delay
	found       [][]engine.Card // in a party
}

func newTally() *tally { return &tally{players: map[string]*player{}} }

func (t *tally) of(who string) *player {
	if t.players[who] == nil {
		t.players[who] = &player{}
	}
	return t.players[who]
}

func (p *player) fine(rules engine.Rules, kind string, n int) {
	if slices.Contains(rules.Fines, kind) {
		p.fines += n
	}
}

func (r *referee) checkScores() {
	v, g := r.after, r.game
	if v.Round != g.round {
		g.round, g.firstRace, g.deck, g.dealtAt, g.taken = v.Round, r.before.Race+1, v.Deck, 0, nil
		for _, p := range g.players {
			p.roundPlayer = roundPlayer{}
		}
	}
	if slices.ContainsFunc(r.step.News, func(n engine.News) bool { return n.Event == engine.Bell }) {
		g.rung = r.before.Round
	}
	if v.Phase == engine.Playing {
		g.board, g.dealtAt = cmp.Or(g.board, len(v.Board)), cmp.Or(g.dealtAt, r.play)
	}
	if v.Phase == engine.Playing || v.Deck < g.deck { // the first cards may be out, with more to come
		g.beganAt = cmp.Or(g.beganAt, r.play)
	}
	if !running(v) && !running(r.before) {
		return
	}
	for _, s := range v.Seats {
		if s.Removed {
			continue
		}
		p := g.of(person(s.Name))
		// Whoever comes in the step that ends a game may have come before its end, or after.
		p.played = p.played || (running(v) || s.Played) && s.Status == game.Present && !s.SittingOut && !s.Dead
		p.played = p.played || !running(r.before) && s.Played // and so with whoever goes as it begins
		asked := r.step.Action.Verb == engine.DoNoSet || len(r.before.Votes) > 0
		if soloPenalties(v.Rules) && asked && s.Penalties == p.penalties+1 {
			p.penalties++ // the price of more cards
		}
		r.require(s.Score == p.score && s.Penalties == p.penalties, scores,
			"%s has %d points and %d penalties, and should have %d and %d", s.Name, s.Score, s.Penalties, p.score, p.penalties)
		r.require(s.Dead || !p.dead, penalty, "%s should be out of the round", s.Name)
		// The other fines turn on what a player thought, or could have seen.
		others := slices.ContainsFunc(v.Rules.Fines, func(kind string) bool { return kind != "make" && kind != "harsh" })
		r.require(s.Fines == p.fines || others && s.Fines > p.fines, penalty,
			"%s has %d fines for %d", s.Name, s.Fines, p.fines)
	}
}

// halfPlayed reports whether a game that was cut short had got so far.
func (r *referee) halfPlayed() bool {
	v, g := r.after, r.game
	left := v.Deck + shared(v.Board, v.Board)
	for _, s := range v.Seats {
		left += len(s.Hand)
	}
	part := 1 - float64(left)/float64(g.deck)
	// With no vote, too few were left for the next round.
	voted := slices.ContainsFunc(r.step.News, func(n engine.News) bool { return strings.Contains(n.Text, "by vote") })
	if !voted || g.rung == v.Round {
		part = 1
	} else if v.Rules.Mode == engine.Party {
		part = 0
	}
	timed := v.Rules.TimeLimit > 0 && 2*(r.play-g.beganAt) >= v.Rules.TimeLimit
	return timed || 2*(float64(v.Round-1)+part) >= float64(r.before.Rounds)
}

// canWin is more than any score.
const canWin = 1 << 20

// result is the score that a player is placed by, and whether they may win with it.
func (r *referee) result(seat int) (score int, mayWin bool) {
	v := r.after
	s, p := v.Seats[seat], r.game.of(person(v.Seats[seat].Name))
	// One step may hold much, before the game's end and after it.
	end := slices.IndexFunc(r.step.News, func(n engine.News) bool { return n.Event == engine.GameOver })
	told := func(news []engine.News, words string) bool {
		return slices.ContainsFunc(news, func(n engine.News) bool {
			return n.Seat == seat && strings.Contains(n.Text, words)
		})
	}
	if told(r.step.News[end+1:], " is out.") {
		s.Status = r.before.Seats[seat].Status
	}
	skipped := seat < len(r.before.Seats) && r.before.Seats[seat].Skipped || told(r.step.News, "so is every other")
	if score = p.score; v.Rules.Teams > 0 {
		score = r.teamScore(s.Team)
	}
	emptyHanded := score <= 0 && (v.Result.Early || skipped)
	fled := v.Rules.Mode == engine.Tactical && (p.dead || s.Status == game.Left)
	lostAlone := v.Rules.Solo && (v.Result.Early || p.penalties > 0)
	return score, !emptyHanded && !fled && !lostAlone && s.Status != game.Out
}

func (r *referee) teamScore(team int) (score int) {
	sizes := map[int]int{}
	largest := 0
	for _, s := range r.after.Seats {
		if p := r.game.of(person(s.Name)); p.played {
			sizes[s.Team]++
			largest = max(largest, sizes[s.Team])
			if s.Team == team {
				score += p.score
			}
		}
	}
	if r.after.Rules.Mode == engine.Party {
		return score * largest / sizes[team]
	}
	return score
}

// checkResult names the winners, and adds the game to the evening.
func (r *referee) checkResult() {
	v := r.after
	counts := r.game.claimed && (!v.Result.Early || r.halfPlayed())
	r.require(v.Result.Counts == counts, winners,
		"whether the game counts is %t, and should be %t", v.Result.Counts, counts)
	merits, best := map[int]int{}, canWin/2
	for seat, s := range v.Seats {
		if r.game.of(person(s.Name)).played && !s.Removed {
			score, mayWin := r.result(seat)
			if merits[seat] = score; mayWin {
				merits[seat] += canWin
			}
			best = max(best, merits[seat])
		}
	}
	var won []int
	for seat, merit := range merits {
		who := person(v.Seats[seat].Name)
		gain := total{Games: 1, Points: r.game.of(who).score}
		if counts && merit == best {
			gain.Wins, won = 1, append(won, seat)
		}
		for other := range merits {
			if counts && (merits[other] < merit || other == seat) {
				gain.Stars++
			}
		}
		r.evening[who] = r.evening[who].plus(gain)
	}
	slices.Sort(won)
	r.require(slices.Equal(won, v.Result.Winners), winners, "seats %v win, and %v should", v.Result.Winners, won)
}

// total is one player's evening.
type total struct{ Games, Stars, Points, Wins int }

func (a total) plus(b total) total {
	return total{a.Games + b.Games, a.Stars + b.Stars, a.Points + b.Points, a.Wins + b.Wins}
}

func (r *referee) checkTotals() {
	shown := map[string]total{}
	for _, s := range r.after.Standings {
		shown[person(s.Name)] = shown[person(s.Name)].plus(total{s.Games, s.Stars, s.Points, s.Wins})
	}
	for _, who := range slices.Sorted(maps.Keys(r.evening)) {
		r.require(shown[who] == r.evening[who], totals, "%s has %+v, and should have %+v", who, shown[who], r.evening[who])
	}
}
