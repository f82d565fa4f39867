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
		w := newWorld(seed, nil)
		faster := w.race(min(races-s.Races, racesPerTable), delay, cfg.Record)
		if w.failure != nil {
			return s, w.failure
		}
		s.add(w, faster)
	}
	return s, nil
}

// race runs one table's races, and returns who was the faster in each.
func (w *world) race(races int, delay time.Duration, recording *Recording) (fastest []*node) {
	w.playSnap(3)
	if w.seat(3) != nil {
		return nil
	}
	racers := w.nodes[1:]
	racers[1].distance = delay

	reactions := map[*node][]time.Duration{}
	for _, lot := range w.random.Perm(races) {
		faster, slower := racers[1-lot%2], racers[lot%2]
		quick := w.between(400*time.Millisecond, 800*time.Millisecond)
		fastest = append(fastest, faster)
		reactions[faster] = append(reactions[faster], quick)
		reactions[slower] = append(reactions[slower], quick+w.between(5*time.Millisecond, 100*time.Millisecond))
	}
	for _, n := range racers {
		n.onShown = func() {
			if card := n.race; card >= 1 && card <= races {
				w.after(reactions[n][card-1], func() {
					if n.race == card { // or else it has gone from the screen
						n.claim()
					}
				})
			}
		}
	}
	dealt := func(n *node) bool { return n.race > 0 }
	w.runUntil(time.Minute, func() bool { return slices.ContainsFunc(w.nodes, dealt) })
	if recording != nil && w.failure == nil {
		narrate(w, recording).mark(cmp.Or(list.Find(w.nodes, dealt), w.nodes[0]), "turns up card 1")
	}
	over := func() bool { return !slices.ContainsFunc(w.nodes, func(n *node) bool { return n.race <= races }) }
	if w.runUntil(time.Hour, over); !over() {
		w.fail(liveness, "only %d of %d races were run", len(w.nodes[0].cards().takers), races)
	}
	return fastest
}

// add scores one table's races.
func (s *Standings) add(w *world, fastest []*node) {
	host := w.nodes[0]
	// atHost is how long after dealing a card the host would get a claim of it: the
	// card's trip out, the reaction, and the claim's trip back.
	atHost := func(c *claim) time.Duration {
		back, arrived := c.reached[host]
		if !arrived {
			return math.MaxInt64
		}
		return w.claims.trips[link{host, c.by}] + c.reaction + back.at - c.sentAt
	}
	byArrival := func(a, b *claim) int { return cmp.Compare(atHost(a), atHost(b)) }
	byCounter := func(a, b *claim) int { return cmp.Or(a.counter-b.counter, cmp.Compare(a.by.name, b.by.name)) }
	peers, takers := host.program.Info().Peers, host.cards().takers
	for i, faster := range fastest {
		rivals := list.Where(w.claims.all, func(c *claim) bool { return c.card == i+1 })
		s.Races++
		if peers[takers[i]].Key == faster.key {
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
