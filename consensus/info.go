package consensus

import (
	"slices"
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/ledger"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/wire"
)

type (
	// Key is a peer's Ed25519 public key, made for one table.
	Key = wire.Key
	// ID names a table.
	ID = ledger.ID
	// Time is Lamport time: the Race on the author's screen, and the Tick since it was drawn.
	Time = ledger.Time
	// PeerInfo is one member of the roster.
	PeerInfo = ledger.PeerInfo
	// Step is one final change, as a transcript tells it.
	Step = ledger.Step
	// Note is something that the protocol has to say of a peer.
	Note = ledger.Note
	// Packet is Data to be sent To a peer once, as a datagram.
	Packet = wire.Packet
)

// Info describes a replica at one moment.
type Info struct {
	ID    ID
	Name  string // the table's: untrusted text
	Self  int    // this peer's number, or -1
	Peers []PeerInfo
	// Protocol is that of the open epoch, or 0 until a joiner knows it.
	Protocol int

	Epoch uint64
	Step  int      // final events and epoch changes applied
	Hash  [32]byte // of the public state at Step
	Time  Time

	CaughtUp bool // has heard from the table, and is not behind it
	Frozen   bool // the epoch is closing
	// Waiting lists the missing voters while the table has no majority.
	Waiting []int
	// NeedsKey means that there is a majority, and that Waiting lists the peers
	// without whom the sealed deck cannot be opened. To carry on gives up the deck.
	NeedsKey bool
	// Trouble says why this peer is not playing, if it is for its own link.
	Trouble Trouble
	// Resending counts our moves that missed the table and wait to be sent again.
	Resending int
	// Unfinal lists the first few events that are held but not yet final.
	Unfinal []Unfinal
	// Sealed counts the finished games that a transcript can prove. It has nothing
	// to do with a sealed deck.
	Sealed int

	// DealStage names the work behind a slow deal, DealDone of DealTotal done.
	DealStage           string
	DealDone, DealTotal int

	// Stalled is why this peer has stopped acknowledging, such as a full disk.
	// It goes on by itself once that is mended.
	Stalled error
	// Halted is why this peer has stopped for good, such as a state-hash mismatch.
	Halted error
	// Gone is true once this peer has left and nobody needs it.
	Gone bool
}

// Trouble is a state of this peer's own link. It is empty while all is well.
type Trouble string

// In each of these the peer comes back by itself.
const (
	NoLink     Trouble = "no-link"     // no other machine can be heard
	Returning  Trouble = "returning"   // the table marked us away, and we are asking to come back
	SittingOut Trouble = "sitting-out" // we kept holding up the table, and must wait
)

// Unfinal is an event on its way to being final.
type Unfinal struct {
	Peer     int
	Time     Time
	Label    string // "move", "timer", or a step of a deal such as "reveal"
	WaitsFor []int
}

// Summary is what a sound transcript proves.
type Summary struct {
	ID        ID
	Name      string
	Saved     time.Time
	Keeper    int // the peer that saved it, or -1 for a spectator
	KeeperKey Key
	Steps     int
	Epochs    int
	Protocol  int // the table's version of the protocol
	Finished  int // games played to their end
}

// maxUnfinal events are listed in an Info.
const maxUnfinal = 16

// Version changes whenever Info, Pending or the game's state does, clocks aside.
func (r *Replica) Version() uint64 { return r.version }

// Info describes the replica.
func (r *Replica) Info() Info {
	l, frozen, progress := r.ledger, r.clock.Frozen(), r.ledger.Dealer.Progress()
	info := Info{
		ID: r.table, Name: l.Name, Self: l.Self, Peers: slices.Clone(l.Roster), Protocol: l.Protocol,
		Epoch: l.Epoch, Step: max(l.Step, 0), Hash: l.Hash(), Time: ledger.TimeOf(r.clock.Read(r.now)),
		CaughtUp: r.caughtUp, Frozen: frozen.Running, Waiting: r.pause.waiting, NeedsKey: r.pause.forKey,
		Trouble: r.seen.trouble, Resending: r.seen.resending, Sealed: l.Provable,
		DealStage: progress.Stage, DealDone: progress.Done, DealTotal: progress.Total,
		Stalled: r.stalled, Halted: r.halted, Gone: r.gone,
	}
	for _, peer := range l.Active {
		p, s := &info.Peers[peer], l.Log.Status(peer)
		p.CarriesOn, p.RoundTrip = s != nil && s.Carry, r.live.RoundTrip(peer)
		p.Silent = r.live.Silence(r.now, peer, r.now > frozen.After(liveness.Patience) || r.paused())
	}
	var unfinal []*eventlog.Event
	for _, c := range l.Log.Chains {
		if n := len(c.Events); n > 0 {
			info.Peers[c.Peer].Time = ledger.TimeOf(c.Events[n-1].Time)
		}
		unfinal = append(unfinal, c.Events[c.Final:min(c.Final+maxUnfinal, len(c.Events))]...)
	}
	slices.SortStableFunc(unfinal, l.Log.Compare)
	for _, e := range unfinal[:min(len(unfinal), maxUnfinal)] {
		info.Unfinal = append(info.Unfinal, Unfinal{e.Author, ledger.TimeOf(e.Time), ledger.Label(e), l.Log.WaitsFor(e)})
	}
	return info
}
