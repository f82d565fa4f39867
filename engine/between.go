package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"time"
	"unicode/utf8"

	"lanset/engine/internal/words"
)

// The moves that play no card: the rules, the seats' own settings, and chat.

const (
	// A seat may say chatBurst things at once, and then one every chatEvery.
	chatBurst = 5
	chatEvery = time.Second
	// maxBusy is the longest that a lesson or the rules hold up the next game.
	maxBusy = 5 * time.Minute
)

func allowsRules(m *Match, _ *seat, _ Verb) error {
	return cmp.Or(
		when(m.game.stage == running, "the rules can only change between games"),
		when(m.next.Daily != "", "the daily puzzle is the same for everyone, so its rules cannot change"))
}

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
			text = fmt.Sprintf("The rules stay as they were: %s ignores %s.", next.Way().Name, words.List(ignored, "and"))
		}
		return func() { m.news.tell(mv.by, News{Event: RulesKept, Text: text}) }, nil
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
		m.news.tell(mv.by, News{Event: RulesChanged, Why: next.Summary(), Text: text})
		m.seatNewcomers()
	}, nil
}

func planHandicap(m *Match, mv move) (effect, error) {
	s := m.seats.at(mv.Target)
	if err := s.need(); err != nil {
		return nil, err
	}
	own := s == mv.by || s.hosted() && s.Peer == mv.by.Peer && !mv.by.guest()
	switch {
	case mv.Delay < 0 || mv.Delay > maxDelay:
		return nil, fmt.Errorf("a handicap is from 0s to %v", maxDelay)
	case m.game.stage == running && !own && !mv.Teacher:
		return nil, errors.New("during a game you can only change your own handicap, or your bots'")
	}
	return func() {
		s.handicap = mv.Delay
		m.news.notice(s, s.Name+choose(mv.Delay == 0, " has no handicap.", "'s claims now wait "+mv.Delay.String()+"."))
	}, nil
}

func planGentle(m *Match, mv move) (effect, error) {
	s := m.seats.at(mv.Target)
	return func() {
		s.gentle = mv.On
		m.news.notice(s, s.Name+choose(mv.On, " has a gentle seat.", " has an ordinary seat again."))
	}, s.need()
}

func allowsSitOut(m *Match, s *seat, verb Verb) error {
	return cmp.Or(inCompany(m, s, verb), betweenGames(m, s, verb))
}

func planSitOut(m *Match, mv move) (effect, error) {
	s := mv.by
	full := s.sittingOut && !mv.On && m.seats.count((*seat).plays) >= m.next.seatLimit()
	return func() {
		s.sittingOut = mv.On
		m.news.notice(s, s.Name+choose(mv.On, " sits the next game out.", " plays in the next game."))
	}, when(full, "the next game is full: someone else must sit out first")
}

func planBusy(m *Match, mv move) (effect, error) {
	return func() { mv.by.busyUntil = choose(mv.On, m.clock.now+maxBusy, 0) }, nil
}

func allowsHere(_ *Match, s *seat, _ Verb) error {
	return when(s.alertness == awake, "the table knows that you are here")
}

// planHere has only news to add, since any move shows that its player is there.
func planHere(m *Match, mv move) (effect, error) {
	return func() { m.news.notice(mv.by, mv.by.Name+" is still here.") }, nil
}

func planAutoplay(_ *Match, mv move) (effect, error) {
	return func() { mv.by.bot = mv.Level }, cmp.Or(mv.Level, Easy).check()
}

func planNote(_ *Match, mv move) (effect, error) { return func() { mv.by.note = mv.Text }, nil }

func allowsSpeech(_ *Match, s *seat, _ Verb) error {
	return when(s.mutedUntil != 0, "too many messages: wait a second")
}

func allowsChat(m *Match, s *seat, verb Verb) error {
	return cmp.Or(when(m.next.NoChat, "chat is off at this table"), allowsSpeech(m, s, verb))
}

func planChat(m *Match, mv move) (effect, error) {
	if utf8.RuneCountInString(mv.Text) > MaxChat {
		return nil, fmt.Errorf("that is too long: a message holds %d characters", MaxChat)
	}
	return func() {
		mv.by.speak(m.clock.now)
		m.news.tell(mv.by, News{Kind: Chat, Text: mv.Text})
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
