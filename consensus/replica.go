package consensus

import (
	"crypto/ed25519"
	"slices"
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// Replica is one peer's copy of a table.
type Replica struct {
	*local
	cfg Config

	// Each part owns its state, and calls only those listed before it.
	reporter     reporter
	writer       writer
	acknowledger acknowledger
	gossiper     gossiper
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
	unshown timing.Timer // runs while a new race is not on the screen
	wake    time.Duration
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
	if r.ledger != nil && now-max(r.wake, r.now) > overslept {
		r.live.Wake(now)
		r.follower.heard = now
	}
	r.now = now
}

// Shown says that the state with this race number is on the screen, which
// starts the player's reaction clock.
func (r *Replica) Shown(now time.Duration, race int) {
	r.setTime(now)
	r.show(race)
}

func (r *Replica) show(race int) {
	if r.ledger != nil && race > r.clock.Race && race <= r.ledger.race {
		r.clock.Race, r.clock.Zero, r.unshown = race, r.now, timing.Timer{}
	}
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
	return timing.Next(r.now, r.unshown.After(showWithin), r.pauseAt(), r.live.NextDeadline(r.now),
		r.reporter.NextDeadline(), r.writer.NextDeadline(), r.acknowledger.NextDeadline(), r.gossiper.NextDeadline(),
		r.closer.NextDeadline(), r.asker.NextDeadline(), r.follower.NextDeadline(), r.applicant.NextDeadline())
}

// advance runs the parts until they have to wait, or until events become final,
// which it reports. The next Flush does what follows from those, so that a verdict
// is on the screen before our part of the deal has to wait for the disk.
func (r *Replica) advance() bool {
	for r.running() {
		if r.closeEpoch() {
			continue
		}
		r.turn()
		if r.running() && r.finalize() {
			return true
		}
		if !r.running() || !r.closer.decide() {
			break
		}
	}
	return false
}

// turn lets each part act once.
func (r *Replica) turn() {
	l := r.ledger
	if l.broken != nil {
		r.halt(l.broken)
		return
	}
	if r.clock.Race < l.race {
		r.unshown.Start(r.now)
	}
	if r.now >= r.unshown.After(showWithin) {
		r.show(l.race)
	}
	r.live.Slow = l.dealer.Slow()
	if r.playing() {
		// Our moves are stamped before the clock can jump past another's.
		r.writer.run()
		r.acknowledger.run()
		r.watch()
	}
	r.applicant.run()
	r.closer.run()
	r.reporter.run()
	r.gossiper.run()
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
	if r.closer.compareStates() {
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
	pings, survey := r.live.Watch(r.now, l.eventWait(), l.dealWait()), r.live.Survey(r.now)
	for _, p := range append(pings, survey...) {
		r.send([]int{p.Via}, wire.Wrap(&wire.Ping{From: l.self, To: p.To, Epoch: l.epoch, Sent: int64(r.now)}).Encode())
	}
	if len(survey) > 0 {
		r.version++ // Info has the round trips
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

// pauseAt is when a table at which we cannot play, or cannot deal, may count as paused.
func (r *Replica) pauseAt() time.Duration {
	if r.ledger == nil {
		return timing.Never
	}
	if r.playing() {
		return r.began + keyPauseAfter
	}
	since := max(r.began, r.follower.playingAt+liveness.HeardWithin-pauseAfter)
	if r.present() {
		since = r.clock.Frozen.Since
	}
	return max(since, r.live.Listening()) + pauseAfter + r.live.Crowd()
}

// noticePause keeps track of whom the table is waiting for.
func (r *Replica) noticePause() {
	var waiting []int
	switch {
	case r.now < r.pauseAt():
	case r.playing():
		waiting = r.ledger.dealer.Missing()
	default:
		waiting = r.unreachable()
	}
	if r.applicant.leaving.Running || slices.Equal(waiting, r.waiting) {
		return
	}
	r.waiting, r.needsKey = waiting, len(waiting) > 0 && r.playing()
	if len(waiting) > 0 && !r.needsKey {
		r.writer.voidQueue()
	}
	r.version++
}
