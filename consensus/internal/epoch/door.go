package epoch

import (
	"slices"
	"time"

	"lanset/consensus/internal/author"
	"lanset/consensus/internal/ledger"
	"lanset/consensus/internal/list"
	"lanset/consensus/internal/wire"
)

// forgetAfter is how long a request to come stands without being repeated.
const forgetAfter = time.Second

// Door holds the membership requests of one epoch, until a value grants them.
type Door struct {
	peer     author.Peer
	requests []request
}

type request struct {
	ledger.Request
	heard time.Duration // when it last came
	// unsure marks one that came once, with no room. Its author may not have seen
	// that yet, and will then go. One that means to wait asks again.
	unsure bool
}

// Handle keeps one request of each peer, where leaving overrules coming.
func (d *Door) Handle(now time.Duration, item wire.Item) {
	l := d.peer.Ledger
	if i := slices.IndexFunc(d.requests, func(q request) bool { return slices.Equal(q.Item.Body, item.Body) }); i >= 0 {
		d.requests[i].heard, d.requests[i].unsure = now, false
		return
	}
	opened, err := l.OpenRequest(item)
	if err != nil || l.Own() == nil {
		return
	}
	peer := l.Find(opened.Key)
	q := request{opened, now, !l.HasPlace(peer)}
	d.requests = d.standing(now)
	switch i := slices.IndexFunc(d.requests, func(old request) bool { return old.Key == q.Key }); {
	case !q.Leave && l.IsPresent(peer):
	case i >= 0 && q.Leave:
		d.requests[i] = q
	case i < 0 && (len(d.requests) < wire.MaxActive || l.IsActive(peer)):
		d.requests = append(d.requests, q)
	}
}

// standing lists the requests whose authors still mean them.
func (d *Door) standing(now time.Duration) []request {
	since := now - forgetAfter - 2*d.peer.Live.Crowd()
	return list.Where(d.requests, func(q request) bool { return q.Leave || q.heard > since })
}

// granted lists the requests that can be met now.
func (d *Door) granted(now time.Duration) []request {
	if len(d.requests) == 0 {
		return nil
	}
	l := d.peer.Ledger
	seats, places := l.Machine.Room(), min(wire.MaxActive-len(l.Active), wire.MaxPeers-len(l.Roster))
	return list.Where(d.standing(now), func(q request) bool {
		peer := l.Find(q.Key)
		if l.IsActive(peer) {
			return q.Leave || now >= d.peer.Live.WelcomeAt(peer)
		}
		hasSeat := l.KeepsPlace(peer)
		if q.unsure || places == 0 || !hasSeat && seats <= 0 {
			return false
		}
		if places--; !hasSeat {
			seats--
		}
		return true
	})
}
