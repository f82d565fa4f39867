package table

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"lanset/consensus/driver"
	"lanset/engine"
	"lanset/engine/game"
	"lanset/engine/seats"
)

// Do plays what a person asks for. Even an action that is refused shows that they are
// there, and between games a start is a vote for the next.
func (m *match) Do(now time.Duration, by driver.Actor, action engine.Action) error {
	err := m.play(now, by, action)
	if err == nil || by.Seat == engine.NoSeat {
		return err
	}
	view := m.Match.View(by.Seat, nil)
	if action.Verb == engine.DoStart && view.Phase == engine.Over {
		return m.play(now, by, engine.Action{Verb: engine.DoRematch})
	}
	if slices.Contains(view.Can, engine.DoHere) && !m.busy(by.Seat) {
		_ = m.play(now, by, engine.Action{Verb: engine.DoHere})
	}
	return err
}

func (m *match) play(now time.Duration, by driver.Actor, action engine.Action) error {
	action.Race = cmp.Or(action.Race, by.Race)
	body, open, err := m.Prepare(by.Seat, action, m.peer.Peek)
	switch {
	case err != nil:
		return err
	case m.outlastsCall(now, by):
		return errors.New("the table has not answered your last move yet; try again in a moment")
	case action.Verb == engine.DoCall && !m.calling(by.Seat):
		m.called[by.Seat] = by.At
	case (action.Verb == engine.DoNoSet || action.Verb == engine.DoHint) && action.Race < m.Race():
		return errors.New("the cards have just changed: look at them, and vote again")
	case action.Verb == engine.DoRematch && m.sealing():
		if !slices.Contains(m.rematches, by.Seat) {
			m.rematches = append(m.rematches, by.Seat)
		}
		return nil
	}
	return m.peer.Write(now, by, body, open)
}

// calling reports whether a call of a seat is on its way.
func (m *match) calling(seat int) bool {
	return slices.ContainsFunc(m.Pending(seat, m.peer.Unfinal()), func(a engine.Action) bool {
		return a.Verb == engine.DoCall
	})
}

// outlastsCall reports whether a move comes after the end of its seat's call, which the table has not
// yet granted. The game would take it as a sign that the caller was there, though their link may be down.
func (m *match) outlastsCall(now time.Duration, by driver.Actor) bool {
	v := m.public()
	if m.calling(by.Seat) {
		since := by.At.Tick // a call of an earlier race would run from this one's start
		if called := m.called[by.Seat]; called.Race == by.At.Race {
			since -= called.Tick
		}
		return since >= v.Rules.CallTime
	}
	// A call that is serving a delay is granted only by a timer, which may be on its way too.
	if by.Seat == engine.NoSeat || v.Phase != engine.Playing || v.Seats[by.Seat].DelayedUntil == 0 {
		return false
	}
	clock, _ := m.peer.Clock(now)
	return clock >= v.Seats[by.Seat].DelayedUntil+v.Rules.CallTime
}

// sealing reports whether the last game's end is being agreed. The epoch that seals it seats
// those who waited, so the next game must not start sooner.
func (m *match) sealing() bool {
	return m.peer.Link.Sealed < m.Finished() && len(m.peer.Link.Waiting) == 0
}

func (m *match) playNow(now time.Duration, seat int, action engine.Action) error {
	return m.play(now, m.peer.Actor(now, seat), action)
}

// playLater makes a move that a person asked for before it could be made.
func (m *match) playLater(now time.Duration, seat int, action engine.Action) {
	if err := m.playNow(now, seat, action); err != nil {
		m.peer.Refuse(seat, err.Error())
	}
}

func (m *match) Pending(seat int, bodies [][]byte) (actions []engine.Action) {
	for _, body := range bodies {
		if actor, action, err := engine.DecodeAction(body); err == nil && actor == seat {
			actions = append(actions, action)
		}
	}
	if slices.Contains(m.rematches, seat) {
		actions = append(actions, engine.Action{Verb: engine.DoRematch})
	}
	return actions
}

