package consensus

import (
	"crypto/ed25519"
	"fmt"
	"math/rand/v2"
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/journal"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/wire"
)

// local is what all the parts of a Replica stand on: who this peer is, what it
// knows, and its ways out. It knows none of them.
type local struct {
	me      wire.Identity
	private ed25519.PrivateKey
	key     Key
	random  *rand.Rand
	// table is the ID that our packets bear. It is the ledger's, except while a
	// joiner reads the history from before a split.
	table ID

	now          time.Duration // since the first call
	began        time.Duration // when the open epoch did
	newsAt       time.Duration // when something new was last written or received
	settingAside bool          // we hold back a rival's move, since our player may yet beat it
	restarted    bool          // we crashed in this epoch

	ledger  *ledger // nil until a joiner has the genesis
	clock   eventlog.Clock
	live    liveness.Detector
	journal *journal.Journal
	outbox  outbox

	waiting   []int // the missing voters, while the table is paused
	needsKey  bool  // they are missed only for the sealed deck's key
	stalled   error
	stalledAt time.Duration
	halted    error
	gone      bool
	version   uint64
}

func (p *local) running() bool { return p.stalled == nil && p.halted == nil && !p.gone }

// present reports whether the open epoch counts on us.
func (p *local) present() bool { return p.ledger != nil && p.ledger.own() != nil }

func (p *local) frozen() bool { return p.clock.Frozen.Running }

// playing reports whether we may write and acknowledge events.
func (p *local) playing() bool { return p.present() && !p.frozen() }

// freeze ends our writing and acknowledging in this epoch. No event that we
// have not acknowledged can become final, so a cut of ours misses none.
func (p *local) freeze() {
	if p.frozen() {
		return
	}
	p.clock.Frozen.Start(p.now)
	if p.ledger.protocol < 2 {
		p.clock.Stop(p.now)
	}
	p.version++
}

func (p *local) halt(err error) {
	if p.halted == nil {
		p.halted = err
		p.version++
	}
}

func (p *local) record(m wire.Message) { p.journal.Append(wire.Wrap(m).Encode()) }

// stored notes how a write to the journal went. While it fails we are silent,
// since an acknowledgement that a crash could undo would break agreement.
func (p *local) stored(err error) bool {
	if (err == nil) != (p.stalled == nil) {
		p.version++
	}
	p.stalled = nil
	if err != nil {
		p.stalled, p.stalledAt = fmt.Errorf("cannot write the journal, so this machine has stopped playing until it can: %w", err), p.now
	}
	return err == nil
}

// send posts encoded items to some members, leaving ourselves out.
func (p *local) send(peers []int, items ...[]byte) {
	for _, peer := range peers {
		if peer != p.ledger.self {
			p.outbox.post(p.ledger.roster[peer].key, p.table, items...)
		}
	}
}

// unreachable lists the voters that we cannot hear, if the rest cannot close
// the epoch without them.
func (p *local) unreachable() []int {
	l := p.ledger
	if len(l.voters) == 0 {
		// Those who were present have left. The away may carry on by themselves.
		return l.roster.where(func(m member) bool { return !m.active() })
	}
	missing := filter(l.voters, func(peer int) bool { return !p.live.Reachable(p.now, peer) })
	if l.majority(len(l.voters) - len(missing)) {
		return nil
	}
	return missing
}

// filter returns the elements that pass a test, in a new slice.
func filter[T any](all []T, keep func(T) bool) (kept []T) {
	for _, one := range all {
		if keep(one) {
			kept = append(kept, one)
		}
	}
	return kept
}
