package plain

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"lanset/consensus/table"
	"lanset/engine/seats"
	"lanset/ui"
	"lanset/ui/internal/settings"
)

// AskName asks for the player's name if neither opts nor the settings have one,
// and saves the answer. It is for a terminal, before a front end starts. It returns
// the name to play under, which is empty if the player gave up.
func AskName(ctx context.Context, in io.Reader, out io.Writer, opts ui.Options) (name string, err error) {
	err = converse(ctx, in, out, opts, func(c *console) error {
		if c.nameless() {
			line, err := c.askName("")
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
	broken := converse(ctx, in, out, opts, func(c *console) error {
		s, err = c.enter(v)
		return nil
	})
	if errors.Is(err, errQuit) {
		err = errNotJoined
	}
	return s, cmp.Or(err, broken)
}

func (c *console) enter(visit ui.Visit) (table.Session, error) {
	for {
		session, err := c.opts.Tables.Join(c.ctx, visit)
		q, next := visit.Question(err), &visit
		switch {
		case q == nil:
			return session, err
		case q.Answers == nil:
			visit.Password, err = c.askPassword(q.Text, errNotJoined)
		default:
			var line string
			c.say(q.Text, "Press Enter for: "+q.Answers[0].Label+".")
			line, err = c.ask("Or type no for: " + q.Answers[1].Label + ".")
			if next = q.Answers[1].Visit; slices.Contains([]string{"", "y", "yes", "watch", "ok"}, tidy(line)) {
				next = q.Answers[0].Visit
			}
		}
		if err != nil || next == nil {
			return nil, cmp.Or(err, errNotJoined)
		}
		visit = *next
	}
}

// askPassword is ask with no echo. For an empty answer it returns none.
func (c *console) askPassword(question string, none error) (string, error) {
	c.say(question + " An empty line goes back.")
	line, restore := c.keyboard.secret()
	defer restore()
	password, err := await(c.ctx, line)
	if password == "" {
		return "", cmp.Or(err, none)
	}
	return password, nil
}

func (c *console) player() string {
	return cmp.Or(c.opts.Player, c.settings.Get(settings.Name), c.opts.DefaultPlayer)
}

func (c *console) nameless() bool { return c.opts.Player == "" && c.settings.Get(settings.Name) == "" }

func (c *console) askName(greeting string) (string, error) {
	return c.ask(greeting + "What is your name? Type it, or press Enter to be " + c.player() + ".")
}

// keepName saves a name for later runs too. An empty one keeps the present name.
func (c *console) keepName(name string) {
	c.opts.Player = cmp.Or(seats.Clean(name, seats.MaxName), c.player())
	_ = c.tolerate(c.settings.Set(settings.Name, c.opts.Player))
}

// onOrOff reads "on" or "off", and takes no word to mean otherwise.
func onOrOff(text string, otherwise bool) (bool, error) {
	on, ok := map[string]bool{"on": true, "off": false, "": otherwise}[tidy(text)]
	if !ok {
		return false, errUsage
	}
	return on, nil
}
