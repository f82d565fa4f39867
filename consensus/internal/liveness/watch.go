package liveness

import (
	"cmp"
	"slices"
	"time"

	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

const (
	// PingEvery is how often an idle peer pings its neighbour.
	PingEvery   = 250 * time.Millisecond
	repingEvery = 25 * time.Millisecond // once the neighbour's answer is overdue
	surveyEvery = 2 * time.Second
	// minPings must go unanswered before we give up, however slowly we are running.
	minPings = 8
)

// watch is what has been noticed in one epoch.
type watch struct {
	// Silent means that a peer that only we watch has stopped answering, and Stuck
	// that the table has waited too long. Either is a reason to close the epoch.
	Silent, Stuck bool

	listening  time.Duration // silence counts from here at the earliest
	waits      [2]wait
	surveyedAt time.Duration
	relays     int // pings sent through a third peer
}

// Wait is something that the table is waiting for. The zero Wait is nothing.
type Wait struct {
	Offence wire.Offence // what holding it up amounts to
	For     []int
	Stage   Stage
}

// Stage tells one step of a wait from the next: any change starts it afresh.
type Stage struct {
	Name              string
	Round, Done, Left int
}

type wait struct {
	stage Stage
	timer timing.Timer
}

// Ping is to be sent to a peer, through Via if that is another.
type Ping struct{ To, Via int }

// Wake forgets how long we have waited, since we were not listening.
func (d *Detector) Wake(now time.Duration) {
	d.listening, d.waits = now, [2]wait{}
	for _, peer := range d.present {
		d.peers[peer].forgetPings()
	}
}

// Listening is since when we have been listening in this epoch.
func (d *Detector) Listening() time.Duration { return d.listening }

// Suspect takes a hint from memberlist, or from another peer, that one is dead.
// It is checked, not believed.
func (d *Detector) Suspect(now time.Duration, peer int) { d.peers[peer].checkAt = now }

// Confirm reports whether every present peer has answered something that we sent
// at some time or later. Until they have, Watch pings them.
func (d *Detector) Confirm(since time.Duration) bool {
	all := true
	for _, peer := range d.present {
		if p := &d.peers[peer]; peer != d.self && p.answered < since {
			p.checkAt, all = max(p.checkAt, since), false
		}
	}
	return all
}

// GivenUp reports whether a peer fell silent while we could hear others. There is
// then no use in waiting for its promise.
func (d *Detector) GivenUp(peer int) bool {
	p := &d.peers[peer]
	return p.givenUp && d.deafAt <= p.unanswered.Since && d.heard > p.unanswered.Since
}

// Quiet reports whether a peer has left our own pings unanswered for long enough
// that we would believe another who has given it up.
func (d *Detector) Quiet(now time.Duration, peer int) bool {
	p := &d.peers[peer]
	return p.pings > 1 && now >= p.unanswered.After(d.patienceAt(p.slowest.worst)/2)
}

// Blame asks for a peer to be sent away, although it answers.
func (d *Detector) Blame(peer int, offence wire.Offence) {
	d.peers[peer].blame, d.Stuck = offence, true
}

// Blamed returns what a peer is blamed for in this epoch, or 0.
func (d *Detector) Blamed(peer int) wire.Offence { return d.peers[peer].blame }

func (d *Detector) watching() bool { return !d.Stuck && d.neighbour() != d.self }

// neighbour is the next present peer around the table. Each peer watches only its
// own, so noticing a closed laptop costs the same at a table of any size.
func (d *Detector) neighbour() int {
	if slot := slices.Index(d.present, d.self); slot >= 0 {
		return d.present[(slot+1)%len(d.present)]
	}
	return d.self
}

// Watch takes what the earliest event and the deal wait for, and returns the pings
// that are due. A peer calls it for as long as it is playing.
func (d *Detector) Watch(now time.Duration, event, deal Wait) (pings []Ping) {
	if !d.watching() {
		return nil
	}
	for i, w := range [...]Wait{event, deal} {
		own := &d.waits[i]
		if w.Offence == 0 || w.Stage != own.stage {
			*own = wait{stage: w.Stage}
		}
		if w.Offence == 0 || d.Stuck {
			continue
		}
		if own.timer.Start(now); now >= own.timer.After(d.Patience()) {
			d.heldUp(now, w)
		}
	}
	for _, peer := range d.present {
		pings = d.ping(now, peer, pings)
	}
	return pings
}

// heldUp gives up on a wait. Only a peer that kept answering is to blame, and not
// the first time, as it may only have been slow.
func (d *Detector) heldUp(now time.Duration, w Wait) {
	d.Stuck = true
	for _, peer := range w.For {
		p := &d.peers[peer]
		answering := now-p.inTouchAt > LateScreen && now-p.answered < time.Second+p.roundTrip
		if answering && now-p.stalledAt < forgiveAfter || w.Offence == wire.BadClock {
			p.blame = w.Offence
		}
		if answering {
			p.stalledAt = now
		}
	}
}

// pingAt is when a present peer is next to be pinged.
func (d *Detector) pingAt(peer int) time.Duration {
	p, neighbour := &d.peers[peer], peer == d.neighbour()
	switch wanted := p.answered < p.checkAt; {
	case peer == d.self, !wanted && !neighbour:
		return timing.Never
	case wanted && p.pingedAt < p.checkAt:
		return p.checkAt
	case !wanted && p.pings == 0:
		return p.pingedAt + PingEvery
	case p.pings > 1 && neighbour:
		return p.pingedAt + min(max(p.roundTrip/8, repingEvery)+d.Crowd()/8, PingEvery)
	case p.pings > 1:
		return p.pingedAt + PingEvery/2 + d.Crowd()
	}
	return p.pingedAt + min(p.roundTrip*5/4+repingEvery+d.Crowd()/4, PingEvery)
}

// ping adds any that are due to one peer: directly, and also through a third peer
// if the last went unanswered.
func (d *Detector) ping(now time.Duration, peer int, pings []Ping) []Ping {
	p := &d.peers[peer]
	if p.pings >= minPings && now >= p.unanswered.After(d.patienceFor(peer)) {
		p.givenUp, d.Silent = true, true
	}
	if now < d.pingAt(peer) {
		return pings
	}
	p.unanswered.Start(now)
	p.pingedAt = now
	if p.pings++; p.pings > 1 && peer == d.neighbour() && len(d.present) > 2 {
		// The others take turns, which also has each of them check on the peer.
		d.relays++
		slot := slices.Index(d.present, peer) + 1 + d.relays%(len(d.present)-2)
		pings = append(pings, Ping{peer, d.present[slot%len(d.present)]})
	} else if p.pings > 1 && len(d.present) > 2 {
		pings = append(pings, Ping{peer, d.Relay(peer)})
	}
	return append(pings, Ping{peer, peer})
}

// Survey now and then has Watch measure the round trip that was measured longest
// ago, and reports whether it did.
func (d *Detector) Survey(now time.Duration) bool {
	if !d.watching() || now < d.surveyedAt+surveyEvery {
		return false
	}
	others := slices.DeleteFunc(slices.Clone(d.present), func(peer int) bool { return peer == d.self })
	stalest := slices.MinFunc(others, func(a, b int) int { return cmp.Compare(d.peers[a].answered, d.peers[b].answered) })
	d.surveyedAt, d.peers[stalest].checkAt = now, now
	return true
}

func (d *Detector) watchDeadline(now time.Duration) time.Duration {
	if !d.watching() {
		return timing.Never
	}
	patience := d.Patience()
	next := timing.Next(now, d.surveyedAt+surveyEvery, d.waits[0].timer.After(patience), d.waits[1].timer.After(patience))
	for _, peer := range d.present {
		next = timing.Next(now, next, d.pingAt(peer))
		if p := &d.peers[peer]; p.unanswered.Running {
			next = timing.Next(now, next, p.unanswered.After(d.patienceFor(peer)))
		}
	}
	return next
}
