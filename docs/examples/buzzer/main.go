// Command buzzer is a race: a light comes on, and the quickest to buzz wins.
package main

import (
	"fmt"
	"time"

	"lanset/cmd/kit"
	"lanset/engine/game"
)

var buzzers = kit.Game{Kind: "buzzer", New: func() kit.Rules {
	return &buzzer{Turns: game.Turns{Least: 2, Most: 8}}
}}

func main() { buzzers.Main() }

type buzzer struct {
	game.Turns
	race          int // 1 once the light is on
	lightAt, took time.Duration
}

func (b *buzzer) Race() int { return b.race }

func (b *buzzer) Deadline() (time.Duration, bool) { return b.lightAt, b.Started && b.race == 0 }

func (b *buzzer) Apply(m game.Move) {
	switch {
	case b.Start(m):
		b.lightAt = m.At + 3*time.Second
	case b.race == 0:
		if b.Started && m.At >= b.lightAt {
			b.race = 1
		}
	case m.Race == 1 && string(m.Body) == "buzz" && !b.Over:
		b.Turn, b.Over, b.took = m.Peer, true, m.At-b.lightAt
	}
}

func (b *buzzer) Hash() [32]byte { return game.Digest(*b) }

func (b *buzzer) View(int, game.Peek) (v kit.View) {
	switch v.Text = "Wait for it."; {
	case b.MayStart():
		v.Offer("start")
	case b.Over:
		v.Text = fmt.Sprintf("%s wins, in %d ms.", b.Name(), b.took.Milliseconds())
	case b.race == 1:
		v.Text = "Now!"
		v.Offer("buzz")
	}
	return v
}
