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

// doorkeeper holds the requests of this epoch, until a value grants them.
type doorkeeper struct {
	*local
	requests []memberRequest
}

func (d *doorkeeper) handleRequest(item wire.Item) {
	if !d.present() {
		return
	}
	if i := slices.IndexFunc(d.requests, func(q memberRequest) bool { return slices.Equal(q.item.Body, item.Body) }); i >= 0 {
		d.requests[i].heard, d.requests[i].unsure = d.now, false
	} else if q, err := d.ledger.openRequest(item); err == nil {
		d.keepRequest(q)
	}
}

// keepRequest holds one request of each peer, where leaving overrules coming.
func (d *doorkeeper) keepRequest(q memberRequest) {
	members := d.ledger.roster
	peer := members.find(q.Key)
	q.heard, q.unsure, d.requests = d.now, !d.ledger.hasPlace(peer), filter(d.requests, d.standing)
	switch i := slices.IndexFunc(d.requests, func(old memberRequest) bool { return old.Key == q.Key }); {
	case !q.Leave && members.is(peer, member.present):
	case i >= 0 && q.Leave:
		d.requests[i] = q
	case i < 0 && (len(d.requests) < wire.MaxActive || members.is(peer, member.active)):
		d.requests = append(d.requests, q)
	}
}

// forgetAfter is how long a request to come stands without being repeated.
const forgetAfter = time.Second

// standing reports whether a request's author still means it.
func (d *doorkeeper) standing(q memberRequest) bool { return q.Leave || d.now < q.heard+forgetAfter }

// granted lists the requests that can be met now.
func (d *doorkeeper) granted() []memberRequest {
	if len(d.requests) == 0 {
		return nil
	}
	l := d.ledger
	seats, places := l.machine.Room(), min(wire.MaxActive-len(l.active), wire.MaxPeers-len(l.roster))
	returner, _ := l.machine.(game.Returner)
	return filter(filter(d.requests, d.standing), func(q memberRequest) bool {
		peer := l.roster.find(q.Key)
		if l.roster.is(peer, member.active) {
			return q.Leave || d.now >= d.live.WelcomeAt(peer)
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
