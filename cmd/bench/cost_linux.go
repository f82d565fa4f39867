package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"time"
)

// growth plays a whole round at each size of table, with no delay.
func (b *bench) growth() error {
	for _, peers := range []int{2, 4, 8, 16, 32} {
		t, err := b.seat(peers, 0, "--auto-deal", "0s")
		if err != nil {
			return err
		}
		timings, err := t.play(math.MaxInt, rest)
		remark := t.anyoneAway()
		t.close()
		if err != nil {
			return err
		}
		var packets []int64
		var cards []time.Duration
		for _, c := range timings {
			if c.dealt {
				packets, cards = append(packets, c.packets), append(cards, c.cards)
			}
		}
		fmt.Printf("%2d processes finished a round, %s; a claim with its deal: median %d packets (most %d), %s\n",
			peers, remark, percentile(packets, 50), percentile(packets, 100), ms(percentile(cards, 50)))
	}
	return nil
}

// idle watches a table at which nobody finds anything.
func (b *bench) idle() error {
	const period = 30 * time.Second
	t, err := b.seat(tableSize, 0, "--auto-deal", "off")
	if err != nil {
		return err
	}
	defer t.close()
	if err := t.peers[0].say(start); err != nil {
		return err
	}
	time.Sleep(5 * time.Second)
	cpu, sent := make([]time.Duration, tableSize), make([]int64, tableSize)
	for i, p := range t.peers {
		if cpu[i], _, err = p.usage(); err != nil {
			return err
		}
		sent[i] = t.hosts[i].sent.Load()
	}
	time.Sleep(period)
	resident := make([]int64, tableSize)
	for i, p := range t.peers {
		var now time.Duration
		if now, resident[i], err = p.usage(); err != nil {
			return err
		}
		cpu[i], sent[i] = now-cpu[i], t.hosts[i].sent.Load()-sent[i]
	}
	fmt.Printf("the busiest of %d idle peers over %v: %.2f%% of a core, sends %.2f kB/s, %.1f MB resident\n", tableSize, period,
		100*float64(percentile(cpu, 100))/float64(period), float64(percentile(sent, 100))/period.Seconds()/1e3, float64(percentile(resident, 100))/1e6)
	return nil
}

// rounds compares the end of a long game with that of a short one.
func (b *bench) rounds() error {
	for _, rounds := range []int{10, 100} {
		if err := b.longGame(rounds); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) longGame(rounds int) error {
	t, err := b.seat(4, 0, "--auto-deal", "0s", "--rounds", fmt.Sprint(rounds))
	if err != nil {
		return err
	}
	defer t.close()
	p := t.peers[0]
	// playUntil returns the CPU time of one peer for each claim on the way.
	playUntil := func(round int) (perClaim time.Duration, resident int64, err error) {
		before, _, err := p.usage()
		claims := 0
		for more := true; more && err == nil && t.round() < round; claims++ {
			_, more, err = t.claim(claims, 10*time.Millisecond)
		}
		if round > rounds {
			return 0, 0, err
		}
		after, resident, usageErr := p.usage()
		return (after - before) / time.Duration(max(claims, 1)), resident, errors.Join(err, usageErr)
	}
	if err := p.say(start); err != nil {
		return err
	}
	if _, _, err := playUntil(rounds - 5); err != nil {
		return err
	}
	perClaim, resident, err := playUntil(rounds)
	if err != nil {
		return err
	}

	began := time.Now()
	late, err := t.add(b.lanset("join", p.addr))
	if err != nil {
		return err
	}
	if err := t.wait("the latecomer is seated", func() bool { return len(late.state.Players) == len(t.peers) }); err != nil {
		return err
	}
	joined := time.Since(began)

	if _, _, err := playUntil(rounds + 1); err != nil {
		return err
	}
	if err := t.wait("the transcript is saved", func() bool { return p.saved != "" }); err != nil {
		return err
	}
	began = time.Now()
	err = command(b.program, "verify", p.saved)
	verified := time.Since(began)
	file, statErr := os.Stat(p.saved)
	if err := errors.Join(err, statErr); err != nil {
		return err
	}
	fmt.Printf("%3d rounds of 4 peers: a claim costs a peer %.2f ms of CPU, %.1f MB resident; transcript %d kB, join %s, verify %s\n",
		rounds, perClaim.Seconds()*1e3, float64(resident)/1e6, file.Size()/1e3, ms(joined), ms(verified))
	return nil
}

func (t *table) round() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.peers[0].state.Round
}
