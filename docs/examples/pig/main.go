// Command pig is the dice game Pig for a LAN. Roll to add to the pot, or hold to
// score it; a 1 loses the pot. The first to 100 wins.
package main

import (
	"fmt"
	"time"

	"lanset/cmd/kit"
	"lanset/engine/game"
)

const goal = 100

var pigs = kit.Game{Kind: "pig", New: func() kit.Rules {
	return &pig{Turns: game.Turns{Least: 1, Most: 8, Latecomers: true, Limit: time.Minute}, scores: map[int]int{}}
}}

func main() { pigs.Main() }

// pig is the state that every peer holds.
type pig struct {
	game.Turns
	dice   game.Dice
	scores map[int]int // by player
	pot    int
	news   string
}

// Apply ignores what is not allowed, since a move may hold anything.
func (p *pig) Apply(m game.Move) {
	switch late := p.TimedOut(m); {
	case p.Start(m) || p.dice.Rolling():
	case late:
		p.pass("runs out of time", m.At)
	case !p.OnTurn(m.Peer):
	case string(m.Body) == "roll":
		p.dice.Roll(6, game.Everyone)
	case string(m.Body) == "hold":
		p.scores[p.Turn] += p.pot
		if p.Over = p.scores[p.Turn] >= goal; !p.Over {
			p.pass(fmt.Sprint("holds at ", p.scores[p.Turn]), m.At)
		}
	}
}

func (p *pig) Want() (game.Request, bool) { return p.dice.Want() }

func (p *pig) Deal(faces []int, at time.Duration) {
	p.dice.Deal(faces)
	die, _ := p.dice.Value(0, nil)
	p.pot, p.news = p.pot+die, fmt.Sprintf("%s rolls %d. ", p.Name(), die)
	if die == 1 {
		p.pass("rolls 1, and loses the pot", at)
	}
}

func (p *pig) pass(why string, at time.Duration) {
	p.pot, p.news = 0, fmt.Sprintf("%s %s. ", p.Name(), why)
	p.Next(at)
}

func (p *pig) Hash() [32]byte { return game.Digest(*p) }

func (p *pig) View(self int, _ game.Peek) (v kit.View) {
	if !p.Started {
		v.Text = fmt.Sprintf("%d at the table.", len(p.Seated()))
		if p.MayStart() {
			v.Offer("start")
		}
		return v
	}
	for i, player := range p.Players {
		v.Show(player.Name, fmt.Sprint(p.scores[i]))
	}
	if p.Over {
		v.Text = fmt.Sprintf("%s wins with %d.", p.Name(), p.scores[p.Turn])
		return v
	}
	v.Show("The pot", fmt.Sprint(p.pot))
	v.Text = p.news + p.Name() + " to roll or hold."
	if p.OnTurn(self) && !p.dice.Rolling() {
		v.Offer("roll")
		v.Offer("hold")
		if v.Auto = "roll"; p.pot >= min(20, goal-p.scores[self]) {
			v.Auto = "hold"
		}
	}
	return v
}
