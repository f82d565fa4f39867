package consensus

import (
	"errors"
	"slices"
	"time"

	"lanset/consensus/internal/wire"
)

// draft is an event of ours that is not yet stamped.
type draft struct {
	deal        bool
	body, proof []byte
	// For a move made while the epoch was closing: the race on the screen, and a
	// tick that keeps such moves in the order in which they were made.
	held *wire.Time
}

// Submit makes a move, which shows the private cards at the positions in open.
// It reaches every peer's game once it is final, or else comes out of TakeVoid.
func (r *Replica) Submit(now time.Duration, body []byte, open []int) error {
	r.setTime(now)
	switch {
	case r.halted != nil:
		return r.halted
	case r.stalled != nil:
		return r.stalled
	case len(r.waiting) > 0:
		return errors.New("the table is paused until more than half of its machines can be reached")
	case !r.present() || r.leaveAt != never:
		return errors.New("you are not at the table just now; try again in a moment")
	case len(r.queue) >= maxQueued:
		return errors.New("too many moves at once; wait a moment")
	}
	proof, err := r.ledger.dealer.Prove(open)
	if err != nil {
		return err
	}
	if len(body) == 0 || len(body)+len(proof) > wire.MaxBody {
		return errors.New("a move must be 1 byte to 24 KiB long")
	}
	d := draft{body: body, proof: proof}
	if !r.playing() {
		// A hundredth of the wait, so that nobody has to set it aside for long.
		d.held = &wire.Time{Race: r.clock.race, Tick: (r.now - r.ep.frozenAt).Microseconds() / 100}
	}
	r.queue = append(r.queue, d)
	r.version++
	if r.playing() {
		r.writeQueue()
	}
	return nil
}

// Pending returns the bodies of our moves that are not yet final, oldest first.
func (r *Replica) Pending() [][]byte {
	var bodies [][]byte
	if r.present() {
		own := r.ledger.log.of(r.ledger.self)
		for _, e := range own.events[own.applied:] {
			if e.isMove() {
				bodies = append(bodies, e.Body)
			}
		}
	}
	for _, d := range r.queue {
		if !d.deal {
			bodies = append(bodies, d.body)
		}
	}
	return bodies
}

// TakeVoid returns, once, the bodies of our moves that never reached the table.
func (r *Replica) TakeVoid() [][]byte {
	void := r.void
	r.void = nil
	return void
}

func (r *Replica) voidQueue() {
	for _, d := range r.queue {
		if !d.deal {
			r.void = append(r.void, d.body)
		}
	}
	r.queue = nil
}

// writeDue writes our waiting moves, our part of any deal, and a timer.
func (r *Replica) writeDue() {
	for _, body := range r.ledger.dealer.Due() {
		r.queue = append(r.queue, draft{deal: true, body: body})
	}
	r.writeQueue()
	if len(r.queue) == 0 && r.timerDue() {
		r.write(draft{})
	}
}

func (r *Replica) writeQueue() {
	for len(r.queue) > 0 && r.write(r.queue[0]) {
		r.queue = slices.Delete(r.queue, 0, 1)
	}
}

func (r *Replica) write(d draft) bool {
	l, ep := r.ledger, r.ep
	own, weight := l.log.of(l.self), weigh(len(d.body)+len(d.proof))
	if own.weight+weight > honestWeight || !r.allow(r.writes, weight) {
		r.due(r.now + time.Second/writeRate)
		return false
	}
	when := r.clock.read(r.now)
	if d.held != nil {
		when = *d.held
	}
	e := &event{arrived: r.now, Event: wire.Event{
		Epoch: l.epoch, Author: l.self, Seq: len(own.events) + 1, Prev: own.head(len(own.events)),
		Time: r.clock.stamp(when), Deal: d.deal, Body: d.body, Proof: d.proof,
	}}
	if ep.cause != nil {
		e.CausePeer, e.CauseSeq = ep.cause.Author, ep.cause.Seq
	}
	e.item = wire.Sign(&e.Event, l.id, r.private)
	e.encoded, e.hash = e.item.Encode(), e.item.Hash(l.id)
	r.journal.Append(e.encoded)
	own.add(e)
	own.acked, own.ackedWeight = len(own.events), own.weight
	ep.unsent = append(ep.unsent, e)
	ep.dirty, ep.urgent, ep.learntAt = true, ep.urgent || !d.deal, r.now
	return true
}

// timerStagger keeps all peers from writing the same timer.
const timerStagger = 40 * time.Millisecond

// timerDue reports whether the game's deadline has passed on our clock, with no
// event on its way that will tell the game so.
func (r *Replica) timerDue() bool {
	l := r.ledger
	deadline, ok := l.machine.Deadline()
	if !ok || r.clock.race != l.race {
		return false
	}
	wait := deadline - l.opened[l.race] + time.Microsecond + time.Duration(l.log.slot(l.self))*timerStagger
	if !r.due(r.clock.zero + wait) {
		return false
	}
	for _, c := range l.log.chains {
		for _, e := range c.events[c.applied:] {
			if !e.Deal && l.when(e.Time) >= deadline {
				return false
			}
		}
	}
	return true
}
