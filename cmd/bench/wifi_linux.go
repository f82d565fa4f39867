package main

import (
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"lanset/consensus/sim"
)

const (
	wifiTrip = 10 * time.Millisecond
	wifiFor  = 40 * time.Second
	// In each race one player reacts in reaction, and another takes margin longer.
	reaction, margin = 700 * time.Millisecond, 50 * time.Millisecond
)

// wifi races on each bad network, and then on a good one while other programs want every
// core twice over.
func wifi() {
	for _, link := range sim.WiFis() {
		race(link, 0)
	}
	race(sim.WiFi{Name: "all cores busy"}, 2*runtime.NumCPU())
}

// race has two players claim each set. A stall lasts from the first claim until
// some screen has a verdict.
func race(link sim.WiFi, spinners int) {
	t := newTable(tableSize, wifiTrip)
	first := t.seat(endless...)
	for range spinners {
		first.start(exec.Command("sh", "-c", "while :; do :; done"))
	}
	first.say(start)
	t.use(link)
	var stalls []time.Duration
	var board []string
	unfair := 0
	for began := time.Now(); time.Since(began) < wifiFor; {
		raced, wins, fast := board, 0, t.peers[len(stalls)%tableSize]
		t.wait("a set is on the board", func() bool {
			ahead := slices.MaxFunc(t.peers, func(a, b *peer) int { return a.state.Step - b.state.Step })
			board, wins = ahead.state.Board, len(t.wins)
			return ahead.state.Phase == "playing" && findSet(board) != nil && !slices.Equal(board, raced)
		})
		claims := make(chan time.Time, 2)
		go t.react(fast, board, reaction, claims)
		go t.react(t.peers[(len(stalls)+3)%tableSize], board, reaction+margin, claims)
		t.wait("the race is won", func() bool { return len(t.wins) > wins })
		claimed := <-claims
		t.update(func() {
			if stalls = append(stalls, t.wins[wins].at.Sub(claimed)); t.wins[wins].Player != fast.state.You {
				unfair++
			}
		})
	}
	printTimes(link.Name+", stall", stalls)
	fmt.Printf("  %d away marks, %d void claims, %d races lost unfairly\n",
		first.awayMarks.Load(), t.errors.Load(), unfair)
}

// react has a player claim a set, some time after a board came on their own screen.
func (t *table) react(p *peer, board []string, after time.Duration, claims chan<- time.Time) {
	defer func() { _ = recover() }() // one who is away may never see that board
	var at time.Time
	t.wait("a racer sees the board", func() bool {
		shown := p.latest[newCards]
		at = shown.at.Add(after)
		return slices.Equal(shown.Board, board)
	})
	time.Sleep(time.Until(at))
	claims <- at
	p.claim(findSet(board))
}
