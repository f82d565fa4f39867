package consensus

import (
	"crypto/ed25519"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"lanset/consensus/internal/journal"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/timing"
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
	// Stay has a joiner go on asking while there is no room, so that the epoch which
	// ends a game lets it in before the next game can start.
	Stay bool
	// OnStep, if set, is called after each final change, from the table's start.
	OnStep func(Step)
	// Resend, if set, says whether a move that a lost link kept from the table is still
	// worth making. It is then sent again on our return, with the time that it had.
	Resend func(body []byte) bool
	// MayPass, if set, is asked before this peer acknowledges a move or lets the game's
	// deadline pass. It says no while an earlier move may yet be given to SubmitAt; call
	// Flush once that changes. It holds nothing back for more than about a second.
	MayPass func(now time.Duration, at Time) bool
}

// Open starts a new table, with this peer alone at it. Every peer builds its
// game from setup.
func Open(cfg Config, name string, setup []byte) (*Replica, error) {
	return open(cfg, &wire.Genesis{Name: shorten(name), Setup: setup, More: wire.GenesisMore{Protocol: Protocol}})
}

func open(cfg Config, g *wire.Genesis) (*Replica, error) {
	r := create(cfg, wire.Identity{})
	g.Opener, g.OpenerName = r.key, r.me.Name
	genesis := wire.Sign(g, ID{}, r.private)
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

func create(cfg Config, me wire.Identity) *Replica {
	me.Secret, me.Name = cfg.Secret, shorten(cfg.Name)
	r := newReplica(cfg, me)
	r.journal, r.writer.resend = journal.Create(cfg.Disk), cfg.Resend
	r.record(&me)
	return r
}

func newReplica(cfg Config, me wire.Identity) *Replica {
	cfg.Name, cfg.Secret = me.Name, me.Secret
	seed := wire.Sum("identity", me.Secret[:])
	private := ed25519.NewKeyFromSeed(seed[:])
	random := rand.New(rand.NewChaCha8(wire.Sum("jitter", me.Secret[:])))
	p := &local{
		me: me, private: private, key: Key(private.Public().(ed25519.PublicKey)), table: me.Table,
		random: random, live: liveness.Detector{Random: random},
	}
	r := &Replica{local: p, cfg: cfg, screen: screen{local: p}, reporter: reporter{local: p}, gossiper: gossiper{local: p}, archive: archive{local: p}}
	r.writer = writer{local: p, reporter: &r.reporter, budget: rate.NewLimiter(writeRate, writeBurst)}
	r.writer.mayPass = func(t wire.Time) bool { return cfg.MayPass == nil || cfg.MayPass(p.now+r.origin.Since, exportTime(t)) }
	r.acknowledger = acknowledger{local: p, writer: &r.writer, budgets: budgets{}}
	r.witness = witness{local: p, reporter: &r.reporter, presentAt: map[int]time.Duration{}}
	r.doorkeeper = doorkeeper{local: p}
	r.closer = closer{local: p, reporter: &r.reporter, witness: &r.witness, doorkeeper: &r.doorkeeper}
	r.server = server{
		local: p, closer: &r.closer, archive: &r.archive,
		members: budgets{}, outsiders: map[Key]time.Duration{}, shared: rate.NewLimiter(outsiderRate, outsiderBurst),
	}
	r.asker = asker{local: p, closer: &r.closer}
	r.follower = follower{local: p, asker: &r.asker, source: me.Via, playingAt: timing.LongAgo, polledAt: timing.LongAgo, caughtUpAt: timing.LongAgo}
	r.applicant = applicant{local: p, doorkeeper: &r.doorkeeper, follower: &r.follower, stay: cfg.Stay}
	return r
}

func shorten(name string) string {
	return strings.ToValidUTF8(name[:min(len(name), wire.MaxName)], "")
}

func (r *Replica) save() (*Replica, error) {
	if err := r.journal.Sync(); err != nil {
		return nil, fmt.Errorf("writing the journal: %w", err)
	}
	return r, nil
}
