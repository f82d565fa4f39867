// Package ledger is a table's final state: what the log says, with no network and no
// clock. It applies final events to the game and the dealer, and checks and applies the
// decisions that close epochs. A live peer and the reader of a transcript drive the same one.
package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"lanset/consensus/internal/deal"
	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// ErrDiverged means that too few peers have our state for the game to go on.
var ErrDiverged = errors.New("the state hashes differ: a machine at this table has other rules, " +
	"or is faulty or cheating, so the game has stopped")

const (
	// MaxAhead is how far one honest clock may be ahead of another.
	MaxAhead = 2 * time.Second
	// maxClock keeps a lying clock from overflowing the game's.
	maxClock = 1000 * wire.MaxElapsed
	// maxIdleTimers may pass one deadline before the game counts as broken.
	maxIdleTimers = 8
)

// Config is what a Ledger needs.
type Config struct {
	Game   game.Factory
	OnStep func(Step) // may be nil
	Key    wire.Key   // ours, if we have one
	Secret [32]byte
}

// Ledger is the final state. Only its methods change its fields.
type Ledger struct {
	Genesis  wire.Item
	Name     string
	ID       ID
	Protocol int // of this epoch

	Epoch                   uint64
	Roster                  []PeerInfo // everyone who has ever been at the table, by peer number
	Present, Active, Voters []int      // the active are the present and the away
	Self                    int        // -1 if we are not on the roster
	Log                     *eventlog.Log
	Provable                int // games that were over when this epoch began

	Machine game.Machine
	Dealer  *deal.Dealer
	Broken  error // the game has broken its contract
	Step    int

	At       time.Duration // the game clock
	Deadline time.Duration // the game's, if it is Timed
	Timed    bool
	Race     int       // the machine's
	Resumed  wire.Time // where the race stood as this epoch began

	cfg        Config
	opened     map[int]time.Duration // when each race of this epoch opened
	reached    wire.Time             // how far its own race is known to have run
	gameHash   wire.Hash
	hashes     []wire.Hash // of each step since this epoch began
	requested  bool
	answered   int // requests
	idleTimers int
	record     record
}

// New returns a Ledger with no table yet, and so with no Machine.
func New(cfg Config) *Ledger {
	return &Ledger{
		Self: -1, Step: -1, Log: &eventlog.Log{}, Dealer: deal.New(wire.Sum("dealer", cfg.Secret[:])),
		cfg: cfg, hashes: []wire.Hash{{}}, record: record{facts: map[int]int{}},
	}
}

// Found opens a table's first epoch.
func (l *Ledger) Found(genesis wire.Item) error {
	var g wire.Genesis
	if err := genesis.Open(&g); err != nil {
		return err
	}
	id := genesis.Hash(ID{})
	if !genesis.SignedBy(g.Opener, id) {
		return errors.New("the opener's signature is bad")
	}
	if g.More.Protocol > wire.Protocol {
		return fmt.Errorf("that table runs a newer lanset (protocol %d, yours is %d): you must upgrade",
			g.More.Protocol, wire.Protocol)
	}
	machine, err := l.cfg.Game(g.Setup)
	if err != nil {
		return err
	}
	l.Genesis, l.Name, l.ID, l.Protocol, l.Machine = genesis, g.Name, id, max(g.More.Protocol, 1), machine
	l.begin([]PeerInfo{{Peer: game.Peer{Name: g.OpenerName}, Key: g.Opener, Voter: true}}, &Value{Hash: id}, nil)
	return nil
}

// Hash digests the state at the latest step.
func (l *Ledger) Hash() wire.Hash { return l.hashes[len(l.hashes)-1] }

// Own is our chain, or nil if we are not present.
func (l *Ledger) Own() *eventlog.Chain { return l.Log.Of(l.Self) }

// HasOrigin reports whether a message's origin is this epoch's.
func (l *Ledger) HasOrigin(origin []byte) bool { return bytes.Equal(origin, l.Origin()) }

// hashAt knows the steps of this epoch only.
func (l *Ledger) hashAt(step int) (wire.Hash, bool) {
	i := len(l.hashes) - 1 - (l.Step - step)
	if step > l.Step || i < 0 {
		return wire.Hash{}, false
	}
	return l.hashes[i], true
}

