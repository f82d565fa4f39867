package plain

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui"
	"lanset/ui/internal/settings"
)

// AskName asks for the player's name if neither opts nor the settings have one,
// and saves the answer. It is for a terminal, before a front end starts. It returns
// the name to play under, which is empty if the player gave up.
func AskName(ctx context.Context, in io.Reader, out io.Writer, opts ui.Options) (name string, err error) {
	err = converse(ctx, in, out, opts, func(ctx context.Context, c *console) error {
		if c.nameless() {
			line, err := c.ask(ctx, c.nameQuestion())
			if err != nil {
				return err
			}
			c.keepName(line)
		}
		name = c.player()
		return nil
	})
	return name, err
}

var errNotJoined = errors.New("not joined")

// Enter joins a table, asking whatever that takes. It is for use before a front end starts.
func Enter(ctx context.Context, in io.Reader, out io.Writer, opts ui.Options, v ui.Visit) (s table.Session, err error) {
	broken := converse(ctx, in, out, opts, func(ctx context.Context, c *console) error {
		s, err = c.enter(ctx, v)
		return nil
	})
	if errors.Is(err, errQuit) {
		err = errNotJoined
	}
	return s, cmp.Or(err, broken)
}

func (c *console) enter(ctx context.Context, visit ui.Visit) (table.Session, error) {
	for {
		session, err := c.opts.Tables.Join(ctx, visit)
		question := visit.Question(err)
		if question == nil {
			return session, err
		}
		next, err := c.answer(ctx, *question, visit)
		if next == nil {
			return nil, cmp.Or(err, errNotJoined)
		}
		visit = *next
	}
}

// answer returns the visit to try next, or nil if the player gives up.
func (c *console) answer(ctx context.Context, q ui.Question, visit ui.Visit) (next *ui.Visit, err error) {
	if q.Answers == nil {
		if visit.Password, err = c.askPassword(ctx, q.Text); visit.Password == "" {
			return nil, err
		}
		return &visit, nil
	}
	c.sayAll(q.Text, "Press Enter for: "+q.Answers[0].Label+".")
	line, err := c.ask(ctx, "Or type no for: "+q.Answers[1].Label+".")
	switch {
	case err != nil:
		return nil, err
	case slices.Contains([]string{"", "y", "yes", "watch", "ok"}, strings.Join(words(line), " ")):
		return q.Answers[0].Visit, nil
	}
	return q.Answers[1].Visit, nil
}

// askPassword is ask with no echo.
func (c *console) askPassword(ctx context.Context, question string) (string, error) {
	c.say(question + " An empty line goes back.")
	line, restore := c.keyboard.secret()
	defer restore()
	return await(ctx, line)
}

func (c *console) nameless() bool { return c.opts.Player == "" && c.settings.Get(settings.Name) == "" }

func (c *console) nameQuestion() string {
	return "What is your name? Type it, or press Enter to be " + c.player() + "."
}

// keepName saves a name for later runs too. An empty one keeps the present name.
func (c *console) keepName(name string) {
	c.opts.Player = cmp.Or(engine.Clean(name, engine.MaxName), c.player())
	_ = c.tolerate(c.settings.Set(settings.Name, c.opts.Player))
}

// onOrOff reads "on" or "off", and takes no word to mean otherwise.
func onOrOff(text string, otherwise bool) (bool, error) {
	on, ok := map[string]bool{"on": true, "off": false, "": otherwise}[strings.Join(words(text), " ")]
	if !ok {
		return false, errUsage
	}
	return on, nil
}
