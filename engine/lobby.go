package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// maxHandicap is the longest delay that can be put on a seat's claims.
const maxHandicap = 30 * time.Second

// A seat may say chatBurst things at once, and then one every chatEvery.
const (
	chatBurst = 5
	chatEvery = time.Second
)

// ParseLevel reads a bot's level in any letter case.
func ParseLevel(text string) (Level, error) {
	level := Level(strings.ToLower(strings.TrimSpace(text)))
	if !level.known() {
		return "", unknownLevel(text)
	}
	return level, nil
}

func (l Level) known() bool { return l == Easy || l == Normal || l == Hard || l == Instant }

func unknownLevel(text string) error {
	return fmt.Errorf("unknown bot level %.20q: choose easy, normal, hard or instant", text)
}

func (m *Match) planAddBot(mv move) (effect, error) {
	if !mv.Level.known() {
		return nil, unknownLevel(string(mv.Level))
	}
	return func() {
		i := slices.IndexFunc(m.seats, func(s *seat) bool { return s.removed })
		if i < 0 {
			i = len(m.seats)
		}
		m.seatPlayer(i, &seat{name: string(mv.Level) + " bot", peer: m.seats[mv.Seat].peer, bot: mv.Level, hosted: true})
		m.startIfFull()
	}, nil
}

func removable(s *seat) bool { return s.hosted && !s.removed }

func (m *Match) planRemoveBot(mv move) (effect, error) {
	if !m.hasSeat(mv.Target) || !removable(m.seats[mv.Target]) {
		return nil, errors.New("that seat is not one of the table's bots")
	}
	return func() {
		bot := m.seats[mv.Target]
		bot.removed = true
		// Its cards stay accounted for when a new bot takes the seat.
		m.retire(&bot.hand)
		m.notice(mv.Target, bot.name+" left.")
		m.seatNewcomers()
	}, nil
}

func (m *Match) planAutoplay(mv move) (effect, error) {
	if mv.Level != "" && !mv.Level.known() {
		return nil, unknownLevel(string(mv.Level))
	}
	return func() { m.seats[mv.Seat].bot = mv.Level }, nil
}

func (m *Match) planHandicap(mv move) (effect, error) {
	switch {
	case !m.hasSeat(mv.Target) || m.seats[mv.Target].removed:
		return nil, errors.New("there is no such seat")
	case mv.Delay < 0 || mv.Delay > maxHandicap:
		return nil, fmt.Errorf("a handicap is from 0s to %v", maxHandicap)
	case m.stage == running && m.seats[mv.Target].peer != m.seats[mv.Seat].peer:
		return nil, errors.New("during a game you can only change your own handicap, or your bots'")
	}
	return func() {
		s := m.seats[mv.Target]
		s.handicap = mv.Delay
		text := fmt.Sprintf("%s's claims now wait %v.", s.name, mv.Delay)
		if mv.Delay == 0 {
			text = s.name + " has no handicap."
		}
		m.notice(mv.Target, text)
	}, nil
}

func (m *Match) planChat(mv move) (effect, error) {
	text := Clean(mv.Text, MaxChat+2) // room for a space and one rune too many
	switch {
	case text == "":
		return nil, errors.New("there is nothing to say")
	case utf8.RuneCountInString(text) > MaxChat:
		return nil, fmt.Errorf("that is too long: a message holds %d characters", MaxChat)
	}
	return func() {
		s := m.seats[mv.Seat]
		s.chatDebt = max(s.chatDebt, m.clock) + chatEvery
		// Prepare has no clock, so a timer must tell it when the seat may speak again.
		if until := s.chatDebt - (chatBurst-1)*chatEvery; until > m.clock {
			s.mutedUntil = until
		}
		m.tell(News{Kind: Chat, Seat: mv.Seat, Text: text})
	}, nil
}
