package classroom

import (
	"context"
	"net/netip"
	"path/filepath"
	"slices"

	"lanset/consensus/driver"
	"lanset/engine/seats"
	"lanset/p2p"
)

// The room has a peer of its own, a host, at each table with a pupil in a browser.

// newHost sends a peer of the room's to a table.
func (r *Room) newHost(o tableOrder) *delegate {
	cfg := p2p.Config{
		Name: "teacher", As: seats.Hosting, Class: true, DataDir: filepath.Join(r.file.stem(), "hosted"), NoMDNS: true,
		Listen: netip.AddrPortFrom(r.link.Bound().Addr(), 0).String(), Password: r.password,
	}
	return (&delegate{cfg: cfg, class: r.name, changed: r.due, handIn: r.checkFile}).start(o, nil)
}

// dropHost stops a table's peer, and does not wait for it.
func (r *Room) dropHost(serial int, why error) {
	d := r.hosts[serial]
	delete(r.hosts, serial)
	d.stop(why)
	r.work.Go(func() { <-d.done })
}

// hearPages does for the pupils in browsers what their own programs' reports would.
func (r *Room) hearPages() {
	l, pages := r.lesson, map[*entry]int{}
	// Newcomers go first, so that a page which one of them replaces cannot sit down after it.
	for _, p := range r.pages {
		if p.entry == nil {
			p.entry, _ = r.admitPage(p)
		}
	}
	for _, p := range slices.Clone(r.pages) {
		e, v := r.admitPage(p)
		if p.entry = e; e != nil {
			if pages[e] = p.begin.Page; !p.hidden.Load() {
				e.heard = l.now
			}
			continue
		}
		if p.follow(order{verdict: v}, nil); v.Standing != driver.Waiting {
			r.forget(p, false)
		}
	}
	for _, e := range those(l.Pupils, func(e *entry) bool { return e.Browser && !e.Left }) {
		var seen tableReport
		seat := seats.NoSeat
		if host := r.hosts[e.Table]; host != nil {
			var ids map[int]int
			seen, ids = host.report()
			if id, seated := ids[pages[e]]; seated {
				seat, seen.Failed = id, seen.Failed || id == seats.NoSeat
			}
		}
		l.hearTable(e, seen, seat)
	}
}

func (r *Room) admitPage(p *Page) (*entry, verdict) {
	switch e := p.entry; {
	case e != nil && e.Key != p.key:
		return nil, verdict{driver.Moved, "your place in the class is now played from another device"}
	case e == nil && !p.who.Back && !r.files.spare(filesForAPupil):
		return nil, verdict{driver.Closed, outOfFiles}
	}
	e, v := r.lesson.admit(p.key, p.who, true)
	p.who.Back = p.who.Back || e != nil
	return e, v
}

// forget lets go of a page, whose pupil may have left for good.
func (r *Room) forget(p *Page, left bool) {
	r.pages = slices.DeleteFunc(r.pages, func(other *Page) bool { return other == p })
	if e := p.entry; left && e != nil && e.Key == p.key {
		e.Left = true
	}
}

// orderHosts keeps a peer at each table that needs one, and at no other.
func (r *Room) orderHosts(orders map[int]tableOrder) {
	sitters := map[int]map[int]sitter{} // by table
	for _, e := range r.lesson.Pupils {
		if o := orders[e.Table]; e.Browser && !e.Left && e.Table != 0 {
			o.Open, o.HasSeat = o.Open || r.lesson.table(e).Opener == e.Key, o.HasSeat || e.Seat != seats.NoSeat
			orders[e.Table], sitters[e.Table] = o, map[int]sitter{}
		}
	}
	for _, p := range r.pages {
		if e := p.entry; e != nil && sitters[e.Table] != nil {
			sitters[e.Table][p.begin.Page] = sitter{e.Name, p.changed}
		}
	}
	for serial := range sitters {
		if r.hosts[serial] == nil {
			r.hosts[serial] = r.newHost(orders[serial])
		}
	}
	for serial, host := range r.hosts {
		if sitters[serial] == nil {
			r.dropHost(serial, context.Canceled)
		} else {
			host.obey(orders[serial], sitters[serial])
		}
	}
}
