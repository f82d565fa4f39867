package main

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"lanset/engine/game"
)

const goal, seats = 100, 8

// pig is the state that every peer holds. A player's number is their peer's.
type pig struct {
	game.Base
	dice           game.Dice
	players        []game.Peer
	scores         [seats]int
	turn, pot, won int // won counts finished games: 0 or 1
	started        bool
	news           string
}

func newPig([]byte) (*pig, error) { return &pig{}, nil }

func (p *pig) Roster(peers []game.Peer, _ time.Duration) {
	p.players = slices.Clone(peers[:min(len(peers), seats)])
	if p.waitsFor(p.turn) && p.players[p.turn].Status != game.Present {
		p.pass("is away")
	}
}

// Apply ignores what is not allowed, since a move may hold anything.
func (p *pig) Apply(m game.Move) {
	switch verb := string(m.Body); {
	case verb == "start" && !p.started && m.Peer < len(p.players):
		p.started, p.turn = true, m.Peer
	case !p.waitsFor(m.Peer):
	case verb == "roll":
		p.dice.Roll(6, game.Everyone)
	case verb == "hold":
		p.scores[p.turn] += p.pot
		if p.scores[p.turn] < goal {
			p.pass(fmt.Sprint("holds at ", p.scores[p.turn]))
			return
		}
		p.won, p.news = 1, fmt.Sprintf("%q wins. The scores are %v.", p.players[p.turn].Name, p.scores[:len(p.players)])
	}
}

func (p *pig) Want() (game.Request, bool) { return p.dice.Want() }

func (p *pig) Deal(faces []int, _ time.Duration) {
	p.dice.Deal(faces)
	die, _ := p.dice.Value(0, nil)
	p.pot += die
	p.news = fmt.Sprintf("%q rolls %d, for %d. ", p.players[p.turn].Name, die, p.pot)
	if die == 1 || p.players[p.turn].Status != game.Present {
		p.pass(fmt.Sprintf("rolls %d, and loses the turn", die))
	}
}

// pass ends the turn, and finds the next player who is here.
func (p *pig) pass(why string) {
	p.pot, p.news = 0, fmt.Sprintf("%q %s. ", p.players[p.turn].Name, why)
	for range p.players {
		if p.turn = (p.turn + 1) % len(p.players); p.players[p.turn].Status == game.Present {
			break
		}
	}
}

func (p *pig) waitsFor(peer int) bool {
	return p.started && p.won == 0 && !p.dice.Rolling() && p.turn == peer
}

func (p *pig) Room() int      { return seats - len(p.players) }
func (p *pig) Hash() [32]byte { return sha256.Sum256(fmt.Appendf(nil, "%+v", *p)) }
func (p *pig) Finished() int  { return p.won }

// String is what the screen and the trace show. %q keeps a name from steering a terminal.
func (p *pig) String() string {
	switch {
	case !p.started:
		return fmt.Sprintf("%d at the table: type start.", len(p.players))
	case p.won > 0:
		return p.news
	}
	return fmt.Sprintf("%s%q to roll or hold.", p.news, p.players[p.turn].Name)
}

// view is what one player is shown, and what a robot would play in their place.
type view struct{ text, advice string }

func (p *pig) view(self int, _ game.Peek) view {
	v := view{text: p.String() + "\n"}
	switch {
	case !p.started && len(p.players) >= 2:
		v.advice = "start"
	case !p.waitsFor(self):
	case p.pot >= min(20, goal-p.scores[self]):
		v.advice = "hold"
	default:
		v.advice = "roll"
	}
	return v
}
