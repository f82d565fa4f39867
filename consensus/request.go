package consensus

import (
	"errors"
	"slices"

	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// memberRequest is a signed request to join, come back or leave. It is granted by
// being put into the value that closes the epoch.
type memberRequest struct {
	wire.MemberRequest
	item wire.Item
}

func (l *ledger) openRequest(item wire.Item) (memberRequest, error) {
	q := memberRequest{item: item}
	if err := item.Open(&q.MemberRequest); err != nil {
		return q, err
	}
	switch peer := l.roster.find(q.Key); {
	case q.Epoch != l.epoch:
		return q, errors.New("a membership request is for another epoch")
	case peer >= 0 && l.roster[peer].Status == game.Out, q.Leave && !l.roster.is(peer, member.active):
		return q, errors.New("a membership request is from a peer that may not make it")
	case !item.SignedBy(q.Key, item.Hash(l.id)):
		return q, errors.New("a membership request has a bad signature")
	}
	return q, nil
}

func (c *closer) handleRequest(item wire.Item) {
	if !c.present() || slices.ContainsFunc(c.requests, func(q memberRequest) bool { return slices.Equal(q.item.Body, item.Body) }) {
		return
	}
	if q, err := c.ledger.openRequest(item); err == nil {
		c.keepRequest(q)
	}
}

// keepRequest holds one request of each peer, where leaving overrules coming.
func (c *closer) keepRequest(q memberRequest) {
	members := c.ledger.roster
	peer := members.find(q.Key)
	switch i := slices.IndexFunc(c.requests, func(old memberRequest) bool { return old.Key == q.Key }); {
	case !q.Leave && members.is(peer, member.present):
	case i >= 0 && q.Leave:
		c.requests[i] = q
	case i < 0 && (len(c.requests) < wire.MaxActive || members.is(peer, member.active)):
		c.requests = append(c.requests, q)
	}
}

// granted lists the requests that can be met now.
func (c *closer) granted() []memberRequest {
	if len(c.requests) == 0 {
		return nil
	}
	l := c.ledger
	room := min(l.machine.Room(), wire.MaxActive-len(l.active), wire.MaxPeers-len(l.roster))
	return filter(c.requests, func(q memberRequest) bool {
		if peer := l.roster.find(q.Key); l.roster.is(peer, member.active) {
			return q.Leave || c.now >= c.live.WelcomeAt(peer)
		}
		room--
		return room >= 0
	})
}

func leaves(requests []memberRequest, key Key) bool {
	return slices.ContainsFunc(requests, func(q memberRequest) bool { return q.Leave && q.Key == key })
}
