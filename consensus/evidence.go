package consensus

import (
	"bytes"
	"slices"
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// witness keeps what we have seen other peers do wrong: proof where there is any, and
// otherwise our word, which goes into our promise.
type witness struct {
	*local
	reporter *reporter

	backdaters  []int
	denouncedAt time.Duration

	// These outlast the epoch.
	evidence  evidence
	presentAt map[int]time.Duration // when we last saw each peer present
}

func (w *witness) begin() {
	w.evidence, w.backdaters, w.denouncedAt = w.evidence.carry(w.ledger.roster), nil, timing.LongAgo
}

func (w *witness) NextDeadline() time.Duration { return w.denouncedAt + denounceEvery }

// evidence is what cheats have signed against themselves. It goes into our next
// value, and ejects them when that is decided.
type evidence struct {
	fork []*eventlog.Event  // two versions of one event
	lie  []*eventlog.Status // one with a false state hash, or two whose votes contradict
	// votes decided the last epoch. A peer that has other ones may be able to show
	// that somebody voted twice.
	votes []*eventlog.Status
}

// carry keeps what still holds in a new epoch.
func (e evidence) carry(members roster) evidence {
	if e.fork != nil && members[e.fork[0].Author].Status == game.Out {
		e.fork = nil
	}
	if len(e.lie) == 1 || e.lie != nil && members[e.lie[0].Author].Status == game.Out {
		e.lie = nil
	}
	return e
}

func (e evidence) any() bool { return e.fork != nil || e.lie != nil }

// convicted reports whether we know for sure that a peer cheats.
func (w *witness) convicted(peer int) bool {
	e := w.evidence
	return e.fork != nil && e.fork[0].Author == peer || e.lie != nil && e.lie[0].Author == peer || slices.Contains(w.backdaters, peer)
}

func (w *witness) noteFork(fork []*eventlog.Event) {
	if w.evidence.fork == nil {
		w.evidence.fork = fork
	}
}

// noteLie also stops us counting on the liar for a majority.
func (w *witness) noteLie(lie ...*eventlog.Status) {
	if w.evidence.lie == nil && w.ledger.roster[lie[0].Author].active() {
		w.evidence.lie = lie
		w.live.Depart(lie[0].Author)
	}
}

// contradict reports whether no honest peer could have signed two statuses: a vote
// never goes back, and a ballot has one value.
func contradict(a, b *eventlog.Status) bool {
	if a.Version > b.Version {
		a, b = b, a
	}
	if a.Author != b.Author || a.Epoch != b.Epoch || !bytes.Equal(a.More.Origin, b.More.Origin) {
		return false
	}
	return b.Promised < a.Promised || b.Accepted < a.Accepted || a.Accepted == b.Accepted && !bytes.Equal(a.Value, b.Value)
}

// examine looks for evidence in any status that arrives, however old.
func (w *witness) examine(from Key, s *eventlog.Status) {
	l := w.ledger
	if l.protocol < 2 || s.Author == l.self || !l.roster.is(s.Author, member.active) {
		return
	}
	for _, held := range [][]*eventlog.Status{l.log.Statuses, w.evidence.votes} {
		if i := slices.IndexFunc(held, func(other *eventlog.Status) bool { return contradict(other, s) }); i >= 0 && l.signed(s) {
			w.noteLie(held[i], s)
		}
	}
	switch {
	case s.Epoch != l.epoch:
	case !l.sameOrigin(s.More.Origin) && l.roster[s.Author].key == from && l.signed(s):
		// Two values were decided, which takes a lie in a vote.
		w.live.Depart(s.Author)
		for _, vote := range w.evidence.votes {
			w.send([]int{s.Author}, vote.Item.Encode())
		}
	case !w.convicted(s.Author) && l.sameOrigin(s.More.Origin) && l.log.Betrayed(s) && l.signed(s):
		w.backdaters = append(w.backdaters, s.Author)
		w.live.Blame(s.Author, wire.Backdating)
		w.accuse(s.Author, wire.Backdating)
	}
}

// denounceEvery is how often we repeat the proof that an event is backdated.
const denounceEvery = 50 * time.Millisecond

// denounce shows the others the status that a backdated event betrays. They may
// have acknowledged the event, and must keep it out of the cut.
func (w *witness) denounce() {
	l := w.ledger
	if l.protocol < 2 || !w.present() || w.now < w.denouncedAt+denounceEvery {
		return
	}
	for _, chain := range l.log.Chains {
		if pending := chain.Pending(); len(pending) > 0 && l.log.Backdated(pending[0]) {
			if s := l.log.Witness(chain.Peer); s != nil {
				w.examine(Key{}, s)
				w.send(l.active, s.Encoded)
				w.denouncedAt = w.now
			}
		}
	}
}

// compareStates finds the present peers that came to another state than we did by
// the same step. It reports whether that leaves too few with ours to go on.
func (w *witness) compareStates() (diverged bool) {
	l := w.ledger
	odd := filter(l.log.Statuses, func(s *eventlog.Status) bool { return l.roster[s.Author].present() && l.differs(s) })
	if len(odd) == 0 {
		return false
	}
	if l.protocol < 2 || !l.majority(len(l.voters)-len(odd)) {
		return true
	}
	w.noteLie(odd[0])
	return false
}
