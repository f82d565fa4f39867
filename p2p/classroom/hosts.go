package classroom

import (
	"net/netip"
	"path/filepath"
	"slices"

	"lanset/consensus/driver"
	"lanset/engine/seats"
	"lanset/p2p"
)

// The room has a peer of its own, a host, at each table with a pupil in a browser.

// dropHost stops a table's peer, and does not wait for it.
func (r *Room) dropHost(serial int, forGood bool) {
	leaving := r.hosts[serial].stop(forGood)
	delete(r.hosts, serial)
	r.work.Go(func() { _ = leaving.Wait() }) // the marks do not depend on how it leaves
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
	for _, p := range r.pages {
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
	for _, e := range those(l.Pupils, (*entry).hosted) {
		now := r.hosts[e.Table].report()
		seat, answered := now.ids[pages[e]]
		if !answered {
			seat = seats.NoSeat
		} else if seat == seats.NoSeat {
			now.seen.Failed = true
		}
		l.hearTable(e, now.seen, seat)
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
	r.pages = those(r.pages, func(other *Page) bool { return other != p })
	if e := p.entry; left && e != nil && e.Key == p.key {
		e.Left = true
	}
}

// orderHost keeps a peer of the room's at a table that needs one.
func (r *Room) orderHost(g *group, o tableOrder) {
	pupils, sitters := those(r.lesson.members(g), (*entry).hosted), map[int]sitter{}
	if len(pupils) == 0 {
		return
	}
	for _, e := range pupils {
		o.Open, o.HasSeat = o.Open || g.Opener == e.Key, o.HasSeat || e.Seat != seats.NoSeat
	}
	for _, p := range r.pages {
		if slices.Contains(pupils, p.entry) {
			sitters[p.begin.Page] = sitter{p.entry.Name, p.changed}
		}
	}
	if r.hosts[g.Serial] == nil {
		cfg := p2p.Config{
			Name: "teacher", As: seats.Hosting, Class: true, DataDir: filepath.Join(r.file.stem(), "hosted"), NoMDNS: true,
			Listen: netip.AddrPortFrom(r.link.Bound().Addr(), 0).String(), Password: r.password,
		}
		r.hosts[g.Serial] = (&delegate{cfg: cfg, class: r.name, changed: r.due, handIn: r.checkFile}).start(o, nil)
	}
	r.hosts[g.Serial].obey(o, sitters)
}
