package sim

import (
	"fmt"
	"iter"
	"time"

	"lanset/consensus/internal/wire"
)

// claim is one claim of Snap, as the network saw it.
type claim struct {
	by       *node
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

// claimWatcher follows each claim of Snap through the network.
type claimWatcher struct {
	w     *world
	all   []*claim
	bySig map[string]*claim
}

func watchClaims(w *world) *claimWatcher {
	c := &claimWatcher{w: w, bySig: map[string]*claim{}}
	w.net.watchers = append(w.net.watchers, c)
	return c
}

// in yields the claims in a packet. Whoever first sends one is its author.
func (c *claimWatcher) in(f flight) iter.Seq[*claim] {
	return func(yield func(*claim) bool) {
		_, data, _ := wire.Split(f.data)
		for item := range wire.Items(data) {
			var event wire.Event
			if item.Open(&event) != nil || event.Deal || len(event.Body) == 0 {
				continue
			}
			known := c.bySig[string(item.Sig)]
			if known == nil {
				known = &claim{
					by: f.from, card: event.Time.Race, sentAt: c.w.now, reaction: event.Time.Elapsed(),
					counter: f.counter, reached: map[*node]receipt{},
				}
				c.all, c.bySig[string(item.Sig)] = append(c.all, known), known
			}
			if !yield(known) {
				return
			}
		}
	}
}

func (c *claimWatcher) sent(f *flight) {
	for claim := range c.in(*f) {
		f.fresh = f.fresh || claim.sentAt == c.w.now
	}
}

func (c *claimWatcher) arrived(f flight) {
	road := "by repair"
	if f.gossip {
		road = "by gossip"
	} else if f.fresh {
		road = "directly"
	}
	for claim := range c.in(f) {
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
