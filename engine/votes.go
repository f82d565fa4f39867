package engine

import (
	"errors"
	"slices"
	"time"

	"lanset/engine/game"
)

const (
	// idleAfter is how long a player may do nothing and still block a vote.
	idleAfter = time.Minute
	// motionStands is how long a vote to pause, end or kick waits for support,
	// so that one cast by mistake does not lie in wait for the whole game.
	motionStands = time.Minute
	// After these, one player's vote is enough, so nobody can hold up the rest.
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

func (m *Match) planVote(mv move) (effect, error) {
	b := ballot(slices.Index(ballotVerbs[:], mv.Verb))
	switch {
	case b <= voteHint && mv.race != m.race:
		return nil, errors.New("the cards have changed since that vote")
	case b == votePause && mv.Resume != m.paused:
		// Or the vote that was one too many for a pause would count towards its end.
		return nil, errors.New("that vote has passed already")
	}
	return func() {
		s := m.seats[mv.Seat]
		s.votes[b] = true
		wish, stands := m.motion(b)
		if stands > 0 && m.motions[b] == 0 {
			m.motions[b] = m.clock + stands
		}
		if !m.carried(b) {
			m.notice(mv.Seat, s.name+" "+wish+".")
		}
	}, nil
}

// motion words a vote, and says how long it stands; 0 is as long as the cards do.
func (m *Match) motion(b ballot) (wish string, stands time.Duration) {
	switch {
	case b == voteNoSet:
		return "sees no set", 0
	case b == voteHint:
		return "asks for a hint", 0
	case b == voteEnd:
		return "votes to end the game", motionStands
	case b == voteRematch:
		return "wants a rematch", rematchAfter
	case m.paused:
		return "votes to go on", resumeAfter
	}
	return "votes to pause", motionStands
}

func (m *Match) cast(b ballot) int {
	return m.countSeats(func(s *seat) bool { return s.votes[b] })
}

func (m *Match) clearVotes(b ballot) {
	m.motions[b] = 0
	for _, s := range m.seats {
		s.votes[b] = false
	}
}

func (m *Match) idle(s *seat) bool { return m.stage == running && m.now >= s.active+idleAfter }

func (m *Match) ranOut(b ballot) bool { return m.motions[b] != 0 && m.clock >= m.motions[b] }

// count counts a vote.
func (m *Match) count(b ballot) Vote {
	// A player who is only thinking counts as idle, so ending the game ignores
	// them only once they have let the vote stand unanswered.
	idleCounts := b == voteEnd && !m.ranOut(b)
	v := Vote{Verb: ballotVerbs[b], Target: NoSeat, For: m.cast(b)}
	v.Voters = m.countSeats(func(s *seat) bool {
		return s.votes[b] || m.status(s) == game.Present && (s.bot == "" || b == voteNoSet) && (idleCounts || !m.idle(s))
	})
	v.Need = v.Voters
	if b == votePause || b == voteEnd {
		v.Need = v.Voters/2 + 1
	}
	return v
}

// carried reports whether a vote has the support that it needs.
func (m *Match) carried(b ballot) bool {
	if m.cast(b) == 0 {
		return false
	}
	v := m.count(b)
	enough := v.For >= v.Need
	switch b {
	case voteNoSet:
		return enough && m.live() && !m.round.call.made()
	case voteHint:
		return (enough || m.rules.Practice) && m.live()
	case voteRematch:
		return (enough || m.ranOut(b)) && m.enoughPlayers()
	case votePause:
		return enough || m.paused && m.ranOut(b)
	}
	return enough
}

func (m *Match) openVotes() (open []Vote) {
	for b := range ballots {
		if m.cast(b) > 0 {
			open = append(open, m.count(b))
		}
	}
	for i, s := range m.seats {
		if len(s.kickers) > 0 {
			open = append(open, m.countKick(i))
		}
	}
	return open
}

// countVotes carries out one vote that has passed, and reports whether it did.
func (m *Match) countVotes() bool {
	for b := range ballots {
		if m.carried(b) {
			m.clearVotes(b)
			m.enact(b)
			return true
		}
		if m.motions[b] != 0 && (m.ranOut(b) || m.cast(b) == 0) {
			m.clearVotes(b)
		}
	}
	return m.countKicks()
}

func (m *Match) enact(b ballot) {
	switch b {
	case voteNoSet:
		m.noteMissed(m.mode.lying())
		m.mode.agreeNone()
	case voteHint:
		m.hint()
	case votePause:
		m.paused = !m.paused
		if m.paused {
			m.notice(NoSeat, "The game is paused.")
			return
		}
		m.notice(NoSeat, "The game goes on.")
		if m.round.dealt > 0 {
			hints := m.round.hints // the cards are the same ones
			m.openRace()
			m.round.hints = hints
		}
	case voteEnd:
		m.notice(NoSeat, "The game was ended by vote.")
		m.endGame(true)
	case voteRematch:
		m.beginGame()
	}
}

// hint only counts. View picks the cards, since in Tactical they may be private.
func (m *Match) hint() {
	m.game.hinted = true
	n := News{Kind: Notice, Event: Hinted, Seat: NoSeat, Text: "Hint: there is no set here."}
	if m.rules.Mode == Tactical {
		m.round.hints++
		n.Text = "Hint: whoever can take a set now sees one more card of it."
	} else if lying := m.mode.lying(); len(lying) > 0 {
		card := lying[0][m.round.hints]
		m.round.hints++
		n.Text, n.Cards = "Hint: "+card.Words()+".", []Card{card}
	}
	m.tell(n)
}
