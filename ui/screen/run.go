// Package screen is the full-screen front end. It draws table.Snapshot and sends
// table.Intent.
package screen

import (
	"cmp"
	"context"
	"errors"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui"
	"lanset/ui/internal/history"
	historyscreen "lanset/ui/internal/history/screen"
	"lanset/ui/internal/play"
	"lanset/ui/internal/settings"
	settingsscreen "lanset/ui/internal/settings/screen"
	"lanset/ui/internal/shell"
)

// front joins the pages together.
type front struct {
	ui.Options
	ctx     context.Context
	app     *shell.App
	helping *shell.View // the help, when it was last opened
	// rules returns those of the table in view, for the help page.
	rules func() (engine.Rules, bool)
}

// Run shows the screens until the player quits or ctx ends, and restores the
// terminal. With Options.Start, it returns why that session could not go on.
func Run(ctx context.Context, opts ui.Options) error { return run(ctx, opts, nil) }

// run draws on terminal, or on the real one if that is nil.
func run(ctx context.Context, opts ui.Options, terminal tcell.Screen) error {
	f, err := newFront(ctx, opts, terminal)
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
		f.showHome().welcome()
	}
	if problem := f.app.Settings.Problem(); problem != nil {
		f.app.Tell("The settings file has a mistake", problem.Error())
	}
	err = f.app.Run(ctx)
	return cmp.Or(failure, err)
}

func newFront(ctx context.Context, opts ui.Options, terminal tcell.Screen) (*front, error) {
	store := settings.Load(opts.SettingsFile)
	store.Override(func(s *settings.Settings) { s.Name, s.ASCII = cmp.Or(opts.Player, s.Name), opts.ASCII || s.ASCII })
	app, err := shell.New(terminal, store)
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
func (f *front) sit(session table.Session, left func(error)) {
	screen := play.Show(f.app, session, play.Hooks{
		Settings: f.settings,
		Best:     func(path string) string { return history.Load(f.ctx, f.GamesDir).NewBest(path) },
		Left:     left,
		Introduction: func(rules engine.Rules) *shell.Menu {
			return f.introduction(rules, shell.Item{Name: "Back to the table"})
		},
	})
	f.rules = screen.Rules
}

func (f *front) settings() { settingsscreen.Show(f.app, f.sample(false)) }

func (f *front) history() {
	historyscreen.Show(f.app, func(ctx context.Context) *history.History { return history.Load(ctx, f.GamesDir) }, f.replay)
}

// sample draws a set that differs in every feature, and so shows all of the art.
func (f *front) sample(atRight bool) tview.Primitive {
	return f.app.Cards(func() []engine.Card { return []engine.Card{0, 40, 80} }, atRight)
}
