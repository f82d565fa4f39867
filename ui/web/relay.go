package web

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
	"sync/atomic"

	"lanset/consensus/driver"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/guests"
)

var errNoSeat = errors.New("that secret opens no seat here: give a name to take a new one")

type source interface {
	Snapshot() table.Snapshot
	Do(table.Intent)
}

type hello = guests.Door

// relay passes a pupil's changes on to each of their pages.
type relay struct {
	session source
	leave   func() error
	pages   sync.Map
}

func (r *relay) signal() {
	for page := range r.pages.Range {
		select {
		case page.(chan struct{}) <- struct{}{}:
		default:
		}
	}
}

type classServer struct{ end func(error) }

func start(listener net.Listener, h *classHost, downloads http.Handler) classServer {
	s := site(downloads)
	s.Door, s.Admits, s.Crowd = h.describe, h.admits, 256
	s.Enter = func(ctx context.Context, begin driver.GuestIntent) (guests.Place, error) {
		r, err := h.enter(ctx, &begin)
		if err != nil {
			return nil, err
		}
		page := &pupilPage{relay: r, begin: begin, changed: make(chan struct{}, 1)}
		r.pages.Store(page.changed, nil)
		context.AfterFunc(ctx, func() { r.pages.Delete(page.changed) })
		return guests.At[engine.View, engine.Action, engine.News](page, newViewer()), nil
	}
	return classServer{guests.Serve(listener, s)}
}

// pupilPage is a page at its pupil's own seat.
type pupilPage struct {
	*relay
	begin   driver.GuestIntent
	changed chan struct{}
	version atomic.Uint64 // a pupil's snapshot also changes with its class
}

func (p *pupilPage) Changed() <-chan struct{} { return p.changed }

func (p *pupilPage) Do(intent table.Intent) {
	if intent.Guest.Step == driver.Sit {
		intent.Guest.Step = driver.SitKnown
	}
	if p.session.Do(intent); intent.Guest.Step == driver.Leave {
		_ = p.leave()
	}
}

func (p *pupilPage) ForPage(page int) (table.Snapshot, driver.Guest, bool) {
	whole := p.session.Snapshot()
	snapshot, guest, known := whole.ForPage(page)
	if !known { // between two tables
		p.Do(table.Intent{Guest: new(p.begin)})
		snapshot = whole
	}
	guest.Standing, guest.Version = driver.Watching, p.version.Add(1)
	return snapshot, guest, true
}
