package discovery

import (
	"slices"
	"time"
)

const (
	askTick = 100 * time.Millisecond
	// An advertiser last heard refreshAfter ago is asked for every askGap. With none
	// to refresh, a query goes every idleGap, in case an announcement was lost.
	refreshAfter = 2500 * time.Millisecond
	askGap       = time.Second
	idleGap      = 4 * time.Second
	// One that multicast has not refreshed by unicastAfter is asked for by unicast too.
	unicastAfter = 5 * time.Second
	unicastGap   = 1500 * time.Millisecond
)

// opening is a new browser's first queries. They ask for unicast replies, which
// burden nobody else; the second does not, as a firewall may drop those.
var opening = []struct {
	at      time.Duration
	unicast bool
}{{0, true}, {askTick, false}, {2 * askTick, true}, {4 * askTick, true}, {8 * askTick, true}}

// pacer says when a browser should ask. Everybody hears a multicast answer, so one
// browser's query serves them all (RFC 6762, 7.3), and the traffic does not grow
// with their number.
type pacer struct {
	seen  *sightings
	began time.Time
	deaf  bool // to multicast, as port 5353 is not to be had

	opened                 int
	multicastAt, unicastAt time.Time // the latest query of each kind
}

// next reports whether a query is due, and takes it as sent.
func (p *pacer) next(now time.Time) (unicast, due bool) {
	oldest, gap := p.seen.oldest(now), idleGap
	if oldest >= refreshAfter {
		gap = askGap
	}
	switch {
	case p.opened < len(opening):
		step := opening[p.opened]
		if now.Sub(p.began) < step.at {
			return false, false
		}
		p.opened, unicast = p.opened+1, step.unicast
	case oldest >= unicastAfter && now.Sub(p.unicastAt) >= unicastGap:
		unicast = true
	case now.Sub(p.multicastAt) < gap:
		return false, false
	}
	if unicast {
		p.unicastAt = now
	} else {
		p.multicastAt = now
	}
	return unicast || p.deaf, true
}

// overhear takes another browser's query for our own, unless it holds back an
// answer that we need.
func (p *pacer) overhear(now time.Time, known []string) {
	needed := func(instance string) bool {
		one, ok := p.seen.byInstance[instance]
		return !ok || now.Sub(one.seen) > refreshAfter+askGap
	}
	if !slices.ContainsFunc(known, needed) {
		p.multicastAt = now
	}
}
