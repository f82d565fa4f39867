package consensus

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"lanset/consensus/internal/deal"
	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/paxos"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

var errDiverged = errors.New("the state hashes differ: a machine at this table is faulty or cheating, so the game has stopped")

// ledger is the final state: what the log says, with no network and no clock.
// A live peer and the checker of a transcript drive the same one.
type ledger struct {
	genesis  wire.Item
	protocol int
	name     string
	id       ID
	key      Key // ours
	onStep   func(Step)

	epoch                   uint64
	roster                  roster
	present, active, voters []int
	described               []PeerInfo
	self                    int
	log                     *eventlog.Log
	cheats                  []int             // proven in this epoch
	remarks                 map[[2]int]remark // by the late move's author and seq
	crosser                 int               // who last closed or changed the board since a deal, or -1
	provable                int               // games that were over when this epoch began

	machine   game.Machine
	dealer    *deal.Dealer
	requested bool
	answered  int // requests
	gameHash  wire.Hash
	deadline  time.Duration // the game's, if it is timed
	timed     bool
	idle      map[int]int   // for how many whole epochs each peer has owed its part
	dealt     map[int]bool  // who has written a part in this epoch
	progress  deal.Progress // when this epoch began
	broken    error         // the game asked for cards that cannot be dealt

	step   int
	hashes []wire.Hash // of each step since this epoch began

	at      time.Duration         // the game clock
	race    int                   // the machine's
	opened  map[int]time.Duration // when each race of this epoch opened
	resumed wire.Time             // where the race stood as this epoch began
}

func newLedger(genesis wire.Item, cfg Config, key Key) (*ledger, error) {
	var g wire.Genesis
	if err := genesis.Open(&g); err != nil {
		return nil, err
	}
	id := genesis.Hash(ID{})
	if !genesis.SignedBy(g.Opener, id) {
		return nil, errors.New("the opener's signature is bad")
	}
	if g.More.Protocol > Protocol {
		return nil, fmt.Errorf("that table runs a newer lanset (protocol %d, yours is %d): you must upgrade", g.More.Protocol, Protocol)
	}
	machine, err := cfg.Game(g.Setup)
	if err != nil {
		return nil, err
	}
	l := &ledger{
		genesis: genesis, protocol: max(g.More.Protocol, 1), dealt: map[int]bool{}, name: g.Name, id: id, key: key, onStep: cfg.OnStep, machine: machine,
		dealer: deal.New(deal.Config{Secret: wire.Sum("dealer", cfg.Secret[:])}),
		step:   -1, hashes: []wire.Hash{{}},
	}
	l.begin(roster{{Peer: game.Peer{Name: g.OpenerName}, key: g.Opener, voter: true}}, &value{hash: id}, nil)
	return l, nil
}

func (l *ledger) hash() wire.Hash { return l.hashes[len(l.hashes)-1] }

// own is our chain, or nil if we are not present.
func (l *ledger) own() *eventlog.Chain { return l.log.Of(l.self) }

func (l *ledger) others(peers []int) []int {
	return filter(peers, func(peer int) bool { return peer != l.self })
}

func (l *ledger) majority(voters int) bool { return paxos.Majority(voters, len(l.voters)) }

// origin tells this epoch from another of the same number, should two values ever
// have been decided. Protocol 1 has none.
func (l *ledger) origin() []byte {
	if l.protocol < 2 {
		return nil
	}
	return l.hashes[0][:wire.OriginSize]
}

func (l *ledger) sameOrigin(origin []byte) bool { return bytes.Equal(origin, l.origin()) }

// hashAt knows the steps of this epoch only.
func (l *ledger) hashAt(step int) (wire.Hash, bool) {
	i := len(l.hashes) - 1 - (l.step - step)
	if step > l.step || i < 0 {
		return wire.Hash{}, false
	}
	return l.hashes[i], true
}

// when puts a Lamport time on the game clock.
func (l *ledger) when(t wire.Time) time.Duration {
	opened, ok := l.opened[t.Race]
	if !ok {
		return l.at
	}
	return min(opened+t.Elapsed(), maxClock)
}

func exportTime(t wire.Time) Time { return Time{Race: t.Race, Tick: t.Elapsed()} }

