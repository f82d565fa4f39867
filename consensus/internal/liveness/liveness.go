// Package liveness is the failure detector: the one place that decides who is
// away. It is told who was heard, whom the table waits for, and whom memberlist
// suspects. It answers with pings to send, and with whether to close the epoch.
//
// It tells two things apart. A peer that is silent has lost its link or its power:
// it is given up quickly, and may come straight back. A peer that answers but holds
// up the table is given longer, and has to sit out if it keeps doing so.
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
	// HeardWithin is how lately a peer must have spoken to count as reachable.
	HeardWithin = 1500 * time.Millisecond

	// A peer that drops out within flapBackoff of its return waits that long for the
	// next. One that is blamed again within forgiveAfter waits minBackoff, and twice as
	// long each further time.
	forgiveAfter           = time.Minute
	flapBackoff            = 1500 * time.Millisecond
	minBackoff, maxBackoff = 2 * time.Second, 64 * time.Second
	// RetireAfter is how long a peer may be away and still be a voter.
	RetireAfter = 2 * time.Minute
)

// Member is one peer of the roster.
type Member struct {
	Status game.Status
	Voter  bool
	Blamed bool // the epoch before sent it away for an offence
}

// peer is what we have seen of one member.
type peer struct {
	Member
	link
	changedAt, welcomeAt time.Duration // when it last went away or came back; when it may return
	drops, offences      int           // how often it has lately gone away, and been blamed
	stalledAt            time.Duration // when it last held up the table

	// These last for one epoch.
	blame    wire.Offence
	departed bool
}

// Detector is one peer's view of the others, who go by their peer numbers.
type Detector struct {
	Random *rand.Rand
	// Slow is set while the table waits for proof work, and Racing while it waits
	// for a move, which a late screen may be setting aside.
	Slow, Racing bool

	self    int
	peers   []peer
	present []int
	hiccup  peak          // how much later than usual answers, or we ourselves, have been
	heard   time.Duration // from anyone
	deafAt  time.Duration // when we last heard someone after hearing nobody for a while
	watch
}

// Begin starts an epoch. If it is only history, nobody's drop is held against them.
func (d *Detector) Begin(now time.Duration, self int, members []Member, history bool) {
	back := self >= 0 && self < len(d.peers) && d.peers[self].Status != game.Present
	d.self, d.present = self, nil
	d.watch = watch{listening: now, surveyedAt: now}
	for i, m := range members {
		if i == len(d.peers) {
			d.peers = append(d.peers, peer{Member: m, link: newLink(now), changedAt: now, stalledAt: timing.LongAgo})
		}
		p := &d.peers[i]
		if back || m.Status != p.Status {
			p.checkAt = now // the link may be another than it was
		}
		if m.Status != p.Status {
			p.change(now, m.Status == game.Away && !history, m.Blamed)
		}
		p.Member, p.blame, p.departed = m, 0, false
		p.forgetPings()
		if m.Status == game.Present {
			d.present = append(d.present, i)
		}
	}
}

func (p *peer) change(now time.Duration, dropped, blamed bool) {
	if dropped && now-p.changedAt >= forgiveAfter {
		p.drops, p.offences = 0, 0
	}
	flapping := now-p.changedAt < flapBackoff
	p.changedAt, p.welcomeAt = now, now
	if !dropped {
		return
	}
	if p.drops++; p.drops > 1 && flapping {
		p.welcomeAt += flapBackoff
	}
	if blamed {
		if p.offences++; p.offences > 1 {
			p.welcomeAt = now + min(minBackoff<<min(p.offences-2, 8), maxBackoff)
		}
	}
}

// Depart notes that a peer has carried on without us. It may still answer.
func (d *Detector) Depart(peer int) { d.peers[peer].departed = true }

// Departed reports whether Depart was called in this epoch.
func (d *Detector) Departed(peer int) bool { return d.peers[peer].departed }

// Reachable reports whether a peer could help to close the epoch.
func (d *Detector) Reachable(now time.Duration, peer int) bool {
	return peer == d.self || now-d.peers[peer].heard < HeardWithin && !d.peers[peer].departed
}

// WelcomeAt is when an away peer may come back.
func (d *Detector) WelcomeAt(peer int) time.Duration { return d.peers[peer].welcomeAt }

// SitsOut reports whether a peer was sent away for an offence, and may not return yet.
func (d *Detector) SitsOut(now time.Duration, peer int) bool {
	p := &d.peers[peer]
	return p.Status == game.Away && p.welcomeAt > max(now, p.changedAt+flapBackoff)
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
			next = timing.Next(now, next, p.welcomeAt, p.changedAt+RetireAfter)
		}
	}
	return next
}
