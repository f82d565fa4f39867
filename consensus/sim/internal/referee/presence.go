package referee

import (
	"slices"
	"time"

	"lanset/engine"
	"lanset/engine/game"
)

const (
	// noticed is the longest that the table may take to see that someone has gone.
	noticed = 6 * time.Second
	// givesWay is how long a voter refuses a value that leaves out its promise.
	givesWay = 8400 * time.Millisecond
	// awayWait is how long a turn waits for a player who is away, while others are there.
	awayWait = 4 * time.Second
)

// checkSeats holds who the table says is there against who is.
func (r *referee) checkSeats() {
	now, seated := r.step.At, map[string]bool{}
	calm := r.calmSince(now - noticed)
	for i, s := range r.after.Seats {
		who := person(s.Name)
		if !r.watches(s) {
			continue
		}
		r.require(!seated[who], seats, "%s has two seats", who)
		seated[who] = true
		switch was := i < len(r.before.Seats) && r.before.Seats[i].Status == game.Present; {
		case !was:
			r.backAt[who] = now
		case s.Status == game.Present:
			gone := slices.ContainsFunc(r.Outages[who], func(s *Span) bool {
				return max(s.From, r.backAt[who], r.wokeAt) < now-noticed && s.To > now
			})
			r.require(!gone || !calm, waiting, "%s went long ago, and is still counted as present", who)
		case s.Status == game.Away && s.Guest && !r.step.Epoch && r.putOut() && !r.Outages[who].Touch(now-noticed, now):
			other := slices.ContainsFunc(r.after.Seats, func(o engine.Seat) bool { return o.Peer != s.Peer })
			r.require(other, seats, "%s is there, and has lost the only laptop with its player", who)
		default:
			votedOut := s.Status == game.Out && slices.ContainsFunc(r.Deeds, func(d Deed) bool {
				return d.Verb == engine.DoKick && d.Target == i
			})
			// A changed program can hold up a change of epoch that began during a fault, and a
			// clock that has jumped is found out only by its next stamp.
			long := now - noticed - givesWay
			heldUp := r.Cheat != "" && !r.calmSince(long) || r.Skews.Touch(long, now)
			excused := votedOut || !calm || heldUp || r.Outages[who].Touch(now-noticed, now) || r.servedByCheat(s)
			r.require(excused, seats, "%s is there, and the table says %v", who, s.Status)
		}
	}
}

// servedByCheat reports whether a guest depends on the changed program, and so shares its fate.
func (r *referee) servedByCheat(guest engine.Seat) bool {
	return slices.ContainsFunc(r.before.Seats, func(s engine.Seat) bool {
		return !s.Guest && s.Peer == guest.Peer && person(s.Name) == r.Cheat
	})
}

// isWholeTable reports whether a player is at the only laptop that is present, and so needs no link.
func (r *referee) isWholeTable(player engine.Seat) bool {
	return !player.Guest && !slices.ContainsFunc(r.before.Seats, func(s engine.Seat) bool {
		return s.Status == game.Present && s.Peer != player.Peer
	})
}

// putOut reports whether this step has put a player out.
func (r *referee) putOut() bool {
	for i, s := range r.before.Seats {
		if s.Status != game.Out && r.after.Seats[i].Status == game.Out {
			return true
		}
	}
	return false
}

// checkWaiting takes how much of the game's time has passed since the last step.
func (r *referee) checkWaiting(passed time.Duration) {
	for _, vote := range r.after.Votes {
		for _, seat := range vote.WaitsFor {
			s := r.after.Seats[seat]
			r.require(s.Status == game.Present, waiting, "the vote %q waits for %s, who is %v", vote.Verb, s.Name, s.Status)
		}
	}
	v, others := r.before, 0
	for _, s := range v.Seats {
		if s.Status == game.Present && !s.Dead && !s.SittingOut {
			others++
		}
	}
	if v.Turn != r.after.Turn {
		defer func() { r.turnWaited = 0 }()
	}
	onTurn := v.Rules.Mode == engine.Tactical && v.Phase == engine.Playing &&
		v.Turn != engine.NoSeat && !v.Startup && !v.Beat
	if onTurn && v.Seats[v.Turn].Status != game.Present && v.Caller == engine.NoSeat && others > 1 {
		r.turnWaited += passed
		r.require(r.turnWaited < awayWait+time.Second || r.Skews.Touch(r.steppedAt-noticed, r.step.At), waiting,
			"the turn of %s, who has gone, lasts %v", v.Seats[v.Turn].Name, r.turnWaited)
	}
}
