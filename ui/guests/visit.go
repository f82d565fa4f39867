package guests

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"sync/atomic"
	"time"

	"lanset/consensus/driver"
	"lanset/ui/jsonl"
)

// A visit is a socket's time at a table, from "sit" or "watch" on.
type visit struct {
	socket *socket
	place  Place
	begin  driver.GuestIntent
	// rationed says that begin's name was held back, since this device may have no new seat.
	rationed bool
	hidden   atomic.Bool
	sheet    atomic.Pointer[string]
	moved    atomic.Pointer[time.Time]
	redraw   *time.Timer
	stop     context.CancelFunc
	done     chan struct{}

	// Only the goroutine that shows touches these.
	told driver.Guest
	feed *jsonl.Feed // a script's
}

func beginVisit(ctx context.Context, s *socket, begin driver.GuestIntent, hidden bool) *visit {
	v := &visit{socket: s, begin: begin, redraw: time.NewTimer(0), done: make(chan struct{}), feed: jsonl.NewFeed(s)}
	if v.rationed = begin.Name != "" && s.caller.seats.Tokens() < 1; v.rationed {
		v.begin.Name = ""
	}
	ctx, v.stop = context.WithCancel(ctx)
	v.place = s.Enter(ctx, v.begin)
	v.hidden.Store(hidden)
	v.sheet.Store(new(""))
	v.moved.Store(new(time.Time))
	v.announce()
	go func() {
		defer close(v.done)
		for open := true; open && v.place.show(v); {
			select {
			case <-ctx.Done():
				return
			case <-v.redraw.C:
			case _, open = <-v.place.Changed():
			}
		}
	}()
	return v
}

func (v *visit) end(how driver.GuestStep) {
	v.stop()
	<-v.done
	v.step(how)
}

func (v *visit) step(step driver.GuestStep) {
	v.place.step(driver.GuestIntent{Page: v.begin.Page, Step: step})
}

// announce tells the table of the page, which it may hear more than once.
func (v *visit) announce() {
	if v.place.step(v.begin); v.hidden.Load() {
		v.step(driver.Hidden)
	}
}

// heed takes a page's lines about itself.
func (v *visit) heed(o order) {
	switch {
	case o.Do == "passed":
		v.place.step(driver.GuestIntent{Page: v.begin.Page, Step: driver.Passed, At: o.stamp()})
	case o.Do == "look":
		v.sheet.Store(&o.At)
		v.redraw.Reset(0)
	case v.hidden.Swap(o.hidden()) == o.hidden():
	case o.hidden():
		v.step(driver.Hidden)
	default:
		v.step(driver.Visible)
	}
}

// refusals are the reason and the usual words for each standing that ends a visit.
var refusals = map[driver.Standing][2]string{
	driver.Unknown:  {"unknown", "that secret opens no seat here: give a name to take a new one"},
	driver.Moved:    {"moved", "your seat is now played from another page"},
	driver.Removed:  {"removed", "the table has voted you out"},
	driver.Namesake: {"namesake", "a player of that name is away from this table"},
	driver.Denied:   {"denied", "nobody vouched for you: ask again, or take another name"},
	driver.Closed:   {"closed", errClosed.Error()},
}

// tell sends what has changed about the page's seat, and reports whether the visit goes on.
func (v *visit) tell(guest driver.Guest) bool {
	s, told := v.socket, v.told
	if seated := guest.Standing == driver.Seated; seated || guest.Locked {
		v.told = guest
		if told.Page == 0 {
			v.count(guest)
		}
		// A script that is seated at once hears "seated" first.
		if guest.Name != told.Name && (v.begin.Timed || !seated) {
			s.send(note{Type: "seat", Name: guest.Name, Locked: guest.Locked})
		}
		if seated && told.Standing != driver.Seated {
			s.send(note{Type: "seated"})
		}
	}
	refusal, refused := refusals[guest.Standing]
	switch {
	case guest.Standing == driver.Spent:
		s.send(note{Type: "spent"})
	case guest.Standing == driver.Unknown && v.rationed:
		s.complain(errors.New("this device has taken too many seats; wait a minute"))
	case refused:
		s.refuse(refusal[0], cmp.Or(guest.Why, refusal[1]))
	default:
		return true
	}
	return false
}

// count tells the limits of a place that has been taken. Only a new one is rationed.
func (v *visit) count(guest driver.Guest) {
	if guest.New {
		v.socket.caller.seats.Reserve()
	}
	if guest.Locked {
		v.socket.limits.remember(v.begin.Commit)
	} else { // in a class the secret stays the same
		v.socket.limits.remember(sha256.Sum256(v.begin.Secret[:]))
	}
}
