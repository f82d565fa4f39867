package liveness

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

const (
	// PingEvery is how often an idle peer pings its neighbour.
	PingEvery   = 250 * time.Millisecond
	repingEvery = 50 * time.Millisecond // once an answer is overdue
	surveyEvery = 2 * time.Second
)

// watch is what has been noticed in one epoch.
type watch struct {
	// Silent means that a peer that only we watch has stopped answering, and Stuck
	// that the table has waited too long. Either is a reason to close the epoch.
	Silent, Stuck bool

	listening            time.Duration // silence counts from here at the earliest
	waits                [2]wait
	pingedAt, surveyedAt time.Duration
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
func (d *Detector) Wake(now time.Duration) { d.listening, d.waits = now, [2]wait{} }

// Listening is since when we have been listening in this epoch.
func (d *Detector) Listening() time.Duration { return d.listening }

// Suspect takes memberlist's hint that a peer is dead. It is checked, not believed.
func (d *Detector) Suspect(now time.Duration, peer int) {
	if p := &d.peers[peer]; peer != d.self && p.Status == game.Present && p.suspectedAt < max(p.heard, d.listening) {
		p.suspectedAt = now
	}
}

// Blame asks for a peer to be sent away, although it answers.
func (d *Detector) Blame(peer int, offence wire.Offence) {
	d.peers[peer].blame, d.Stuck = offence, true
}

// Blamed returns what a peer is blamed for in this epoch, or 0.
func (d *Detector) Blamed(peer int) wire.Offence { return d.peers[peer].blame }

func (d *Detector) watching() bool {
	return !d.Stuck && len(d.present) > 1 && slices.Contains(d.present, d.self)
}

// Watch takes what the earliest event and the deal wait for, and returns the pings
// that are due. A peer calls it for as long as it is playing.
func (d *Detector) Watch(now time.Duration, event, deal Wait) []Ping {
	if !d.watching() {
		return nil
	}
	for i, w := range [...]Wait{event, deal} {
		own := &d.waits[i]
		if w.Offence == 0 || w.Stage != own.stage {
			*own = wait{stage: w.Stage}
		}
		if w.Offence != 0 {
			own.timer.Start(now)
		}
		if !d.Stuck && now >= own.timer.After(d.Patience()) {
			d.heldUp(now, w)
		}
	}
	return d.ping(now)
}

// heldUp gives up on a wait. A peer that is alive is not blamed the first time, as
// it may only have been slow.
func (d *Detector) heldUp(now time.Duration, w Wait) {
	d.Stuck = true
	for _, peer := range w.For {
		p := &d.peers[peer]
		again := peer != d.self && now-p.stalledAt < forgiveAfter && now-p.heard < d.Grace()
		if again || w.Offence == wire.BadClock {
			p.blame = w.Offence
		}
		p.stalledAt = now
	}
}

// neighbour is the next present peer around the table. Each peer watches only its
// own, so noticing a closed laptop costs the same at a table of any size.
func (d *Detector) neighbour() int {
	return d.present[(slices.Index(d.present, d.self)+1)%len(d.present)]
}

// watched yields our neighbour and the suspects, and since when each is quiet.
func (d *Detector) watched() iter.Seq2[int, time.Duration] {
	return func(yield func(int, time.Duration) bool) {
		neighbour := d.neighbour()
		for _, peer := range d.present {
			p := &d.peers[peer]
			quiet := max(p.heard, d.listening, p.suspectedAt)
			if (peer == neighbour || quiet == p.suspectedAt) && !yield(peer, quiet) {
				return
			}
		}
	}
}

func (d *Detector) ping(now time.Duration) (pings []Ping) {
	for peer, quiet := range d.watched() {
		d.Silent = d.Silent || now >= quiet+d.Patience()
		if now >= max(quiet+PingEvery+d.AnswerTime(), d.pingedAt+repingEvery) {
			pings = append(pings, Ping{peer, peer})
			if relay := d.Relay(peer); relay >= 0 {
				pings = append(pings, Ping{peer, relay})
			}
		}
	}
	if pings == nil && now >= d.pingedAt+PingEvery {
		pings = []Ping{{d.neighbour(), d.neighbour()}}
	}
	if pings != nil {
		d.pingedAt = now
	}
	return pings
}

// Survey returns, now and then, pings that measure the round trip to the peer that
// has been quiet for longest, and to any that were never measured.
func (d *Detector) Survey(now time.Duration) (pings []Ping) {
	if !d.watching() || now < d.surveyedAt+surveyEvery {
		return nil
	}
	d.surveyedAt = now
	others := slices.DeleteFunc(slices.Clone(d.present), func(peer int) bool { return peer == d.self })
	quietest := slices.MinFunc(others, func(a, b int) int { return cmp.Compare(d.peers[a].heard, d.peers[b].heard) })
	for _, peer := range others {
		if peer == quietest || d.peers[peer].roundTrip == 0 {
			pings = append(pings, Ping{peer, peer})
		}
	}
	return pings
}

func (d *Detector) watchDeadline(now time.Duration) time.Duration {
	if !d.watching() {
		return timing.Never
	}
	patience := d.Patience()
	next := timing.Next(now, d.pingedAt+PingEvery, d.surveyedAt+surveyEvery, d.waits[0].timer.After(patience), d.waits[1].timer.After(patience))
	for _, quiet := range d.watched() {
		next = timing.Next(now, next, quiet+patience, max(quiet+PingEvery+d.AnswerTime(), d.pingedAt+repingEvery))
	}
	return next
}
