package consensus

import (
	"crypto/ed25519"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"lanset/consensus/internal/author"
	"lanset/consensus/internal/epoch"
	"lanset/consensus/internal/journal"
	"lanset/consensus/internal/ledger"
	"lanset/consensus/internal/repair"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

const (
	// Protocol is the one version of the protocol that is played.
	Protocol = wire.Protocol
	// MaxPacket is the size in bytes of the largest Packet.
	MaxPacket = wire.MaxPacket
)

// Disk is the file that holds a peer's journal, such as an *os.File: it has ReadAt,
// WriteAt, Sync and Truncate.
type Disk = journal.Disk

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
	r := create(cfg, wire.Identity{})
	g := wire.Genesis{Name: shorten(name), Opener: r.key, OpenerName: r.me.Name, Setup: setup}
	g.More.Protocol = Protocol
	genesis := wire.Sign(&g, ID{}, r.private)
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

// Follow has a resumed peer catch up through this member as well, since everyone
// whom its journal knows may have left.
func (r *Replica) Follow(via Key) {
	r.me.Via = via
	r.follower.Follow(via)
}

func create(cfg Config, me wire.Identity) *Replica {
	me.Secret, me.Name = cfg.Secret, shorten(cfg.Name)
	r := newReplica(cfg, me)
	r.record(&me)
	return r
}

// newReplica makes the parts that outlast an epoch.
func newReplica(cfg Config, me wire.Identity) *Replica {
	seed := wire.Sum("identity", me.Secret[:])
	r := &Replica{
		me: me, private: ed25519.NewKeyFromSeed(seed[:]), stay: cfg.Stay,
		random:  rand.New(rand.NewChaCha8(wire.Sum("jitter", me.Secret[:]))),
		journal: *journal.Create(cfg.Disk), follower: repair.NewFollower(),
	}
	r.key = Key(r.private[ed25519.SeedSize:])
	r.ledger = ledger.New(ledger.Config{Game: cfg.Game, OnStep: cfg.OnStep, Key: r.key, Secret: me.Secret})
	r.clock = author.NewClock(r.ledger)
	r.reporter = author.NewReporter(r.peer())
	r.writer = author.NewWriter(r.reporter, cfg.Resend, func(t wire.Time) bool {
		return cfg.MayPass == nil || cfg.MayPass(r.now+r.origin.Since, ledger.TimeOf(t))
	})
	r.witness = epoch.NewWitness(r.peer())
	r.useTable(me.Table)
	r.Follow(me.Via)
	r.beginEpoch(nil, &ledger.Decision{Value: &ledger.Value{}})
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
