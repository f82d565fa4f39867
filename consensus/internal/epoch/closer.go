// Package epoch is one peer's part in closing an epoch. Package paxos says when to promise
// and what must be proposed again, and package ledger what a value is. The [Closer] says
// when there is a reason to close, gathers a value's messages, and casts our votes.
package epoch

import (
	"math/rand/v2"
	"slices"
	"time"

	"lanset/consensus/internal/author"
	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/ledger"
	"lanset/consensus/internal/list"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/paxos"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

// Weight is how much one author may write before the epoch closes, which keeps memory flat.
const Weight = 400

// Config is what a Closer needs.
type Config struct {
	author.Peer
	Reporter *author.Reporter
	Writer   *author.Writer
	Witness  *Witness
	Random   *rand.Rand
}

// Closer closes one epoch.
type Closer struct {
	Config
	Door     Door
	voter    paxos.Voter
	values   []*proposal // those that some status names
	invalid  wire.Hash   // of the latest value that failed its checks
	decision *ledger.Decision
	// promisers lists whose promise we have held since our last vote. It stays so while the
	// events that a renewed promise counts are on their way.
	promisers []int

	quorum             timing.Timer // since a majority promised our ballot
	votedAt, rewoundAt time.Duration

	alone bool // we carry on by ourselves
	split *ledger.Value
}

// proposal is a valid value, with when it came.
type proposal struct {
	*ledger.Value
	arrived time.Duration
}

// NewCloser starts on the ledger's open epoch.
func NewCloser(cfg Config) *Closer {
	voter := paxos.Voter{Vote: paxos.Vote{Peer: cfg.Ledger.Self}, Random: cfg.Random}
	return &Closer{Config: cfg, Door: Door{peer: cfg.Peer}, voter: voter, rewoundAt: timing.LongAgo}
}

// NoteStatus sees whether a new status brings our ballot on.
func (c *Closer) NoteStatus(now time.Duration, old, s *eventlog.Status) {
	ballot := c.voter.Promised
	joined := s.Promised == ballot && (old == nil || old.Promised < ballot)
	accepted := s.Accepted == ballot && (old == nil || old.Accepted < ballot)
	if (joined || accepted) && !c.Witness.convicted(s.Author) {
		c.voter.Moved(now)
	}
}

// grace is how long a proposer with a majority waits for the other promises. A late
// screen needs longer while a move is pending.
func (c *Closer) grace() time.Duration {
	if c.Ledger.Log.AnyPending((*eventlog.Event).IsMove) {
		return liveness.Patience + liveness.LateScreen
	}
	return liveness.Patience
}

func (c *Closer) pace() paxos.Pace {
	pace := paxos.Pace{Rank: c.Ledger.Log.Slot(c.Ledger.Self), Turn: c.grace() + c.Live.LongestTrip() + time.Second/2}
	if !c.Live.Silent() { // which only we know of, so there are no turns to take
		pace.Stagger = c.Live.AnswerTime() + 10*time.Millisecond
	}
	return pace
}

// NextDeadline is when Run next has something to do.
func (c *Closer) NextDeadline(now time.Duration) time.Duration {
	next := timing.Next(now, c.voter.NextDeadline(now, c.pace()), c.quorum.After(c.grace()), c.rewoundAt+rewindEvery)
	for _, v := range c.values {
		next = timing.Next(now, next, c.waitedAt(v), v.arrived+refuseFor)
	}
	return next
}

// Run takes whichever step of the Paxos the statuses now allow.
func (c *Closer) Run(now time.Duration) error {
	l, p := c.Ledger, &c.voter
	if c.decision != nil || !l.IsVoter(l.Self) {
		return nil
	}
	votes := list.Where(l.Votes(l.Log.Statuses), func(v paxos.Vote) bool { return v.Peer != l.Self && v.Promised > 0 })
	if p.Follow(now, votes, c.pace()) {
		c.castVote(now)
	}
	c.promisers = list.Where(l.Voters, c.hasPromise)
	// Only a present peer proposes, since its chains hold every final event.
	if l.Own() != nil {
		hash, proposed := paxos.Proposed(p.Promised, votes)
		p.Want(now, p.Promised == 0 && c.wantsClose(now) || proposed && c.rejects(now, hash))
		// When a ballot is stuck, a new one helps only if we can reach a majority.
		if now >= p.PrepareAt(c.pace()) && (p.Promised == 0 || len(c.Unreachable(now)) == 0) {
			p.Prepare(now)
			c.castVote(now)
		}
	}
	if p.Accepted == p.Promised {
		return nil
	}
	if paxos.Owner(p.Promised) == l.Self && l.Own() != nil {
		return c.propose(now, votes)
	}
	if hash, ok := paxos.Proposed(p.Promised, votes); ok {
		c.accept(now, c.valueBy(hash[:]))
	}
	return nil
}

// wantsClose reports whether we know of a reason for a new epoch.
func (c *Closer) wantsClose(now time.Duration) bool {
	l := c.Ledger
	troubled := c.Clock.Frozen().Running || c.Live.Silent() || c.Live.Stuck() || c.Witness.proof != nil
	full := slices.ContainsFunc(l.Log.Chains, func(chain *eventlog.Chain) bool { return chain.AckedWeight > Weight })
	// Each peer tries once to retire a voter. It works once most have seen it away that long.
	retires := slices.ContainsFunc(l.Voters, func(peer int) bool {
		return c.Clock.Began() < c.Live.RetiresAt(peer) && c.Live.RetiresAt(peer) <= now
	})
	givesUpDeck := c.Reporter.CarriesOn() && c.allCarryOn(l.Present) && len(l.Dealer.Missing()) > 0
	return troubled || full || retires || givesUpDeck || l.Unsettled() || len(c.Door.granted(now)) > 0
}

// wish puts into our first promise whom we would do without, and whom we would retire.
func (c *Closer) wish(now time.Duration) {
	l := c.Ledger
	slow := slices.Concat(c.Live.Overdue(now), c.Writer.Refused())
	without := list.Where(l.Others(l.Voters), func(peer int) bool {
		return slices.Contains(slow, peer) || l.Idle(peer) || now < c.Live.WelcomeAt(peer)
	})
	retire := list.Where(l.Voters, func(peer int) bool { return now+2*liveness.Patience >= c.Live.RetiresAt(peer) })
	if c.Reporter.CarriesOn() {
		retire = l.Dealer.Missing()
	}
	c.Reporter.Wish(without, retire)
}

// castVote journals our vote and puts it in our status. A promise freezes us.
func (c *Closer) castVote(now time.Duration) {
	if c.Clock.Playing() {
		c.wish(now)
	}
	c.Clock.Freeze(now)
	vote := wire.Vote{Promised: c.voter.Promised, Accepted: c.voter.Accepted}
	if vote.Accepted > 0 {
		vote.Value = c.valueBy(c.voter.Value[:]).Item
	}
	c.Journal.Append(wire.Wrap(&vote).Encode())
	c.Reporter.Vote(c.voter.Vote)
	c.Live.News(now)
	c.votedAt, c.quorum, c.promisers = now, timing.Timer{}, nil
}

// RestoreVote takes a vote from the journal.
func (c *Closer) RestoreVote(item wire.Item) error {
	var vote wire.Vote
	if err := item.Open(&vote); err != nil {
		return err
	}
	c.Clock.Freeze(0)
	c.voter.Promised, c.voter.Accepted = vote.Promised, vote.Accepted
	if vote.Accepted > 0 {
		v, err := c.Ledger.OpenValue(vote.Value)
		if err != nil {
			return err
		}
		c.Ledger.Log.Reach(v.Cut)
		c.voter.Value = v.Hash
		c.keep(0, v)
	}
	c.Reporter.Vote(c.voter.Vote)
	return nil
}

// Awaited lists who is behind in closing the epoch.
func (c *Closer) Awaited(now time.Duration) []int {
	l, own := c.Ledger, c.voter.Vote
	proposing := paxos.Owner(own.Promised) == l.Self && own.Accepted < own.Promised
	return list.Where(l.Others(l.Present), func(peer int) bool {
		s := l.Log.Status(peer)
		behind := s == nil || s.Promised < own.Promised || s.Accepted < own.Accepted
		return behind || peer == paxos.Owner(own.Promised) || proposing && !c.ready(now, peer)
	})
}

// Unreachable lists the voters that we cannot hear, if the rest cannot close the epoch
// without them.
func (c *Closer) Unreachable(now time.Duration) []int {
	l := c.Ledger
	if len(l.Voters) == 0 {
		// Those who were present have left. The away may carry on by themselves.
		var left []int
		for peer := range l.Roster {
			if !l.IsActive(peer) {
				left = append(left, peer)
			}
		}
		return left
	}
	missing := list.Where(l.Voters, func(peer int) bool { return !c.Live.Reachable(now, peer) })
	if l.Majority(len(l.Voters)-len(missing)) || c.Led(now) {
		return nil
	}
	return missing
}

// Led reports whether the ballot's owner is our hub, and at work. We then hear only it.
func (c *Closer) Led(now time.Duration) bool {
	hub := c.Reporter.Hub()
	s := c.Ledger.Log.Status(hub)
	return hub != c.Ledger.Self && s != nil && !s.More.Stopped && now < c.Live.LastHeard(hub)+liveness.Patience
}
