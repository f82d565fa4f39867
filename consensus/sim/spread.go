package sim

import (
	"fmt"
	"time"

	"lanset/consensus/internal/list"
	"lanset/consensus/internal/wire"
)

// claim is one claim of Snap, as the network saw it.
type claim struct {
	by       *node
	sig      string
	card     int
	sentAt   time.Duration
	reaction time.Duration
	counter  int // of the packet that first held it
	reached  map[*node]receipt
}

// receipt says when and how a claim first came to a peer.
type receipt struct {
	at   time.Duration
	from *node
	road string
}

// claimWatcher follows each claim of Snap through the network. A nil one does nothing.
//
// It also keeps Lamport's plain counters beside the protocol, on every packet: add one to
// send, and on receipt go one past the greater of the two.
type claimWatcher struct {
	w        *world
	all      []*claim
	counters map[*node]int
	trips    map[link]time.Duration // of the latest packet
}

// in returns the claims in a packet. Whoever first sends one is its author.
func (c *claimWatcher) in(f flight) (claims []*claim) {
	for item := range itemsOf(f.data) {
		var event wire.Event
		if item.Open(&event) != nil || event.Deal || len(event.Body) == 0 {
			continue
		}
		known := list.Find(c.all, func(old *claim) bool { return old.sig == string(item.Sig) })
		if known == nil {
			known = &claim{
				by: f.from, sig: string(item.Sig), card: event.Time.Race, sentAt: c.w.now, reaction: event.Time.Elapsed(),
				counter: f.counter, reached: map[*node]receipt{},
			}
			c.all = append(c.all, known)
		}
		claims = append(claims, known)
	}
	return claims
}

func (c *claimWatcher) sent(f *flight) {
	if c == nil {
		return
	}
	c.counters[f.from]++
	f.counter, f.sentAt = c.counters[f.from], c.w.now
	for _, claim := range c.in(*f) {
		f.fresh = f.fresh || claim.sentAt == c.w.now
	}
}

// arrived sees a packet come to its end, unless it was lost at once.
func (c *claimWatcher) arrived(f flight) {
	if c == nil {
		return
	}
	c.counters[f.to] = max(c.counters[f.to], f.counter) + 1
	c.trips[link{f.from, f.to}] = c.w.now - f.sentAt
	road := "by repair"
	if f.gossip {
		road = "by gossip"
	} else if f.fresh {
		road = "directly"
	}
	for _, claim := range c.in(f) {
		if _, held := claim.reached[f.to]; !held && !f.lost {
			claim.reached[f.to] = receipt{c.w.now, f.from, road}
		}
	}
}

// spread tells how the latest claim came to each other peer.
func (c *claimWatcher) spread() (lines []string) {
	claim := c.all[len(c.all)-1]
	for _, n := range c.w.nodes {
		switch r, held := claim.reached[n]; {
		case n == claim.by:
		case held:
			lines = append(lines, fmt.Sprintf("%s got %s's claim after %dms, from %s, %s",
				n.name, claim.by.name, (r.at-claim.sentAt).Milliseconds(), r.from.name, r.road))
		default:
			lines = append(lines, fmt.Sprintf("%s has not got %s's claim", n.name, claim.by.name))
		}
	}
	return lines
}
