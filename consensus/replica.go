package consensus

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"lanset/consensus/internal/journal"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// Disk is the file that holds a peer's journal, such as an *os.File.
type Disk interface {
	io.ReaderAt
	io.WriterAt
	Sync() error
	Truncate(size int64) error
}

// Config is what a Replica needs.
type Config struct {
	// Name and Secret are journaled, and Resume takes them from there. Secret is
	// fresh from crypto/rand for each table: every key and shuffle comes of it.
	Name   string
	Secret [32]byte
	Disk   Disk
	Game   game.Factory
	// OnStep, if set, is called after each final change, from the table's start.
	OnStep func(Step)
}

// Packet is to be sent once, as a datagram.
type Packet struct {
	To   Key
	Data []byte
}

// Sender returns the key that a packet claims to come from. Only the signatures
// inside it are proof of anything.
func Sender(packet []byte) (Key, bool) {
	header, _, ok := wire.Split(packet)
	return header.From, ok
}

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

func newReplica(cfg Config, me wire.Identity) *Replica {
	cfg.Name, cfg.Secret = me.Name, me.Secret
	seed := wire.Sum("identity", me.Secret[:])
	private := ed25519.NewKeyFromSeed(seed[:])
	return &Replica{
		cfg: cfg, me: me, private: private, key: Key(private.Public().(ed25519.PublicKey)),
		random: rand.New(rand.NewChaCha8(wire.Sum("jitter", me.Secret[:]))),
		table:  me.Table, origin: never, unshownSince: never, leaveAt: never,
		writes: rate.NewLimiter(writeRate, writeBurst), net: newNetwork(), follower: newFollower(me.Via),
	}
}

func create(cfg Config, me wire.Identity) *Replica {
	me.Secret, me.Name = cfg.Secret, shorten(cfg.Name)
	r := newReplica(cfg, me)
	r.journal = journal.Create(cfg.Disk)
	r.record(&me)
	return r
}

func shorten(name string) string {
	return strings.ToValidUTF8(name[:min(len(name), wire.MaxName)], "")
}

// Open starts a new table, with this peer alone at it. Every peer builds its
// game from setup.
func Open(cfg Config, name string, setup []byte) (*Replica, error) {
	r := create(cfg, wire.Identity{})
	genesis := wire.Sign(&wire.Genesis{Name: shorten(name), Opener: r.key, OpenerName: r.me.Name, Setup: setup}, ID{}, r.private)
	r.journal.Append(genesis.Encode())
	if err := r.found(genesis, r.journal.End()); err != nil {
		return nil, err
	}
	return r.save()
}

// Join follows a table through any one of its members and, unless it only
// watches, asks for a place there.
func Join(cfg Config, table ID, via Key, watch bool) (*Replica, error) {
	return create(cfg, wire.Identity{Watch: watch, Table: table, Via: via}).save()
}

func (r *Replica) save() (*Replica, error) {
	if err := r.journal.Sync(); err != nil {
		return nil, fmt.Errorf("writing the journal: %w", err)
	}
	return r, nil
}

// found builds the ledger from a genesis that ends at an offset of the journal.
func (r *Replica) found(genesis wire.Item, offset int64) error {
	l, err := newLedger(genesis, r.cfg, r.key)
	if err != nil {
		return err
	}
	r.ledger, r.archive.start = l, offset
	if r.table == (ID{}) {
		r.table = l.id
	}
	r.beginEpoch(nil)
	return nil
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

// Shown says that the state with this race number is on the screen, which
// starts the player's reaction clock.
func (r *Replica) Shown(now time.Duration, race int) {
	r.setTime(now)
	r.show(race)
}

func (r *Replica) show(race int) {
	if r.ledger != nil && race > r.clock.race && race <= r.ledger.race {
		r.clock.race, r.clock.zero, r.unshownSince = race, r.now, never
	}
}

// Leave gives up this peer's place. The table may need it a little longer.
func (r *Replica) Leave(now time.Duration) {
	r.setTime(now)
	if r.leaveAt == never {
		r.leaveAt, r.follower.wishedAt = r.now, never
	}
}

// Flush does all that is due. It returns the packets to send, and the time by
// which to call it again. The journal is synced before anything that depends on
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

// turn runs each part of the protocol once, and reports whether the final state
// moved, in which case more may be due.
func (r *Replica) turn() bool {
	if r.closeEpoch() {
		return true
	}
	if r.ledger.broken != nil {
		r.halt(r.ledger.broken)
		return false
	}
	if r.clock.race < r.ledger.race {
		if r.since(&r.unshownSince, showWithin) {
			r.show(r.ledger.race)
		}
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
	return r.running() && (r.finalize() || r.decide())
}

func (r *Replica) running() bool { return r.stalled == nil && r.halted == nil && !r.gone }

// present reports whether the open epoch counts on us.
func (r *Replica) present() bool {
	return r.ledger != nil && r.ledger.roster.is(r.ledger.self, member.present)
}

// playing reports whether we may write and acknowledge events.
func (r *Replica) playing() bool { return r.present() && r.ep.frozenAt == never }

func (r *Replica) setTime(now time.Duration) {
	if r.origin == never {
		r.origin = now
	}
	now = max(now-r.origin, r.now)
	asleep := now-max(r.wake, r.now) > overslept
	r.now = now
	if asleep && r.ep != nil {
		r.ep.watch.restart(now)
		r.follower.heard = now
	}
}

// due reports whether a time has come. If not, Flush asks to be called then.
func (r *Replica) due(at time.Duration) bool {
	if r.now < at {
		r.wake = min(r.wake, at)
	}
	return r.now >= at
}

// since starts a timer if it is not running, and reports whether it has run for
// long enough.
func (r *Replica) since(start *time.Duration, wait time.Duration) bool {
	if *start == never {
		*start = r.now
	}
	return r.due(*start + wait)
}

// allow takes n tokens from a bucket that runs on our clock.
func (r *Replica) allow(bucket *rate.Limiter, n int) bool {
	return bucket.AllowN(time.Time{}.Add(r.now), n)
}

// charge takes n tokens from a bucket, even if that puts it in debt.
func (r *Replica) charge(bucket *rate.Limiter, n int64) {
	for most := int64(bucket.Burst()); n > 0; n -= most {
		bucket.ReserveN(time.Time{}.Add(r.now), int(min(n, most)))
	}
}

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

var errOut = errors.New("you have been put out of this table")

// finishLeaving lets a leaver go once a majority of the new voters has begun
// the epoch without it. Until then they may need its vote for the old one.
func (r *Replica) finishLeaving() {
	if r.leaveAt == never || r.gone {
		return
	}
	l := r.ledger
	r.gone = l == nil || l.self < 0 || !r.running() || len(r.waiting) > 0 || r.due(r.leaveAt+leaveWithin)
	if !r.gone && !l.roster[l.self].active() {
		begun := 0
		for _, voter := range l.voters {
			if r.ep.statuses[voter] != nil {
				begun++
			}
		}
		r.gone = len(l.voters) == 0 || majority(begun, len(l.voters))
	}
	if r.gone {
		r.version++
	}
}
