package sim

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"lanset/consensus/internal/list"
)

const (
	// MaxRaceDelay is the longest delay that Races takes.
	MaxRaceDelay = 400 * time.Millisecond
	// racesPerTable fit in one deck of Snap.
	racesPerTable = 50
)

// Standings counts the races that the faster reaction won, under three ways of
// ordering the same claims.
type Standings struct {
	Races    int `json:"races"`
	Reaction int `json:"reaction"` // the protocol's own clock
	Counter  int `json:"counter"`  // a plain Lamport counter
	Arrival  int `json:"arrival"`  // the first to reach a host
}

// Races has p2 and p3 race for card after card, while p1 only looks on. Each is the
// faster in half the races, by 5 to 100 ms, and p3's packets are delayed each way. The protocol
// decides each race as always. The other two orders are worked out from its packets,
// with p1 as the host. Of the Config it uses Seed, and Record for the last table.
func Races(ctx context.Context, cfg Config, races int, delay time.Duration) (Standings, error) {
	var s Standings
	if delay < 0 || delay > MaxRaceDelay {
		return s, fmt.Errorf("the delay must be 0s to %v", MaxRaceDelay)
	}
	for seed := cfg.Seed; s.Races < races; seed++ {
		if ctx.Err() != nil {
			return s, fmt.Errorf("stopped after %d of %d races", s.Races, races)
		}
		table := &raceTable{world: newWorld(seed, nil), counters: map[*node]int{}, tripOut: map[*node]time.Duration{}}
		if err := table.run(min(races-s.Races, racesPerTable), delay, cfg.Record); err != nil {
			return s, err
		}
		table.score(&s)
	}
	return s, nil
}

type raceTable struct {
	*world
	claims   *claimWatcher
	faster   []*node // by card, from 0
	counters map[*node]int
	tripOut  map[*node]time.Duration // of the host's latest packet to each racer
}

func (t *raceTable) host() *node { return t.nodes[0] }

func (t *raceTable) run(races int, delay time.Duration, recording *Recording) error {
	t.playSnap(3)
	t.net.watchers = append(t.net.watchers, t)
	t.claims = watchClaims(t.world)
	if err := t.seat(3); err != nil {
		return err
	}
	racers := t.nodes[1:]
	racers[1].distance = delay

	reactions := map[*node][]time.Duration{}
	for _, lot := range t.random.Perm(races) {
		faster, slower := racers[1-lot%2], racers[lot%2]
		quick := t.between(400*time.Millisecond, 800*time.Millisecond)
		t.faster = append(t.faster, faster)
		reactions[faster] = append(reactions[faster], quick)
		reactions[slower] = append(reactions[slower], quick+t.between(5*time.Millisecond, 100*time.Millisecond))
	}
	for _, n := range racers {
		n.onShown = func() {
			if card := n.race; card >= 1 && card <= races {
				t.after(reactions[n][card-1], func() {
					if n.race == card { // or else it has gone from the screen
						n.claim()
					}
				})
			}
		}
	}
	dealt := func(n *node) bool { return n.race > 0 }
	t.runUntil(time.Minute, func() bool { return slices.ContainsFunc(t.nodes, dealt) })
	if recording != nil && t.failure == nil {
		narrate(t.world, recording).mark(t.nodes[max(slices.IndexFunc(t.nodes, dealt), 0)], "turns up card 1")
	}
	over := func() bool { return !slices.ContainsFunc(t.nodes, func(n *node) bool { return n.race <= races }) }
	if t.runUntil(time.Hour, over); !over() {
		t.fail(liveness, "only %d of %d races were run", len(t.host().cards().takers), races)
	}
	return t.failure
}

func (t *raceTable) score(s *Standings) {
	byCounter := func(a, b *claim) int { return cmp.Or(a.counter-b.counter, cmp.Compare(a.by.name, b.by.name)) }
	byArrival := func(a, b *claim) int { return cmp.Compare(t.atHost(a), t.atHost(b)) }
	peers := t.host().program.Info().Peers
	for i, faster := range t.faster {
		rivals := list.Where(t.claims.all, func(c *claim) bool { return c.card == i+1 })
		s.Races++
		if peers[t.host().cards().takers[i]].Key == faster.key {
			s.Reaction++
		}
		if slices.MinFunc(rivals, byCounter).by == faster {
			s.Counter++
		}
		if slices.MinFunc(rivals, byArrival).by == faster {
			s.Arrival++
		}
	}
}

// atHost is how long after dealing a card the host would get a claim of it: the
// card's trip out, the reaction, and the claim's trip back.
func (t *raceTable) atHost(c *claim) time.Duration {
	back, arrived := c.reached[t.host()]
	if !arrived {
		return math.MaxInt64
	}
	return t.tripOut[c.by] + c.reaction + back.at - c.sentAt
}

// sent and arrived keep Lamport's plain counters beside the protocol, on every packet:
// add one to send, and on receipt go one past the greater of the two.
func (t *raceTable) sent(f *flight) {
	t.counters[f.from]++
	f.counter, f.sentAt = t.counters[f.from], t.now
}

func (t *raceTable) arrived(f flight) {
	t.counters[f.to] = max(t.counters[f.to], f.counter) + 1
	if f.from == t.host() {
		t.tripOut[f.to] = t.now - f.sentAt
	}
}
