package consensus

import (
	"slices"
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/paxos"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

// closer is our part in closing the open epoch. Package paxos says when to promise
// and what must be proposed again, and the acceptor whether a value is good. The closer
// says what our own value holds, and carries the votes in statuses.
type closer struct {
	*local
	reporter   *reporter
	witness    *witness
	doorkeeper *doorkeeper

	voter     paxos.Voter
	acceptor  acceptor
	values    []*value  // those that some status names
	invalid   wire.Hash // of the latest value that failed its checks
	split     split
	decision  *decision
	rewoundAt time.Duration
	deferred  timing.Timer // since we have put off our first promise
}

func (c *closer) begin() {
	l := c.ledger
	*c = closer{
		local: c.local, reporter: c.reporter, witness: c.witness, doorkeeper: c.doorkeeper, rewoundAt: timing.LongAgo,
		voter:    paxos.Voter{Vote: paxos.Vote{Peer: l.self}, Voters: len(l.voters), Random: c.random},
		acceptor: acceptor{local: c.local, reporter: c.reporter, witness: c.witness, voter: &c.voter},
	}
}

// noteStatus sees whether our ballot is getting anywhere.
func (c *closer) noteStatus(old, s *eventlog.Status) {
	ballot := c.voter.Promised
	joined := s.Promised == ballot && (old == nil || old.Promised < ballot)
	accepted := s.Accepted == ballot && (old == nil || old.Accepted < ballot)
	if (joined || accepted) && !c.witness.convicted(s.Author) {
		c.voter.MovedAt = c.now
	}
	if s.Carry {
		c.version++
	}
}

func (c *closer) pace() paxos.Pace {
	pace := paxos.Pace{Rank: c.ledger.log.Slot(c.ledger.self), Grace: c.live.Grace()}
	if !c.live.Silent { // which only we know of, so there are no turns to take
		pace.Stagger = c.live.AnswerTime() + 10*time.Millisecond
	}
	return pace
}

func (c *closer) NextDeadline() time.Duration {
	return timing.Next(c.now, c.voter.NextDeadline(c.now, c.pace()), c.acceptor.NextDeadline(), c.settledAt(), c.deferred.After(c.lateScreen()), c.rewoundAt+rewindEvery)
}

// run takes whichever step of the Paxos the statuses now allow.
func (c *closer) run() {
	l, p := c.ledger, &c.voter
	if c.decision != nil || l.self < 0 {
		return
	}
	c.voteSplit()
	c.witness.denounce()
	if !l.roster[l.self].voter {
		return
	}
	votes := l.votes(filter(l.log.Statuses, func(s *eventlog.Status) bool { return s.Author != l.self && s.Promised > 0 }))
	if len(votes) > 0 && c.defers() {
		return
	}
	p.Turn = 2 * c.live.Grace()
	if p.Follow(c.now, votes) {
		c.castVote()
	}
	// Only a present peer proposes, since its chains hold every final event.
	if c.present() {
		hash, proposed := p.Proposed(votes)
		p.Want(c.now, p.Promised == 0 && c.wantsClose() || proposed && c.rejects(hash))
		// When a ballot is stuck, a new one helps only if we can reach a majority.
		if c.now >= p.PrepareAt(c.pace()) && (p.Promised == 0 || len(c.unreachable()) == 0) {
			p.Prepare(c.now)
			c.castVote()
		}
	}
	if p.Accepted == p.Promised {
		return
	}
	if paxos.Owner(p.Promised) == l.self && c.present() {
		c.propose(votes)
	} else if hash, ok := p.Proposed(votes); ok {
		c.accept(c.valueBy(hash[:]))
	}
}

// defers reports whether our first promise waits for our player, who may yet beat a
// move that will be in the cut. The proposer's grace allows for that.
func (c *closer) defers() bool {
	c.deferred.Start(c.now)
	return c.ledger.protocol >= 2 && c.playing() && c.settingAside && c.now < c.deferred.After(c.lateScreen())
}

// castVote journals our vote and puts it in our status. A promise freezes us.
func (c *closer) castVote() {
	c.witness.testify()
	c.freeze()
	vote := wire.Vote{Promised: c.voter.Promised, Accepted: c.voter.Accepted}
	if vote.Accepted > 0 {
		vote.Value = c.valueBy(c.voter.Value[:]).item
	}
	c.record(&vote)
	c.showVote()
	c.reporter.change(true)
	c.newsAt = c.now
}

func (c *closer) showVote() {
	s, vote := &c.reporter.next, c.voter.Vote
	s.Promised, s.Accepted = vote.Promised, vote.Accepted
	if vote.Accepted > 0 {
		s.Value = vote.Value[:]
	}
}

// restoreVote takes a vote from the journal.
func (c *closer) restoreVote(item wire.Item) error {
	var vote wire.Vote
	if err := item.Open(&vote); err != nil {
		return err
	}
	c.freeze()
	c.voter.Promised, c.voter.Accepted = vote.Promised, vote.Accepted
	if vote.Accepted > 0 {
		v, err := c.ledger.openValue(vote.Value)
		if err != nil {
			return err
		}
		c.ledger.log.Reach(v.Cut)
		c.voter.Value = v.hash
		c.keepValue(v)
	}
	c.showVote()
	c.reporter.change(false)
	return nil
}

// propose picks our ballot's value once a majority has promised.
func (c *closer) propose(votes []paxos.Vote) {
	late := c.now >= c.voter.GraceEnds(c.pace())
	// Any majority will do. So we need not adopt a value that we refuse, nor wait for
	// ever for one that a cheat keeps to itself.
	votes = filter(votes, func(vote paxos.Vote) bool {
		usable := vote.Accepted == 0 || !c.rejects(vote.Value) && (!late || c.acceptor.weighable(c.valueBy(vote.Value[:])))
		return vote.Promised == c.voter.Promised && usable
	})
	var v *value
	switch promisers, latest := c.voter.Quorum(c.now, votes); {
	case promisers == nil:
	case latest.Accepted > 0:
		v = c.valueBy(latest.Value[:])
	case late || c.heardAll() && c.now >= c.settledAt():
		v = c.compose()
	}
	if c.accept(v) {
		c.reporter.values = append(c.reporter.values, v.item.Encode())
	}
}

// heardAll reports whether every peer that may stay present has promised, and
// we hold its last events.
func (c *closer) heardAll() bool {
	log := c.ledger.log
	for slot, chain := range log.Chains {
		s := log.Status(chain.Peer)
		lacking := s != nil && slot < len(s.Counts) && s.Counts[slot] > len(chain.Events)
		mayStay := !c.witness.convicted(chain.Peer) && !c.live.GivenUp(chain.Peer)
		if mayStay && (lacking || !c.acceptor.promised(chain.Peer)) {
			return false
		}
	}
	return !c.acceptor.contradicted(c.draftValue().Cut)
}

// rejects reports whether it is no use waiting for the value with a hash.
func (c *closer) rejects(hash wire.Hash) bool {
	return hash == c.invalid || c.acceptor.refuses(c.valueBy(hash[:]))
}

// accept takes a value for the promised ballot, if it can.
func (c *closer) accept(v *value) bool {
	if !c.acceptor.acceptable(v) {
		return false
	}
	c.voter.Accept(c.now, v.hash)
	c.castVote()
	return true
}

func (c *closer) valueBy(hash []byte) *value {
	if i := slices.IndexFunc(c.values, func(v *value) bool { return v.is(hash) }); i >= 0 {
		return c.values[i]
	}
	return nil
}

// handleValue reports whether the value is new, and named by some status.
func (c *closer) handleValue(item wire.Item) bool {
	hash := item.Hash(c.ledger.id)
	if c.valueBy(hash[:]) != nil || !c.named(hash) || hash == c.invalid {
		return false
	}
	v, err := c.ledger.openValue(item)
	if err == nil {
		c.keepValue(v)
	} else if len(item.Sig) == 0 { // anyone could pad a good value
		c.invalid = hash
	}
	return err == nil
}

// keepValue holds a value, and lets go of those that no status names any more.
func (c *closer) keepValue(v *value) {
	c.values = append(filter(c.values, func(old *value) bool {
		return old.hash != v.hash && (old.hash == c.voter.Value || old == c.split.value || c.named(old.hash))
	}), v)
}

func (c *closer) named(hash wire.Hash) bool {
	return slices.ContainsFunc(c.ledger.log.Statuses, func(s *eventlog.Status) bool {
		return slices.Equal(s.Value, hash[:]) || slices.Equal(s.Split, hash[:])
	})
}
