package epoch

import (
	"slices"
	"time"

	"lanset/consensus/internal/ledger"
	"lanset/consensus/internal/wire"
)

// rewindEvery is how often a cheat's events may be forgotten, to make room for a cut's.
const rewindEvery = time.Second

// Decision returns the epoch's decision, once we know it.
func (c *Closer) Decision() *ledger.Decision { return c.decision }

// Decide looks among the statuses for a value that has been chosen, and reports whether
// that is news. See bindsUs for paused.
func (c *Closer) Decide(now time.Duration, paused bool) bool {
	l := c.Ledger
	for _, v := range c.values {
		votes := l.Choosers(v.Value, l.Log.Statuses)
		if c.decision != nil || votes == nil || !c.bindsUs(v.Value, paused) {
			continue
		}
		d, encoded := wire.Decision{Value: v.Item}, [][]byte{}
		for _, s := range votes {
			d.Votes, encoded = append(d.Votes, s.Item), append(encoded, s.Encoded)
		}
		if c.Reporter.Hub() == l.Self { // so only we have been sent the votes
			c.Send(l.Active, wire.Deflate(encoded...)...)
		}
		c.Clock.Freeze(now)
		c.decision = &ledger.Decision{Value: v.Value, Votes: votes, Item: wire.Wrap(&d)}
		return true
	}
	return false
}

// HandleDecision reports whether the decision is new, and one that we follow.
func (c *Closer) HandleDecision(now time.Duration, item wire.Item, paused bool) bool {
	if c.decision != nil {
		return false
	}
	switch d, err := c.Ledger.OpenDecision(item); {
	case err != nil:
	case c.bindsUs(d.Value, paused):
		c.Clock.Freeze(now)
		c.decision = d
	default:
		for _, peer := range d.Value.Present {
			c.Live.Depart(peer)
		}
	}
	return c.decision != nil
}

// bindsUs reports whether a decided value is one that we follow.
func (c *Closer) bindsUs(v *ledger.Value, paused bool) bool {
	l, barred := c.Ledger, c.Ledger.BarredBy(v)
	if v.Split && !l.Log.Covers(v.Cut) {
		return false // a minority's cut may lack what we have seen become final
	}
	if len(barred) == 0 || l.IsActive(l.Self) {
		return !slices.Contains(barred, c.Outbox.From)
	}
	// Both tables may go on. A joiner or a spectator stays with the old one, unless it came
	// for a later one, or is paused since it cannot hear a majority of the old.
	return wire.Tag(l.ID[:]) != c.Outbox.Table || paused
}

// Reach brings the chains to the decided cut, and reports whether they are there. If a
// cheat's events stand in the way, it forgets them, and we ask afresh. Before the decision
// that would not be safe: any event that we acknowledged may be final elsewhere.
func (c *Closer) Reach(now time.Duration) bool {
	log, cut := c.Ledger.Log, c.decision.Value.Cut
	for slot, chain := range log.Chains {
		if !chain.Reach(cut[slot]) && chain.Polluted() && now >= c.rewoundAt+rewindEvery {
			chain.Rewind()
			c.rewoundAt = now
		}
	}
	return log.Holds(cut)
}

// Those who cannot reach a majority may carry on. They all sign one value, which ends
// their table and starts a new one with a new ID. That is kept apart from the Paxos, where
// a majority that we cannot hear may still need our votes as they stand.

// CarryOn agrees to go on without the missing voters, with all who can be reached or alone.
// If they are missed only for the sealed deck's key, the epoch closes as usual.
func (c *Closer) CarryOn(now time.Duration, alone, forKey bool) {
	if alone || !forKey {
		c.Clock.Freeze(now)
	}
	c.alone = alone
	c.Reporter.CarryOn(nil)
}

func (c *Closer) allCarryOn(peers []int) bool {
	return !slices.ContainsFunc(c.Ledger.Others(peers), func(peer int) bool {
		s := c.Ledger.Log.Status(peer)
		return s == nil || !s.Carry
	})
}

// Split signs the value of the first of those who would carry on, once all of them agree.
// That is a present peer if there is any, as it holds every final event. It is called
// while the table is paused.
func (c *Closer) Split(now time.Duration, forKey bool) (err error) {
	l := c.Ledger
	if c.decision != nil || !c.Reporter.CarriesOn() || forKey && !c.alone {
		return nil
	}
	var group []int
	for _, peer := range slices.Concat(l.Present, l.Active) {
		if (peer == l.Self || !c.alone && c.Live.Reachable(now, peer)) && !slices.Contains(group, peer) {
			group = append(group, peer)
		}
	}
	var v *proposal
	switch cut := c.heads(c.Reporter.Sound(now)); {
	case !c.allCarryOn(group):
	case group[0] != l.Self:
		v = c.valueBy(l.Log.Status(group[0]).Split)
	case c.split == nil || !slices.Equal(c.split.Present, group) || !slices.Equal(c.split.Cut, cut):
		v, err = c.sign(now, wire.Value{Split: true, Present: group, Cut: cut, Time: c.Clock.Read(now)})
	}
	ours := v != nil && v.Value != c.split && v.Split && slices.Contains(v.Present, l.Self)
	if ours && l.Log.Reach(v.Cut) && l.Log.Continues(v.Cut) {
		c.split = v.Value
		c.Reporter.CarryOn(v.Hash[:])
		c.Reporter.Attach(v.Value)
	}
	return err
}
