// Package liveness is the failure detector: the one place that decides who is
// away. It is told who was heard, whom the table waits for, and whom memberlist
// suspects. It answers with pings to send, and with whether to close the epoch.
//
// It blames nobody. A peer that is silent is given up after one [Patience], and may
// come straight back. One that answers but holds up the table gets twice as long,
// and has to wait before it comes back if it keeps doing so.
package liveness

import (
	"slices"
	"time"

	"lanset/consensus/internal/timing"
	"lanset/engine/game"
)

const (
	// Patience is the longest round trip that is promised to work, and a little more.
	Patience = 2100 * time.Millisecond
	// LateScreen is how far a screen may be behind the others, with races still fair.
	LateScreen = 1100 * time.Millisecond
	// RetireAfter is how long a peer may be away and still be a voter.
	RetireAfter = 2 * time.Minute

	// A peer that holds up the table again within forgiveAfter of its return waits
	// minBackoff, and twice as long each further time, up to 64 s.
	forgiveAfter = time.Minute
	minBackoff   = 2 * time.Second
	// deafAfter is how long we may hear nobody before we doubt our own link.
	deafAfter = time.Second
)

// Member is one peer of the roster.
type Member struct {
	Status game.Status
	Voter  bool
	HeldUp bool // it has just been made away for holding up the table
}

// peer is what we have seen of one member.
type peer struct {
	Member
	link
	changedAt, welcomeAt time.Duration // when it last went away or came back; when it may return
	holdUps              int           // how often it has lately held up the table
	departed             bool          // it has carried on without us, in this epoch
}

// Detector is one peer's view of the others, who go by their peer numbers.
type Detector struct {
	self    int
	peers   []peer
	present []int
	heard   time.Duration // from anyone
	deafAt  time.Duration // when we last heard someone after hearing nobody for a while
	newsAt  time.Duration
	watch
}

// Begin starts an epoch.
func (d *Detector) Begin(now time.Duration, self int, members []Member) {
	back := self >= 0 && self < len(d.peers) && d.peers[self].Status != game.Present
	d.self, d.present, d.newsAt = self, nil, now
	d.watch = watch{listening: now, surveyedAt: now}
	for i, m := range members {
		if i == len(d.peers) {
			d.peers = append(d.peers, peer{Member: m, link: newLink(now), changedAt: now})
		}
		p := &d.peers[i]
		if back || m.Status != p.Status {
			p.checkAt = now // the link may be another than it was
		}
		if m.Status != p.Status {
			p.change(now, m)
		}
		p.Member, p.departed = m, false
		p.forgetPings()
		if m.Status == game.Present {
			d.present = append(d.present, i)
		}
	}
	d.surveyedAt += time.Duration(slices.Index(d.present, self)) * d.Crowd() / 5 // a crowd takes turns
}

func (p *peer) change(now time.Duration, to Member) {
	if to.HeldUp && now-p.changedAt >= forgiveAfter {
		p.holdUps = 0
	}
	p.changedAt, p.welcomeAt = now, now
	if to.HeldUp {
		if p.holdUps++; p.holdUps > 1 {
			p.welcomeAt += minBackoff << min(p.holdUps-2, 5)
		}
	}
}

// Depart notes that a peer has carried on without us. It may still answer.
func (d *Detector) Depart(peer int) { d.peers[peer].departed = true }

// Departed reports whether Depart was called in this epoch.
func (d *Detector) Departed(peer int) bool { return d.peers[peer].departed }

// Goodbye notes that a peer has said that it is going. It counts until the peer is
// heard again.
func (d *Detector) Goodbye(peer int) { d.peers[peer].goodbye = true }

// Gone reports whether goodbye is the last that a peer said.
func (d *Detector) Gone(peer int) bool { return d.peers[peer].goodbye }

// Reachable reports whether a peer could help to close the epoch.
func (d *Detector) Reachable(now time.Duration, peer int) bool {
	p := &d.peers[peer]
	return peer == d.self || now-p.heard < Patience+d.Crowd() && !p.departed && !p.goodbye
}

// WelcomeAt is when an away peer may come back.
func (d *Detector) WelcomeAt(peer int) time.Duration { return d.peers[peer].welcomeAt }

// RetiresAt is when a peer will have been away too long to be a voter.
func (d *Detector) RetiresAt(peer int) time.Duration {
	if p := &d.peers[peer]; p.Voter && p.Status == game.Away {
		return p.changedAt + RetireAfter
	}
	return timing.Never
}

// NextDeadline is when an answer may next change with no news.
func (d *Detector) NextDeadline(now time.Duration) time.Duration {
	next := d.watchDeadline(now)
	for i := range d.peers {
		next = timing.Next(now, next, d.WelcomeAt(i), d.RetiresAt(i))
	}
	return next
}
