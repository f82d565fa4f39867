package plain

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/history"
	"lanset/ui/internal/model"
)

// patience bounds how long typed lines are held for the first cards, so that
// "quit" works even at a table that never answers.
const patience = engine.UsualCountdown + 3*time.Second

// errLeave unwinds to play when the player leaves the table.
var errLeave = errors.New("leave")

// A visit is the player's time at one table. It turns what is typed into moves.
type visit struct {
	announcer
	session table.Session
	calling bool // the last line was a call that has yet to be confirmed
}

// play runs a table until the player leaves it.
func (c *console) play(ctx context.Context, session table.Session) (err error) {
	defer func() { err = cmp.Or(err, session.Close()) }()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &visit{announcer: announcer{describer: describer{console: c}}, session: session}
	c.meanwhile = func() { session.Shown(session.Snapshot().View.Race) }
	defer func() { c.meanwhile = func() {} }()
	commands, impatient := s.commands(ctx), time.After(patience)
	listening := false
	records, saved := make(chan string), ""
	for ended := false; ; {
		if err := s.refresh(); err != nil || ended {
			return err
		}
		var lines <-chan string
		if listening = listening || s.settled(); listening {
			lines = c.keyboard.next()
		}
		if saved != s.now.Saved {
			saved = s.now.Saved
			if saved != "" && s.now.View.Rules.Solo {
				go lookForRecord(ctx, c.opts.GamesDir, saved, records)
			}
		}
		select {
		case <-ctx.Done():
			return errQuit
		case <-impatient:
			if listening = true; !s.now.Ready {
				s.sayNext()
			}
		case _, open := <-session.Changed():
			ended = !open
		case record := <-records:
			s.tell(record)
		case line, ok := <-lines:
			if !ok {
				return errQuit
			}
			// The line is judged against the very latest cards.
			if err := s.refresh(); err != nil {
				return err
			}
			if err := s.obey(commands, line); errors.Is(err, errLeave) {
				return nil
			} else if err != nil {
				return err
			}
		}
	}
}

func lookForRecord(ctx context.Context, gamesDir, transcript string, records chan<- string) {
	select {
	case records <- history.Load(ctx, gamesDir).NewBest(transcript):
	case <-ctx.Done():
	}
}

func (s *visit) refresh() error {
	old := s.now
	s.now = model.Of(s.session.Snapshot())
	s.announce(old)
	if s.now.Ready {
		s.session.Shown(s.now.View.Race)
	}
	return s.now.Failure()
}

func (s *visit) obey(commands []command, line string) error {
	defer func() { s.renumbered, s.relinked = false, false }()
	if s.now.Can(engine.DoHere) { // whatever is typed shows that
		s.do(engine.Action{Verb: engine.DoHere})
	}
	typed := words(line)
	if s.calling {
		if s.calling = false; len(typed) == 1 && slices.Contains([]string{"call", "yes", "y"}, typed[0]) {
			s.do(engine.Action{Verb: engine.DoCall})
			return nil
		}
		if s.say("Not called."); len(typed) == 1 && (typed[0] == "no" || typed[0] == "n") {
			return nil
		}
	}
	if c, rest, ok := lookUp(commands, line); ok {
		return c.run(rest)
	}
	_, filters := filter(s.numbers.deck, line)
	switch {
	case len(typed) == 0:
		s.sayNext()
	case typed[0][0] >= '0' && typed[0][0] <= '9':
		s.claim(line)
	case filters:
		s.sayMatching(line)
	default:
		s.unknown(commands, line)
	}
	return nil
}

// do sends an action. If it is not allowed, the table's refusal says why.
func (s *visit) do(action engine.Action) { s.session.Do(table.Intent{Action: &action}) }
