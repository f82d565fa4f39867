package epoch

import (
	"slices"
	"time"

	"lanset/consensus/internal/author"
	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/ledger"
	"lanset/consensus/internal/list"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// denounceEvery is how often we repeat the proof that an event is backdated.
const denounceEvery = 50 * time.Millisecond

// Witness looks for what cheats have signed against themselves. It keeps one proof, which
// goes into our next value.
type Witness struct {
	peer  author.Peer
	proof *ledger.Proof
	// votes decided the last epoch. A peer that has other ones may be able to show
	// that somebody voted twice.
	votes      []*eventlog.Status
	denounceAt time.Duration
}

// NewWitness returns a Witness that has seen nothing.
func NewWitness(peer author.Peer) *Witness { return &Witness{peer: peer} }

// Begin starts the epoch that a decision brought about, and keeps a proof that still holds.
func (w *Witness) Begin(d *ledger.Decision) {
	w.votes = d.Votes
	if w.proof != nil {
		// One that was signed for the table before a split, or that needs its epoch, fails.
		w.proof, _ = w.peer.Ledger.OpenProof(w.proof.Items...)
	}
	if w.proof != nil && w.peer.Ledger.Roster[w.proof.Peer].Status == game.Out {
		w.proof = nil
	}
}

// culprit is the peer that our proof convicts in everyone's eyes, or -1.
func (w *Witness) culprit() int {
	if w.proof == nil || w.proof.State != nil {
		return -1
	}
	return w.proof.Peer
}

// convicted reports whether we know for sure that a peer cheats.
func (w *Witness) convicted(peer int) bool { return w.proof != nil && w.proof.Peer == peer }

// note keeps some items if they are a proof, and better than the one that we have.
func (w *Witness) note(items ...wire.Item) {
	if w.culprit() >= 0 || w.proof != nil && len(items) == 1 {
		return
	}
	if proof, err := w.peer.Ledger.OpenProof(items...); err == nil && proof.Peer != w.peer.Ledger.Self {
		w.proof = proof
	}
}

// ExamineChain looks for a fork in a chain that has just been added to.
func (w *Witness) ExamineChain(c *eventlog.Chain) {
	if c.Fork != nil {
		w.note(c.Fork[0].Item, c.Fork[1].Item)
	}
}

// Examine looks for evidence in any status that arrives, however old.
func (w *Witness) Examine(from wire.Key, s *eventlog.Status) {
	l := w.peer.Ledger
	if s.Author == l.Self || !l.IsActive(s.Author) {
		return
	}
	held := list.Find(slices.Concat(l.Log.Statuses, w.votes), func(old *eventlog.Status) bool {
		return ledger.Contradict(old, s)
	})
	if held != nil && l.Signed(s) {
		w.note(held.Item, s.Item)
		w.peer.Live.Depart(s.Author) // so we do not count on it for a majority
	}
	if s.Epoch == l.Epoch && !l.HasOrigin(s.More.Origin) && l.Roster[s.Author].Key == from && l.Signed(s) {
		// Two values were decided, which takes a lie in a vote.
		w.peer.Live.Depart(s.Author)
		for _, vote := range w.votes {
			w.peer.Send([]int{s.Author}, vote.Item.Encode())
		}
	}
	if c := l.Log.Of(s.Author); c != nil {
		for _, e := range c.Pending() {
			if l.Betrays(&e.Event, s) {
				w.note(s.Item, e.Item)
			}
		}
	}
}

// NextDeadline is when Run next has something to do.
func (w *Witness) NextDeadline() time.Duration { return w.denounceAt }

// Run shows the others the status that a backdated event betrays. They may have
// acknowledged the event, and must keep it out of the cut.
func (w *Witness) Run(now time.Duration) {
	l := w.peer.Ledger
	if l.Own() == nil || now < w.denounceAt {
		return
	}
	for _, c := range l.Log.Chains {
		if s, pending := l.Log.Witness(c.Peer), c.Pending(); s != nil && len(pending) > 0 && l.Log.Backdated(pending[0]) {
			w.Examine(wire.Key{}, s)
			w.peer.Send(l.Active, s.Encoded)
			w.denounceAt = now + denounceEvery + w.peer.Live.Crowd()
		}
	}
}

// CompareStates finds the present peers that came to another state than we did by
// the same step. It reports whether that leaves too few with ours to go on.
func (w *Witness) CompareStates() (diverged bool) {
	l := w.peer.Ledger
	odd := list.Where(l.Log.Statuses, func(s *eventlog.Status) bool { return l.Differs(s) && l.IsPresent(s.Author) })
	if len(odd) == 0 {
		return false
	}
	w.note(odd[0].Item)
	w.peer.Live.Depart(odd[0].Author)
	return !l.Majority(len(l.Voters) - len(odd))
}
