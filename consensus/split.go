package consensus

import (
	"errors"
	"slices"
	"time"
)

// split is our part in carrying on without a majority. Those who can reach each
// other all sign one value, which ends their table and starts a new one with a
// new ID. It is kept apart from the Paxos, where a majority that we cannot hear
// may still need our votes as they stand.
type split struct {
	alone bool
	value *value
}

// CarryOn agrees to go on without the missing voters while the table is paused.
// It happens once everyone who can be reached agrees or, with alone, at once
// and for this peer only.
func (r *Replica) CarryOn(now time.Duration, alone bool) error {
	r.setTime(now)
	if len(r.waiting) == 0 {
		return errors.New("the table is not waiting for anyone")
	}
	if !r.ledger.roster.is(r.ledger.self, member.active) {
		return errors.New("only a player can decide that")
	}
	if alone || !r.needsKey { // with a majority, the epoch closes as usual
		r.freeze()
	}
	r.closer.split.alone, r.reporter.next.Carry = alone, true
	r.reporter.change(true)
	r.version++
	return nil
}

// voteSplit signs the value of the group's first peer, once all of it agree.
func (c *closer) voteSplit() {
	l := c.ledger
	if !c.reporter.next.Carry || len(c.waiting) == 0 || c.needsKey && !c.split.alone {
		return
	}
	group, all := c.splitGroup()
	if !all {
		return
	}
	var v *value
	if leader := group[0]; leader != l.self {
		v = c.valueBy(l.log.Status(leader).Split)
	} else {
		v = c.draftValue()
		v.Present, v.Split = group, true
		if old := c.split.value; old != nil && slices.Equal(old.Present, group) && slices.Equal(old.Cut, v.Cut) {
			return
		}
		v = c.finishValue(v)
	}
	if v == nil || v == c.split.value || !v.Split || !slices.Contains(v.Present, l.self) || !c.acceptor.holds(v) {
		return
	}
	c.split.value, c.reporter.next.Split = v, v.hash[:]
	c.reporter.change(true)
	c.reporter.values = append(c.reporter.values, v.item.Encode())
}

// splitGroup lists who would carry on, and whether they all agree. The first of
// them proposes: a present one if there is any, as it holds every final event.
func (c *closer) splitGroup() (group []int, all bool) {
	l := c.ledger
	if c.split.alone {
		return []int{l.self}, true
	}
	all = true
	for _, peer := range slices.Concat(l.present, l.active) {
		if c.live.Reachable(c.now, peer) && !slices.Contains(group, peer) {
			s := l.log.Status(peer)
			group, all = append(group, peer), all && (peer == l.self || s != nil && s.Carry)
		}
	}
	return group, all
}

// barredBy lists the peers that must not follow a split: those left behind, if
// they are enough to go on with the old table.
func (l *ledger) barredBy(v *value) []Key {
	behind := func(peer int) bool { return !slices.Contains(v.Present, peer) }
	if !v.Split || !l.majority(len(filter(l.voters, behind))) {
		return nil
	}
	return l.roster.keys(filter(l.active, behind))
}

// bindsUs reports whether a decided value is one that we follow.
func (c *closer) bindsUs(v *value) bool {
	l, barred := c.ledger, c.ledger.barredBy(v)
	if v.Split && !l.log.Covers(v.Cut) {
		return false // a minority's cut may lack what we have seen become final
	}
	if len(barred) == 0 || l.roster.is(l.self, member.active) {
		return !slices.Contains(barred, c.key)
	}
	// Both tables may go on. A joiner or a spectator stays with the old one, unless
	// it came for a later one or cannot hear a majority of the old.
	return l.id != c.table || len(c.waiting) > 0
}
