package kit

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"lanset/engine/game"
	"lanset/p2p/node"
)

// A rehearsal is a few games of seeded moves, with no network. What comes of them is a table's
// version of the rules, so a change to these numbers or to play keeps old programs out.
const (
	rehearsals, maxSteps = 4, 800
	maxCast              = 16 // players
	timeoutOdds          = 16 // one step in so many lets the deadline pass
)

// prepare rehearses twice, which finds a mistake that would split a real table.
func (g Game) prepare() (*program, error) {
	sum, least, err := g.rehearse()
	if again, _, _ := g.rehearse(); err == nil && again != sum {
		err = errors.New("the same moves gave two different hashes: keep pointers out of Hash, " +
			"and the clock, math/rand and a map's order out of the rules")
	}
	own := node.Game[Rules, View]{Kind: node.Kind(g.Kind), Version: sum, New: g.build, View: see}
	return &program{g, own, least}, err
}

func (g Game) rehearse() (sum string, least int, err error) {
	digest, most := sha256.New(), min(g.New().Room(), maxCast)
	if fmt.Fprint(digest, g.Version); most < 1 {
		return "", 0, errors.New("a new game has no Room for a player")
	}
	least = min(2, most)
	for played := 0; played < rehearsals && err == nil; {
		r := rehearsal{Rules: g.New(), random: rand.New(rand.NewPCG(uint64(played), 0)), decks: map[int]map[int]int{}}
		var stuck bool
		if stuck, err = r.play(least, digest); stuck && played == 0 && least < most {
			least++
		} else {
			played++
		}
	}
	return fmt.Sprintf("%.6x", digest.Sum(nil)), least, err
}

type rehearsal struct {
	Rules
	random *rand.Rand
	decks  map[int]map[int]int // by number and position
	sealed map[int]int
	at     time.Duration
}

// play reports whether the game came to a stop before its end.
func (r *rehearsal) play(players int, digest hash.Hash) (stuck bool, err error) {
	r.Roster(slices.Repeat([]game.Peer{{Name: "player"}}, players), 0)
	for step := 0; step < maxSteps && r.Finished() == 0; step++ {
		r.at += time.Second / 4
		deadline, timed := r.Deadline()
		if request, wanted := r.Want(); wanted {
			r.deal(request)
		} else if move, ok := r.pick(players); ok && (!timed || r.at < deadline && r.random.IntN(timeoutOdds) > 0) {
			r.Apply(move)
		} else if !timed {
			return true, nil
		} else {
			r.at = max(r.at, deadline)
			r.Apply(game.Move{Race: r.Race(), At: r.at})
			if next, timed := r.Deadline(); timed && next <= deadline {
				return false, fmt.Errorf("the game's Deadline stays at %v: "+
					"Apply must move it later or end it, also when the move is empty", deadline)
			}
		}
		state := r.Hash()
		digest.Write(state[:])
	}
	return false, nil
}

func (r *rehearsal) deal(request game.Request) {
	if r.decks[request.Deck] == nil {
		r.decks[request.Deck] = maps.Collect(slices.All(r.random.Perm(max(request.Size, 0))))
	}
	deck, faces := r.decks[request.Deck], slices.Repeat([]int{game.Hidden}, len(request.Draws))
	if request.Sealed {
		r.sealed = deck
	}
	for i, draw := range request.Draws {
		if draw.Holder == game.Everyone {
			faces[i] = deck[draw.Position]
		}
	}
	r.Deal(faces, r.at)
}

// pick takes any move of any player.
func (r *rehearsal) pick(players int) (move game.Move, ok bool) {
	for _, self := range r.random.Perm(players) {
		v := r.View(self, func(position int) (int, bool) { return r.sealed[position], r.sealed != nil })
		if chosen, ok := (View{Moves: v.Moves}).robot(r.random); ok {
			move = game.Move{Peer: self, Body: chosen.body(), Race: r.Race(), At: r.at}
			for _, position := range chosen.Open {
				move.Opened = append(move.Opened, game.Opening{Position: position, Face: r.sealed[position]})
			}
			return move, true
		}
	}
	return move, false
}
