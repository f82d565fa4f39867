package sim

import (
	"crypto/sha256"
	"fmt"
	"time"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/consensus/table"
	"lanset/engine"
)

// phone does what the page does in a guest's browser. Its socket keeps its messages in order.
type phone struct {
	w        *world
	name     string
	distance time.Duration // each way
	onShow   func(table.Snapshot)
	onLost   func()

	laptop    *node
	server    *setPlayer // at the other end of the socket, while one is open
	page      int
	secret    int           // how many it has spent
	seated    bool          // on this socket
	heldUntil time.Duration // what it sends arrives no sooner
	offUntil  time.Duration // it has no network, or is hidden

	race  int
	zero  time.Duration
	asked consensus.Time
}

// check reports whether the page is connected. If not it connects: to its own laptop
// if that answers, or else to another.
func (p *phone) check() bool {
	w := p.w
	serves := func(n *node) bool { return n != nil && n.running() && !n.leaving }
	switch {
	case w.now < p.offUntil:
		return false
	case p.server != nil && serves(p.laptop) && p.laptop.program == p.server:
		return true
	}
	p.close(driver.Gone)
	if !serves(p.laptop) {
		p.laptop = pick(w.random, w.nodes...)
	}
	if serves(p.laptop) && p.laptop.forger == nil && p.laptop.program.standing().Self >= 0 {
		p.sit(p.laptop.program.(*setPlayer))
	} else {
		p.laptop = nil
	}
	return false
}

func (p *phone) sit(server *setPlayer) {
	secret := func(i int) [32]byte { return sha256.Sum256(fmt.Append(nil, p.name, i)) }
	next := secret(p.secret + 1)
	p.server, p.laptop, p.page, p.seated, p.asked = server, server.n, int(p.w.queued), false, consensus.Time{}
	server.do(table.Intent{Serving: &driver.Serving{Addr: "10.0.0.1:7380"}})
	p.send(driver.GuestIntent{
		Step: driver.Sit, Name: p.name, Secret: secret(p.secret), Commit: sha256.Sum256(next[:]), Timed: true,
	}, nil)
}

func (p *phone) close(how driver.GuestStep) {
	if p.server != nil {
		p.onLost()
		p.send(driver.GuestIntent{Step: how}, nil)
	}
	p.server = nil
}

// play sends a move, and returns by when the laptop's answer will have come.
func (p *phone) play(action engine.Action) time.Duration {
	p.send(driver.GuestIntent{}, &action)
	return p.heldUntil + p.distance + time.Millisecond
}

func (p *phone) send(intent driver.GuestIntent, action *engine.Action) {
	w, server := p.w, p.server
	intent.Page, intent.At = p.page, consensus.Time{Race: p.race, Tick: w.now - p.zero}
	p.heldUntil = max(p.heldUntil, w.now+p.distance)
	var deliver func()
	deliver = func() {
		switch {
		case server.n.program != server:
		case server.n.paused:
			w.after(100*time.Millisecond, deliver)
		default:
			server.do(table.Intent{Guest: &intent, Action: action})
		}
	}
	w.after(p.heldUntil-w.now, deliver)
}

// push sends the laptop's latest snapshot to the page.
func (p *phone) push(whole table.Snapshot) {
	w, page := p.w, p.page
	s, guest, ok := whole.ForPage(page)
	if p.laptop.leaving {
		p.onLost()
	} else if ok {
		w.after(p.distance, func() {
			if p.server != nil && p.page == page && w.now >= p.offUntil {
				p.receive(s, guest)
			}
		})
	}
}

func (p *phone) receive(s table.Snapshot, guest driver.Guest) {
	w, page := p.w, p.page
	if spent := guest.Standing == driver.Spent; spent || guest.Standing == driver.Seated && !p.seated {
		p.secret, p.seated = p.secret+1, true
	}
	if guest.Standing == driver.Spent || guest.Standing == driver.Moved {
		p.close(driver.Gone)
		return
	}
	if s.View.Race != p.race {
		p.race, p.zero = s.View.Race, w.now
	}
	p.onShow(s)
	if !guest.Asked || s.Ask == p.asked {
		return
	}
	var wait time.Duration
	if p.asked = s.Ask; s.Ask.Race == p.race {
		wait = max(0, p.zero+s.Ask.Tick-w.now)
	}
	w.after(wait, func() {
		if p.server != nil && p.page == page && w.now >= p.offUntil {
			p.send(driver.GuestIntent{Step: driver.Passed}, nil)
		}
	})
}

// suffer plays a mishap.
func (p *phone) suffer(kind string, lasting time.Duration) {
	w, page := p.w, p.page
	if p.server == nil {
		return
	}
	switch kind {
	case "delay spike":
		p.heldUntil = w.now + 1400*time.Millisecond
		w.storm.hurt(1400 * time.Millisecond)
	case "hidden page":
		p.onLost()
		p.send(driver.GuestIntent{Step: driver.Hidden}, nil)
		p.offUntil = w.now + lasting
		w.after(lasting, func() {
			if p.server != nil && p.page == page {
				p.send(driver.GuestIntent{Step: driver.Visible}, nil)
			}
		})
	case "quit":
		p.close(driver.Leave)
		p.offUntil = w.now + lasting/3
	case "lost link":
		// The laptop may take a while to notice.
		p.heldUntil, p.offUntil = w.now+w.between(0, 1500*time.Millisecond), w.now+lasting
		p.close(driver.Gone)
	case "move":
		p.laptop = nil
		fallthrough
	default:
		p.close(driver.Gone)
	}
}
