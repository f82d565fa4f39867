package consensus

import (
	"errors"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

// Submit makes a move, which shows the private cards at the positions in open.
// It reaches every peer's game once it is final, or else comes out of TakeVoid.
func (r *Replica) Submit(now time.Duration, body []byte, open []int) error {
	r.setTime(now)
	switch {
	case r.halted != nil:
		return r.halted
	case r.stalled != nil:
		return r.stalled
	case r.needsKey:
		return errors.New("the table is paused until enough players are back to open the deck")
	case len(r.waiting) > 0:
		return errors.New("the table is paused until more than half of its machines can be reached")
	case !r.present() || r.applicant.leaving.Running:
		return errors.New("you are not at the table just now; try again in a moment")
	case len(r.writer.queue) >= maxQueued:
		return errors.New("too many moves at once; wait a moment")
	}
	proof, err := r.ledger.dealer.Prove(open)
	if err != nil {
		return err
	}
	if len(body) == 0 || len(body)+len(proof) > wire.MaxBody {
		return errors.New("a move must be 1 byte to 24 KiB long")
	}
	r.writer.submit(draft{body: body, proof: proof})
	r.version++
	return nil
}

// Pending returns the bodies of our moves that are not yet final, oldest first.
func (r *Replica) Pending() [][]byte {
	if !r.present() {
		return r.writer.queuedMoves()
	}
	return append(pendingMoves(r.ledger.own()), r.writer.queuedMoves()...)
}

// TakeVoid returns, once, the bodies of our moves that never reached the table.
func (r *Replica) TakeVoid() [][]byte {
	void := r.writer.void
	r.writer.void = nil
	return void
}

func pendingMoves(c *eventlog.Chain) (bodies [][]byte) {
	for _, e := range filter(c.Pending(), (*eventlog.Event).IsMove) {
		bodies = append(bodies, e.Body)
	}
	return bodies
}

// writer stamps, signs and journals our own events: moves, our part of each deal,
// and timers.
type writer struct {
	*local
	reporter *reporter
	budget   *rate.Limiter
	retryAt  time.Duration // when the budget may allow what it refused
	queue    []draft
	void     [][]byte
	cause    *eventlog.Event // the latest event of another that we have acknowledged
}

// draft is an event of ours that is not yet stamped.
type draft struct {
	deal        bool
	body, proof []byte
	// For a move made while the epoch was closing: the race on the screen, and a
	// tick that keeps such moves in the order in which they were made.
	held *wire.Time
	late *wire.Late // makes it a remark
}

// begin starts an epoch. Our moves that the last one's cut left out are void.
func (w *writer) begin(last *eventlog.Chain) {
	if last != nil {
		w.void = append(w.void, pendingMoves(last)...)
	}
	w.cause, w.queue = nil, filter(w.queue, func(d draft) bool { return !d.deal })
	if !w.present() {
		w.voidQueue()
	}
}

func (w *writer) queuedMoves() (bodies [][]byte) {
	for _, d := range w.queue {
		if !d.deal {
			bodies = append(bodies, d.body)
		}
	}
	return bodies
}

func (w *writer) voidQueue() { w.void, w.queue = append(w.void, w.queuedMoves()...), nil }

func (w *writer) acknowledged(e *eventlog.Event) {
	if w.cause == nil || w.cause.Time.Before(e.Time) {
		w.cause = e
	}
	w.reporter.change(false)
}

func (w *writer) submit(d draft) {
	if w.frozen() {
		// A hundredth of the wait, so that nobody has to set it aside for long.
		d.held = &wire.Time{Race: w.clock.Race, Tick: (w.now - w.clock.Frozen.Since).Microseconds() / 100}
	}
	w.queue = append(w.queue, d)
	w.writeQueue()
}

func (w *writer) NextDeadline() time.Duration { return timing.Next(w.now, w.retryAt, w.timerAt()) }

func (w *writer) run() {
	for _, body := range w.ledger.dealer.Due() {
		w.queue = append(w.queue, draft{deal: true, body: body})
	}
	w.writeQueue()
	if len(w.queue) == 0 && w.now >= w.timerAt() {
		w.write(draft{})
	}
}

func (w *writer) writeQueue() {
	for w.playing() && len(w.queue) > 0 && w.write(w.queue[0]) {
		w.queue = slices.Delete(w.queue, 0, 1)
	}
}

// write reports false if the draft has to wait for our budget, or the next epoch.
func (w *writer) write(d draft) bool {
	l, own := w.ledger, w.ledger.own()
	e := &eventlog.Event{Arrived: w.now, Event: wire.Event{
		Epoch: l.epoch, Author: l.self, Seq: len(own.Events) + 1, Prev: own.Head(len(own.Events)).Hash,
		Time: w.clock.At(w.now), Deal: d.deal, Body: d.body, Proof: d.proof,
	}}
	if weight := eventlog.Weight(&e.Event); own.Weight+weight > eventlog.HonestWeight || !timing.Allow(w.budget, w.now, weight) {
		w.retryAt = w.now + time.Second/writeRate
		return false
	}
	if e.More.Late = d.late; e.Seq == 1 {
		e.More.Origin = l.origin()
	}
	if d.held != nil {
		e.Time = *d.held
	}
	e.Time = w.clock.Stamp(e.Time)
	if w.cause != nil {
		e.CausePeer, e.CauseSeq = w.cause.Author, w.cause.Seq
	}
	e.Item = wire.Sign(&e.Event, l.id, w.private)
	e.Encoded, e.Hash = e.Item.Encode(), e.Item.Hash(l.id)
	w.journal.Append(e.Encoded)
	own.Add(e)
	for own.Acked < len(own.Events) {
		own.Acknowledge()
	}
	w.reporter.events, w.newsAt = append(w.reporter.events, e.Encoded), w.now
	w.reporter.change(!d.deal)
	return true
}

// timerAt is when to tell the game that its deadline has passed, unless an event
// that will do so is on its way. The peers take turns, so that few write one.
func (w *writer) timerAt() time.Duration {
	l := w.ledger
	deadline, ok := l.machine.Deadline()
	if !ok || w.clock.Race != l.race || !w.playing() || l.pending(func(e *eventlog.Event) bool { return !e.Deal && l.when(e.Time) >= deadline }) {
		return timing.Never
	}
	return w.clock.Zero + deadline - l.opened[l.race] + time.Microsecond + time.Duration(l.log.Slot(l.self))*timerStagger
}
