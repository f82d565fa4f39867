package classroom

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"reflect"
	"sync/atomic"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/consensus/table"
	"lanset/engine/seats"
	"lanset/p2p/internal/latest"
)

// Page is a pupil in a browser, who is a guest of the room's peer at their table.
type Page struct {
	desk
	room   *Room
	key    consensus.Key // stands for this visit, as a program's does for one run
	begin  driver.GuestIntent
	who    applicant
	hidden atomic.Bool

	entry   *entry // nil until admitted; the room's lock guards it
	version uint64 // the desk's lock guards it
}

// Enter brings a browser to the class. Its secret is its pass, and with no name it
// comes only as a pupil whom the class knows.
func (r *Room) Enter(begin driver.GuestIntent) *Page {
	p := &Page{room: r, begin: begin}
	p.who = applicant{Name: cleanName(begin.Name), Pass: browserPass(begin.Secret), As: begin.As, Back: begin.Name == ""}
	p.order.verdict = undecided
	p.open(r.name)
	_, _ = rand.Read(p.key[:]) // documented never to fail
	r.change(func() { r.pages = append(r.pages, p) })
	return p
}

// browserPass is half of a digest of the secret.
func browserPass(secret [32]byte) (pass consensus.Key) {
	sum := sha256.Sum256(fmt.Appendf(nil, "%x", secret))
	copy(pass[:], sum[:16])
	return pass
}

// follow takes an order, and the room's peer at the table that it names.
func (p *Page) follow(o order, host *delegate) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !reflect.DeepEqual(o, p.order) {
		p.obey(o)
	}
	if host == p.table {
		return
	}
	if old := p.table; old != nil && old.ctx.Err() == nil {
		step := driver.Leave
		if o.Standing == driver.Moved { // the seat goes with the pupil
			step = driver.Gone
		}
		p.step(driver.GuestIntent{Step: step})
	}
	p.moveTo(host)
}

func (p *Page) step(intent driver.GuestIntent) {
	if s := p.table.report().session; s != nil {
		intent.Page = p.begin.Page
		s.Do(table.Intent{Guest: &intent})
	}
}

// sit asks for the pupil's seat, under a lock that no secret opens.
func (p *Page) sit() {
	begin := driver.GuestIntent{Step: driver.SitKnown, Name: p.order.Name, Timed: p.begin.Timed}
	copy(begin.Commit[:], fmt.Sprint("pupil ", p.order.Pupil))
	if p.order.Table.HasSeat {
		begin.As = seats.Reclaiming
	}
	if p.step(begin); p.hidden.Load() {
		p.step(driver.GuestIntent{Step: driver.Hidden})
	}
}

// ForPage returns what the page may see, as a table's Snapshot does.
func (p *Page) ForPage(page int) (table.Snapshot, driver.Guest, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	guest := driver.Guest{Page: page, Standing: p.order.Standing, Why: p.order.Why, Name: p.order.Name}
	if session := p.table.report().session; session != nil {
		if s, there, known := session.Snapshot().ForPage(page); known {
			p.take(s)
			guest.Asked = there.Asked
		} else {
			p.sit()
		}
	}
	if guest.Standing == driver.Seated && p.source == nil {
		guest.Standing = driver.Waiting
	}
	p.version++
	guest.Version = p.version
	return p.show(), guest, true
}

// Do takes one of the page's steps or moves. It never waits for the table.
func (p *Page) Do(intent table.Intent) {
	switch step := intent.Guest.Step; step {
	case driver.Sit:
		return // Enter has seen to it
	case driver.Hidden, driver.Visible:
		p.hidden.Store(step == driver.Hidden)
		latest.Signal(p.room.due)
	case driver.Leave, driver.Gone:
		p.room.change(func() { p.room.forget(p, step == driver.Leave) })
		defer p.follow(order{}, nil)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if intent.Guest.Step != 0 {
		p.step(*intent.Guest)
	} else {
		p.forward(intent)
	}
}
