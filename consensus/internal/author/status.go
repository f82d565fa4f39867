package author

import (
	"crypto/ed25519"
	"slices"
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/journal"
	"lanset/consensus/internal/ledger"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/paxos"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

const (
	// Above maxDirect present peers, statuses and the parts of deals go through a hub.
	maxDirect = 12
	// coalesce is the least time between two statuses that only acknowledge.
	coalesce = 2 * time.Millisecond
	// bootStep is more than the statuses that one run of a peer can sign.
	bootStep = 1 << 32
)

// Peer is what the parts of one peer share. Each of these changes only by its own methods.
type Peer struct {
	Ledger  *ledger.Ledger
	Live    *liveness.Detector
	Clock   *Clock
	Journal *journal.Journal
	Outbox  *wire.Outbox
	Key     ed25519.PrivateKey
}

// Send posts encoded items to some members, leaving ourselves out.
func (p Peer) Send(peers []int, items ...[]byte) { p.Outbox.Send(p.Ledger.Keys(peers...), items...) }

// Reporter sends our new events and our status. A status waits for the journal's sync.
type Reporter struct {
	peer Peer

	next           wire.Status // the status to come, but for what the log gives
	events, values [][]byte    // to send before it, and behind it

	changed bool // our status is not the one last sent
	urgent  bool // and should not wait to be coalesced
	prompt  bool // it acknowledges a move or a timer, and should not wait for a deal
	moves   bool // events has a move or a timer in it
	synced  bool // the journal holds the start of this epoch
	sentAt  time.Duration
	unsent  timing.Timer // since it changed
}

// NewReporter returns a Reporter that is ready for its first Begin.
func NewReporter(peer Peer) *Reporter { return &Reporter{peer: peer} }

// Begin starts an epoch.
func (r *Reporter) Begin() {
	*r = Reporter{peer: r.peer, next: wire.Status{Version: r.next.Version}, sentAt: timing.LongAgo}
}

// Boot puts the versions of our statuses past all those of so many earlier runs.
func (r *Reporter) Boot(runs uint64) { r.next.Version = runs * bootStep }

// Refresh has a new status sent at once.
func (r *Reporter) Refresh() { r.changed, r.urgent = true, true }

// Vote puts our side of the Paxos into our status.
func (r *Reporter) Vote(vote paxos.Vote) {
	r.next.Promised, r.next.Accepted = vote.Promised, vote.Accepted
	if vote.Accepted > 0 {
		r.next.Value = vote.Value[:]
	}
	r.Refresh()
}

// Wish says, for our promise, whom we would have away and whom we would retire.
func (r *Reporter) Wish(without, retire []int) {
	r.next.More.Without, r.next.More.Retire = without, retire
}

// CarryOn agrees to go on without the missing voters, and signs a way to, if given one.
func (r *Reporter) CarryOn(split []byte) {
	r.next.Carry = true
	if split != nil {
		r.next.Split = split
	}
	r.Refresh()
}

// CarriesOn reports whether CarryOn was called in this epoch.
func (r *Reporter) CarriesOn() bool { return r.next.Carry }

// Attach has a value sent behind our next status, which names it.
func (r *Reporter) Attach(v *ledger.Value) {
	r.values = append(r.values, wire.Deflate(v.Item.Encode())...)
}

// Hub is the peer through which our statuses and our parts of deals travel, or -1. Sent by
// everyone to everyone, they would fill a Wi-Fi channel at a big table. While an epoch
// closes it is the ballot's owner. A hub decides nothing: all is signed, and what it drops
// is asked for elsewhere.
func (r *Reporter) Hub() int {
	switch l := r.peer.Ledger; {
	case len(l.Present) <= maxDirect || r.next.Carry:
		return -1
	case r.peer.Clock.Playing():
		return l.Present[l.Epoch%uint64(len(l.Present))]
	case r.next.Promised > 0 && l.IsPresent(paxos.Owner(r.next.Promised)):
		return paxos.Owner(r.next.Promised)
	}
	return -1
}

// NextDeadline is when our status goes out. While everyone is writing their part
// of a deal, one status after the last part does the work of one after each.
func (r *Reporter) NextDeadline() time.Duration {
	l, live := r.peer.Ledger, r.peer.Live
	switch {
	case !r.changed:
		return timing.Never
	case r.urgent || len(l.Present) == 1:
		return timing.LongAgo
	case r.Hub() >= 0 && l.MidDeal():
		wait := 2*live.AnswerTime() + live.Crowd()/2
		return min(live.NewsAt()+wait, r.unsent.After(3*wait/2)) // repairs may bring news for ever
	case !r.prompt && l.MidDeal():
		return max(r.sentAt+coalesce, live.NewsAt()+live.AnswerTime())
	}
	return r.sentAt + coalesce
}

// Rush sends a move ahead of its sync, so that the others' disks work alongside ours.
// It cannot be final before our status counts it. If a crash loses it, we come back
// frozen, so we never sign another event in its place.
func (r *Reporter) Rush() bool {
	present := r.peer.Ledger.Present
	if !r.moves || !r.synced || !r.peer.Clock.Playing() || len(present) == 1 {
		return false
	}
	r.peer.Send(present, r.events...)
	r.events, r.moves = nil, false
	return true
}

// Run sends what is due, unless the journal cannot be synced.
func (r *Reporter) Run(now time.Duration) error {
	if r.changed {
		r.unsent.Start(now)
	}
	l, due := r.peer.Ledger, now >= r.NextDeadline()
	if !due && len(r.events) == 0 {
		return nil
	}
	if err := r.peer.Journal.Sync(); err != nil {
		return err
	}
	if due {
		l.Log.SetStatus(r.Sign(now))
		r.changed, r.urgent, r.prompt, r.sentAt, r.unsent = false, false, false, now, timing.Timer{}
	}
	items, to := r.events, l.Present
	if own := l.Log.Status(l.Self); own != nil {
		items = append(items, own.Encoded)
	}
	frozen := r.peer.Clock.frozen.Running
	switch hub := r.Hub(); {
	case hub >= 0 && !r.moves && (!frozen || hub != l.Self):
		to = []int{hub}
	case frozen:
		to = l.Active
	}
	r.peer.Send(to, append(items, r.values...)...)
	r.events, r.values, r.moves, r.synced = nil, nil, false, true
	return nil
}

// Sign makes a new status of our own.
func (r *Reporter) Sign(now time.Duration) *eventlog.Status {
	l, clock := r.peer.Ledger, r.peer.Clock
	r.next.Version++
	s := &eventlog.Status{Status: r.next}
	s.More.Racing = s.More.Racing && s.Promised > 0
	s.Epoch, s.Author, s.Step, s.State, s.More.Origin = l.Epoch, l.Self, l.Step, l.Hash(), l.Origin()
	switch {
	case l.Own() == nil:
	case s.Promised > 0:
		s.Counts, s.More.Stopped, s.More.Lost = r.Sound(now), clock.stopped, clock.lost
		s.More.SetTime(clock.Read(now))
	case !clock.lost: // or we have forgotten what we acknowledged, and claim nothing
		for _, c := range l.Log.Chains {
			s.Counts = append(s.Counts, c.Acked)
		}
		s.Digest, _ = l.Log.Digest(s.Counts)
		s.More.SetTime(clock.lamport.Last)
	}
	s.Item = wire.Sign(&s.Status, l.ID, r.peer.Key)
	s.Encoded = s.Item.Encode()
	return s
}

// Sound is how much of each chain we would have in the cut: all that we may have
// acknowledged and, unless we would do without its author, what looks honest after that.
func (r *Reporter) Sound(now time.Duration) (counts []int) {
	for _, c := range r.peer.Ledger.Log.Chains {
		count, wanted := max(c.Acked, c.Final), !slices.Contains(r.next.More.Without, c.Peer)
		for wanted && count < len(c.Events) && !r.peer.Clock.wild(now, c, c.Events[count]) {
			count++
		}
		counts = append(counts, count)
	}
	return counts
}

// CountsMoves reports whether a promise counts every move that we would have in the cut.
func (r *Reporter) CountsMoves(now time.Duration, s *eventlog.Status) bool {
	for slot, count := range r.Sound(now) {
		events := r.peer.Ledger.Log.Chains[slot].Events[:count]
		if slot < len(s.Counts) && slices.ContainsFunc(events[min(s.Counts[slot], count):], (*eventlog.Event).Decides) {
			return false
		}
	}
	return true
}

// renewPromise keeps our promise up to date on the moves that may get into the cut: which
// of them we hold, and whether our player may yet beat one. The proposer waits for that.
func (r *Reporter) renewPromise(now time.Duration, racing bool) {
	r.next.More.Racing = racing
	own := r.peer.Ledger.Log.Status(r.peer.Ledger.Self)
	if own != nil && own.Promised > own.Accepted && (own.More.Racing != racing || !r.CountsMoves(now, own)) {
		r.Refresh()
	}
}

// Racing reports whether our player may yet beat a move that we hold.
func (r *Reporter) Racing() bool { return r.next.More.Racing }

// wrote has an event of ours sent.
func (r *Reporter) wrote(e *eventlog.Event) {
	r.events, r.changed = append(r.events, e.Encoded), true
	r.urgent, r.moves = r.urgent || !e.Deal, r.moves || !e.Deal
}

// acknowledged has our status tell of another's event.
func (r *Reporter) acknowledged(e *eventlog.Event) { r.changed, r.prompt = true, r.prompt || !e.Deal }