// Differs reports whether a status has another state than we had at its step.
func (l *Ledger) Differs(s *eventlog.Status) bool {
	hash, ok := l.hashAt(s.Step)
	return ok && hash != s.State
}

// GameTime puts a Lamport time on the game clock.
func (l *Ledger) GameTime(t wire.Time) time.Duration {
	opened, ok := l.opened[t.Race]
	if !ok {
		return l.At
	}
	return min(opened+t.Elapsed(), maxClock)
}

// countsAt is the game time that a stamp is taken for. A sleeper's may lie far past the end
// of its race, and this race's timers would stand until its own clock had caught up.
func (l *Ledger) countsAt(t wire.Time) time.Duration {
	if t.Race < l.Race && !l.Old() {
		return min(l.GameTime(t), l.Opened()+2*MaxAhead)
	}
	return l.GameTime(t)
}

// Opened is when the race began, on the game clock.
func (l *Ledger) Opened() time.Duration { return l.opened[l.Race] }

// Label says what kind of event one is.
func Label(e *eventlog.Event) string {
	switch {
	case e.Deal:
		return deal.Label(e.Body)
	case e.More.Late != nil:
		return "remark"
	case e.IsMove():
		return "move"
	}
	return "timer"
}

// begin opens an epoch, which a value brought about.
func (l *Ledger) begin(roster []PeerInfo, v *Value, notes []Note) {
	epoch := deal.Epoch{Protocol: l.Protocol, Table: l.ID, Number: l.Epoch, Trimmed: l.trims(v)}
	l.seat(roster)
	l.Provable = l.Machine.Finished()
	l.reopen()

	var players []game.Peer
	for _, m := range roster {
		players = append(players, m.Peer)
		epoch.Peers = append(epoch.Peers, deal.Peer{Key: m.Key, Status: m.Status, Voter: m.Voter})
	}
	epoch.Self = l.Self
	for _, peer := range l.Dealer.Begin(epoch) {
		notes = append(notes, l.reroll(v, peer))
	}
	l.Machine.Roster(players, l.At)
	l.advance(Step{Label: "epoch", Peer: -1, At: l.At, Notes: notes}, v.Hash, true)
	l.beginRecord()
	l.hashes = []wire.Hash{l.Hash()}
}

// move returns an event as the game gets it, and false if the game does not get it.
func (l *Ledger) move(e *eventlog.Event) (game.Move, bool) {
	if !e.Decides() {
		return game.Move{}, false
	}
	opened, err := l.Dealer.Check(e.Author, e.Proof)
	return game.Move{Peer: e.Author, Body: e.Body, Race: e.Time.Race, At: l.countsAt(e.Time), Opened: opened}, err == nil
}

// WouldDeal reports whether applying an event now would call for face-up cards.
func (l *Ledger) WouldDeal(e *eventlog.Event) bool {
	foreseer, foresees := l.Machine.(game.Foreseer)
	if !foresees || !e.IsMove() {
		return false
	}
	move, ok := l.move(e)
	return ok && foreseer.WouldDeal(move)
}

// Apply plays the earliest event that is not yet final.
func (l *Ledger) Apply(e *eventlog.Event) {
	l.Log.Settle(e)
	at, deadline := l.countsAt(e.Time), l.Deadline
	move, isMove := l.move(e)
	if isMove || l.Old() { // the clock goes only as far as the game has seen it go
		l.At = max(l.At, at)
	}
	if isMove && e.Time.Race == l.Race {
		l.reached = e.Time
	}
	step := Step{Label: Label(e), At: at, Peer: e.Author, Seq: e.Seq, Time: TimeOf(e.Time)}
	if l.Log.Of(e.CausePeer) != nil {
		step.CausePeer, step.CauseSeq = e.CausePeer, e.CauseSeq
	}
	switch {
	case e.Deal:
		step.Link, step.Commitment = deal.Links(e.Body)
		step.Notes = l.applyDeal(e)
	case e.More.Late != nil:
		step.Notes = l.hear(e.Author, e.More.Late)
	case isMove:
		step.Body = e.Body
		l.play(move)
	}
	expires := isMove && !e.IsMove() && l.Timed && at >= deadline && e.Time.Race == l.Race
	l.advance(step, e.Hash, !e.Deal)
	if !l.Timed || l.Deadline > deadline {
		l.idleTimers = 0
	} else if expires && !l.Old() {
		if l.idleTimers++; l.idleTimers == maxIdleTimers {
			l.Broken = fmt.Errorf("the game's Deadline stays at %v: an empty move at that time must move it later or end it",
				deadline)
		}
	}
}

