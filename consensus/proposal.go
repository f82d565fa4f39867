package consensus

import (
	"fmt"
	"slices"

	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// wantsClose reports whether we know of a reason for a new epoch.
func (r *Replica) wantsClose() bool {
	ep := r.ep
	return ep.frozenAt != never || ep.watch.silent || ep.watch.stuck || r.fork != nil || r.ledger.unsettled() ||
		len(r.granted()) > 0 || len(r.retirees()) > 0 ||
		slices.ContainsFunc(r.ledger.log.chains, func(c *chain) bool { return c.ackedWeight > epochWeight })
}

// retirees lists the voters that have been away for too long to count on.
func (r *Replica) retirees() []int {
	var peers []int
	for _, peer := range r.ledger.voters {
		if r.ledger.roster[peer].Status == game.Away && r.due(r.peers[peer].changedAt+retireAfter) {
			peers = append(peers, peer)
		}
	}
	return peers
}

// compose makes our own proposal.
func (r *Replica) compose(promisers []int) *value {
	l := r.ledger
	v := r.draftValue()
	v.Retire, v.wishes = r.retirees(), r.granted()
	for _, w := range v.wishes {
		v.Wishes = append(v.Wishes, w.item)
	}
	if r.fork != nil {
		v.Fork, v.forker = []wire.Item{r.fork[0].item, r.fork[1].item}, r.fork[0].Author
	}

	// Whoever promised is present, but for those who should sit out. Even they stay
	// if there would be too few without them.
	var flapping, blamed []int
	for _, peer := range promisers {
		switch m := l.roster[peer]; {
		case peer == v.forker || leaves(v.wishes, m.key):
		case r.ep.watch.blames[peer] != 0:
			blamed = append(blamed, peer)
		case !m.present() && r.now < r.peers[peer].welcomeAt():
			flapping = append(flapping, peer)
		default:
			v.Present = append(v.Present, peer)
		}
	}
	for _, peer := range flapping {
		if !majority(len(v.Present), len(l.voters)) {
			v.Present = append(v.Present, peer)
		}
	}
	for _, peer := range blamed {
		if l.accountsForHalf(v) {
			v.Blames = append(v.Blames, wire.Blame{Peer: peer, Offence: r.ep.watch.blames[peer]})
		} else {
			v.Present = append(v.Present, peer)
		}
	}
	return r.finishValue(v)
}

// draftValue starts a value with our cut and our final state.
func (r *Replica) draftValue() *value {
	l := r.ledger
	v := &value{forker: -1, Value: wire.Value{Epoch: l.epoch, Step: l.step, State: l.hash(), Time: r.ep.frozenClock}}
	for _, c := range l.log.chains {
		count := r.cutAt(c)
		v.Cut = append(v.Cut, wire.Head{Count: count, Hash: c.head(count)})
	}
	return v
}

// finishValue checks a value of ours as the others will. If it fails, we stop
// and return nil, and they go on without us.
func (r *Replica) finishValue(draft *value) *value {
	v, err := r.ledger.openValue(wire.Wrap(&draft.Value))
	if err != nil {
		r.halt(fmt.Errorf("this machine made an invalid proposal, which is a bug in lanset; resume to go on: %w", err))
		return nil
	}
	r.keepValue(v)
	return v
}

// cutAt is how much of a chain goes into our cut: all that we may have
// acknowledged, and then what looks honest, so that few moves are void.
func (r *Replica) cutAt(c *chain) int {
	count := max(c.acked, c.applied)
	if r.ep.paxos.restarted {
		for count < len(c.events) && !r.ledger.log.backdated(c.events[count]) {
			count++
		}
		return count
	}
	if r.ep.watch.blames[c.peer] != 0 {
		return count
	}
	for limit := min(len(c.events), count+maxUnacked); count < limit; count++ {
		if r.absurd(c, c.events[count]) {
			break
		}
	}
	return count
}
