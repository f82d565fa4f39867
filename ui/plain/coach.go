package plain

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"time"

	"lanset/engine"
	"lanset/ui/internal/coach"
)

func (c *console) sayCoach(ctx context.Context) {
	trainer := coach.Load(ctx, c.opts.GamesDir)
	c.sayAll(strings.Join(append(trainer.Advice(), trainer.Progress()...), "\n"))
	c.say("Type drill for two minutes of such sets.")
}

func (c *console) drill(ctx context.Context) error {
	trainer := coach.Load(ctx, c.opts.GamesDir)
	c.say("Two minutes. Each board has one set: type its numbers, or skip. An empty line repeats the cards; back stops.")
	d := trainer.Drill(rand.Uint64(), time.Now())
	// The line that is being typed when the time is up is still read here, or it
	// would be taken for a command.
	var err error
	for err == nil && d.Left(time.Now()) > 0 {
		err = c.drillBoard(ctx, d)
	}
	if errors.Is(err, errQuit) {
		return err
	}
	summary, err := trainer.Finish(d, time.Now())
	c.sayAll(strings.Join(summary, "\n"))
	return err
}

// drillBoard returns once the board is solved or skipped, or the time is up.
func (c *console) drillBoard(ctx context.Context, d *coach.Drill) error {
	numbers := numbering{deck: engine.FullDeck}
	read := func() {
		c.sayf("In this set, %s.", d.Kind.Name)
		for _, card := range d.Board {
			c.say(numbers.line(card))
		}
	}
	for read(); ; {
		timed, cancel := context.WithTimeout(ctx, d.Left(time.Now()))
		line, err := await(timed, c.keyboard.next())
		cancel()
		if err != nil && ctx.Err() == nil && d.Left(time.Now()) == 0 {
			c.ring()
			_, _ = c.ask(ctx, "Time is up. Press Enter for your result.") // it is kept even if the input ends
			return nil
		}
		typed := words(line)
		if err = cmp.Or(err, stops(typed)); err != nil {
			return err
		}
		switch cards, err := numbers.parse(line, d.Board); {
		case len(typed) == 0:
			read()
		case typed[0] == "skip" || typed[0] == "s":
			c.sayf("It was %s.", numbers.list(d.Skip(time.Now())))
			return nil
		case err != nil:
			c.say(sentence(err.Error()))
		case len(cards) != 3:
			c.say("Type three numbers, or skip.")
		default:
			why := d.Pick(cards, time.Now())
			if c.say(cmp.Or(why, "Yes.")); why == "" {
				return nil
			}
		}
	}
}
