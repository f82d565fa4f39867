package consensus

import (
	"bytes"
	"errors"
	"slices"
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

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
func (c *closer) convicted(peer int) bool {
	e := c.evidence
	return e.fork != nil && e.fork[0].Author == peer || e.lie != nil && e.lie[0].Author == peer || slices.Contains(c.backdaters, peer)
}

func (c *closer) noteFork(fork []*eventlog.Event) {
	if c.evidence.fork == nil {
		c.evidence.fork = fork
	}
}

// noteLie also stops us counting on the liar for a majority.
func (c *closer) noteLie(lie ...*eventlog.Status) {
	if c.evidence.lie == nil && c.ledger.roster[lie[0].Author].active() {
		c.evidence.lie = lie
		c.live.Depart(lie[0].Author)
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
func (c *closer) examine(from Key, s *eventlog.Status) {
	l := c.ledger
	if l.protocol < 2 || s.Author == l.self || !l.roster.is(s.Author, member.active) {
		return
	}
	for _, held := range [][]*eventlog.Status{l.log.Statuses, c.evidence.votes} {
		if i := slices.IndexFunc(held, func(other *eventlog.Status) bool { return contradict(other, s) }); i >= 0 && l.signed(s) {
			c.noteLie(held[i], s)
		}
	}
	switch {
	case s.Epoch != l.epoch:
	case !l.sameOrigin(s.More.Origin) && l.roster[s.Author].key == from && l.signed(s):
		// Two values were decided, which takes a lie in a vote.
		c.live.Depart(s.Author)
		for _, vote := range c.evidence.votes {
			c.send([]int{s.Author}, vote.Item.Encode())
		}
	case !c.convicted(s.Author) && l.sameOrigin(s.More.Origin) && l.log.Betrayed(s) && l.signed(s):
		c.backdaters = append(c.backdaters, s.Author)
		c.live.Blame(s.Author, wire.Backdating)
		c.accuse(s.Author, wire.Backdating)
	}
}

// denounceEvery is how often we repeat the proof that an event is backdated.
const denounceEvery = 50 * time.Millisecond

// denounce shows the others the status that a backdated event betrays. They may
// have acknowledged the event, and must keep it out of the cut.
func (c *closer) denounce() {
	l := c.ledger
	if l.protocol < 2 || !c.present() || c.now < c.denouncedAt+denounceEvery {
		return
	}
	for _, chain := range l.log.Chains {
		if pending := chain.Pending(); len(pending) > 0 && l.log.Backdated(pending[0]) {
			if s := l.log.Witness(chain.Peer); s != nil {
				c.examine(Key{}, s)
				c.send(l.active, s.Encoded)
				c.denouncedAt = c.now
			}
		}
	}
}

// compareStates finds the present peers that came to another state than we did by
// the same step. It reports whether that leaves too few with ours to go on.
func (c *closer) compareStates() (diverged bool) {
	l := c.ledger
	odd := filter(l.log.Statuses, func(s *eventlog.Status) bool { return l.roster[s.Author].present() && l.differs(s) })
	if len(odd) == 0 {
		return false
	}
	if l.protocol < 2 || !l.majority(len(l.voters)-len(odd)) {
		return true
	}
	c.noteLie(odd[0])
	return false
}

// differs reports whether a status has another state than we had at its step.
func (l *ledger) differs(s *eventlog.Status) bool {
	hash, ok := l.hashAt(s.Step)
	return ok && hash != s.State
}

func (l *ledger) openFork(v *value) error {
	if len(v.Fork) == 0 {
		return nil
	}
	a, errA := eventlog.OpenEvent(v.Fork[0], l.id)
	b, errB := eventlog.OpenEvent(v.Fork[1], l.id)
	if errA != nil || errB != nil || a.Hash == b.Hash || a.Author >= len(l.roster) ||
		a.Author != b.Author || a.Epoch != b.Epoch || a.Seq != b.Seq {
		return errors.New("its proof of a fork is none")
	}
	if key := l.roster[a.Author].key; !a.Item.SignedBy(key, a.Hash) || !b.Item.SignedBy(key, b.Hash) {
		return errors.New("its proof of a fork has a bad signature")
	}
	v.forker = a.Author
	return nil
}

// openLie checks all but a state hash, which is known only once the cut is applied.
func (l *ledger) openLie(v *value) error {
	for _, item := range v.More.Lie {
		s, err := l.openStatus(item)
		if s == nil || s.Author >= len(l.roster) || !l.signed(s) || err != nil && len(v.More.Lie) == 1 {
			return errors.New("its proof of a lie is forged, or of another epoch")
		}
		v.lie = append(v.lie, s)
	}
	if len(v.lie) == 2 && !contradict(v.lie[0], v.lie[1]) {
		return errors.New("its proof of a lie is none")
	}
	return nil
}

// convict names those whom a value proves to be cheats, once its cut is applied. A
// false hash in the value convicts its proposer, if another peer bears out ours.
func (l *ledger) convict(v *value) (notes []Note, err error) {
	const falseState = "was ejected for signing a false state hash"
	if hash, ok := l.hashAt(v.Step); !ok || hash != v.State {
		if !slices.ContainsFunc(v.promises, func(s *eventlog.Status) bool { return s.Step <= l.step && !l.differs(s) }) {
			return nil, errDiverged
		}
		notes = append(notes, Note{v.More.Proposer, falseState})
	}
	if len(v.lie) == 2 {
		notes = append(notes, Note{v.lie[0].Author, "was ejected for casting votes that contradict each other"})
	} else if len(v.lie) == 1 && l.differs(v.lie[0]) {
		notes = append(notes, Note{v.lie[0].Author, falseState})
	}
	if v.forker >= 0 {
		notes = append(notes, Note{v.forker, "was ejected for signing two versions of one event"})
	}
	return slices.Compact(notes), nil
}
