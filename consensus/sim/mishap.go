package sim

import (
	"time"

	"lanset/consensus/driver"
	"lanset/consensus/internal/list"
	"lanset/engine/seats"
)

// mishap is a thing that happens to one person. If no kind is named, chance picks one.
func (p *person) mishap(kind string) {
	w, lasting := p.w, p.w.between(3*time.Second, 4500*time.Millisecond)
	if kind == "" {
		kind = pick(w, "quit", "doze", "lost link", "lost link", "new device")
		if p.phone != nil && w.chance(0.4) {
			kind = pick(w, "reload", "move", "hidden page")
		}
	}
	switch n := p.laptop; {
	case kind == "doze":
		p.busyUntil = w.now + lasting
	case n == nil && p.phone.server == nil, n != nil && !n.seated():
		return
	case kind == "new device":
		if !p.changeDevice(lasting) {
			return
		}
	case n == nil:
		p.phone.suffer(kind, lasting)
	case kind == "quit":
		n.walkOut(true)
		for _, other := range p.e.people {
			if served := other.phone != nil && other.phone.laptop == n; n.leaving && (other == p || served) {
				p.e.outage(other.name, time.Second) // until they next look at their screen
			}
		}
	case w.storm.quiet || w.stayers() < 2:
		return
	default:
		p.e.outage(p.name, lasting)
		w.storm.hurt(lasting, w.nodes...)
		w.after(lasting, n.partFrom(w.nodes...))
	}
	// Often the others look up too, so that the race is still open when it is over.
	if cutOff := kind == "lost link" && p.laptop != nil; w.chance(0.4) || cutOff {
		wait := pick(w, 0, 600*time.Millisecond)
		if cutOff {
			wait = 0
		}
		w.after(wait, func() {
			for _, other := range p.e.people {
				other.busyUntil = w.now + lasting + w.between(500*time.Millisecond, 1500*time.Millisecond)
			}
		})
	}
	p.e.mishaps--
	w.say(kind + " at " + p.name)
	w.storm.struck[kind]++
}

// changeDevice has a person give up their screen, and after a while ask for their seat from a
// phone or a laptop that has no key to it. It reports whether they do. They do not where they
// would rightly come back as a stranger: once renamed or put out, or if a program copies their request.
func (p *person) changeDevice(after time.Duration) bool {
	w := p.w
	if p.renamed || p.e.kicks || p.outage != nil || w.storm.trick == crafts {
		return false
	}
	if p.phone != nil {
		p.phone.suffer("lost link", endWithin)
	} else if p.laptop.walkOut(false); !p.laptop.leaving {
		return false
	}
	p.dropOut()
	w.after(after/2, func() {
		if via := list.Find(w.nodes, (*node).seated); via != nil && w.chance(0.4) {
			n := w.machine()
			n.player, n.as = p.name, seats.Reclaiming
			p.takeLaptop(n.join(via, false))
			return
		}
		p.takePhone()
		p.phone.as, p.phone.secret = seats.Reclaiming, w.random.Int()
	})
	return true
}

// suffer plays a mishap on a phone whose socket is open.
func (p *phone) suffer(kind string, lasting time.Duration) {
	w := p.w
	switch kind {
	case "delay spike":
		p.heldUntil = w.now + lasting/2
		w.storm.hurt(lasting / 2)
	case "hidden page":
		p.onLost()
		p.step(driver.Hidden)
		p.offUntil = w.now + lasting
		p.later(lasting, func() { p.step(driver.Visible) })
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
