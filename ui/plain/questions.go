package plain

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"lanset/engine"
	"lanset/ui"
	"lanset/ui/internal/model"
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

// AskToWait offers a latecomer to watch until the next game. It is for a terminal,
// before a front end starts.
func AskToWait(ctx context.Context, in io.Reader, out io.Writer) (yes bool, err error) {
	err = converse(ctx, in, out, ui.Options{}, func(ctx context.Context, c *console) (err error) {
		yes, err = c.askToWait(ctx)
		return err
	})
	return yes, err
}

func (c *console) askToWait(ctx context.Context) (bool, error) {
	c.say("That table's game of Tactical is under way, and has no seat until it ends.")
	line, err := c.ask(ctx, model.WatchAndWait+"? Press Enter for yes, or type no.")
	return err == nil && slices.Contains([]string{"", "y", "yes", "watch", "ok"}, strings.Join(words(line), " ")), err
}

func (c *console) nameless() bool { return c.opts.Player == "" && c.settings.Get().Name == "" }

func (c *console) nameQuestion() string {
	return "What is your name? Type it, or press Enter to be " + c.player() + "."
}

// keepName saves a name for later runs too. An empty one keeps the present name.
func (c *console) keepName(name string) {
	c.opts.Player = cmp.Or(engine.Clean(name, engine.MaxName), c.player())
	c.save(func(s *settings.Settings) { s.Name = c.opts.Player })
}

// onOrOff reads "on" or "off", and takes no word to mean otherwise.
func onOrOff(text string, otherwise bool) (on, ok bool) {
	on, ok = map[string]bool{"on": true, "off": false, "": otherwise}[strings.Join(words(text), " ")]
	return on, ok
}
