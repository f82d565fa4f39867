package plain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"lanset/engine"
	"lanset/ui/internal/coach"
	"lanset/ui/internal/lesson"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
)

// listen waits for a line, and returns its words. The error says if they end a lesson, a drill or a replay.
func (c *console) listen(ctx context.Context) (string, error) {
	line, err := await(ctx, c.keyboard.next())
	line = tidy(line)
	return line, cmp.Or(err, map[string]error{
		"quit": errQuit, "exit": errQuit, "back": errBack, "stop": errBack, "leave": errBack, "home": errBack,
	}[line])
}

func (m *menu) learn(name string) error {
	l, err := m.teach(name, lesson.All()[0])
	if err == nil {
		m.sayf("Type bots easy %s to try it, or practice to play alone with hints.", l.Rules.Way().ID)
	}
	return err
}

// learn teaches the table's mode. The next game waits meanwhile, and so does one with nobody else in it.
func (s *visit) learn(name string) error {
	if s.now.Can(engine.DoBusy) {
		s.do(engine.Action{Verb: engine.DoBusy, On: true})
		defer s.do(engine.Play(engine.DoBusy))
	}
	if s.now.Addr == "" && s.now.View.Phase != engine.Paused && s.now.Can(engine.DoPause) {
		s.do(engine.Play(engine.DoPause))
		defer s.do(engine.Play(engine.DoPause))
	}
	usual, _ := lesson.For(s.now.View.Next)
	if _, err := s.teach(name, usual); err != nil && !errors.Is(err, errBack) {
		return err
	}
	s.say("Back at the table. Type board to hear its cards.")
	return nil
}

// teach gives the lesson of the way to play that is named, or else the usual one.
func (c *console) teach(name string, l lesson.Lesson) (lesson.Lesson, error) {
	if name != "" {
		setup, err := parseSetup(hosted, strings.TrimPrefix(strings.ToLower(name), "set"))
		if err != nil {
			return l, errors.New("type learn alone, or with one of the names that modes reads")
		}
		l, _ = lesson.For(setup.Rules)
	}
	for _, step := range l.Steps {
		if err := c.exercise(c.ctx, step, step.Judge, nil); err != nil {
			return l, err
		}
	}
	c.say(l.Ending)
	return l, nil
}

// exercise returns nil once judge finds no mistake in an answer. With a skip, the player may ask for that.
func (c *console) exercise(ctx context.Context, step lesson.Step,
	judge func([]engine.Card) string, skip func() []engine.Card,
) error {
	numbers, given := numbering{deck: step.Rules.PlayedDeck()}, step.Board[:step.Given]
	wanted := fmt.Sprintf("Type the numbers of the %d cards, with spaces", step.Pick)
	if step.Pick == step.Given+1 {
		wanted = "Type the card's number"
	}
	read := func() {
		c.say(step.Text)
		for i, cards := range [][]engine.Card{step.Board, step.Hand, step.Chain} {
			if len(cards) > 0 && len(step.Hand)+len(step.Chain) > 0 {
				c.say([]string{"Board:", "Your hand:", "Chain:"}[i])
			}
			c.say(numbers.lines(model.FaceUp(cards), nil)...)
		}
	}
	read()
	if skip == nil {
		c.say(wanted + ". An empty line repeats the cards; back stops.")
	}
	for {
		line, err := c.listen(ctx)
		if err != nil {
			return err
		}
		cards, err := numbers.parse(strings.TrimPrefix(line, "d "), numbers.cards)
		cards = slices.Concat(given, model.Without(cards, given))
		switch {
		case line == "":
			read()
		case skip != nil && (line == "skip" || line == "s"):
			c.sayf("It was %s.", numbers.list(skip()))
			return nil
		case err != nil:
			c.sayf("%s %s, or back.", phrase.Sentence(err.Error()), wanted)
		case len(cards) != step.Pick:
			c.say(wanted + ".")
		default:
			if mistake := judge(cards); mistake != "" {
				c.say(mistake + " Try again.")
				continue
			}
			c.say(step.Praise)
			return nil
		}
	}
}

func (c *console) sayCoach() {
	trainer := coach.Load(c.ctx, c.opts.GamesDir)
	c.say(append(trainer.Advice, trainer.Progress()...)...)
	c.say("Type drill for two minutes of such sets.")
}

func (c *console) drill(string) (err error) {
	trainer := coach.Load(c.ctx, c.opts.GamesDir)
	c.say("Two minutes. Each board has one set: type its numbers, or skip. An empty line repeats the cards; back stops.")
	d := trainer.Drill(rand.Uint64())
	timed, cancel := context.WithTimeout(c.ctx, coach.Length)
	defer cancel()
	for err == nil {
		err = c.exercise(timed, d.Step, d.Pick, d.Skip)
	}
	if d.Left() == 0 {
		c.ring()
		// The line that is being typed is read here, or it would be taken for a command.
		_, _ = c.ask("Time is up. Press Enter for your result.") // it is kept even if the input ends
	} else if errors.Is(err, errQuit) {
		return err
	}
	summary, err := trainer.Finish(d)
	c.say(summary...)
	return err
}
