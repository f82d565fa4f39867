package consensus

import (
	"fmt"
	"slices"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/wire"
)

// wantsClose reports whether we know of a reason for a new epoch.
func (c *closer) wantsClose() bool {
	return c.frozen() || c.live.Silent || c.live.Stuck || c.fork != nil || c.ledger.unsettled() ||
		len(c.granted()) > 0 || len(c.live.Retirees(c.now)) > 0 ||
		slices.ContainsFunc(c.ledger.log.Chains, func(chain *eventlog.Chain) bool { return chain.AckedWeight > epochWeight })
}

// compose makes our own proposal.
func (c *closer) compose(promisers []int) *value {
	l := c.ledger
	v := c.draftValue()
	v.Retire, v.requests = c.live.Retirees(c.now), c.granted()
	for _, q := range v.requests {
		v.Requests = append(v.Requests, q.item)
	}
	if c.fork != nil {
		v.Fork, v.forker = []wire.Item{c.fork[0].Item, c.fork[1].Item}, c.fork[0].Author
	}

	// Whoever promised is present, but for those who should sit out. Even they stay
	// if there would be too few without them.
	var flapping, blamed []int
	for _, peer := range promisers {
		switch m := l.roster[peer]; {
		case peer == v.forker || leaves(v.requests, m.key):
		case c.live.Blamed(peer) != 0:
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
		if l.accountsForHalf(v) {
			v.Blames = append(v.Blames, wire.Blame{Peer: peer, Offence: c.live.Blamed(peer)})
		} else {
			v.Present = append(v.Present, peer)
		}
	}
	return c.finishValue(v)
}

// draftValue starts a value with our cut and our final state.
func (c *closer) draftValue() *value {
	l := c.ledger
	v := &value{forker: -1, Value: wire.Value{Epoch: l.epoch, Step: l.step, State: l.hash(), Time: c.clock.Read(c.now)}}
	for _, chain := range l.log.Chains {
		v.Cut = append(v.Cut, chain.Head(c.cutAt(chain)))
	}
	return v
}

// finishValue checks a value of ours as the others will. If it fails, we stop
// and return nil, and they go on without us.
func (c *closer) finishValue(draft *value) *value {
	v, err := c.ledger.openValue(wire.Wrap(&draft.Value))
	if err != nil {
		c.halt(fmt.Errorf("this machine made an invalid proposal, which is a bug in lanset; resume to go on: %q", err))
		return nil
	}
	c.keepValue(v)
	return v
}

// cutAt is how much of a chain goes into our cut: all that we may have
// acknowledged, and then what looks honest, so that few moves are void.
func (c *closer) cutAt(chain *eventlog.Chain) int {
	count := max(chain.Acked, chain.Final)
	if c.restarted {
		for count < len(chain.Events) && !c.ledger.log.Backdated(chain.Events[count]) {
			count++
		}
		return count
	}
	if c.live.Blamed(chain.Peer) != 0 {
		return count
	}
	for limit := min(len(chain.Events), count+maxUnacked); count < limit; count++ {
		if c.badClock(chain, chain.Events[count]) {
			break
		}
	}
	return count
}
