package referee

import (
	"slices"

	"lanset/engine"
	"lanset/engine/game"
)

// checkQueue sees that a guest keeps their place in it, and that those who are there sit in turn.
func (r *referee) checkQueue() {
	v, queue := r.after, r.step.Queue
	everyone := slices.Concat(v.Seats, queue)
	for _, s := range queue {
		twin := func(other engine.Seat) bool { return other.Name != s.Name && person(other.Name) == person(s.Name) }
		r.require(!r.watches(s) || !slices.ContainsFunc(everyone, twin), seats, "%s has two places", s.Name)
		r.require(s.Status != game.Present || !hasRoom(v), waiting, "%s waits, and a seat is free", s.Name)
	}
	last, passed := -1, false // where the last of those ahead is now; whether one of them could have sat
	for _, s := range r.queue {
		place, seat := find(queue, s.Name), find(v.Seats, s.Name)
		switch {
		case !s.Guest || r.Cheat != "": // a laptop gives up, and a changed program speaks for its guests
		case place > last:
			last, passed = place, passed || seat < 0 && queue[place].Status == game.Present
		default:
			sat := place < 0 && seat >= 0 && v.Seats[seat].Status != game.Left
			r.require(sat, seats, "%s has lost their place in the queue", s.Name)
			r.require(!passed || find(r.before.Seats, s.Name) >= 0, seats, "%s has jumped the queue", s.Name)
		}
	}
}

func find(all []engine.Seat, name string) int {
	return slices.IndexFunc(all, func(s engine.Seat) bool { return s.Name == name })
}

// hasRoom reports whether a newcomer could sit.
func hasRoom(v engine.View) bool {
	free := 32
	if v.Next.Mode == engine.Tactical {
		free = map[bool]int{false: 8, true: 4}[v.Next.Mini]
	}
	for _, s := range v.Seats {
		if s.Status <= game.Away && !s.SittingOut {
			free--
		}
	}
	underWay := v.Rules.Mode == engine.Tactical && running(v)
	return free > 0 && !underWay && !v.Rules.Solo
}
