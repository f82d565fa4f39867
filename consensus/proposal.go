package consensus

import (
	"crypto/ed25519"
	"fmt"
	"slices"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/wire"
)

// wantsClose reports whether we know of a reason for a new epoch.
func (c *closer) wantsClose() bool {
	return c.frozen() || c.live.Silent || c.live.Stuck || c.witness.evidence.any() || c.ledger.unsettled() ||
		len(c.doorkeeper.granted()) > 0 || len(c.retirees()) > 0 ||
		slices.ContainsFunc(c.ledger.log.Chains, func(chain *eventlog.Chain) bool { return chain.AckedWeight > epochWeight })
}

// retirees lists those who have been away too long to be voters, or else the holders
// of the deck's key that everyone present agrees to do without.
func (c *closer) retirees() []int {
	l := c.ledger
	unwilling := func(peer int) bool { s := l.log.Status(peer); return s == nil || !s.Carry }
	if c.reporter.next.Carry && !slices.ContainsFunc(l.present, unwilling) {
		return l.dealer.Missing()
	}
	return c.live.Retirees(c.now)
}

// compose makes our own proposal, or returns nil while we lack events that it needs.
func (c *closer) compose() *value {
	l := c.ledger
	v := c.draftValue()
	v.Retire, v.requests = c.retirees(), c.doorkeeper.granted()
	for _, q := range v.requests {
		v.Requests = append(v.Requests, q.item)
	}
	promisers := filter(l.voters, c.acceptor.promised)
	if l.protocol >= 2 {
		for _, peer := range l.others(promisers) {
			s := l.log.Status(peer)
			v.promises, v.More.Promises = append(v.promises, s), append(v.More.Promises, s.Item)
		}
	}
	c.seat(v, promisers)
	for slot, chain := range l.log.Chains {
		count := max(c.cutAt(chain, blames(v.Blames, chain.Peer)), l.floor(v, slot))
		if count > len(chain.Events) {
			return nil
		}
		v.Cut[slot] = chain.Head(count)
	}
	return c.finishValue(v)
}

// seat makes whoever promised present, but for those who should sit out. Even they
// stay if there would be too few without them.
func (c *closer) seat(v *value, promisers []int) {
	l := c.ledger
	var flapping, blamed []int
	for _, peer := range promisers {
		switch m := l.roster[peer]; {
		case peer == v.forker || leaves(v.requests, m.key):
		case peer != l.self && c.witness.blamed(peer) != 0 && (l.protocol < 2 || v.seconded(peer)):
			blamed = append(blamed, peer)
		case !m.present() && c.now < c.live.WelcomeAt(peer):
			flapping = append(flapping, peer)
		default:
			v.Present = append(v.Present, peer)
		}
	}
	for _, peer := range flapping {
		if !l.majority(len(v.Present)) {
			v.Present = append(v.Present, peer)
		}
	}
	for _, peer := range blamed {
		if l.keepsEnough(v) {
			v.Blames = append(v.Blames, wire.Blame{Peer: peer, Offence: c.witness.blamed(peer)})
		} else {
			v.Present = append(v.Present, peer)
		}
	}
}

// draftValue starts a value with our cut, our final state and our evidence.
func (c *closer) draftValue() *value {
	l := c.ledger
	v := &value{forker: -1, Value: wire.Value{Epoch: l.epoch, Step: l.step, State: l.hash(), Time: c.clock.Read(c.now)}}
	for _, chain := range l.log.Chains {
		v.Cut = append(v.Cut, chain.Head(c.cutAt(chain, false)))
	}
	if l.protocol >= 2 {
		v.More.Proposer = l.self
	}
	if fork := c.witness.evidence.fork; fork != nil && fork[0].Author != l.self {
		v.Fork, v.forker = []wire.Item{fork[0].Item, fork[1].Item}, fork[0].Author
	}
	for _, s := range c.witness.evidence.lie {
		v.More.Lie = append(v.More.Lie, s.Item)
	}
	return v
}

// finishValue signs a value of ours, and checks it as the others will. If it fails,
// we stop and return nil, and they go on without us.
func (c *closer) finishValue(draft *value) *value {
	l := c.ledger
	if l.protocol >= 2 {
		draft.More.Sig = ed25519.Sign(c.private, draft.Signed(l.id))
	}
	v, err := l.openValue(wire.Wrap(&draft.Value))
	if err != nil {
		c.halt(fmt.Errorf("this machine made an invalid proposal, which is a bug in lanset; resume to go on: %w", err))
		return nil
	}
	c.keepValue(v)
	return v
}

// cutAt is how much of a chain goes into our cut: all that we may have
// acknowledged and, unless its author is sent away, what looks honest after that.
func (c *closer) cutAt(chain *eventlog.Chain, sentAway bool) int {
	log := c.ledger.log
	count := max(chain.Acked, chain.Final)
	if slices.Contains(c.witness.backdaters, chain.Peer) {
		// We have found the cheat, so the others' promises are true. What one of them
		// has not acknowledged is final nowhere.
		for _, s := range log.Statuses {
			if s.Promised > 0 && s.Author != chain.Peer && len(s.Counts) == len(log.Chains) {
				count = max(min(count, s.Counts[log.Slot(chain.Peer)]), chain.Final)
			}
		}
		return count
	}
	for ; count < len(chain.Events); count++ {
		e := chain.Events[count]
		if log.Backdated(e) || !c.restarted && (sentAway || c.badClock(chain, e)) {
			break
		}
	}
	return count
}