// busy reports whether a move of a seat is on its way.
func (m *match) busy(seat int) bool { return len(m.Pending(seat, m.peer.Unfinal())) > 0 }

func (m *match) Lost(body []byte) (seat int, name string) {
	seat, action, err := engine.DecodeAction(body)
	if err != nil || action.Verb.Automatic() {
		return engine.NoSeat, ""
	}
	return seat, string(action.Verb)
}

// Resend is true of a claim that would still win. Anything else might now mean what it did not.
func (m *match) Resend(body []byte) bool {
	seat, action, err := engine.DecodeAction(body)
	if err != nil || action.Verb != engine.DoClaim {
		return false
	}
	slices.Sort(action.Cards)
	return slices.ContainsFunc(m.Match.View(seat, m.peer.Peek).Claims(), func(claim []engine.Card) bool {
		return slices.Equal(slices.Sorted(slices.Values(claim)), action.Cards)
	})
}

// Act ignores a refusal of a move that no person asked for: the next change tries it again.
func (m *match) Act(now time.Duration) (wake time.Duration) {
	if !m.peer.MayMove() {
		m.goAlong(now)
		return driver.Never
	}
	if m.public().Rules.Version != 0 {
		if class := m.options.Class; len(m.peer.Unfinal()) == 0 {
			_ = m.playNow(now, engine.NoSeat, engine.Action{Verb: engine.DoUpgrade, On: class, Teacher: class})
		}
		return driver.Never
	}
	m.catchUp(now)
	wake = driver.Never
	for _, p := range m.Players().Seats {
		if p.Peer.Number != m.peer.Link.Self || p.Status() != game.Present {
			continue
		}
		m.judgeCall(now, p.Seat)
		switch p.Kind {
		case seats.Own:
			m.label(now, p.Seat)
			wake = min(wake, m.think(now, p.Seat, m.options.Bot))
		case seats.Bot:
			wake = min(wake, m.think(now, p.Seat, m.public().Seats[p.Seat].Bot))
		}
	}
	return wake
}

// catchUp makes the moves that were asked for before they could be made.
func (m *match) catchUp(now time.Duration) {
	if own := m.peer.Seat(); own != engine.NoSeat {
		for _, level := range m.options.Bots {
			m.playLater(now, own, engine.Action{Verb: engine.DoAddBot, Level: level})
		}
		m.options.Bots = nil
	}
	for _, seat := range m.peer.TakeEnders() {
		m.playLater(now, seat, engine.Action{Verb: engine.DoEnd})
	}
	if !m.sealing() {
		for _, seat := range m.rematches {
			m.playLater(now, seat, engine.Action{Verb: engine.DoRematch})
		}
		m.rematches = nil
	}
}

// judgeCall has a seat pay for a call that ran out, unless its screen dropped meanwhile.
func (m *match) judgeCall(now time.Duration, seat int) {
	switch v := m.public(); {
	case v.Seats[seat].Lapsed && !m.busy(seat):
		_ = m.playNow(now, seat, engine.Action{Verb: engine.DoLapse, On: m.peer.Attends(seat)})
	case v.Caller == seat && v.CallUntil != m.excused && !m.peer.Attends(seat):
		m.excused = v.CallUntil
		_ = m.playNow(now, seat, engine.Action{Verb: engine.DoLapse})
	}
}

// label has our seat say whether a bot plays it, and which lab faults are on.
func (m *match) label(now time.Duration, seat int) {
	switch said, note := &m.public().Seats[seat], m.peer.Lab.String(); {
	case said.Bot != m.options.Bot && !m.busy(seat):
		_ = m.playNow(now, seat, engine.Action{Verb: engine.DoAutoplay, Level: m.options.Bot})
	case said.Note != note && !m.busy(seat):
		_ = m.playNow(now, seat, engine.Action{Verb: engine.DoNote, Text: note})
	}
}
