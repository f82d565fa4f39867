package consensus

import (
	"crypto/ed25519"
	"fmt"
	"math/rand/v2"
	"time"

	"golang.org/x/time/rate"

	"lanset/consensus/internal/journal"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// Replica is one peer's copy of a table.
type Replica struct {
	cfg      Config
	me       wire.Identity
	private  ed25519.PrivateKey
	key      Key
	random   *rand.Rand
	journal  *journal.Journal
	archive  archive
	statusNo uint64 // the version of our latest status

	ledger *ledger // nil until a joiner has the genesis
	ep     *epoch
	clock  clock
	peers  []*peer // by peer number
	// table is the ID that our packets bear. It is the ledger's, except while a
	// joiner reads the history from before a split.
	table   ID
	formers []former

	// Times are since the first call, which came at origin.
	origin, now, wake time.Duration
	unshownSince      time.Duration

	queue  []draft
	void   [][]byte
	writes *rate.Limiter
	fork   []*event // proof against a peer that is not yet out

	net      network
	follower follower

	leaveAt   time.Duration // when Leave was called
	waiting   []int
	stalled   error
	stalledAt time.Duration
	halted    error
	gone      bool
	version   uint64
}

func (r *Replica) record(m wire.Message) { r.journal.Append(wire.Wrap(m).Encode()) }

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

// Flush does all that is due. It returns the packets to send, and the time by
// which to call it again, which may be at once. The journal is synced before anything that depends on
// it is returned.
func (r *Replica) Flush(now time.Duration) (packets []Packet, wake time.Duration) {
	r.setTime(now)
	r.wake = r.now + time.Minute
	if r.stalled != nil && r.due(r.stalledAt+retryWrite) {
		r.check(r.journal.Sync())
	}
	for r.running() && r.ledger != nil && r.turn() {
		r.version++
	}
	if r.running() {
		r.repair()
		r.noticePause()
		r.check(r.journal.Write())
	}
	r.finishLeaving()
	packets = r.net.take(r.key)
	if r.stalled != nil {
		packets = nil
		r.due(r.stalledAt + retryWrite)
	}
	return packets, r.wake + r.origin
}

// turn runs each part of the protocol once, and reports whether the epoch has
// been decided or closed, in which case more is due.
func (r *Replica) turn() bool {
	if r.closeEpoch() {
		return true
	}
	if r.ledger.broken != nil {
		r.halt(r.ledger.broken)
		return false
	}
	if r.clock.race < r.ledger.race && r.since(&r.unshownSince, showWithin) {
		r.show(r.ledger.race)
	}
	if r.playing() {
		// Our moves are stamped before the clock can jump past another's.
		r.writeDue()
		r.acknowledge()
		r.watch()
	}
	r.wish()
	r.vote()
	r.publish()
	r.gossip()
	if r.running() && r.ep.decision == nil && r.finalize() {
		// The next Flush does what follows, so that a verdict is on the screen
		// before our part of the deal has to wait for the disk.
		r.version++
		r.wake = r.now
		return false
	}
	return r.running() && r.decide()
}

func (r *Replica) running() bool { return r.stalled == nil && r.halted == nil && !r.gone }

// present reports whether the open epoch counts on us.
func (r *Replica) present() bool {
	return r.ledger != nil && r.ledger.roster.is(r.ledger.self, member.present)
}

// playing reports whether we may write and acknowledge events.
func (r *Replica) playing() bool { return r.present() && r.ep.frozenAt == never }

// check notes how a write to the journal went. While it fails we are silent,
// since an acknowledgement that a crash could undo would break agreement.
func (r *Replica) check(err error) bool {
	if (err == nil) != (r.stalled == nil) {
		r.version++
	}
	r.stalled = nil
	if err != nil {
		r.stalled, r.stalledAt = fmt.Errorf("cannot write the journal, so this machine has stopped playing until it can: %w", err), r.now
	}
	return err == nil
}

func (r *Replica) halt(err error) {
	if r.halted == nil {
		r.halted = err
		r.version++
	}
}
