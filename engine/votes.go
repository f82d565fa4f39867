package engine

import (
	"errors"
	"slices"
	"time"
)

const (
	// voteStands is how long a vote to pause waits for support, so that one cast by
	// mistake does not count for the whole game. One to end or kick waits the idle time.
	voteStands = time.Minute
	// After these, or the idle time if that is less, one player's vote is enough, so nobody can hold up the rest.
	resumeAfter  = 30 * time.Second
	rematchAfter = 10 * time.Second
)

// ballot is a question that the whole table votes on.
type ballot int

const (
	voteNoSet ballot = iota
	voteHint
	votePause
	voteEnd
	voteRematch
	ballots
)

var ballotVerbs = [ballots]Verb{DoNoSet, DoHint, DoPause, DoEnd, DoRematch}

// voting counts the votes, and times those that are open.
type voting struct {
	clock *clock
	seats *seating
	until [ballots]time.Duration // when each open vote runs out
}

func planVote(m *Match, mv move) (effect, error) {
	b := ballot(slices.Index(ballotVerbs[:], mv.Verb))
	switch {
	case b <= voteHint && mv.race != m.Race():
		return nil, errors.New("the cards have changed since that vote")
	case b == votePause && mv.Resume != m.clock.paused:
		// Otherwise a spare vote for a pause would count towards its end.
		return nil, errors.New("that vote has passed already")
	}
	return func() {
		if words := m.votes.add(mv.by, b); !m.carried(b) {
			m.news.notice(mv.by, mv.by.name+" "+words+".")
		}
	}, nil
}

// add casts a vote, and returns the words for it.
func (v *voting) add(s *seat, b ballot) (words string) {
	words, stands := "votes to pause", voteStands
	switch {
	case b == voteNoSet:
		words, stands = "sees no set", 0 // it stands as long as the cards do
	case b == voteHint:
		words, stands = "asks for a hint", 0
	case b == voteEnd:
		words, stands = "votes to end the game", v.seats.rules.IdleTime
	case b == voteRematch:
		words, stands = "wants a rematch", min(rematchAfter, v.seats.rules.IdleTime)
	case v.clock.paused:
		words, stands = "votes to go on", min(resumeAfter, v.seats.rules.IdleTime)
	}
	s.votes[b] = true
	if stands > 0 && v.until[b] == 0 {
		v.until[b] = v.clock.now + stands
	}
	return words
}

func (v *voting) cast(b ballot) int { return v.seats.count(func(s *seat) bool { return s.votes[b] }) }

func (v *voting) ranOut(b ballot) bool { return v.until[b] != 0 && v.clock.now >= v.until[b] }

func (v *voting) clear(which ...ballot) {
	for _, b := range which {
		v.until[b] = 0
		for _, s := range v.seats.all {
			s.votes[b] = false
		}
	}
}

// expire drops a vote that has run out, or has lost its last supporter.
func (v *voting) expire(b ballot) {
	if v.until[b] != 0 && (v.ranOut(b) || v.cast(b) == 0) {
		v.clear(b)
	}
}

func (v *voting) count(b ballot) Vote {
	// A player who is only thinking counts as idle, so ending the game ignores
	// them only once they have let the vote stand unanswered.
	idleCounts := b == voteEnd && !v.ranOut(b)
	voters := v.seats.count(func(s *seat) bool {
		return s.votes[b] || s.present() && (s.bot == "" || b == voteNoSet) && (idleCounts || !v.seats.idle(s))
	})
	need := voters
	if b == votePause || b == voteEnd {
		need = voters/2 + 1
	}
	return Vote{Verb: ballotVerbs[b], Target: NoSeat, For: v.cast(b), Voters: voters, Need: need}
}

func (v *voting) open() (open []Vote) {
	for b := range ballots {
		if v.cast(b) > 0 {
			open = append(open, v.count(b))
		}
	}
	for _, s := range v.seats.all {
		if len(s.kickers) > 0 {
			open = append(open, v.countKick(s))
		}
	}
	return open
}

// timers passes on when each vote runs out, and when a player stops blocking one.
func (v *voting) timers(onClock, inPlay func(time.Duration)) {
	for _, until := range v.until {
		onClock(until)
	}
	waiting := v.cast(voteNoSet)+v.cast(voteHint)+v.cast(votePause) > 0
	for _, s := range v.seats.all {
		onClock(s.kickUntil)
		if waiting && s.present() {
			inPlay(s.active + v.seats.rules.IdleTime)
		}
	}
}

func planKick(m *Match, mv move) (effect, error) {
	target := m.seats.at(mv.Target)
	switch {
	case target == nil || !target.kickable():
		return nil, errors.New("only a player at the table can be voted out; a bot is removed instead")
	case target == mv.by:
		return nil, errors.New("you cannot vote yourself out: leave instead")
	case slices.Contains(target.kickers, mv.Seat):
		return nil, errVoted
	}
	return func() {
		if len(target.kickers) == 0 {
			target.kickUntil = m.clock.now + m.rules.IdleTime
		}
		target.kickers = append(target.kickers, mv.Seat)
		votes := mv.by.name + " votes to put "
		m.news.tell(mv.by, News{Text: votes + target.name + " out.", Other: target.index, ToOther: votes + "you out."})
	}, nil
}

func (v *voting) countKick(target *seat) Vote {
	// As with ending the game, the idle count until they have let the vote run out.
	idleCounts := v.clock.now < target.kickUntil || v.seats.rules.Version == 1
	voters := v.seats.count(func(s *seat) bool {
		ignored := !idleCounts && v.seats.idle(s) && s != target && !slices.Contains(target.kickers, s.index)
		return !s.hosted && s.present() && !ignored
	})
	return Vote{Verb: DoKick, Target: target.index, For: len(target.kickers), Voters: voters, Need: voters/2 + 1}
}

// kicked returns a seat that has been voted out, or nil.
func (v *voting) kicked() *seat {
	for _, s := range v.seats.all {
		if s.kickUntil == 0 {
			continue
		}
		s.kickers = slices.DeleteFunc(s.kickers, func(i int) bool { return !v.seats.all[i].present() })
		out := len(s.kickers) >= v.countKick(s).Need && s.kickable()
		if out || len(s.kickers) == 0 || v.clock.now >= s.kickUntil {
			s.kickers, s.kickUntil = nil, 0
		}
		if out {
			return s
		}
	}
	return nil
}
