package engine

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"regexp"

	"lanset/engine/game"
)

// guest is the part of a seat that is played from a browser, through a peer. It has
// a status of its own, and whoever shows its secret can move it to another peer.
type guest struct {
	status game.Status
	commit [sha256.Size]byte // of the secret
}

func allowsGuests(m *Match, _ *seat, _ Verb) error {
	return when(m.rules.Solo, "this is a game for one")
}

func planGuests(m *Match, mv move) (effect, error) {
	return func() {
		if m.guests != mv.On {
			m.guests = mv.On
			m.news.notice(mv.by, mv.by.name+map[bool]string{true: " lets guests in from a browser.", false: " lets no more guests in."}[mv.On])
		}
	}, nil
}

func allowsServing(_ *Match, s *seat, _ Verb) error {
	return when(s.guest != nil, "only a peer's own seat speaks for its guests")
}

// numericAddress is a host in digits and a port, so that no page is sent off by name.
var numericAddress = regexp.MustCompile(`^(\d{1,3}(\.\d{1,3}){3}|\[[0-9a-f:.]+\]):\d{1,5}$`)

func planServe(_ *Match, mv move) (effect, error) {
	bad := mv.Text != "" && !numericAddress.MatchString(mv.Text)
	return func() { mv.by.serves = mv.Text }, when(bad, "guests are served at an address such as 10.0.0.5:7380")
}

func planAddGuest(m *Match, mv move) (effect, error) {
	hasIt := func(s *seat) bool { return s.guest != nil && bytes.Equal(s.guest.commit[:], mv.Commit) }
	return func() {
			m.seats.add(&seat{name: mv.Text, peer: mv.by.peer, guest: &guest{commit: [sha256.Size]byte(mv.Commit)}})
			m.startIfFull()
		}, cmp.Or(
			when(!m.guests, "this table does not let guests in"),
			when(len(mv.Commit) != sha256.Size, "a guest needs the SHA-256 of a secret"),
			when(m.seats.count(hasIt) > 0, "that guest has a seat already"),
			m.Refusal())
}

func planMoveGuest(m *Match, mv move) (effect, error) {
	s, next := m.seats.at(mv.Target), mv.Commit
	if len(next) == 0 {
		next = mv.Secret // a hash chain
	}
	if s == nil || s.guest == nil || sha256.Sum256(mv.Secret) != s.guest.commit || len(next) != sha256.Size {
		return nil, errors.New("that is not the secret of a guest's seat")
	}
	return func() {
		m.changeStatus(func() { s.peer, *s.guest = mv.by.peer, guest{game.Present, [sha256.Size]byte(next)} })
	}, m.refusesBack(s)
}

func planGuestStatus(m *Match, mv move) (effect, error) {
	s := m.seats.at(mv.Target)
	switch {
	case s == mv.by:
		return func() { s.inBrowser = true }, nil
	case s == nil || s.guest == nil || s.peer != mv.by.peer || mv.Status > game.Left:
		return nil, errors.New("a peer can only say that its own guest is present, away or gone")
	case mv.Status != game.Left || s.status() == game.Out:
		if err := m.refusesBack(s); err != nil {
			return nil, err
		}
	}
	return func() {
		m.changeStatus(func() { s.guest.status = mv.Status })
		m.seatNewcomers()
	}, nil
}
