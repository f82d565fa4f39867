package ui

import (
	"cmp"
	"context"
	"errors"

	"github.com/gdamore/tcell/v2"

	"lanset/engine"
	"lanset/ui/internal/art"
	"lanset/ui/internal/history"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/play"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/shell"
)

// front joins the pages together.
type front struct {
	Options
	ctx  context.Context
	app  *shell.App
	home *home // nil when Run starts at a table
	// rules returns those of the table in view, for the help page.
	rules func() (engine.Rules, bool)
}

// Run shows the screens until the player quits or ctx ends, and restores the
// terminal. With Options.Start, it returns why that session could not go on.
func Run(ctx context.Context, opts Options) error {
	f, err := newFront(ctx, opts)
	if err != nil {
		if opts.Start != nil {
			err = errors.Join(err, opts.Start.Close())
		}
		return err
	}

	var failure error
	if opts.Start != nil {
		f.sit(opts.Start, func(err error) { failure = err })
	} else {
		f.home = &home{front: f}
		f.app.Push(f.home)
		f.welcome()
	}
	if problem := f.app.Settings.Problem(); problem != nil {
		f.app.Tell("The settings file has a mistake", problem.Error())
	}
	err = f.app.Run(ctx)
	return cmp.Or(failure, err)
}

func newFront(ctx context.Context, opts Options) (*front, error) {
	store := settings.Load(opts.SettingsFile)
	store.Override(func(s *settings.Settings) { s.Name, s.ASCII = cmp.Or(opts.Player, s.Name), opts.ASCII || s.ASCII })
	app, err := shell.New(opts.screen, store)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	f := &front{Options: opts, ctx: ctx, app: app}
	app.Help, app.Ending = f.help, stop
	return f, nil
}

func (f *front) player() string { return cmp.Or(f.app.Settings.Get().Name, f.DefaultPlayer, "player") }

// sit shows a session's table. left is called in the background once it has closed.
func (f *front) sit(session Session, left func(error)) {
	screen := play.New(f.app, session, play.Hooks{
		Settings: f.settings,
		Best:     func(path string) string { return history.Load(f.ctx, f.GamesDir).NewBest(path) },
		Left:     left,
	})
	f.rules = screen.Rules
	f.app.Push(screen)
}

func (f *front) settings() {
	preview := func(screen tcell.Screen, x, y, w, h int) {
		c := paint.New(screen, &f.app.Theme).Sub(x, y, w, h)
		drawSample(c, f.app.Look, f.app.Look.Fit((w-1)/len(sample), h))
	}
	f.app.PushPrimitive(settings.NewScreen(f.app.Settings, preview, f.app.Pop))
}

func (f *front) history() {
	f.app.PushPrimitive(history.NewScreen(f.GamesDir, f.app.Theme.ASCII, f.app.Redraw, f.app.Pop))
}

// sample is a set that differs in every feature, and so shows all of the art.
var sample = []engine.Card{0, 40, 80}

func drawSample(c paint.Canvas, look *art.Look, size art.Size) {
	c.Sub(0, 0, len(sample)*size.W+1, size.H).Fill(look.Table())
	for i, card := range sample {
		look.Draw(c.Sub(1+i*size.W, 0, size.W, size.H), size, card, art.Marks{})
	}
}
