package consensus

import (
	"slices"
	"time"

	"golang.org/x/time/rate"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// drafts returns the moves of our chain that are not final, as they were made.
func drafts(own *eventlog.Chain) (moves []draft) {
	for _, e := range filter(own.Pending(), (*eventlog.Event).IsMove) {
		moves = append(moves, draft{body: e.Body, proof: e.Proof, held: &e.Time})
	}
	return moves
}

func bodies(drafts []draft) (moves [][]byte) {
	for _, d := range drafts {
		if !d.deal {
			moves = append(moves, d.body)
		}
	}
	return moves
}

// writer stamps, signs and journals our own events: moves, our part of each deal,
// and timers.
type writer struct {
	*local
	reporter *reporter
	budget   *rate.Limiter
	retryAt  time.Duration // when to try again what could not be written
	queue    []draft
	void     [][]byte
	resend   func(body []byte) bool
	mayPass  func(wire.Time) bool
	cause    *eventlog.Event // the latest event of another that we have acknowledged
}

// draft is an event of ours that is not yet written.
type draft struct {
	deal        bool
	body, proof []byte
	held        *wire.Time   // when a move was made; nil stands for the time of writing
	lost        timing.Timer // runs once a lost link has kept it from the table
	late        *wire.Late   // makes it a remark
}

// begin starts an epoch, on the old one's clock. Our moves that its cut left out are
// to be written again.
func (w *writer) begin(last *eventlog.Chain) {
	if last != nil {
		w.queue = append(drafts(last), w.queue...)
	}
	w.cause, w.queue = nil, filter(w.queue, func(d draft) bool { return !d.deal })
	for i, d := range w.queue {
		if w.ledger.protocol < 2 {
			// The clocks start afresh. A hundredth of the wait keeps such moves in order.
			w.queue[i].held = &wire.Time{Race: d.held.Race, Tick: max(d.held.Tick-w.clock.Read(w.now).Tick, 0) / 100}
		}
	}
	if !w.present() {
		w.lose()
	}
}

// lose notes that the moves in the queue cannot reach the table for now.
func (w *writer) lose() {
	for i := range w.queue {
		w.queue[i].lost.Start(w.now)
	}
	w.review()
}

// review makes void the lost moves that are not worth sending again.
func (w *writer) review() {
	w.queue = slices.DeleteFunc(w.queue, func(d draft) bool {
		void := d.lost.Running && !d.deal && (w.resend == nil || w.now >= d.lost.After(resendWithin) || !w.resend(d.body))
		if void {
			w.void = append(w.void, d.body)
			w.version++
		}
		return void
	})
}

func (w *writer) acknowledged(e *eventlog.Event) {
	if w.cause == nil || w.cause.Time.Before(e.Time) {
		w.cause = e
	}
	w.reporter.change(false)
	w.reporter.prompt = w.reporter.prompt || !e.Deal
	w.revealEarly(e)
}

// revealEarly writes our part of a deal along with the move that will call for it,
// which saves half a round trip and a sync.
func (w *writer) revealEarly(e *eventlog.Event) {
	l := w.ledger
	foreseer, ok := l.machine.(game.Foreseer)
	next := e.IsMove() && w.playing() && l.log.First(nil) == e
	if !ok || !next || !foreseer.WouldDeal(game.Move{Peer: e.Author, Body: e.Body, Race: e.Time.Race, At: l.when(e.Time)}) {
		return
	}
	if body := l.dealer.RevealEarly(); body != nil {
		// Just after the move, so that no screen sets it aside; and apart, since ties cost a hash.
		at := wire.Time{Race: e.Time.Race, Tick: e.Time.Tick + 1 + int64(l.log.Slot(l.self))}
		if d := (draft{deal: true, body: body, held: &at}); !w.write(d) {
			w.queue = append(w.queue, d)
		}
	}
}

func (w *writer) NextDeadline() time.Duration { return timing.Next(w.now, w.retryAt, w.timerAt()) }

func (w *writer) run() {
	w.review()
	if w.playing() {
		for _, body := range w.ledger.dealer.Due() {
			w.queue = append(w.queue, draft{deal: true, body: body})
		}
	}
	w.writeQueue()
	if len(w.queue) == 0 {
		w.writeTimer()
	}
}

func (w *writer) writeQueue() {
	for len(w.queue) > 0 && w.mayWrite(w.queue[0]) {
		d := w.queue[0]
		if limit := w.clock.At(w.now + maxAhead/2); d.held != nil && d.held.Race == limit.Race && limit.Before(*d.held) {
			d.held = &limit // the clock went back at a pause
		}
		if !w.write(d) {
			return
		}
		w.queue = slices.Delete(w.queue, 0, 1)
	}
}

func (w *writer) mayWrite(d draft) bool {
	if w.playing() {
		return d.deal || w.mayExpire(*d.held)
	}
	// A frozen peer still writes a move that beats one that may get into the cut, until
	// it has accepted a value. That is safe, since the proposer acknowledges nothing.
	status := &w.reporter.next
	open := w.present() && !w.clock.Stopped.Running && status.Accepted == 0 && !status.Carry
	return open && !d.deal && w.ledger.pending(func(e *eventlog.Event) bool { return e.IsMove() && d.held.Before(e.Time) })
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
	w.reporter.moves = w.reporter.moves || !d.deal
	w.revealEarly(e)
	return true
}
