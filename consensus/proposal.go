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

// granted lists the wishes that can be met now.
func (r *Replica) granted() []wish {
	if len(r.ep.wishes) == 0 {
		return nil
	}
	l := r.ledger
	room := min(l.machine.Room(), wire.MaxActive-len(l.active), wire.MaxPeers-len(l.roster))
	var wishes []wish
	for _, w := range r.ep.wishes {
		switch peer := l.roster.find(w.Key); {
		case w.Leave:
		case l.roster.is(peer, member.active):
			if !r.due(r.peers[peer].welcomeAt()) {
				continue
			}
		case room <= 0:
			continue
		default:
			room--
		}
		wishes = append(wishes, w)
	}
	return wishes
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

// wish asks the present peers to let us in, let us back or let us go.
func (r *Replica) wish() {
	l, f := r.ledger, &r.follower
	leave := r.leaveAt != never
	if leave && !l.roster.is(l.self, member.active) || !leave && (r.present() || r.me.Watch || !f.current) {
		return
	}
	if !r.due(f.wishedAt + wishEvery) {
		return
	}
	f.wishedAt = r.now
	r.due(r.now + wishEvery)
	w := wish{Wish: wire.Wish{Epoch: l.epoch, Key: r.key, Name: r.me.Name, Leave: leave}}
	w.item = wire.Sign(&w.Wish, l.id, r.private)
	r.keepWish(w)
	r.sendAll(l.present, w.item.Encode())
}

// keepWish holds one wish of each peer, where leaving overrules coming.
func (r *Replica) keepWish(w wish) {
	ep, l := r.ep, r.ledger
	peer := l.roster.find(w.Key)
	switch i := slices.IndexFunc(ep.wishes, func(old wish) bool { return old.Key == w.Key }); {
	case !w.Leave && l.roster.is(peer, member.present):
	case i >= 0 && w.Leave:
		ep.wishes[i] = w
	case i < 0 && (len(ep.wishes) < wire.MaxActive || l.roster.is(peer, member.active)):
		ep.wishes = append(ep.wishes, w)
	}
}
