package liveness

import (
	"cmp"
	"time"

	"lanset/consensus/internal/timing"
)

// This file measures the links, and makes every wait fit them.

const (
	// A peer that does not answer is given up after so long: the least on a quiet
	// LAN, the most on a slow or lossy link.
	minPatience, maxPatience = 400 * time.Millisecond, 3 * time.Second
	// LateScreen is how far a screen may be behind the others, with races still fair.
	LateScreen = 1100 * time.Millisecond
	// unknownTrip stands in for a round trip that has not been measured yet.
	unknownTrip = 140 * time.Millisecond
	// halfLife is how fast a bad moment on a link is forgotten.
	halfLife = 10 * time.Second
)

// peak is the worst of some recent durations.
type peak struct{ worst, at time.Duration }

func (p *peak) add(now, sample time.Duration) {
	halvings := (now - p.at) / halfLife
	p.worst, p.at = p.worst>>halvings, p.at+halvings*halfLife
	if sample >= p.worst {
		*p = peak{sample, now}
	}
}

// link is the state of our exchange with one peer.
type link struct {
	heard     time.Duration
	roundTrip time.Duration // smoothed; 0 until measured
	slowest   peak          // of the round trips

	answered  time.Duration // when we sent the latest message that it has answered
	inTouchAt time.Duration // since when it has kept answering
	checkAt   time.Duration // we want an answer to something sent at this time or later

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
	p := &d.peers[peer]
	// A gap that ended in giving up was an outage. Waiting longer for the next
	// would only stall the others.
	if waited := now - p.unanswered.Since; p.unanswered.Running && p.roundTrip > 0 && waited < d.patienceAt(p.slowest.worst) {
		d.hiccup.add(now, waited-p.roundTrip)
	}
	if now-d.heard >= minPatience {
		d.deafAt = now
	}
	p.forgetPings()
	p.heard, d.heard = now, now
}

// Late notes that we ourselves ran later than we asked to, as on a busy machine.
func (d *Detector) Late(now, by time.Duration) { d.hiccup.add(now, min(by, minPatience)) }

// Measure notes an answer to what we sent at some time.
func (d *Detector) Measure(now time.Duration, peer int, sent time.Duration) {
	if sent < 0 || sent > now || now-sent > maxPatience {
		return
	}
	p, trip := &d.peers[peer], max(now-sent, time.Microsecond)
	if sent-p.answered > time.Second {
		p.inTouchAt = now
	}
	p.answered = max(p.answered, sent)
	p.slowest.add(now, trip)
	if p.roundTrip == 0 || trip < p.roundTrip/2 {
		p.roundTrip = trip
	}
	p.roundTrip += (trip - p.roundTrip) / 4
}

// RoundTrip is 0 until it has been measured.
func (d *Detector) RoundTrip(peer int) time.Duration { return d.peers[peer].roundTrip }

// longestTrips is the usual and the worst round trip to the farthest present peer.
func (d *Detector) longestTrips() (usual, worst time.Duration) {
	for _, peer := range d.present {
		usual, worst = max(usual, d.peers[peer].roundTrip), max(worst, d.peers[peer].slowest.worst)
	}
	return usual, worst
}

// Lull is how long a wave of messages may pause before it counts as over. The
// work of one wave grows with the square of the table's size.
func (d *Detector) Lull() time.Duration {
	n := time.Duration(len(d.present))
	trip, _ := d.longestTrips()
	return trip/8 + 2*time.Millisecond + n*n*60*time.Microsecond
}

// AskGap is the longest that a waiting peer goes without asking. It grows with the
// round trip, so that asks do not choke a channel that is already full.
func (d *Detector) AskGap() time.Duration {
	trip, _ := d.longestTrips()
	return min(max(trip/2, 100*time.Millisecond), HeardWithin/3)
}

// AnswerTime is how long to wait for an answer from any present peer.
func (d *Detector) AnswerTime() time.Duration {
	trip, _ := d.longestTrips()
	return min(trip+d.Lull(), d.AskGap())
}

// Crowd is the extra time that a big table gets, whose every step is more work.
func (d *Detector) Crowd() time.Duration {
	return time.Duration(max(len(d.present)-8, 0)) * 30 * time.Millisecond
}

func (d *Detector) patienceAt(trip time.Duration) time.Duration {
	return min(max(300*time.Millisecond+trip*3/2+4*d.hiccup.worst, minPatience), maxPatience) + d.Crowd()
}

// patienceFor is how long a peer may leave our pings unanswered. We know only our
// neighbour's link well enough to be quick.
func (d *Detector) patienceFor(peer int) time.Duration {
	if peer == d.neighbour() && !d.Slow {
		return d.patienceAt(cmp.Or(d.peers[peer].slowest.worst, unknownTrip))
	}
	return maxPatience + d.Crowd()
}

// Grace is how long a proposer with a majority waits for the other promises.
func (d *Detector) Grace() time.Duration {
	_, worst := d.longestTrips()
	if d.Racing {
		return d.patienceAt(worst) + LateScreen
	}
	return d.patienceAt(worst)
}

// Patience is how long the table waits for a peer that has not fallen silent.
func (d *Detector) Patience() time.Duration {
	_, worst := d.longestTrips()
	wait := d.patienceAt(worst) + worst + LateScreen + 500*time.Millisecond
	if d.Slow {
		return wait + 2*time.Second
	}
	return wait
}

// Deaf reports whether we have heard nobody for a while.
func (d *Detector) Deaf(now time.Duration) bool {
	return now-max(d.heard, d.listening) >= minPatience+d.AskGap()
}

// Silence is how long a peer has been quiet, once that is worrying, and else 0. Set
// asking if we have been asking everyone, so that all should be heard.
func (d *Detector) Silence(now time.Duration, peer int, asking bool) time.Duration {
	p := &d.peers[peer]
	quiet := now - max(p.heard, p.changedAt)
	overdue := now >= p.unanswered.After(minPatience+p.roundTrip) || asking && quiet >= HeardWithin
	if peer == d.self || !overdue && !d.Deaf(now) {
		return 0
	}
	return quiet
}
