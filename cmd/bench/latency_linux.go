package main

import (
	"fmt"
	"time"

	"lanset/consensus/sim"
)

const (
	tableSize = 8
	roundTrip = 20 * time.Millisecond
	rest      = 100 * time.Millisecond
	start     = `{"do":"start"}`
)

var (
	endless = []string{"--rounds", "100", "--auto-deal", "0s"}
	// links are those on which lanset is compared with servers.
	links = []sim.WiFi{{Name: "no loss"}, {Name: "10% loss", Loss: 0.1}}
)

// latency times claims among eight peers.
func latency() {
	for _, link := range links {
		newTable(tableSize, roundTrip).timeClaims(link, 100, rest)
	}
}

// crowd times claims among 32 peers who share one slow channel.
func crowd() {
	newTable(32, wifiTrip).timeClaims(sim.WiFi{Name: "1,000 packets a second", Rate: 1000}, 20, reaction)
}

// growth counts the packets for a claim at each size of table.
func growth() {
	for peers := 2; peers <= 32; peers *= 2 {
		newTable(peers, 0).timeClaims(links[0], 20, 3*rest)
	}
}

// timeClaims has the peers take sets in turn, each after a rest that lets the table go quiet.
func (t *table) timeClaims(link sim.WiFi, claims int, rest time.Duration) {
	first := t.seat(endless...)
	peers := len(t.peers)
	fmt.Printf("%d peers, %v round trip, %s\n", peers, 2*t.delay, link.Name)
	time.Sleep(time.Duration(peers) * 200 * time.Millisecond) // for mDNS to finish announcing the joins
	first.say(start)
	t.nextSet()
	t.use(link)
	var verdicts, cards []time.Duration
	var packets []int64
	for i := range claims {
		set, state := t.nextSet()
		time.Sleep(rest)
		sent, began := t.packets.Load(), time.Now()
		t.peers[i%peers].claim(set)
		verdicts = append(verdicts, t.last(verdict, began))
		if len(state.Board) == 12 && state.Deck > 0 {
			cards = append(cards, t.last(newCards, began))
			packets = append(packets, t.packets.Load()-sent)
		}
	}
	printTimes("  verdict", verdicts)
	printTimes("  new cards", cards)
	fmt.Printf("  packets: median %d, most %d; %d away marks\n",
		percentile(packets, 50), percentile(packets, 100), first.awayMarks.Load())
}

// servers times the baselines as latency does lanset.
func servers() {
	for _, link := range links {
		timeBaseline("bare host", link)
		timeBaseline("gossip", link)
	}
}

func timeBaseline(role string, link sim.WiFi) {
	const claims = 40
	t := newTable(tableSize, roundTrip)
	for i := range tableSize {
		t.add(self(role, address(i)))
	}
	time.Sleep(2 * time.Second) // for gossip to spread its members
	t.use(link)
	t.patience = 3 * time.Second
	var times []time.Duration
	for i := range claims {
		time.Sleep(rest)
		began := time.Now()
		t.peers[i%tableSize].claim(nil)
		attempt(func() { times = append(times, t.last(verdict, began)) })
	}
	printTimes(role+", "+link.Name, times)
}
