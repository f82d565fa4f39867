package sim

import (
	"crypto/sha256"
	"fmt"
	"time"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/consensus/table"
	"lanset/engine/seats"
)

const (
	// A race that is older than freshRace when a page gets it was there to be seen sooner.
	freshRace = 250 * time.Millisecond
	// typingTime is how long a guest takes to give their name again.
	typingTime = 3 * time.Second
)

// phone does what the page does in a guest's browser. Its socket keeps its messages in order.
type phone struct {
	w        *world
	name     string
	as       seats.Arrival
	distance time.Duration // each way
	onShow   func(table.Snapshot)
	onLost   func()

	laptop    *node
	server    *setControls // at the other end of the socket, while one is open
	typed     string       // at the door, until the table has answered
	page      int
	secret    int           // the number of the one that opens its seat
	locked    bool          // the next one has taken its place, on this socket
	heldUntil time.Duration // what it sends arrives no sooner
	offUntil  time.Duration // it has no network, or is hidden

	race  int
	zero  time.Duration
	asked consensus.Time
}

// check reports whether the page is connected. If not it connects: to its own laptop
// if that answers, or else to another.
func (p *phone) check() bool {
	serves := p.laptop != nil && p.laptop.running() && !p.laptop.leaving
	switch {
	case p.w.now < p.offUntil:
		return false
	case serves && p.laptop.set() == p.server:
		return true
	}
	if p.close(driver.Gone); !serves {
		p.laptop = pick(p.w, p.w.nodes...)
	}
	if p.laptop.seated() {
		p.sit(p.laptop.set())
	} else {
		p.laptop = nil
	}
	return false
}

func (p *phone) sit(server *setControls) {
	secret := func(i int) [32]byte { return sha256.Sum256(fmt.Append(nil, p.name, i)) }
	next := secret(p.secret + 1)
	p.server, p.laptop, p.page = server, server.n, p.w.random.Int()
	p.locked, p.race, p.asked = false, 0, consensus.Time{}
	server.do(table.Intent{Serving: &driver.Serving{Addr: "10.0.0.1:7380"}})
	p.send(driver.GuestIntent{
		Step: driver.Sit, Name: p.typed, As: p.as, Secret: secret(p.secret), Commit: sha256.Sum256(next[:]), Timed: true,
	}, table.Intent{})
}

func (p *phone) close(how driver.GuestStep) {
	if p.server != nil {
		p.onLost()
		p.step(how)
	}
	p.server = nil
}

func (p *phone) step(step driver.GuestStep) { p.send(driver.GuestIntent{Step: step}, table.Intent{}) }

// send returns by when the laptop's answer will have come.
func (p *phone) send(from driver.GuestIntent, intent table.Intent) time.Duration {
	w, server := p.w, p.server
	from.Page, from.At, intent.Guest = p.page, consensus.Time{Race: p.race, Tick: w.now - p.zero}, &from
	p.heldUntil = max(p.heldUntil, w.now+p.distance)
	w.after(p.heldUntil-w.now, func() {
		if server.n.program == server.driver.Peer {
			server.n.whenAwake(func() { server.do(intent) })
		}
	})
	return p.heldUntil + p.distance + time.Millisecond
}

// later does something after a while, if the page still has this socket and can use it.
func (p *phone) later(wait time.Duration, do func()) {
	page := p.page
	p.w.after(wait, func() {
		if p.server != nil && p.page == page && p.w.now >= p.offUntil {
			do()
		}
	})
}

// push sends the laptop's latest snapshot to the page.
func (p *phone) push(whole table.Snapshot) {
	if s, guest, ok := whole.ForPage(p.page); p.laptop.leaving {
		p.onLost()
	} else if ok {
		p.later(p.distance, func() { p.receive(s, guest) })
	}
}

func (p *phone) receive(s table.Snapshot, guest driver.Guest) {
	if guest.Standing == driver.Spent || guest.Locked && !p.locked {
		p.secret, p.locked = p.secret+1, true
	}
	switch {
	case guest.Locked:
		p.typed = ""
	case guest.Standing == driver.Namesake:
		p.as = seats.Reclaiming
	case guest.Standing == driver.Unknown: // as at the other half of a table that has split
		p.typed, p.offUntil = p.name, p.w.now+typingTime
	}
	if guest.Standing > driver.Seated {
		if guest.Standing != driver.Removed {
			p.close(driver.Gone) // to try again
		}
		p.onLost()
		return
	}
	if s.Race != p.race {
		p.race, p.zero = s.Race, p.w.now-max(s.RaceAge-freshRace, 0)
		p.step(driver.Passed)
	}
	if p.onShow(s); !guest.Asked || s.Ask == p.asked {
		return
	}
	var wait time.Duration
	if p.asked = s.Ask; s.Ask.Race == p.race {
		wait = max(0, p.zero+s.Ask.Tick-p.w.now)
	}
	p.later(wait, func() { p.step(driver.Passed) })
}