// advance ends a step: it deals what can be dealt, and hashes the result.
func (l *Ledger) advance(step Step, cause wire.Hash, moved bool) {
	if dealt := l.deal(); dealt || moved {
		l.gameHash = l.Machine.Hash()
		l.Deadline, l.Timed = l.Machine.Deadline()
	}
	if race := l.Machine.Race(); race != l.Race {
		l.Race, l.opened[race] = race, l.At
	}
	last := l.Hash()
	l.Step++
	l.hashes = append(l.hashes, wire.Sum("state", last[:], cause[:], l.gameHash[:]))
	if l.cfg.OnStep != nil {
		step.Table, step.Number, step.Hash, step.Epoch, step.Peers = l.ID, l.Step, l.Hash(), l.Epoch, l.Roster
		l.cfg.OnStep(step)
	}
}

// deal passes requests to the dealer and cards to the game, until one must wait.
func (l *Ledger) deal() (dealt bool) {
	for len(l.Present) > 0 && l.Broken == nil {
		if !l.requested {
			request, ok := l.Machine.Want()
			if !ok {
				break
			}
			if err := l.Dealer.Request(request); err != nil {
				l.Broken = fmt.Errorf("the game asked for an impossible deal: %w", err)
				break
			}
			l.requested = true
		}
		outcome, ok := l.Dealer.Take()
		if !ok {
			break
		}
		l.requested, l.record.mover, dealt = false, -1, true
		l.answered++
		if outcome.Lost {
			l.Machine.Abandon(l.At)
		} else {
			l.Machine.Deal(outcome.Faces, l.At)
		}
	}
	return dealt
}

// Unsettled reports whether the final state itself calls for a new epoch.
func (l *Ledger) Unsettled() bool {
	ejects := len(l.record.cheats) > 0 || slices.ContainsFunc(l.Machine.Expelled(), l.IsActive)
	return ejects || len(l.Dealer.Exposed()) > 0 || l.Machine.Finished() > l.Provable
}

// passTime brings the game clock up to a value's time. It stops short of the game's
// deadline, since a move that was made in time may have missed the cut.
func (l *Ledger) passTime(t wire.Time) {
	at := l.countsAt(t)
	// Not by the game clock, which late moves of the race before may have put ahead.
	l.Resumed = wire.Time{Race: l.Race}
	for _, known := range []wire.Time{l.reached, t} {
		if known.Race == l.Race && l.Resumed.Before(known) {
			l.Resumed = known
		}
	}
	l.reached = l.Resumed
	if l.Timed && !l.first() {
		at = min(at, l.Deadline-1)
	}
	l.At = max(l.At, at)
}

// Close applies the rest of a decided cut, which the log has reached, and begins the
// next epoch.
func (l *Ledger) Close(v *Value) error {
	if !l.Log.Continues(v.Cut) {
		return errors.New("the table decided on an order that contradicts what was final here: " +
			"a machine is cheating, so the game has stopped")
	}
	if v.Split {
		// No majority has agreed on the rest of this cut: it is the new table's.
		l.ID = wire.Sum("split", v.Hash[:])
	}
	for e := l.Log.First(v.Cut); e != nil; e = l.Log.First(v.Cut) {
		l.Apply(e)
	}
	convictions, err := l.convict(v)
	if err != nil {
		return err
	}
	out := slices.Concat(l.record.cheats, l.Machine.Expelled())
	for _, note := range convictions {
		out = append(out, note.Peer)
	}
	l.Protocol = max(l.Protocol, v.More.Protocol)
	l.passTime(v.Time)
	roster, notes := l.nextRoster(v, out)
	l.Epoch++
	l.begin(roster, v, append(notes, convictions...))
	return nil
}
