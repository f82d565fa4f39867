// Package liveness is the failure detector: the one place that decides who is
// away. It is told who was heard, whom the table waits for, and whom memberlist
// suspects. It answers with pings to send, and with whether to close the epoch.
//
// A false alarm is cheap: whoever promises in the Paxos that follows stays present.
package liveness

import (
	"math/rand/v2"
	"slices"
	"time"

	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

const (
	// The table waits patience for a peer, and a proposer then waits grace for the
	// last promises. Both grow with a big table, and the first with proof work.
	patience = time.Second
	grace    = 300 * time.Millisecond

	// HeardWithin is how lately a peer must have spoken to count as reachable.
	HeardWithin = 1500 * time.Millisecond
	// MaxAskGap is the longest that a waiting peer goes without asking.
	MaxAskGap = 100 * time.Millisecond

	// A peer that drops out again within forgiveAfter waits minBackoff to come
	// back, and twice as long each further time.
	forgiveAfter           = time.Minute
	minBackoff, maxBackoff = 2 * time.Second, 64 * time.Second
	// RetireAfter is how long a peer may be away and still be a voter.
	RetireAfter = 2 * time.Minute
)

// Member is one peer of the roster.
type Member struct {
	Status game.Status
	Voter  bool
}

// peer is what we have seen of one member.
type peer struct {
	Member
	heard, roundTrip time.Duration
	changedAt        time.Duration // when it last went away or came back
	drops            int           // how often it has lately gone away
	stalledAt        time.Duration // when it last held up the table

	// These last for one epoch.
	suspectedAt time.Duration
	blame       wire.Offence
	departed    bool
}

// Detector is one peer's view of the others, who go by their peer numbers.
type Detector struct {
	Random *rand.Rand
	// Slow is set while the table waits for proof work.
	Slow bool

	self    int
	peers   []peer
	present []int
	watch
}

// Begin starts an epoch. If it is only history, nobody's drop is held against them.
func (d *Detector) Begin(now time.Duration, self int, members []Member, history bool) {
	d.self, d.present = self, nil
	d.watch = watch{listening: now, pingedAt: timing.LongAgo, surveyedAt: timing.LongAgo}
	for i, m := range members {
		if i == len(d.peers) {
			d.peers = append(d.peers, peer{Member: m, heard: timing.LongAgo, changedAt: now, stalledAt: timing.LongAgo})
		}
		p := &d.peers[i]
		if m.Status != p.Status {
			p.change(now, m.Status == game.Away && !history)
		}
		p.Member, p.suspectedAt, p.blame, p.departed = m, timing.LongAgo, 0, false
		if m.Status == game.Present {
			d.present = append(d.present, i)
		}
	}
}

func (p *peer) change(now time.Duration, dropped bool) {
	if dropped {
		if now-p.changedAt >= forgiveAfter {
			p.drops = 0
		}
		p.drops++
	}
	p.changedAt = now
}

// Heard notes a sign of life.
func (d *Detector) Heard(now time.Duration, peer int) { d.peers[peer].heard = now }

// Measure notes an answer to what we sent at some time.
func (d *Detector) Measure(now time.Duration, peer int, sent time.Duration) {
	if sent < 0 || sent > now {
		return
	}
	p, trip := &d.peers[peer], min(max(now-sent, time.Microsecond), patience)
	if p.roundTrip == 0 || trip < p.roundTrip/2 {
		p.roundTrip = trip
	}
	p.roundTrip += (trip - p.roundTrip) / 4
}

// RoundTrip is 0 until it has been measured.
func (d *Detector) RoundTrip(peer int) time.Duration { return d.peers[peer].roundTrip }

func (d *Detector) longestTrip() (trip time.Duration) {
	for _, peer := range d.present {
		trip = max(trip, d.peers[peer].roundTrip)
	}
	return trip
}

// Lull is how long a wave of messages may pause before it counts as over. The
// work of one wave grows with the square of the table's size.
func (d *Detector) Lull() time.Duration {
	n := time.Duration(len(d.present))
	return d.longestTrip()/8 + 2*time.Millisecond + n*n*60*time.Microsecond
}

// AnswerTime is how long it should take to hear back from any present peer.
func (d *Detector) AnswerTime() time.Duration { return min(d.longestTrip()+d.Lull(), MaxAskGap) }

// Crowd is the extra time that a big table gets, whose every step is more work.
func (d *Detector) Crowd() time.Duration {
	return time.Duration(max(len(d.present)-8, 0)) * 30 * time.Millisecond
}

// Patience is how long the table waits for a peer.
func (d *Detector) Patience() time.Duration {
	if d.Slow {
		return 3*patience + d.Crowd()
	}
	return patience + d.Crowd()
}

// Grace is how long a proposer with a majority waits for the other promises.
func (d *Detector) Grace() time.Duration { return grace + d.Crowd() }

// Depart notes that a peer has carried on without us. It may still answer.
func (d *Detector) Depart(peer int) { d.peers[peer].departed = true }

// Departed reports whether Depart was called in this epoch.
func (d *Detector) Departed(peer int) bool { return d.peers[peer].departed }

// Reachable reports whether a peer could help to close the epoch.
func (d *Detector) Reachable(now time.Duration, peer int) bool {
	return peer == d.self || now-d.peers[peer].heard < HeardWithin && !d.peers[peer].departed
}

// WelcomeAt is when an away peer may come back. One that keeps dropping out
// waits, since each drop stalls the table for a second.
func (d *Detector) WelcomeAt(peer int) time.Duration {
	if p := d.peers[peer]; p.drops >= 2 {
		return p.changedAt + min(minBackoff<<min(p.drops-2, 8), maxBackoff)
	}
	return timing.LongAgo
}

// Retirees lists the voters that have been away for too long to count on.
func (d *Detector) Retirees(now time.Duration) (peers []int) {
	for i := range d.peers {
		if p := &d.peers[i]; p.Voter && p.Status == game.Away && now >= p.changedAt+RetireAfter {
			peers = append(peers, i)
		}
	}
	return peers
}

// Relay picks a present peer other than ourselves and these, or returns -1.
func (d *Detector) Relay(not ...int) int {
	relays := slices.DeleteFunc(slices.Clone(d.present), func(peer int) bool { return peer == d.self || slices.Contains(not, peer) })
	if len(relays) == 0 {
		return -1
	}
	return relays[d.Random.IntN(len(relays))]
}

// NextDeadline is when an answer may next change with no news.
func (d *Detector) NextDeadline(now time.Duration) time.Duration {
	next := d.watchDeadline(now)
	for i := range d.peers {
		if p := &d.peers[i]; p.Status == game.Away {
			next = timing.Next(now, next, d.WelcomeAt(i), p.changedAt+RetireAfter)
		}
	}
	return next
}
