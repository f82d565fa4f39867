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

// wifi races on each bad network.
func (b *bench) wifi() error {
	for _, wifi := range sim.WiFis() {
		if err := b.race(wifi, 0); err != nil {
			return err
		}
	}
	return nil
}

// busy races on a good network, while other programs want every core twice over.
func (b *bench) busy() error { return b.race(sim.WiFi{Name: "all cores busy"}, 2*runtime.NumCPU()) }

func (b *bench) race(wifi sim.WiFi, spinners int) error {
	t, err := b.seat(tableSize, wifiTrip, endless...)
	if err != nil {
		return err
	}
	defer t.close()
	for range spinners {
		if err := t.hosts[0].start(exec.Command("sh", "-c", "while :; do :; done")); err != nil {
			return err
		}
	}
	if err := t.peers[0].say(start); err != nil {
		return err
	}
	t.air.Store(sim.NewAir(wifi, 1))
	var stalls []time.Duration
	unfair := 0
	for began := time.Now(); time.Since(began) < wifiFor; {
		stall, fair, err := t.race(t.peers[len(stalls)%tableSize], t.peers[(len(stalls)+3)%tableSize])
		if err != nil {
			return err
		}
		if stalls = append(stalls, stall); !fair {
			unfair++
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	fmt.Printf("%-22s stall: median %s, worst %s; %d false away marks, %d void claims, %d of %d races lost unfairly\n",
		wifi.Name, ms(percentile(stalls, 50)), ms(percentile(stalls, 100)), t.awayMarks(), t.errors, unfair, len(stalls))
	return nil
}

// race has two players claim one set, each timed from their own screen. The stall
// lasts from the first claim until some screen has a verdict.
func (t *table) race(fast, slow *peer) (stall time.Duration, fair bool, err error) {
	var board []string
	var wins int
	if err := t.wait("a set is on the board", func() bool {
		judge := slices.MaxFunc(t.peers, func(a, b *peer) int { return a.state.Step - b.state.Step })
		board, wins = judge.state.Board, len(t.wins)
		return judge.state.Phase == "playing" && findSet(board) != nil && !slices.Equal(board, t.raced)
	}); err != nil {
		return 0, false, err
	}
	t.raced = board
	claimed := make(chan time.Time, 2)
	for p, wait := range map[*peer]time.Duration{fast: reaction, slow: reaction + margin} {
		go func() {
			var shown time.Time
			if t.waitFor(10*time.Second, "", func() bool { shown = p.boardAt; return slices.Equal(p.shown, board) }) == nil {
				time.Sleep(time.Until(shown.Add(wait)))
				claimed <- time.Now()
				_ = p.claim(findSet(board)) // a peer that has died shows as a race that never ends
			}
		}()
	}
	var won win
	err = t.wait("the race is won", func() bool {
		if len(t.wins) > wins {
			won = t.wins[wins]
			fair = won.by == fast.state.You
		}
		return won.by != ""
	})
	if err != nil {
		return 0, false, err
	}
	return won.at.Sub(<-claimed), fair, nil
}
