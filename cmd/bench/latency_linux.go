package main

import (
	"errors"
	"fmt"
	"time"
)

const (
	tableSize = 8
	roundTrip = 20 * time.Millisecond
	rest      = 100 * time.Millisecond
	start     = `{"do":"start"}`
)

var endless = []string{"--rounds", "100", "--auto-deal", "0s"}

func (b *bench) latency() error { return b.compare(0, 100) }
func (b *bench) loss() error    { return b.compare(10, 200) }

// compare times claims until the last of eight peers has the verdict.
func (b *bench) compare(loss int64, claims int) error {
	fmt.Printf("%d peers, %v round trip, %d%% loss; until the last peer has it\n", tableSize, roundTrip, loss)
	t, err := b.seat(tableSize, roundTrip, endless...)
	if err != nil {
		return err
	}
	t.loss.Store(loss)
	timings, err := t.play(claims, rest)
	t.close()
	if err != nil {
		return err
	}
	var verdicts, cards []time.Duration
	for _, c := range timings {
		if verdicts = append(verdicts, c.verdict); c.dealt {
			cards = append(cards, c.cards)
		}
	}
	printTimes("lanset, verdict", verdicts, t.anyoneAway())
	printTimes("lanset, new cards", cards, "")
	return errors.Join(timeBaseline("bare host", loss, claims/2), timeBaseline("gossip", loss, claims/4))
}

// play starts the game and makes some claims, or as many as it lasts.
func (t *table) play(claims int, rest time.Duration) ([]timing, error) {
	if err := t.peers[0].say(start); err != nil {
		return nil, err
	}
	var timings []timing
	for len(timings) < claims {
		c, more, err := t.claim(len(timings), rest)
		if err != nil || !more {
			return timings, err
		}
		timings = append(timings, c)
	}
	return timings, nil
}

func timeBaseline(role string, loss int64, claims int) error {
	t, err := newTable(tableSize, roundTrip)
	if err != nil {
		return err
	}
	defer t.close()
	for _, h := range t.hosts {
		if _, err := t.add(self(role, h.addr, t.hosts[0].addr)); err != nil {
			return err
		}
	}
	time.Sleep(2 * time.Second) // for gossip to spread its members
	t.loss.Store(loss)
	var times []time.Duration
	for i := range claims {
		time.Sleep(rest)
		took, err := t.verdict(i, nil, 3*time.Second)
		if err == nil {
			times = append(times, took)
		} else if !errors.Is(err, errTimeout) {
			return err
		}
	}
	if len(times) == 0 {
		return fmt.Errorf("no claim reached everyone by %s", role)
	}
	printTimes(role, times, fmt.Sprintf("%d more had missed a peer after 3 s", claims-len(times)))
	return nil
}

func printTimes(what string, times []time.Duration, remark string) {
	trips := func(percent int) string {
		d := percentile(times, percent)
		return fmt.Sprintf("%9s (%5.2f round trips)", ms(d), float64(d)/float64(roundTrip))
	}
	fmt.Printf("%-18s median %s, 95th %s; %d claims; %s\n", what, trips(50), trips(95), len(times), remark)
}