func label(e *eventlog.Event) string {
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
func (l *ledger) begin(members roster, v *value, notes []Note) {
	epoch := deal.Epoch{Protocol: l.protocol, Table: l.id, Number: l.epoch, Trimmed: l.trims(v)}
	l.roster, l.described, l.self, l.cheats = members, members.describe(), members.find(l.key), nil
	l.present, l.active, l.voters = members.where(member.present), members.where(member.active), members.where(member.votes)
	l.log = members.newLog(l.id, l.epoch, l.present)
	l.provable, l.remarks = l.machine.Finished(), map[[2]int]remark{}
	l.crosser = -1
	opened := l.opened[l.race]
	if l.protocol < 2 {
		opened = l.at
	}
	l.opened = map[int]time.Duration{l.race: opened}

	players, holders := make([]game.Peer, len(members)), make([]deal.Peer, len(members))
	for peer, m := range members {
		players[peer], holders[peer] = m.Peer, deal.Peer{Key: m.key, Status: m.Status, Voter: m.voter}
	}
	epoch.Peers, epoch.Self = holders, l.self
	for _, fault := range l.dealer.Begin(epoch) {
		notes = append(notes, l.reroll(v, fault.Peer))
	}
	l.machine.Roster(players, l.at)
	l.advance(Step{Label: "epoch", Peer: -1, At: l.at, Notes: notes}, v.hash, true)
	l.countIdle()
	l.hashes = []wire.Hash{l.hash()}
}

// apply plays the earliest event that is not yet final.
func (l *ledger) apply(e *eventlog.Event) {
	l.log.Settle(e)
	at := l.when(e.Time)
	l.at = max(l.at, at)
	step := Step{Label: label(e), At: at, Peer: e.Author, Seq: e.Seq, Time: exportTime(e.Time)}
	if l.log.Of(e.CausePeer) != nil {
		step.CausePeer, step.CauseSeq = e.CausePeer, e.CauseSeq
	}
	if e.Deal {
		step.Link, step.Commitment = deal.Links(e.Body)
		exposed := len(l.dealer.Exposed())
		step.Notes = l.judge(l.dealer.Apply(e.Author, e.Body))
		l.dealt[e.Author] = true
		if len(l.dealer.Exposed()) > exposed {
			step.Notes = append(step.Notes, l.noteExposed()...)
		}
	} else if e.More.Late != nil && l.protocol >= 2 {
		step.Notes = l.hear(e.Author, e.More.Late)
	} else if opened, err := l.dealer.Check(e.Author, e.Proof); err == nil {
		step.Body = e.Body
		l.play(game.Move{Peer: e.Author, Body: e.Body, Race: e.Time.Race, At: at, Opened: opened})
	}
	l.advance(step, e.Hash, !e.Deal)
}

func (l *ledger) judge(faults []deal.Fault) []Note {
	var notes []Note
	for _, fault := range faults {
		notes = append(notes, Note{fault.Peer, fault.Reason})
		if fault.Proven {
			l.cheats = append(l.cheats, fault.Peer)
		}
	}
	return notes
}

// advance ends a step: it deals what can be dealt, and hashes the result.
func (l *ledger) advance(step Step, cause wire.Hash, moved bool) {
	if dealt := l.deal(); dealt || moved {
		l.gameHash = l.machine.Hash()
		l.deadline, l.timed = l.machine.Deadline()
	}
	if race := l.machine.Race(); race != l.race {
		l.race, l.opened[race] = race, l.at
	}
	last := l.hash()
	l.step++
	l.hashes = append(l.hashes, wire.Sum("state", last[:], cause[:], l.gameHash[:]))
	if l.onStep != nil {
		step.Table, step.Number, step.Hash, step.Epoch, step.Peers = l.id, l.step, l.hash(), l.epoch, l.described
		l.onStep(step)
	}
}

// deal passes requests to the dealer and cards to the game, until one must wait.
func (l *ledger) deal() (dealt bool) {
	for len(l.present) > 0 && l.broken == nil {
		if !l.requested {
			request, ok := l.machine.Want()
			if !ok {
				break
			}
			if err := l.dealer.Request(request); err != nil {
				l.broken = fmt.Errorf("the game asked for an impossible deal: %w", err)
				break
			}
			l.requested = true
		}
		outcome, ok := l.dealer.Take()
		if !ok {
			break
		}
		l.requested, l.crosser, dealt = false, -1, true
		l.answered++
		if outcome.Lost {
			l.machine.Abandon(l.at)
		} else {
			l.machine.Deal(outcome.Faces, l.at)
		}
	}
	return dealt
}

// unsettled reports whether the final state itself calls for a new epoch.
func (l *ledger) unsettled() bool {
	return len(l.cheats) > 0 || len(l.dealer.Exposed()) > 0 || l.machine.Finished() > l.provable ||
		slices.ContainsFunc(l.machine.Expelled(), func(peer int) bool { return l.roster.is(peer, member.active) })
}

// passTime brings the game clock up to a value's time. From protocol 2 it stops short
// of the game's deadline, since a move that was made in time may have missed the cut.
func (l *ledger) passTime(t wire.Time) {
	at := l.when(t)
	if l.protocol >= 2 {
		l.resumed = wire.Time{Race: l.race, Tick: (l.at - l.opened[l.race]).Microseconds()}
		if t.Race == l.race && l.resumed.Before(t) {
			l.resumed = t
		}
		if l.timed {
			at = min(at, l.deadline-1)
		}
	}
	l.at = max(l.at, at)
}

// close applies the rest of a decided cut, which the log has reached, and
// begins the next epoch.
func (l *ledger) close(v *value) error {
	if !l.log.Continues(v.Cut) {
		return errors.New("the table decided on an order that contradicts what was final here: a machine is cheating, so the game has stopped")
	}
	if v.Split {
		// No majority has agreed on the rest of this cut: it is the new table's.
		l.id = wire.Sum("split", v.hash[:])
	}
	for e := l.log.First(v.Cut); e != nil; e = l.log.First(v.Cut) {
		l.apply(e)
	}
	convictions, err := l.convict(v)
	if err != nil {
		return err
	}
	out := slices.Concat(l.cheats, l.machine.Expelled())
	for _, note := range convictions {
		out = append(out, note.Peer)
	}
	l.passTime(v.Time)
	members, notes := l.roster.next(v, out)
	l.epoch++
	l.begin(members, v, append(notes, convictions...))
	return nil
}
