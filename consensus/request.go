package consensus

import (
	"errors"
	"slices"
	"time"

	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// memberRequest is a signed request to join, come back or leave. It is granted by
// being put into the value that closes the epoch.
type memberRequest struct {
	wire.MemberRequest
	item  wire.Item
	heard time.Duration // when it last came
	// unsure marks one that came once, with no room. Its author may not have seen
	// that yet, and will then go. One that means to wait asks again.
	unsure bool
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
	if !c.present() {
		return
	}
	if i := slices.IndexFunc(c.requests, func(q memberRequest) bool { return slices.Equal(q.item.Body, item.Body) }); i >= 0 {
		c.requests[i].heard, c.requests[i].unsure = c.now, false
	} else if q, err := c.ledger.openRequest(item); err == nil {
		c.keepRequest(q)
	}
}

// keepRequest holds one request of each peer, where leaving overrules coming.
func (c *closer) keepRequest(q memberRequest) {
	members := c.ledger.roster
	peer := members.find(q.Key)
	q.heard, q.unsure, c.requests = c.now, !c.ledger.hasPlace(peer), filter(c.requests, c.standing)
	switch i := slices.IndexFunc(c.requests, func(old memberRequest) bool { return old.Key == q.Key }); {
	case !q.Leave && members.is(peer, member.present):
	case i >= 0 && q.Leave:
		c.requests[i] = q
	case i < 0 && (len(c.requests) < wire.MaxActive || members.is(peer, member.active)):
		c.requests = append(c.requests, q)
	}
}

// forgetAfter is how long a request to come stands without being repeated.
const forgetAfter = time.Second

// standing reports whether a request's author still means it.
func (c *closer) standing(q memberRequest) bool { return q.Leave || c.now < q.heard+forgetAfter }

// granted lists the requests that can be met now.
func (c *closer) granted() []memberRequest {
	if len(c.requests) == 0 {
		return nil
	}
	l := c.ledger
	seats, places := l.machine.Room(), min(wire.MaxActive-len(l.active), wire.MaxPeers-len(l.roster))
	returner, _ := l.machine.(game.Returner)
	return filter(filter(c.requests, c.standing), func(q memberRequest) bool {
		peer := l.roster.find(q.Key)
		if l.roster.is(peer, member.active) {
			return q.Leave || c.now >= c.live.WelcomeAt(peer)
		}
		hasSeat := peer >= 0 && returner != nil && returner.MayReturn(peer)
		if q.unsure || places == 0 || !hasSeat && seats <= 0 {
			return false
		}
		if places--; !hasSeat {
			seats--
		}
		return true
	})
}

func leaves(requests []memberRequest, key Key) bool {
	return slices.ContainsFunc(requests, func(q memberRequest) bool { return q.Leave && q.Key == key })
}
