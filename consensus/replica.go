package consensus

import (
	"crypto/ed25519"
	"slices"
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// Replica is one peer's copy of a table.
type Replica struct {
	*local
	cfg Config

	// Each part owns its state, and calls only those listed before it.
	screen       screen
	reporter     reporter
	bundler      bundler
	writer       writer
	acknowledger acknowledger
	gossiper     gossiper
	witness      witness
	doorkeeper   doorkeeper
	closer       closer
	archive      archive
	server       server
	asker        asker
	follower     follower
	applicant    applicant

	assembler wire.Assembler
	early     []wire.Item // of the next epoch
	earlySize int

	origin  timing.Timer // started by the first call, on the caller's clock
	trouble Trouble
	wake    time.Duration
	written uint64 // the version at the last write to the journal
}

// Identity is this peer's key for this table. Whoever signs with it must use a
// purpose label of their own, and never sign exactly 32 bytes.
func (r *Replica) Identity() ed25519.PrivateKey { return r.private }

// Watching reports whether this peer joined as a spectator.
func (r *Replica) Watching() bool { return r.me.Watch }

// Peek shows this peer its own private cards.
func (r *Replica) Peek(position int) (face int, ok bool) {
	if r.ledger == nil {
		return game.Hidden, false
	}
	return r.ledger.dealer.Peek(position)
}

// setTime takes the caller's clock. Time that we slept through is not held
// against the peers whom we did not hear in it.
func (r *Replica) setTime(now time.Duration) {
	r.origin.Start(now)
	now = max(now-r.origin.Since, r.now)
	late := now - max(r.wake, r.now)
	r.live.Late(now, late)
	if r.ledger != nil && late > overslept {
		r.live.Wake(now)
		r.follower.heard = now
		if r.frozen() {
			r.clock.Stop(r.now)
		}
	}
	r.now = now
}

// Suspect passes on a hint that a peer is dead. It is checked, not believed.
func (r *Replica) Suspect(now time.Duration, key Key) {
	r.setTime(now)
	if r.playing() && r.ledger.roster.find(key) >= 0 {
		r.live.Suspect(r.now, r.ledger.roster.find(key))
	}
}

// Flush does all that is due. It returns the packets to send, and the time by
// which to call it again, which may be at once. The journal is synced before
// anything that depends on it is returned.
func (r *Replica) Flush(now time.Duration) (packets []Packet, wake time.Duration) {
	r.setTime(now)
	if r.stalled != nil && r.now >= r.stalledAt+retryWrite {
		r.stored(r.journal.Sync())
	}
	advanced := r.ledger != nil && r.advance()
	if r.running() {
		r.repair()
		r.noticePause()
		r.noticeTrouble()
	}
	if r.running() && r.written != r.version { // what is shown outlives the process
		r.written = r.version
		r.stored(r.journal.Write())
	}
	r.applicant.finishLeaving()
	packets = r.outbox.take(r.key)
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
	case r.ledger == nil:
		return r.follower.NextDeadline()
	}
	return timing.Next(r.now, r.screen.NextDeadline(), r.bundler.NextDeadline(), r.pauseAt(), r.live.NextDeadline(r.now),
		r.reporter.NextDeadline(), r.writer.NextDeadline(), r.acknowledger.NextDeadline(), r.gossiper.NextDeadline(),
		r.witness.NextDeadline(), r.closer.NextDeadline(), r.asker.NextDeadline(), r.follower.NextDeadline(), r.applicant.NextDeadline())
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
		if !r.running() || !r.closer.decide() {
			break
		}
	}
	return false
}

// turn lets each part act once, and reports whether a move went out ahead of its sync.
func (r *Replica) turn() (rushed bool) {
	l := r.ledger
	if l.broken != nil {
		r.halt(l.broken)
		return false
	}
	r.screen.run()
	r.live.Slow, r.live.Racing = l.dealer.Slow(), l.protocol >= 2 && l.pending((*eventlog.Event).IsMove)
	r.writer.run() // before the clock can jump past another's move
	if r.playing() {
		r.acknowledger.run()
		r.watch()
	}
	r.applicant.run()
	r.closer.run()
	if r.reporter.rush() {
		return true
	}
	r.reporter.run()
	r.bundler.run()
	r.gossiper.run()
	return false
}

// finalize applies the events that have become final, and reports whether any have.
func (r *Replica) finalize() bool {
	l := r.ledger
	// While an epoch closes, a chain with a fork may change over to a branch that
	// the statuses were not matched with. And a cheat could make events final here
	// that our promise did not tell of. Only the cut then says what is final.
	forked := slices.ContainsFunc(l.log.Chains, func(c *eventlog.Chain) bool { return c.Fork != nil })
	if r.closer.decision != nil || r.frozen() && (forked || l.protocol >= 2) {
		return false
	}
	before := l.log.Finals
	for e := l.log.NextFinal(); e != nil; e = l.log.NextFinal() {
		l.apply(e)
	}
	if r.witness.compareStates() {
		if r.present() {
			// Our own state goes out too, so that the others stop as well.
			r.reporter.change(true)
			r.reporter.run()
		}
		r.halt(errDiverged)
	}
	if l.log.Finals == before {
		return false
	}
	r.record(&wire.Final{Count: l.log.Finals})
	r.version++
	return true
}

// watch tells the failure detector whom the table waits for, and sends its pings.
func (r *Replica) watch() {
	l := r.ledger
	if r.live.Survey(r.now) {
		r.version++ // Info has the round trips
	}
	for _, p := range r.live.Watch(r.now, l.eventWait(), l.dealWait()) {
		r.send([]int{p.Via}, wire.Wrap(&wire.Ping{From: l.self, To: p.To, Epoch: l.epoch, Sent: int64(r.now)}).Encode())
	}
}

// repair asks for what has not come by itself.
func (r *Replica) repair() {
	if r.ledger != nil && r.follower.noteProgress() {
		// The source may be lying about a later epoch, and will soon do so again.
		r.applicant.run()
	}
	r.follower.run()
	if r.present() || r.frozen() {
		r.asker.run()
	}
}
