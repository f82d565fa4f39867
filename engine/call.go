package engine

import "time"

// call holds the board. When it runs out the board is free at once, but the caller pays only
// once their screen has answered: no timer can tell a slow player from a lost link.
type call struct {
	mark
	until   time.Duration // in play
	waited  time.Duration // the delay that it served
	excused bool          // it costs nothing if it runs out
}

func (p *playfield) caller() int { return choose(p.call.made(), p.call.seat, NoSeat) }

func (p *playfield) endCall() { p.call = call{} }

func (r *round) expireCall() bool {
	s := r.seats.at(r.caller())
	if s == nil || r.clock.play < r.call.until {
		return false
	}
	s.lapsed = !r.call.excused
	r.endCall()
	if r.rules.legacy() {
		r.chargeCall(s)
	}
	return true
}

// chargeCall makes a seat pay for its call that ran out.
func (r *round) chargeCall(s *seat) {
	s.lapsed = false
	s.tally.wrong++
	r.tell(s, News{Kind: Timeout, Text: s.Name + " called, but named no set in time.", private: s.gentle})
	if !s.gentle {
		r.flow.punish(s)
	}
}

// excuse makes a seat's call free, whether it is still open or has run out.
func (r *round) excuse(s *seat) {
	s.lapsed, r.call.excused = false, r.call.excused || r.caller() == s.Seat
}
