package node

import "time"

// stuckAfter is how long a race may go unshown before its front end counts as stuck.
const stuckAfter = time.Second

// screen follows whether the front end keeps up. A peer whose reaction clock has not
// started makes the whole table wait, so for a stuck one the node starts it at once.
type screen struct {
	race, shown int
	behindSince time.Duration // while shown < race
}

// Shown says that a race is in front of the player, which starts their reaction clock.
func (n *Node) Shown(race int) bool {
	return n.Do(func(now time.Duration) {
		n.loop.screen.shown, n.loop.screen.behindSince = race, now
		n.loop.replica.Shown(now, race)
	})
}

// advance notes the latest race, and reports whether it is one that nobody will show.
func (s *screen) advance(now time.Duration, race int) (stuck bool) {
	if race == s.race {
		return false
	}
	if s.shown >= s.race {
		s.behindSince = now
	}
	s.race = race
	return now-s.behindSince >= stuckAfter
}
