package consensus

import (
	"errors"
	"slices"
	"time"

	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// wish is a signed request to join, come back or leave. It is met by being put
// into the value that closes the epoch.
type wish struct {
	wire.Wish
	item wire.Item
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

func (l *ledger) openWish(item wire.Item) (wish, error) {
	w := wish{item: item}
	if err := item.Open(&w.Wish); err != nil {
		return w, err
	}
	peer := l.roster.find(w.Key)
	switch {
	case w.Epoch != l.epoch:
		return w, errors.New("a wish is for another epoch")
	case peer >= 0 && l.roster[peer].Status == game.Out, w.Leave && !l.roster.is(peer, member.active):
		return w, errors.New("a wish is from a peer that may not make it")
	case !item.SignedBy(w.Key, item.Hash(l.id)):
		return w, errors.New("a wish has a bad signature")
	}
	return w, nil
}

func (r *Replica) handleWish(item wire.Item) {
	if !r.present() || slices.ContainsFunc(r.ep.wishes, func(w wish) bool { return slices.Equal(w.item.Body, item.Body) }) {
		return
	}
	if w, err := r.ledger.openWish(item); err == nil {
		r.keepWish(w)
	}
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

func leaves(wishes []wish, key Key) bool {
	return slices.ContainsFunc(wishes, func(w wish) bool { return w.Leave && w.Key == key })
}

// Leave gives up this peer's place. The table may need it a little longer.
func (r *Replica) Leave(now time.Duration) {
	r.setTime(now)
	if r.leaveAt == never {
		r.leaveAt, r.follower.wishedAt = r.now, never
	}
}

// finishLeaving lets a leaver go once a majority of the new voters has begun
// the epoch without it. Until then they may need its vote for the old one.
func (r *Replica) finishLeaving() {
	if r.leaveAt == never || r.gone {
		return
	}
	l := r.ledger
	r.gone = l == nil || l.self < 0 || !r.running() || len(r.waiting) > 0 || r.due(r.leaveAt+leaveWithin)
	if !r.gone && !l.roster[l.self].active() {
		begun := 0
		for _, voter := range l.voters {
			if r.ep.statuses[voter] != nil {
				begun++
			}
		}
		r.gone = len(l.voters) == 0 || majority(begun, len(l.voters))
	}
	if r.gone {
		r.version++
	}
}
