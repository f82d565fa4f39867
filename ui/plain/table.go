package plain

import (
	"cmp"
	"time"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/history"
	"lanset/ui/internal/model"
)

// patience bounds how long typed lines are held for the first cards, so that
// "quit" works even at a table that never answers.
const patience = engine.UsualCountdown + 3*time.Second

// A visit is the player's time at one table. It turns what is typed into moves.
type visit struct {
	announcer
	calling bool        // the last line was a call that has yet to be confirmed
	best    chan string // whether the game just saved is a personal best
}

// play runs a table until the player leaves it.
func (c *console) play(session table.Session) (err error) {
	var s visit
	s.console, s.said, c.session = c, map[string]string{}, session
	defer func() {
		c.session, err = nil, cmp.Or(s.now.Failure(), session.Close(), err)
		c.say(s.now.Podium()...)
	}()
	impatient, listening := time.After(patience), false
	for open := true; ; {
		if err := s.refresh(); err != nil || !open {
			return err
		}
		var lines <-chan string
		if listening = listening || s.settled(); listening {
			lines = c.keyboard.next()
		}
		select {
		case <-c.ctx.Done():
			return errQuit
		case <-impatient:
			if listening = true; !s.now.Ready {
				s.sayNext()
			}
		case _, open = <-session.Changed():
		case text := <-s.best:
			s.tell(text)
		case line, ok := <-lines:
			if !ok {
				return errQuit
			}
			// The line is judged against the very latest cards.
			if err := s.refresh(); err != nil {
				return err
			}
			if err := s.tolerate(s.obey(line)); err != nil {
				return err
			}
		}
	}
}

func (s *visit) refresh() error {
	old := s.now
	s.now = model.Table{Snapshot: s.session.Snapshot(), Voice: voice}
	s.announce(old)
	if s.now.Ready {
		s.session.Shown(s.now.View.Race)
	}
	if saved := s.now.Saved; saved != old.Saved && saved != "" && s.now.View.Rules.Solo {
		best := make(chan string, 1)
		s.best = best
		go func() { best <- history.Load(s.ctx, s.opts.GamesDir).NewBest(saved) }()
	}
	return s.now.Failure()
}

func (s *visit) obey(line string) error {
	defer func() { s.renumbered, s.relinked = false, false }()
	if s.now.Can(engine.DoHere) { // whatever is typed shows that
		s.do(engine.Play(engine.DoHere))
	}
	typed := tidy(line)
	if s.calling {
		if s.calling = false; typed == "call" || typed == "yes" || typed == "y" {
			s.do(engine.Play(engine.DoCall))
			return nil
		}
		if s.say("Not called."); typed == "no" || typed == "n" {
			return nil
		}
	}
	switch c, rest, ok := lookUp(s.commands(), line); {
	case ok:
		return c.run(rest)
	case typed == "":
		s.sayNext()
	case numeric(line):
		return s.claim(line)
	case isFilter(s.numbers.deck, line):
		return s.sayMatching(line)
	default:
		s.unknown(s.commands(), line)
	}
	return nil
}

// do sends an action.
func (s *visit) do(action engine.Action) { s.session.Do(s.now.Intent(action)) }

var voice = model.Voice{How: func(verb engine.Verb) string { return "type " + wordFor(verb) }, Spoken: true}

// settled reports whether the table has come to rest after joining.
func (s *describer) settled() bool {
	v := s.now.View
	// With no address, the seats still empty are for bots that are sitting down.
	starting := v.Phase == engine.Lobby && v.Rules.Players > 0 && (len(v.Seats) >= v.Rules.Players || s.now.Addr == "")
	return s.now.Ready && v.Phase != engine.Dealing && !starting
}
