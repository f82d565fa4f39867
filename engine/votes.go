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
	// After resumeAfter one vote ends a pause, and after rematchAfter those of most players
	// start a game, so that nobody can hold up the rest. A shorter idle time cuts both.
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
	voteRematch // in the lobby, a start that waits for someone who is busy
	ballots
)

var ballotVerbs = [ballots]Verb{DoNoSet, DoHint, DoPause, DoEnd, DoRematch}

// voting counts the votes, and times those that are open.
type voting struct {
	*table
	game      *gameState
	until     [ballots]time.Duration // when each open vote runs out
	mostReady bool                   // when the vote for the next game was last timed
}

func planVote(m *Match, mv move) (effect, error) {
	b := ballot(slices.Index(ballotVerbs[:], choose(mv.Verb == DoStart, DoRematch, mv.Verb)))
	switch {
	case mv.Verb == DoStart && !m.seats.anyBusy():
		return m.beginGame, nil
	case b <= voteHint && mv.race != m.Race():
		return nil, errors.New("the cards have changed since that vote")
	case b == votePause && mv.Resume != m.clock.paused:
		// Otherwise a spare vote for a pause would count towards its end.
		return nil, errors.New("that vote has passed already")
	case b == voteHint && mv.by.gentle:
		return func() { m.round.hint(mv.by) }, nil
	}
	return func() {
		if words := m.votes.add(mv.by, b); !m.carried(b) {
			m.about(mv.by, " "+words+".")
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
		words, stands = "votes to end the game", v.rules.IdleTime
	case b == voteRematch:
		words, stands = "is ready", choose(v.rules.legacy(), min(rematchAfter, v.rules.IdleTime), 0)
		s.busyUntil = 0
	case v.clock.paused:
		words, stands = "votes to go on", min(resumeAfter, v.rules.IdleTime)
	}
	s.votes[b] = true
	if stands > 0 && v.until[b] == 0 {
		v.until[b] = v.clock.now + stands
	}
	return words
}

// timeRematch runs the wait for the next game: a short one once most are ready, a long
// one until then, and none while anyone is busy.
func (v *voting) timeRematch() {
	if v.rules.legacy() {
		return
	}
	if v.cast(voteRematch) == 0 || v.seats.anyBusy() {
		v.until[voteRematch], v.mostReady = 0, false
		return
	}
	count := v.count(voteRematch)
	if most := 2*count.For > count.Voters; v.until[voteRematch] == 0 || most != v.mostReady {
		v.until[voteRematch] = v.clock.now + choose(most, min(rematchAfter, v.rules.IdleTime), v.rules.IdleTime)
		v.mostReady = most
	}
}

func (v *voting) cast(b ballot) int { return v.seats.count(func(s *seat) bool { return s.votes[b] }) }

func (v *voting) ranOut(b ballot) bool { return v.until[b] != 0 && v.clock.now >= v.until[b] }

func (v *voting) clear(which ...ballot) {
	for _, b := range which {
		v.until[b] = 0
		for _, s := range v.seats {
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

// waitsFor reports whether a vote waits for a seat that has not cast it.
func (v *voting) waitsFor(b ballot, s *seat) bool {
	switch {
	case s.votes[b] || !s.present() || s.sittingOut || s.bot != "" && b != voteNoSet:
		return false
	case b == voteRematch:
		return v.game.stage == ended || s.busy()
	case b == voteHint && s.gentle:
		return false
	}
	// A player who is only thinking counts as idle, so ending the game ignores
	// them only once they have let the vote stand unanswered.
	return !v.idle(s) || b == voteEnd && !v.ranOut(b)
}

func (v *voting) count(b ballot) Vote {
	vote := Vote{Verb: ballotVerbs[b], Target: NoSeat, For: v.cast(b)}
	vote.Voters = vote.For
	for _, s := range v.seats {
		if waits := v.waitsFor(b, s); waits || b == voteRematch && s.busy() {
			vote.Voters, vote.WaitsFor = vote.Voters+choose(waits, 1, 0), append(vote.WaitsFor, s.Seat)
		}
	}
	vote.Need = choose(b == votePause || b == voteEnd, vote.Voters/2+1, vote.Voters)
	return vote
}

func (v *voting) open() (open []Vote) {
	for b := range ballots {
		if v.cast(b) > 0 {
			open = append(open, v.count(b))
		}
	}
	for _, s := range v.seats {
		if len(s.kickers) > 0 {
			open = append(open, v.countKick(s))
		}
	}
	return open
}

// timers passes on when each vote runs out, and when a player stops blocking one.
func (v *voting) timers(onClock, inPlay alarm) {
	for _, until := range v.until {
		onClock(until)
	}
	waiting := v.cast(voteNoSet)+v.cast(voteHint)+v.cast(votePause) > 0
	for _, s := range v.seats {
		onClock(s.kickUntil)
		if waiting && s.present() {
			inPlay(s.active + v.rules.IdleTime)
		}
	}
}

func (v *voting) planKick(mv move) (effect, error) {
	target := v.seats.at(mv.Target)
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
			target.kickUntil = v.clock.now + v.rules.IdleTime
		}
		target.kickers = append(target.kickers, mv.Seat)
		votes := mv.by.Name + " votes to put "
		v.tell(mv.by, News{Text: votes + target.Name + " out.", Other: target.Seat, ToOther: votes + "you out."})
	}, nil
}

func (v *voting) countKick(target *seat) Vote {
	// As with ending the game, the idle count until they have let the vote run out.
	idleCounts := v.clock.now < target.kickUntil || v.rules.first() || v.game.stage != running
	vote := Vote{Verb: DoKick, Target: target.Seat, For: len(target.kickers)}
	for _, s := range v.seats {
		decided := s == target || slices.Contains(target.kickers, s.Seat)
		if s.hosted() || !s.present() || !decided && !idleCounts && v.idle(s) {
			continue
		}
		if vote.Voters++; !decided {
			vote.WaitsFor = append(vote.WaitsFor, s.Seat)
		}
	}
	vote.Need = vote.Voters/2 + 1
	return vote
}

// kicked closes the votes to put a seat out that are decided, and returns one that has passed, or nil.
func (v *voting) kicked() *seat {
	for _, s := range v.seats {
		if s.kickUntil == 0 {
			continue
		}
		s.kickers = slices.DeleteFunc(s.kickers, func(i int) bool { return !v.seats[i].present() })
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
