package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"
)

// The moves that play no card: the rules, the seats' own settings, and chat.

const (
	// A seat may say chatBurst things at once, and then one every chatEvery.
	chatBurst = 5
	chatEvery = time.Second
	// maxBusy is the longest that a lesson or the rules hold up the next game.
	maxBusy = 5 * time.Minute
)

func planRules(m *Match, mv move) (effect, error) {
	from := m.next
	next, err := from.With(mv.Rules)
	if err != nil && m.game.stage == ended {
		from.Players = 0 // it only starts the first game, and must not rule out a mode
		next, err = from.With(mv.Rules)
	}
	if err != nil {
		return nil, err
	}
	if playing := m.seats.count((*seat).plays); playing > next.seatLimit() {
		return nil, fmt.Errorf("%s seats %d players, and this table has %d: someone must sit out first",
			next.Way().Name, next.seatLimit(), playing)
	}
	if maps.Equal(next.Flags(), from.Flags()) {
		text := "The rules stay as they were."
		if ignored := next.Ignores(mv.Rules); len(ignored) > 0 {
			text = fmt.Sprintf("The rules stay as they were: %s ignores %s.",
				next.Way().Name, english.WordSeries(ignored, "and"))
		}
		return func() { m.event(mv.by, RulesKept, text) }, nil
	}
	return func() {
		if next.Teams != from.Teams {
			m.teamsFixed = false
			for _, s := range m.seats {
				s.team = 0
			}
		}
		m.setNext(next)
		m.votes.clear(voteRematch) // those who were ready had agreed to other rules
		text := mv.by.Name + " changed the rules. Next: " + next.Summary() + "."
		m.tell(mv.by, News{Event: RulesChanged, Why: next.Summary(), Text: text})
		m.seatNewcomers()
	}, nil
}

// planLevelling judges a handicap, a team or a gentle seat, which one player can give another.
func planLevelling(m *Match, mv move) (effect, error) {
	s := m.seats.at(mv.Target)
	if s == nil || s.Removed() {
		return nil, errors.New("there is no such seat")
	}
	own := s == mv.by || s.hosted() && s.Peer == mv.by.Peer && !mv.by.guest()
	switch {
	case mv.Verb == DoGentle:
		return func() {
			s.gentle = mv.On
			m.about(s, choose(mv.On, " has a gentle seat.", " has an ordinary seat again."))
		}, nil
	case mv.Verb == DoTeam && (mv.Team < 1 || mv.Team > m.next.Teams):
		return nil, fmt.Errorf("the teams are numbered from 1 to %d", m.next.Teams)
	case mv.Verb == DoTeam:
		return func() {
			s.team, m.teamsFixed = mv.Team, true
			m.about(s, fmt.Sprintf(" is in team %d.", s.team))
		}, nil
	case mv.Delay < 0 || mv.Delay > maxDelay:
		return nil, fmt.Errorf("a handicap is from 0s to %v", maxDelay)
	case m.game.stage == running && !own && !mv.Teacher:
		return nil, errors.New("during a game you can only change your own handicap, or your bots'")
	}
	return func() {
		s.handicap = mv.Delay
		m.about(s, choose(mv.Delay == 0, " has no handicap.", "'s claims now wait "+mv.Delay.String()+"."))
	}, nil
}

// planOwn judges a move that changes only its own seat.
func planOwn(m *Match, mv move) (effect, error) {
	s := mv.by
	switch mv.Verb {
	case DoSitOut:
		full := s.sittingOut && !mv.On && m.seats.count((*seat).plays) >= m.next.seatLimit()
		return func() {
			s.sittingOut = mv.On
			m.about(s, choose(mv.On, " sits the next game out.", " plays in the next game."))
		}, when(full, "the next game is full: someone else must sit out first")
	case DoUnready:
		return func() {
			s.votes[voteRematch] = false
			m.about(s, " is not ready after all.")
		}, nil
	case DoBusy:
		return func() { s.busyUntil = choose(mv.On, m.clock.now+maxBusy, 0) }, nil
	case DoHere: // there is only news to add, since any move shows that its player is there
		return func() { m.about(s, " is still here.") }, nil
	case DoAutoplay:
		return func() { s.bot = mv.Level }, cmp.Or(mv.Level, Easy).check()
	case DoNote:
		return func() { s.note = mv.Text }, nil
	}
	if utf8.RuneCountInString(mv.Text) > MaxChat {
		return nil, fmt.Errorf("that is too long: a message holds %d characters", MaxChat)
	}
	return func() {
		s.speak(m.clock.now)
		m.tell(s, News{Kind: Chat, Text: mv.Text})
	}, when(mv.Text == "", "there is nothing to say")
}

// speak charges a seat for one message.
func (s *seat) speak(now time.Duration) {
	s.chatDebt = max(s.chatDebt, now) + chatEvery
	// Prepare has no clock, so a timer must tell it when the seat may speak again.
	if until := s.chatDebt - (chatBurst-1)*chatEvery; until > now {
		s.mutedUntil = until
	}
}
