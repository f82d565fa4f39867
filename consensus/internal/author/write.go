package author

import (
	"slices"
	"time"

	"golang.org/x/time/rate"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/list"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

const (
	// A peer writes at most writeRate events a second, by their weight. It acknowledges a
	// little more of each author, so that only a flood is held up.
	writeRate, writeBurst = 100, 200
	ackRate, ackBurst     = 120, 400
	// resendWithin is how long a move that missed the table waits for our return.
	resendWithin = 15 * time.Second
	// A pause sets the clock back, to before the moves that waited it out. Their times shrink by
	// squeeze, on every peer alike. So they keep their order, and come before any new move.
	squeeze = 1000
	// timerStagger lies between two peers' turns to write a timer.
	timerStagger = 40 * time.Millisecond
	// answersWithin is how long a deadline waits to hear from everyone.
	answersWithin = 2 * liveness.Patience
)

// Writer stamps, signs and journals our own events: moves, our part of each deal, and
// timers. It also acknowledges the others', which bounds the stamps that it may give.
type Writer struct {
	peer     Peer
	reporter *Reporter
	resend   func(body []byte) bool
	mayPass  func(wire.Time) bool

	budget   *rate.Limiter
	deadline time.Duration // when to try again what could not be written or acknowledged
	queue    []draft
	void     [][]byte
	cause    *eventlog.Event // the latest event of another that we have acknowledged

	budgets timing.Budgets
	refused []int // whose next event we have long refused
}

// draft is an event of ours that is not yet written.
type draft struct {
	deal        bool
	body, proof []byte
	made        *wire.Time   // when a move was; nil stands for the time of writing
	lost        timing.Timer // runs once a lost link has kept it from the table
	late        *wire.Late   // makes it a remark
}

// NewWriter returns a Writer that is ready for its first Begin. It asks resend whether a
// move that missed the table is still worth making, and mayPass before it passes a time.
func NewWriter(reporter *Reporter, resend func(body []byte) bool, mayPass func(wire.Time) bool) *Writer {
	return &Writer{
		peer: reporter.peer, reporter: reporter, resend: resend, mayPass: mayPass,
		budget: rate.NewLimiter(writeRate, writeBurst), budgets: timing.Budgets{},
	}
}

// Begin starts an epoch. Our moves that the last one's cut left out of our chain are to
// be written again, with their stamps.
func (w *Writer) Begin(now time.Duration, last *eventlog.Chain) {
	w.queue = append(drafts(last), list.Where(w.queue, func(d draft) bool { return !d.deal })...)
	w.cause, w.refused = nil, nil
	resumed := w.peer.Clock.Stamp(now)
	for i, d := range w.queue {
		if d.made.Race == resumed.Race && resumed.Before(*d.made) {
			w.queue[i].made = &wire.Time{Race: resumed.Race, Tick: resumed.Tick + (d.made.Tick-resumed.Tick)/squeeze}
		}
	}
	if w.peer.Ledger.Own() == nil {
		w.Lose(now)
	}
}

// drafts returns the moves of our chain that are not final, as they were made.
func drafts(own *eventlog.Chain) (moves []draft) {
	if own != nil {
		for _, e := range list.Where(own.Pending(), (*eventlog.Event).IsMove) {
			moves = append(moves, draft{body: e.Body, proof: e.Proof, made: &e.Time})
		}
	}
	return moves
}

// Submit writes a move that was made at some time, as soon as it may.
func (w *Writer) Submit(now time.Duration, body, proof []byte, made wire.Time) {
	w.queue = append(w.queue, draft{body: body, proof: proof, made: &made})
	w.writeQueue(now)
}

// Queued counts what waits to be written, and of that the moves that missed the table.
func (w *Writer) Queued() (all, lost int) {
	return len(w.queue), len(list.Where(w.queue, func(d draft) bool { return d.lost.Running }))
}

// Pending returns the bodies of our moves that are not yet final, oldest first.
func (w *Writer) Pending() (moves [][]byte) {
	for _, d := range append(drafts(w.peer.Ledger.Own()), w.queue...) {
		if !d.deal {
			moves = append(moves, d.body)
		}
	}
	return moves
}

// TakeVoid returns, once, the bodies of our moves that will never reach the table.
func (w *Writer) TakeVoid() (void [][]byte) {
	void, w.void = w.void, nil
	return void
}

// Lose notes that the moves in the queue cannot reach the table for now.
func (w *Writer) Lose(now time.Duration) {
	for i := range w.queue {
		w.queue[i].lost.Start(now)
	}
}

// NextDeadline is when Run next has something to do.
func (w *Writer) NextDeadline(now time.Duration) time.Duration {
	return timing.Next(now, w.deadline, w.timerAt())
}

// Run writes and acknowledges all that it may.
func (w *Writer) Run(now time.Duration) {
	w.deadline = timing.Never
	w.queue = slices.DeleteFunc(w.queue, func(d draft) bool {
		void := d.lost.Running && !d.deal && (w.resend == nil || now >= d.lost.After(resendWithin) || !w.resend(d.body))
		if void {
			w.void = append(w.void, d.body)
		}
		return void
	})
	playing := w.peer.Clock.Playing()
	if playing {
		for _, body := range w.peer.Ledger.Dealer.Due() {
			w.queue = append(w.queue, w.part(body, w.peer.Clock.lamport.Last))
		}
	}
	w.writeQueue(now) // before the clock can jump past another's move
	if playing {
		w.writeTimer(now)
		w.acknowledge(now)
	}
	if w.peer.Ledger.Own() != nil {
		w.watchRace(now)
	}
}

func (w *Writer) writeQueue(now time.Duration) {
	for len(w.queue) > 0 {
		d := w.queue[0]
		if d.made != nil {
			d.made = new(w.peer.Clock.bound(now, *d.made))
		}
		if !w.mayWrite(d) {
			return
		}
		if !d.deal && w.needsAnswers(now, *d.made) {
			w.callRoll()
			return
		}
		if !w.write(now, d) {
			return
		}
		w.queue = slices.Delete(w.queue, 0, 1)
	}
}

func (w *Writer) mayWrite(d draft) bool {
	l, clock, status := w.peer.Ledger, w.peer.Clock, &w.reporter.next
	if clock.Playing() {
		return true
	}
	// A frozen peer still writes a move that beats one that may get into the cut, until
	// it has accepted a value. That is safe, since it acknowledges nothing.
	open := l.Own() != nil && !clock.stopped && status.Accepted == 0 && !status.Carry
	beaten := func(e *eventlog.Event) bool { return e.Decides() && d.made.Before(e.Time) }
	return open && !d.deal && l.Log.AnyPending(beaten)
}

// write reports false if the draft has to wait for our budget, or the next epoch.
func (w *Writer) write(now time.Duration, d draft) bool {
	l, own, clock := w.peer.Ledger, w.peer.Ledger.Own(), w.peer.Clock
	e := &eventlog.Event{Arrived: now, Event: wire.Event{
		Epoch: l.Epoch, Author: l.Self, Seq: len(own.Events) + 1, Prev: own.Head(len(own.Events)).Hash,
		Time: clock.Stamp(now), Deal: d.deal, Body: d.body, Proof: d.proof,
	}}
	weight := eventlog.Weight(&e.Event)
	if own.Weight+weight > eventlog.HonestWeight || !timing.Allow(w.budget, now, weight) {
		w.deadline = min(w.deadline, now+time.Second/writeRate)
		return false
	}
	if e.More.Late = d.late; e.Seq == 1 {
		e.More.Origin = l.Origin()
	}
	if d.made != nil {
		e.Time = *d.made
	}
	e.Time = clock.lamport.Stamp(e.Time)
	if w.cause != nil {
		e.CausePeer, e.CauseSeq = w.cause.Author, w.cause.Seq
	}
	e.Item = wire.Sign(&e.Event, l.ID, w.peer.Key)
	e.Encoded, e.Hash = e.Item.Encode(), e.Item.Hash(l.ID)
	w.peer.Journal.Append(e.Encoded)
	own.Add(e)
	for own.Acked < len(own.Events) {
		own.Acknowledge()
	}
	w.peer.Live.News(now)
	w.reporter.wrote(e)
	w.revealEarly(now, e)
	return true
}

// revealEarly writes our part of a deal along with the move that will call for it,
// which saves half a round trip and a sync.
func (w *Writer) revealEarly(now time.Duration, e *eventlog.Event) {
	l := w.peer.Ledger
	if !e.IsMove() || !w.peer.Clock.Playing() || l.Log.First(nil) != e || !l.WouldDeal(e) {
		return
	}
	if body := l.Dealer.RevealEarly(); body != nil {
		if d := w.part(body, e.Time); !w.write(now, d) {
			w.queue = append(w.queue, d)
		}
	}
}

// part is our part of a deal, stamped just after some time. So no screen sets it aside, and
// it pushes no clock past a claim that is still on its way from a guest. The peers' stamps
// lie apart, since ties cost a hash.
func (w *Writer) part(body []byte, after wire.Time) draft {
	after.Tick += 1 + int64(w.peer.Ledger.Log.Slot(w.peer.Ledger.Self))
	return draft{deal: true, body: body, made: &after}
}

// A game reads no clock. It learns that its deadline has passed from the first event
// that is stamped later: a move, or else a timer, which is an empty event.

// expiry is when our clock passes the game's deadline, or Never if an event that will
// tell the game so is on its way.
func (w *Writer) expiry() time.Duration {
	l, clock := w.peer.Ledger, w.peer.Clock
	tells := func(e *eventlog.Event) bool { return e.Decides() && l.GameTime(e.Time) >= l.Deadline }
	if !l.Timed || !clock.Playing() || clock.Race() != l.Race || l.Log.AnyPending(tells) {
		return timing.Never
	}
	return clock.lamport.Zero + max(l.Deadline-l.Opened(), 0)
}

// timerAt is when to write a timer. The peers take turns, so that few do.
func (w *Writer) timerAt() time.Duration {
	turn := time.Duration(w.peer.Ledger.Log.Slot(w.peer.Ledger.Self))
	return max(w.expiry(), w.peer.Clock.began) + time.Microsecond + turn*(timerStagger+w.peer.Live.Crowd()/4)
}

func (w *Writer) writeTimer(now time.Duration) {
	at := w.timerAt()
	if now < at || len(w.queue) > 0 {
		return
	}
	stamp, limit := w.peer.Clock.Stamp(at), at+liveness.LateScreen
	w.deadline = timing.Next(now, w.deadline, limit)
	if w.needsAnswers(now, stamp) {
		w.callRoll()
	} else if now >= limit || w.mayPass(stamp) {
		w.write(now, draft{made: &stamp})
	}
}

// needsAnswers reports whether an event would tell the game that its deadline has passed,
// and not every present peer has answered since. One whose link is down may have moved in
// time, and is to be marked away instead. One that has promised may have been cut off until now.
func (w *Writer) needsAnswers(now time.Duration, t wire.Time) bool {
	clock, expiry := &w.peer.Clock.lamport, w.expiry()
	expires := t.Race == clock.Race && clock.Reaches(t) >= expiry
	closing := slices.ContainsFunc(w.peer.Ledger.Log.Statuses, func(s *eventlog.Status) bool { return s.Promised > 0 })
	return expires && now < w.answersBy() && (closing || !w.peer.Live.AllAnswered(expiry))
}

// answersBy leaves out the time that we slept through.
func (w *Writer) answersBy() time.Duration {
	if woke := w.peer.Live.Listening(); woke > w.peer.Clock.began {
		return max(w.expiry(), woke) + answersWithin
	}
	return w.expiry() + answersWithin
}

// callRoll has every present peer pinged for those answers.
func (w *Writer) callRoll() {
	w.peer.Live.Check(w.expiry(), w.peer.Ledger.Present...)
	w.deadline = min(w.deadline, w.answersBy())
}

// Forget drops the moves that wait to be written. After a restart they are history.
func (w *Writer) Forget() { w.queue = nil }
