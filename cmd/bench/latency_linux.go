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

// pair times a verdict with no queue for the CPU, on a machine of two cores.
func (b *bench) pair() error {
	t, err := b.seat(2, roundTrip, endless...)
	if err != nil {
		return err
	}
	defer t.close()
	timings, err := t.play(100, rest)
	if err == nil {
		verdicts, _, _ := split(timings)
		printTimes("2 peers, verdict", verdicts, t.anyoneAway())
	}
	return err
}

// compare times claims until the last of eight peers has the verdict.
func (b *bench) compare(loss int64, claims int) error {
	fmt.Printf("%d peers, %v round trip, %d%% loss; until the last peer has it\n", tableSize, roundTrip, loss)
	t, err := b.seat(tableSize, roundTrip, endless...)
	if err != nil {
		return err
	}
	t.lose(loss)
	timings, err := t.play(claims, rest)
	t.close()
	if err != nil {
		return err
	}
	verdicts, cards, after := split(timings)
	printTimes("lanset, verdict", verdicts, t.anyoneAway())
	printTimes("lanset, new cards", cards, "")
	printTimes("  after the verdict", after, "")
	bare, err := b.timeBaseline("bare host", loss, claims/2)
	if err != nil {
		return err
	}
	fmt.Printf("lanset's verdict takes %.2f times the bare host's\n", float64(percentile(verdicts, 50))/float64(bare))
	if loss == 0 {
		least, err := b.timeBaseline("floor", loss, claims/2)
		if err != nil {
			return err
		}
		fmt.Printf("the floor takes %.2f times the bare host's\n", float64(least)/float64(bare))
	}
	_, err = b.timeBaseline("gossip", loss, claims/4)
	return err
}

// split lists the times to each verdict, to new cards, and from the one to the other.
func split(timings []timing) (verdicts, cards, after []time.Duration) {
	for _, c := range timings {
		if verdicts = append(verdicts, c.verdict); c.dealt {
			cards, after = append(cards, c.cards), append(after, c.cards-c.verdict)
		}
	}
	return verdicts, cards, after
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

func (b *bench) timeBaseline(role string, loss int64, claims int) (median time.Duration, err error) {
	t, err := newTable(tableSize, roundTrip)
	if err != nil {
		return 0, err
	}
	defer t.close()
	for _, h := range t.hosts {
		if _, err := t.add(self(role, h.addr, t.hosts[0].addr, b.folder())); err != nil {
			return 0, err
		}
	}
	time.Sleep(2 * time.Second) // for gossip to spread its members
	t.lose(loss)
	var times []time.Duration
	for i := range claims {
		time.Sleep(rest)
		took, err := t.verdict(i, nil, 3*time.Second)
		if err == nil {
			times = append(times, took)
		} else if !errors.Is(err, errTimeout) {
			return 0, err
		}
	}
	if len(times) == 0 {
		return 0, fmt.Errorf("no claim reached everyone by %s", role)
	}
	printTimes(role, times, fmt.Sprintf("%d more had missed a peer after 3 s", claims-len(times)))
	return percentile(times, 50), nil
}

func printTimes(what string, times []time.Duration, remark string) {
	trips := func(percent int) string {
		d := percentile(times, percent)
		return fmt.Sprintf("%9s (%5.2f round trips)", ms(d), float64(d)/float64(roundTrip))
	}
	fmt.Printf("%-19s median %s, 95th %s; %d claims; %s\n", what, trips(50), trips(95), len(times), remark)
}
