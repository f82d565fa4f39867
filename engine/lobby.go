package engine

import (
	"errors"
	"fmt"
	"time"
	"unicode/utf8"
)

const (
	// maxHandicap is the longest delay that can be put on a seat's claims.
	maxHandicap = 30 * time.Second
	// A seat may say chatBurst things at once, and then one every chatEvery.
	chatBurst = 5
	chatEvery = time.Second
)

func planAddBot(m *Match, mv move) (effect, error) {
	return func() {
		m.seats.add(&seat{name: string(mv.Level) + " bot", peer: mv.by.peer, bot: mv.Level, hosted: true})
		m.startIfFull()
	}, mv.Level.check()
}

func planRemoveBot(m *Match, mv move) (effect, error) {
	bot := m.seats.at(mv.Target)
	return func() {
		bot.removed = true
		m.round.retire(&bot.hand) // its cards stay accounted for when a new bot takes the seat
		m.news.notice(bot, bot.name+" left.")
		m.seatNewcomers()
	}, when(bot == nil || !bot.removable(), "that seat is not one of the table's bots")
}

func planAutoplay(_ *Match, mv move) (do effect, err error) {
	if mv.Level != "" {
		err = mv.Level.check()
	}
	return func() { mv.by.bot = mv.Level }, err
}

func planNote(_ *Match, mv move) (effect, error) { return func() { mv.by.note = mv.Text }, nil }

func planHandicap(m *Match, mv move) (effect, error) {
	s := m.seats.at(mv.Target)
	switch {
	case s == nil || s.removed:
		return nil, errors.New("there is no such seat")
	case mv.Delay < 0 || mv.Delay > maxHandicap:
		return nil, fmt.Errorf("a handicap is from 0s to %v", maxHandicap)
	case m.game.stage == running && s != mv.by && (!s.hosted || s.peer != mv.by.peer || mv.by.guest != nil):
		return nil, errors.New("during a game you can only change your own handicap, or your bots'")
	}
	return func() {
		s.handicap = mv.Delay
		text := fmt.Sprintf("%s's claims now wait %v.", s.name, mv.Delay)
		if mv.Delay == 0 {
			text = s.name + " has no handicap."
		}
		m.news.notice(s, text)
	}, nil
}

func planChat(m *Match, mv move) (effect, error) {
	switch {
	case mv.Text == "":
		return nil, errors.New("there is nothing to say")
	case utf8.RuneCountInString(mv.Text) > MaxChat:
		return nil, fmt.Errorf("that is too long: a message holds %d characters", MaxChat)
	}
	return func() {
		mv.by.speak(m.clock.now)
		m.news.tell(mv.by, News{Kind: Chat, Text: mv.Text})
	}, nil
}

// speak charges a seat for one message.
func (s *seat) speak(now time.Duration) {
	s.chatDebt = max(s.chatDebt, now) + chatEvery
	// Prepare has no clock, so a timer must tell it when the seat may speak again.
	if until := s.chatDebt - (chatBurst-1)*chatEvery; until > now {
		s.mutedUntil = until
	}
}
