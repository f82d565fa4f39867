package liveness

import (
	"cmp"
	"slices"
	"time"

	"lanset/consensus/internal/list"
	"lanset/consensus/internal/timing"
)

const (
	// PingEvery is how often an idle peer pings its neighbour, at a small table.
	PingEvery   = 250 * time.Millisecond
	repingEvery = 80 * time.Millisecond // once an answer is overdue
	surveyEvery = 2 * time.Second
	// minPings must go unanswered before we give up, however slowly we are running.
	minPings = 8
	// When manyLate peers are late at once, it is the channel that is slow. More pings, or a
	// ballot, would only add to its load.
	manyLate = 4
)

// watch is what has been noticed in one epoch.
type watch struct {
	silent, stuck bool

	listening  time.Duration // silence counts from here at the earliest
	waits      [2]Wait
	late       int // how many peers owe us an answer
	surveyedAt time.Duration
}

// Wait is something that the table is waiting for. The zero Wait is nothing.
type Wait struct {
	For []int
	// Stage tells one step of a wait from the next: any change starts it afresh.
	Stage [3]int

	since timing.Timer
}

// limit is how long a wait may stand still.
func (w *Wait) limit() time.Duration { return 2 * Patience * time.Duration(1+len(w.For)/manyLate) }

// Ping is to be sent to a peer, through Via if that is another.
type Ping struct{ To, Via int }

// Silent reports whether we have given up on a peer, which perhaps only we watch.
func (d *Detector) Silent() bool { return d.silent }

// Stuck reports whether the table has waited too long, which all will have noticed.
func (d *Detector) Stuck() bool { return d.stuck }

// Complain makes the table count as stuck, for a reason that the caller has seen.
func (d *Detector) Complain() { d.stuck = true }

// Wake forgets how long we have waited, since we were not listening.
func (d *Detector) Wake(now time.Duration) {
	d.listening, d.waits = now, [2]Wait{}
	for _, peer := range d.present {
		d.peers[peer].forgetPings()
	}
}

// Listening is since when we have been listening in this epoch.
func (d *Detector) Listening() time.Duration { return d.listening }

// Check has some peers pinged until they answer something sent at a time or later.
func (d *Detector) Check(since time.Duration, peers ...int) {
	for _, peer := range peers {
		d.peers[peer].checkAt = max(d.peers[peer].checkAt, since)
	}
}

// AllAnswered reports whether every present peer has answered something that we sent
// at a time or later.
func (d *Detector) AllAnswered(since time.Duration) bool {
	return !slices.ContainsFunc(d.present, func(peer int) bool { return peer != d.self && d.peers[peer].answered < since })
}

// GivenUp reports whether a peer has said goodbye, or fell silent while we could hear
// others. There is then no use in waiting for its promise.
func (d *Detector) GivenUp(peer int) bool {
	p := &d.peers[peer]
	return p.goodbye || p.givenUp && d.deafAt <= p.unanswered.Since && d.heard > p.unanswered.Since
}

// Overdue lists those for whom a wait has nearly run out. When one peer's does, the
// others have waited that long too.
func (d *Detector) Overdue(now time.Duration) (peers []int) {
	for _, w := range d.waits {
		if now >= w.since.After(w.limit()*3/4) {
			peers = append(peers, w.For...)
		}
	}
	return peers
}

// Neighbour is the next present peer around the table. Each peer watches only its
// own, so noticing a closed laptop costs the same at a table of any size.
func (d *Detector) Neighbour() int {
	if slot := slices.Index(d.present, d.self); slot >= 0 {
		return d.present[(slot+1)%len(d.present)]
	}
	return d.self
}

// Watch takes what the earliest event and the deal wait for, and returns the pings
// that are due. A peer calls it for as long as it is playing.
func (d *Detector) Watch(now time.Duration, waits [2]Wait) (pings []Ping) {
	for i, w := range waits {
		if old := d.waits[i]; w.Stage == old.Stage && len(w.For) == len(old.For) {
			w.since = old.since
		}
		if len(w.For) > 0 {
			w.since.Start(now)
		}
		d.waits[i], d.stuck = w, d.stuck || now >= w.since.After(w.limit())
	}
	others := list.Where(d.present, func(peer int) bool { return peer != d.self })
	if len(others) > 0 && now >= d.surveyAt() {
		// Now and then, measure the round trip that was measured longest ago.
		stalest := slices.MinFunc(others, func(a, b int) int { return cmp.Compare(d.peers[a].answered, d.peers[b].answered) })
		d.surveyedAt, d.peers[stalest].checkAt = now, now
	}
	d.late = len(list.Where(others, func(peer int) bool { return d.peers[peer].pings > 0 }))
	for slot, peer := range others {
		p := &d.peers[peer]
		if p.goodbye || p.pings >= minPings && now >= p.unanswered.After(Patience) {
			p.givenUp, d.silent = true, true
		}
		if now < d.pingAt(peer) {
			continue
		}
		if d.holdsBack(p) {
			p.unanswered = timing.Timer{} // the first may simply have been lost
		}
		p.unanswered.Start(now)
		p.pingedAt = now
		pings = append(pings, Ping{peer, peer})
		if p.pings++; p.pings > 1 && len(others) > 1 && d.late < manyLate {
			// Only the direct link may be broken, so the others take turns to pass one on.
			pings = append(pings, Ping{peer, others[(slot+1+p.pings%(len(others)-1))%len(others)]})
		}
	}
	return pings
}

// Surveyed is when a round trip was last measured for its own sake.
func (d *Detector) Surveyed() time.Duration { return d.surveyedAt }

func (d *Detector) surveyAt() time.Duration { return d.surveyedAt + surveyEvery + 4*d.Crowd() }

// holdsBack reports whether a second ping waits. At a big table the first answer is often
// behind a wave of bundles, which more pings would only prolong. A check on one of a few is
// not held back, since play may be waiting for it.
func (d *Detector) holdsBack(p *peer) bool {
	pressing := p.answered < p.checkAt && d.late < manyLate
	return p.pings == 1 && d.Crowd() > 0 && !pressing
}

// pingAt is when a present peer is next to be pinged.
func (d *Detector) pingAt(peer int) time.Duration {
	p := &d.peers[peer]
	switch wanted := p.answered < p.checkAt; {
	case peer == d.self, !wanted && peer != d.Neighbour():
		return timing.Never
	case d.holdsBack(p):
		return p.pingedAt + min(d.Slowest(max(p.pingedAt, p.slowestAt), peer)+d.Crowd()/2, Patience/2)
	case p.pings > 0:
		return p.pingedAt + min(p.roundTrip*5/4+repingEvery, PingEvery)*time.Duration(1+d.late/manyLate*2)
	case !wanted:
		return p.pingedAt + PingEvery + d.Crowd()
	case p.pingedAt < p.checkAt:
		return p.checkAt
	}
	return p.pingedAt + repingEvery + p.roundTrip
}

func (d *Detector) watchDeadline(now time.Duration) time.Duration {
	if d.Neighbour() == d.self {
		return timing.Never
	}
	next := timing.Next(now, d.surveyAt(), max(d.heard, d.listening)+d.deafness())
	for _, w := range d.waits {
		next = timing.Next(now, next, w.since.After(w.limit()))
	}
	for _, peer := range d.present {
		next = timing.Next(now, next, d.pingAt(peer), d.peers[peer].unanswered.After(Patience))
	}
	return next
}
