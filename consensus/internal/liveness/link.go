package liveness

import (
	"time"

	"lanset/consensus/internal/timing"
)

// This file measures the links. Pings and repairs are paced by them, so that the load
// falls as the delay rises. Who is away does not depend on them.

// halfLife is how fast a slow moment is forgotten.
const halfLife = 10 * time.Second

// link is the state of our exchange with one peer.
type link struct {
	heard     time.Duration
	goodbye   bool
	roundTrip time.Duration // smoothed; 0 until measured
	slowest   time.Duration // round trip of late, as it stood at slowestAt
	slowestAt time.Duration

	answered time.Duration // when we sent the latest message that it has answered
	checkAt  time.Duration // we want an answer to something sent at this time or later

	pingedAt   time.Duration
	unanswered timing.Timer // since the first ping after it was last heard
	pings      int          // since then
	givenUp    bool
}

func newLink(now time.Duration) link {
	return link{heard: timing.LongAgo, answered: timing.LongAgo, pingedAt: timing.LongAgo, checkAt: now}
}

func (l *link) forgetPings() { l.unanswered, l.pings, l.givenUp = timing.Timer{}, 0, false }

// Heard notes a sign of life.
func (d *Detector) Heard(now time.Duration, peer int) {
	if now-d.heard >= d.deafness() {
		d.deafAt = now
	}
	p := &d.peers[peer]
	p.forgetPings()
	p.heard, d.heard, p.goodbye = now, now, false
}

// LastHeard is when a peer last gave a sign of life.
func (d *Detector) LastHeard(peer int) time.Duration { return d.peers[peer].heard }

// News notes that something new was written or received: more may be on its way.
func (d *Detector) News(now time.Duration) { d.newsAt = now }

// NewsAt is when News was last called.
func (d *Detector) NewsAt() time.Duration { return d.newsAt }

// Measure notes an answer to what we sent at some time.
func (d *Detector) Measure(now time.Duration, peer int, sent time.Duration) {
	if sent < 0 || sent > now || now-sent > 2*Patience {
		return
	}
	p, trip := &d.peers[peer], max(now-sent, time.Microsecond)
	p.answered = max(p.answered, sent)
	if trip >= d.Slowest(now, peer) {
		p.slowest, p.slowestAt = trip, now
	}
	if p.roundTrip == 0 || trip < p.roundTrip/2 {
		p.roundTrip = trip
	}
	p.roundTrip += (trip - p.roundTrip) / 4
}

// RoundTrip is 0 until it has been measured.
func (d *Detector) RoundTrip(peer int) time.Duration { return d.peers[peer].roundTrip }

// Slowest is the longest round trip to a peer of late. A channel that fills up at each
// claim shows in it, and not in the usual one.
func (d *Detector) Slowest(now time.Duration, peer int) time.Duration {
	p := &d.peers[peer]
	return p.slowest >> ((now - p.slowestAt) / halfLife)
}

// LongestTrip is the usual round trip to the farthest present peer.
func (d *Detector) LongestTrip() (trip time.Duration) {
	for _, peer := range d.present {
		trip = max(trip, d.peers[peer].roundTrip)
	}
	return trip
}

// Lull is how long a wave of messages may pause before it counts as over. The
// work of one wave grows with the square of the table's size.
func (d *Detector) Lull() time.Duration {
	n := time.Duration(len(d.present))
	return d.LongestTrip()/8 + 2*time.Millisecond + n*n*60*time.Microsecond
}

// AskGap is the longest that a waiting peer goes without asking, at a small table.
func (d *Detector) AskGap() time.Duration {
	return min(max(d.LongestTrip()/2, 100*time.Millisecond), 500*time.Millisecond)
}

// AnswerTime is how long to wait for an answer from any present peer.
func (d *Detector) AnswerTime() time.Duration { return min(d.LongestTrip()+d.Lull(), d.AskGap()) }

// Crowd is the extra time between the messages that every peer of a big table sends.
func (d *Detector) Crowd() time.Duration {
	return time.Duration(max(len(d.present)-8, 0)) * 30 * time.Millisecond
}

// Deaf reports whether we have heard nobody for a while.
func (d *Detector) Deaf(now time.Duration) bool {
	return now >= max(d.heard, d.listening)+d.deafness()
}

func (d *Detector) deafness() time.Duration { return deafAfter + d.Crowd() + d.LongestTrip()/4 }

// Silence is how long a peer has been quiet, once that is worrying, and else 0. Set
// asking if we have been asking everyone, so that all should be heard.
func (d *Detector) Silence(now time.Duration, peer int, asking bool) time.Duration {
	p := &d.peers[peer]
	overdue := now >= p.unanswered.After(deafAfter/2+p.roundTrip) || asking && !d.Reachable(now, peer)
	if peer == d.self || !overdue && !d.Deaf(now) {
		return 0
	}
	return now - max(p.heard, p.changedAt)
}
