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

	"lanset/engine"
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
	return converse(ctx, in, out, opts, func(ctx context.Context, c *console) error {
		_ = c.tolerate(c.settings.Problem)
		if opts.Start != nil {
			return c.play(ctx, opts.Start)
		}
		return c.home(ctx)
	})
}

// converse runs talk on a console, until it returns or the output breaks.
func converse(ctx context.Context, in io.Reader, out io.Writer, opts ui.Options,
	talk func(context.Context, *console) error,
) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	c := &console{
		keyboard: newKeyboard(in), fail: cancel, meanwhile: func() {},
		opts: opts, settings: settings.Load(opts.SettingsFile),
	}
	c.out = outlet.New(ctx, out, func() { c.meanwhile() })
	err := talk(ctx, c)
	if errors.Is(err, errQuit) || errors.Is(err, errBack) {
		err = nil
	}
	return cmp.Or(err, c.broken)
}

// A console is the player's two streams. One goroutine uses it.
type console struct {
	out       io.Writer
	keyboard  *keyboard
	fail      context.CancelCauseFunc
	meanwhile func() // attends to the table while out is stuck
	broken    error  // why out cannot be written
	opts      ui.Options
	settings  *settings.Store
}

// say prints one line. All output comes through here, so nobody's text can
// move the cursor or pass for a line of its own.
func (c *console) say(text string) {
	if text = engine.Clean(text, maxSaid); text != "" {
		c.write(text + "\n")
	}
}

func (c *console) sayf(format string, args ...any) { c.say(fmt.Sprintf(format, args...)) }

// sayAll prints the program's own text of several lines.
func (c *console) sayAll(texts ...string) {
	for line := range strings.Lines(strings.Join(texts, "\n")) {
		c.say(line)
	}
}

// tolerate says what went wrong with a command, and returns only an error that unwinds.
func (c *console) tolerate(err error) error {
	if err == nil || errors.Is(err, errQuit) || errors.Is(err, errBack) {
		return err
	}
	c.sayAll(phrase.Sentence(err.Error()))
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
		c.fail(err)
	}
}

// ask prints a question and waits for the answer.
func (c *console) ask(ctx context.Context, question string) (string, error) {
	c.say(question)
	return await(ctx, c.keyboard.next())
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
