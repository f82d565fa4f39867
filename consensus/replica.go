package consensus

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"lanset/consensus/internal/author"
	"lanset/consensus/internal/epoch"
	"lanset/consensus/internal/journal"
	"lanset/consensus/internal/ledger"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/repair"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

const (
	retryWrite = 500 * time.Millisecond
	// overslept is a gap between calls that means that we were not running.
	overslept  = 400 * time.Millisecond
	joinWithin = 15 * time.Second
)

// Replica is one peer's copy of a table.
type Replica struct {
	me      wire.Identity
	private ed25519.PrivateKey
	key     Key
	stay    bool // see Config.Stay
	random  *rand.Rand
	// table is the ID that our packets bear. It is the ledger's, except while a
	// joiner reads the history from before a split.
	table ID

	// Each part owns its state, and calls only those listed before it.
	journal  journal.Journal
	outbox   wire.Outbox
	live     liveness.Detector
	ledger   *ledger.Ledger
	clock    *author.Clock
	reporter *author.Reporter
	writer   *author.Writer
	witness  *epoch.Witness
	closer   *epoch.Closer
	archive  *repair.Archive
	server   *repair.Server
	spreader *repair.Spreader
	asker    *repair.Asker
	follower *repair.Follower

	inbox     inbox
	pause     pause
	applicant applicant

	origin    timing.Timer  // started by the first call, on the caller's clock
	now, wake time.Duration // since then

	caughtUp, gone   bool
	stalled, halted  error
	stalledAt        time.Duration
	seen             seen
	version, written uint64 // now, and at the last write to the journal
}

// seen is what the last Flush found, of the things in an Info that the parts change.
type seen struct {
	trouble           Trouble
	frozen            bool
	queued, resending int
	surveyed          time.Duration
}

func (r *Replica) peer() author.Peer {
	return author.Peer{
		Ledger: r.ledger, Live: &r.live, Clock: r.clock, Journal: &r.journal, Outbox: &r.outbox, Key: r.private,
	}
}

// Identity is this peer's key for this table. Whoever signs with it must use a
// purpose label of their own, and never sign exactly 32 bytes.
func (r *Replica) Identity() ed25519.PrivateKey { return r.private }

// Watching reports whether this peer joined as a spectator.
func (r *Replica) Watching() bool { return r.me.Watch }

// Peek shows this peer its own private cards.
func (r *Replica) Peek(position int) (face int, ok bool) { return r.ledger.Dealer.Peek(position) }

// Pry reports whether this peer can open a private card of another's. The simulator
// checks that it never can.
func (r *Replica) Pry() bool { return r.ledger.Dealer.Pry() }

// TakeGossip returns, once, packets to pass to a few peers chosen at random, as
// a gossip protocol does. Each holds one move: ours or another's when we first
// hold it, and again for as long as it is not final. Call it after Flush.
// Whoever gets such a packet hands it to Receive like any other.
//
// Gossip is a second road beside the direct send. A caller may ignore it.
func (r *Replica) TakeGossip() [][]byte { return r.spreader.TakeGossip() }

// Suspect passes on a hint that a peer is dead. It is checked, not believed.
func (r *Replica) Suspect(now time.Duration, key Key) {
	r.setTime(now)
	if peer := r.ledger.Find(key); peer >= 0 {
		r.live.Check(r.now, peer)
	}
}

// setTime takes the caller's clock. Time that we slept through is not held
// against the peers whom we did not hear in it.
func (r *Replica) setTime(now time.Duration) {
	r.origin.Start(now)
	now = max(now-r.origin.Since, r.now)
	if now-max(r.wake, r.now) > overslept {
		r.live.Wake(now)
		if r.clock.Frozen().Running {
			r.clock.Stop(r.now)
		}
	}
	r.now = now
}

func (r *Replica) running() bool { return r.stalled == nil && r.halted == nil && !r.gone }

// founded is false until a joiner has the genesis.
func (r *Replica) founded() bool { return r.ledger.Machine != nil }

// halt stops this peer for good, if there is an error.
func (r *Replica) halt(err error) {
	if r.halted == nil && err != nil {
		r.halted = err
		r.version++
	}
}

func (r *Replica) record(m wire.Message) { r.journal.Append(wire.Wrap(m).Encode()) }

// stall keeps us silent while the journal cannot be written, since an acknowledgement
// that a crash could undo would break agreement.
func (r *Replica) stall(err error) {
	if err != nil {
		r.stalled = fmt.Errorf("cannot write the journal, so this machine has stopped playing until it can: %w", err)
		r.stalledAt = r.now
		r.version++
	}
}

