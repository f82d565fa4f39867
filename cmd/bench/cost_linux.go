package main

import (
	"fmt"
	"os"
	"time"
)

// idle watches a table at which nobody finds anything.
func idle() {
	const period = 30 * time.Second
	t := newTable(tableSize, 0)
	t.seat("--auto-deal", "off").say(start)
	time.Sleep(5 * time.Second)
	var before []time.Duration
	for _, p := range t.peers {
		before = append(before, p.cpu())
		p.sent.Store(0)
	}
	time.Sleep(period)
	var cpu, sent, resident float64
	for i, p := range t.peers {
		cpu, sent = max(cpu, (p.cpu()-before[i]).Seconds()), max(sent, float64(p.sent.Load()))
		resident = max(resident, p.resident())
	}
	fmt.Printf("the busiest of %d idle peers: %.2f%% of a core, sends %.0f bytes a second, %.1f MB resident\n",
		tableSize, 100*cpu/period.Seconds(), sent/period.Seconds(), resident)
}

// evening has four peers play 200 games, and follows one peer's costs over ten at a time.
// Then one more joins, and all leave at once.
func evening() {
	t := newTable(4, 0)
	p := t.seat("--auto-deal", "0s")
	p.say(start)
	for games := 10; games <= 200; games += 10 {
		cpu, written, claims := p.cpu(), p.written(), 0
		for range 10 {
			claims += t.playGame()
		}
		fmt.Printf("game %3d: %v of CPU for a claim, %.1f MB resident; wrote %.1f MB, and %.0f MB in all\n",
			games, (p.cpu()-cpu)/time.Duration(claims), p.resident(), p.written()-written, p.written())
	}
	began := time.Now()
	late := t.lanset("join", p.addr)
	var saved string
	t.wait("the latecomer is seated", func() bool {
		saved = p.latest["saved"].Path
		return t.seesAll(late)
	})
	fmt.Println("joining takes", time.Since(began))

	began = time.Now()
	for _, p := range t.peers {
		p.say(`{"do":"leave"}`)
	}
	fmt.Println("all leaving takes", t.last(goodbye, began))

	began = time.Now()
	command(program, "verify", saved)
	fmt.Println("verify takes", time.Since(began), "for", must(os.Stat(saved)).Size(), "bytes")
}

// playGame takes every set of a game, which it starts if the last is over.
func (t *table) playGame() (claims int) {
	if _, state := t.nextSet(); state.Phase == "over" {
		for _, p := range t.peers {
			p.say(`{"do":"rematch"}`)
		}
		t.waitForAll("play again", func(p *peer) bool { return p.state.Phase == "playing" })
	}
	for set, state := t.nextSet(); state.Phase != "over"; set, state = t.nextSet() {
		time.Sleep(10 * time.Millisecond) // or the peers would run into their limit on events, after twenty games
		began := time.Now()
		t.peers[claims%len(t.peers)].claim(set)
		t.last(newCards, began)
		claims++
	}
	return claims
}
