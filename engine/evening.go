package engine

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// The moves between games: a new name, new rules, and a change of mind.

func planRename(m *Match, mv move) (effect, error) {
	s := mv.by
	switch {
	case looks(mv.Text) == "":
		return nil, errors.New("a name needs at least one visible character")
	case utf8.RuneCountInString(mv.Text) > MaxName:
		return nil, fmt.Errorf("that is too long: a name holds %d characters", MaxName)
	case m.seats.uniqueName(mv.Text, s) != mv.Text:
		return nil, fmt.Errorf("another player is called %s: choose a different name", mv.Text)
	case mv.Text == s.name:
		return nil, errors.New("that is your name already")
	}
	return func() {
		old := s.name
		s.name = mv.Text
		s.speak(m.clock.now) // or names would be a way round the limit on chat
		m.news.tell(s, News{Event: Renamed, Why: old, Text: old + " is now called " + s.name + ".", ToSeat: "You are now called " + s.name + "."})
	}, nil
}

func allowsRename(_ *Match, s *seat, _ Verb) error {
	return when(s.mutedUntil != 0, "too many messages: wait a second")
}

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
	if taken := m.seats.count((*seat).taken); taken > next.seatLimit() {
		return nil, fmt.Errorf("%s seats %d players, and this table has %d", next.Way().Name, next.seatLimit(), taken)
	}
	return func() {
		changed := next.changesSince(from)
		if changed == "" {
			m.news.tell(mv.by, News{Event: RulesKept, Text: "The rules stay as they were" + next.ignored(mv.Rules) + "."})
			return
		}
		m.next, m.nextSetup = next, string(next.Encode())
		m.votes.clear(voteRematch) // those who were ready had agreed to other rules
		m.news.tell(mv.by, News{Event: RulesChanged, Why: changed, Text: mv.by.name + " changed the rules: " + changed + "."})
		if m.game.stage == gathering {
			m.rules, m.setup = m.next, m.nextSetup
			m.round = newRound(&m.table, NoSeat)
		}
		m.seatNewcomers()
	}, nil
}

// changesSince words the flags that differ, as in "mode chain (was classic)".
func (r Rules) changesSince(old Rules) string {
	var changes []string
	for _, o := range allOptions() {
		if now, was := o.Get(r), o.Get(old); o.Applies(r) && now != was {
			changes = append(changes, fmt.Sprintf("%s %s (was %s)", o.Name, cmp.Or(now, "none"), cmp.Or(was, "none")))
		}
	}
	return strings.Join(changes, ", ")
}

// ignored words those of some changes that the rules have no use for, as in ": Classic ignores pace".
func (r Rules) ignored(changes map[string]string) string {
	var names []string
	for _, o := range allOptions() {
		if _, given := changes[o.Name]; given && !o.Applies(r) {
			names = append(names, o.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return ": " + r.Way().Name + " ignores " + list(names, "and")
}

func allowsUnready(_ *Match, s *seat, _ Verb) error {
	return when(!s.votes[voteRematch], "you have not voted for a rematch")
}

func planUnready(m *Match, mv move) (effect, error) {
	return func() {
		mv.by.votes[voteRematch] = false
		m.news.notice(mv.by, mv.by.name+" is not ready after all.")
	}, nil
}

func allowsHere(_ *Match, s *seat, _ Verb) error {
	return when(s.alertness == awake, "the table knows that you are here")
}

// planHere has only news to add, since any move shows that its player is there.
func planHere(m *Match, mv move) (effect, error) {
	return func() { m.news.notice(mv.by, mv.by.name+" is still here.") }, nil
}
