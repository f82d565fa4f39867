// Package plain is lanset line by line, for screen readers and braille
// displays. It names cards in words, never moves the cursor, and says only
// what has changed.
package plain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"lanset/consensus/table"
	"lanset/engine/seats"
	"lanset/ui"
	"lanset/ui/internal/outlet"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/settings"
)

// maxSaid, in characters, bounds a line of output.
const maxSaid = 2000

var (
	// errQuit unwinds to Run when the player quits or the input ends.
	errQuit = errors.New("quit")
	// errBack ends a table, a lesson, a drill or a replay.
	errBack = errors.New("back")
)

// Run plays until the player quits, in ends, or ctx ends. As with ui.Run, it
// starts at the home menu unless opts.Start is set, and closes every Session.
func Run(ctx context.Context, in io.Reader, out io.Writer, opts ui.Options) error {
	return converse(ctx, in, out, opts, func(c *console) error {
		_ = c.tolerate(c.settings.Problem)
		if opts.Start != nil {
			return c.play(opts.Start)
		}
		return (&menu{console: c}).run()
	})
}

// converse runs talk on a console, until it returns or the output breaks.
func converse(ctx context.Context, in io.Reader, out io.Writer, opts ui.Options, talk func(*console) error) error {
	c := &console{keyboard: newKeyboard(in), opts: opts, settings: settings.Load(opts.SettingsFile)}
	c.ctx, c.hangUp = context.WithCancel(ctx)
	defer c.hangUp()
	c.out = outlet.New(c.ctx, out, func() {
		if c.session != nil {
			c.session.Shown(c.session.Snapshot().View.Race)
		}
	})
	if err := talk(c); !unwinds(err) {
		return cmp.Or(err, c.broken)
	}
	return c.broken
}

func unwinds(err error) bool { return errors.Is(err, errQuit) || errors.Is(err, errBack) }

// A console is one conversation over the player's two streams. One goroutine uses it.
type console struct {
	ctx      context.Context
	hangUp   func()
	out      io.Writer
	keyboard *keyboard
	session  table.Session // nil away from a table
	broken   error         // why out cannot be written
	opts     ui.Options
	settings *settings.Store
}

// say prints each text that is not empty on a line of its own. All output comes through
// here, so nobody's text can move the cursor or pass for a line of its own.
func (c *console) say(texts ...string) {
	for _, text := range texts {
		if text = seats.Clean(text, maxSaid); text != "" {
			c.write(text + "\n")
		}
	}
}

func (c *console) sayf(format string, args ...any) { c.say(fmt.Sprintf(format, args...)) }

// sayLines prints the program's own text of several lines.
func (c *console) sayLines(text string) { c.say(strings.Split(text, "\n")...) }

// tolerate says what went wrong with a command, and returns only an error that unwinds.
func (c *console) tolerate(err error) error {
	if err == nil || unwinds(err) {
		return err
	}
	c.sayLines(phrase.Sentence(err.Error()))
	return nil
}

func (c *console) ring() {
	if c.settings.On(settings.Bell) {
		c.write("\a")
	}
}

func (c *console) write(text string) {
	if _, err := io.WriteString(c.out, text); err != nil && c.broken == nil {
		c.broken = fmt.Errorf("cannot print: %w", err)
		c.hangUp()
	}
}

// ask prints a question and waits for the answer.
func (c *console) ask(question string) (string, error) {
	c.say(question)
	return await(c.ctx, c.keyboard.next())
}

func await(ctx context.Context, lines <-chan string) (string, error) {
	select {
	case line, ok := <-lines:
		if ok {
			return line, nil
		}
	case <-ctx.Done():
	}
	return "", errQuit
}
