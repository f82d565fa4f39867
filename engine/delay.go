package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
)

const (
	// maxDelay is the longest handicap, and the longest wait for a lead.
	maxDelay = 30 * time.Second
	// leadDelay is the wait, under Rules.Even, for each point ahead of the median.
	leadDelay = 2 * time.Second
)

// delayed is a claim or a call that is serving its seat's delay.
type delayed struct {
	move
	until time.Duration // in play
}

// delays gives each seat's delay as the scores stand.
func (r *round) delays() []time.Duration {
	var scores []int
	if r.rules.Even && !r.over {
		rivals := filter(r.seats, func(s *seat) bool { return s.plays() && s.present() })
		scores = each(rivals, func(s *seat) int { return s.tally.score })
	}
	middle := twiceMedian(scores)
	return each(r.seats, func(s *seat) time.Duration {
		twiceAhead := choose(scores == nil, 0, max(0, 2*s.tally.score-middle))
		return s.handicap + min(maxDelay, leadDelay*time.Duration(twiceAhead)/2)
	})
}

// delayOf is how long a move must wait. A call waits too, or it would hold the board
// at no cost. The claim that follows it has then served its time.
func (r *round) delayOf(mv move) time.Duration {
	if r.caller() == mv.Seat || r.rules.legacy() {
		return 0
	}
	return r.delays()[mv.Seat]
}

func (r *round) delay(mv move, by time.Duration) {
	// It runs from the move's own stamp, which a late move of the race before may have overtaken.
	served := r.clock.now - mv.at
	mv.by.delayed = &delayed{mv, max(1, r.clock.play-served+by)}
	text := fmt.Sprintf("%s's %s counts in %v.", mv.by.Name, mv.Verb, by)
	r.tell(mv.by, News{Event: Delayed, Cards: mv.Cards, Text: text, private: true})
}

// delayedMove is a seat's waiting move, as if made when its delay ends.
func (r *round) delayedMove(s *seat) move {
	mv, at := s.delayed.move, r.clock.fromPlay(s.delayed.until)
	mv.at, mv.waited = at, at-mv.at
	return mv
}

// endDelay plays one move that has served its delay, or that can no longer win. It
// reports whether it did.
func (r *round) endDelay() bool {
	waiting := filter(r.seats, func(s *seat) bool { return s.delayed != nil })
	slices.SortStableFunc(waiting, func(a, b *seat) int { return cmp.Compare(a.delayed.until, b.delayed.until) })
	for _, s := range waiting {
		mv, until := r.delayedMove(s), s.delayed.until
		do, err := r.judge(mv)
		if err != nil {
			l, _ := errors.AsType[late](err)
			do = func() { r.tellLate(mv, late{winner: l.winner, why: err.Error()}) }
		} else if r.clock.stamp < mv.at || r.clock.beyondLimit(until) {
			continue // by the stamp, since rivals' earlier moves may still follow when the clock is ahead
		}
		s.delayed = nil
		do()
		return true
	}
	return false
}