// Flush does all that is due. It returns the packets to send, and the time by
// which to call it again, which may be at once. The journal is synced before
// anything that depends on it is returned.
func (r *Replica) Flush(now time.Duration) (packets []Packet, wake time.Duration) {
	r.setTime(now)
	if r.stalled != nil && r.now >= r.stalledAt+retryWrite {
		r.stalled = nil
		r.version++
		r.stall(r.journal.Sync())
	}
	advanced := r.founded() && r.advance()
	if r.running() {
		r.repair()
		r.notice()
	}
	if r.running() && r.written != r.version { // what is shown outlives the process
		r.written = r.version
		r.stall(r.journal.Write())
	}
	r.finishLeaving()
	packets, r.inbox.replies = append(r.outbox.Take(), r.inbox.replies...), nil
	if r.stalled != nil {
		packets = nil
	}
	r.wake = r.now
	if !advanced {
		r.wake = min(r.nextDeadline(), r.now+time.Minute)
	}
	return packets, r.wake + r.origin.Since
}

// nextDeadline is when some part next has something to do with no new packet.
func (r *Replica) nextDeadline() time.Duration {
	switch {
	case r.stalled != nil:
		return r.stalledAt + retryWrite
	case !r.running():
		return timing.Never
	case r.clock.Frozen().Running && r.reporter.NextDeadline() <= r.now:
		return r.now
	}
	return timing.Next(r.now, r.live.NextDeadline(r.now), r.clock.NextDeadline(), r.reporter.NextDeadline(),
		r.writer.NextDeadline(r.now), r.witness.NextDeadline(), r.closer.NextDeadline(r.now), r.spreader.NextDeadline(),
		r.asker.NextDeadline(), r.follower.NextDeadline(), r.pauseAt(), r.applyAt())
}

// advance runs the parts until they have to wait, and reports false. It stops early
// once events are final or a move of ours is ready, so that the verdict is on the
// screen, or the move on its way, before anything waits for the disk.
func (r *Replica) advance() bool {
	for r.running() {
		if r.closeEpoch() {
			continue
		}
		for _, step := range [...]func() bool{r.finalize, r.turn, r.finalize} {
			if r.running() && step() {
				return true
			}
		}
		if !r.running() || !r.closer.Decide(r.now, r.paused()) {
			break
		}
	}
	return false
}

// turn lets each part act once, and reports whether a move went out ahead of its sync.
func (r *Replica) turn() (rushed bool) {
	l := r.ledger
	if r.halt(l.Broken); l.Broken != nil {
		return false
	}
	r.clock.Run(r.now)
	r.writer.Run(r.now)
	if r.clock.Playing() {
		for _, p := range r.live.Watch(r.now, l.Waits()) {
			r.send(p.Via, &wire.Ping{From: l.Self, To: p.To, Epoch: l.Epoch, Sent: int64(r.now)})
		}
	}
	r.apply()
	r.witness.Run(r.now)
	if r.paused() {
		r.halt(r.closer.Split(r.now, r.pause.forKey))
	}
	r.halt(r.closer.Run(r.now))
	if r.reporter.Rush() {
		return true
	}
	if r.stall(r.reporter.Run(r.now)); r.running() {
		r.spreader.Run(r.now)
	}
	return false
}

func (r *Replica) send(peer int, m wire.Message) {
	r.outbox.Send(r.ledger.Keys(peer), wire.Wrap(m).Encode())
}

// finalize applies the events that have become final, and reports whether any have.
func (r *Replica) finalize() bool {
	l := r.ledger
	// While an epoch closes, a cheat could make events final here that our promise did
	// not tell of. Only the cut then says what is final.
	if r.clock.Frozen().Running {
		return false
	}
	before := l.Log.Finals
	for e := l.Log.NextFinal(); e != nil; e = l.Log.NextFinal() {
		l.Apply(e)
	}
	if r.witness.CompareStates() {
		if l.Own() != nil {
			// Our own state goes out too, so that the others stop as well.
			r.reporter.Refresh()
			r.stall(r.reporter.Run(r.now))
		}
		r.halt(ledger.ErrDiverged)
	}
	if l.Log.Finals == before {
		return false
	}
	r.record(&wire.Final{Count: l.Log.Finals})
	r.version++
	return true
}

// repair asks for what has not come by itself.
func (r *Replica) repair() {
	r.follower.Run(r.now)
	heard, _ := r.follower.Heard()
	switch {
	case r.caughtUp:
	case r.follower.Current() && r.ledger.ID != r.table:
		r.halt(errors.New("that machine is at another table than the one it advertises; join again"))
		return
	case r.follower.Current():
		r.caughtUp = true
		r.version++
	case r.ledger.Self < 0 && r.now >= max(heard, r.live.Listening())+joinWithin:
		r.halt(errors.New("the table does not answer; check that it is still open, or run lanset doctor"))
	}
	r.apply() // at once: a source that lies about a later epoch will soon do so again
	if r.ledger.Own() != nil || r.clock.Frozen().Running {
		r.asker.Run(r.now)
	}
}
