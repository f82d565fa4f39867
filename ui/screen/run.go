// Package screen is the full-screen front end. It draws table.Snapshot and sends
// table.Intent.
package screen

import (
	"cmp"
	"context"
	"errors"

	"github.com/gdamore/tcell/v2"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui"
	"lanset/ui/internal/coach"
	"lanset/ui/internal/history"
	historyscreen "lanset/ui/internal/history/screen"
	"lanset/ui/internal/learn"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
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
	ending  Ending
	failure error        // why Options.Start could not go on
	helping *shell.View  // the help, when it was last opened
	seen    *model.Table // the table in view, for the help page
}

// Ending is what is left to do once the terminal has been restored.
type Ending struct {
	Podium []string // of the last table, to print
	Class  *Class   // to open, if the player asked for one
}

// Class describes a class to open. Its Setup has no bots.
type Class struct {
	ui.Setup
	Size   int
	Phones bool
}

// Run shows the screens until the player quits or ctx ends, and restores the
// terminal. With Options.Start, it returns why that session could not go on.
func Run(ctx context.Context, opts ui.Options) (Ending, error) {
	return run(ctx, opts, nil, (*front).begin)
}

// run draws on terminal, or on the real one if that is nil. begin shows the first view.
func run(ctx context.Context, opts ui.Options, terminal tcell.Screen, begin func(*front)) (Ending, error) {
	store := settings.Load(opts.SettingsFile)
	store.Override(settings.Name, opts.Player)
	store.Override(settings.ASCII, phrase.If(opts.ASCII, settings.On))
	app, err := shell.New(terminal, store)
	if err != nil {
		if opts.Start != nil {
			err = errors.Join(err, opts.Start.Close())
		}
		return Ending{}, err
	}
	work, stop := context.WithCancel(ctx)
	f := &front{Options: opts, ctx: work, app: app}
	app.Help, app.Ending = f.help, stop
	begin(f)
	err = app.Run(ctx)
	return f.ending, cmp.Or(f.failure, err)
}

func (f *front) begin() {
	if f.Start != nil {
		f.sit(f.Start, func(last model.Table, err error) { f.ending.Podium, f.failure = last.Podium(), err })
	} else {
		f.showHome().welcome()
	}
	if problem := f.app.Settings.Problem; problem != nil {
		f.app.Tell("The settings file has a mistake", problem.Error())
	}
}

// wait shows a box while work runs in the background. Its then runs on the App's goroutine,
// unless the player has cancelled: in that case its otherwise runs, in the background.
func (f *front) wait(what string, work func(context.Context) (then, otherwise func())) {
	ctx, cancel := context.WithCancel(f.ctx)
	box := f.app.Ask(shell.Menu{Text: what + "…", Items: []shell.Item{{Name: "Cancel"}}})
	box.OnClose = cancel
	f.app.Go(func() {
		then, otherwise := work(ctx)
		posted := f.app.Post(func() {
			if ctx.Err() != nil {
				f.app.Go(otherwise)
				return
			}
			box.Close()
			then()
		})
		if !posted {
			otherwise()
		}
	})
}

func (f *front) player() string {
	return cmp.Or(f.app.Settings.Get(settings.Name), f.DefaultPlayer, "player")
}

// sit shows a session's table. left is called in the background once it has closed.
func (f *front) sit(session table.Session, left func(model.Table, error)) {
	f.seen = play.Show(f.app, session, play.Hooks{
		Settings: f.settings,
		Best:     func(path string) string { return history.Load(f.ctx, f.GamesDir).NewBest(path) },
		Left:     left,
		Introduction: func(rules engine.Rules) *shell.Menu {
			return f.introduction(rules, shell.Item{Name: "Back to the table"})
		},
	})
}

func (f *front) settings() {
	settingsscreen.Show(f.app, func(c paint.Canvas) { f.app.Look.DrawFitted(c, sample) })
}

func (f *front) history() {
	load := func(ctx context.Context) *history.History { return history.Load(ctx, f.GamesDir) }
	historyscreen.Show(f.app, load, f.reopen)
}

// sample is a set that differs in every feature, and so shows all of the art.
var sample = []engine.Card{0, 40, 80}

func (f *front) coach() {
	f.wait("Reading your games", func(ctx context.Context) (then, otherwise func()) {
		trainer := coach.Load(ctx, f.GamesDir)
		return func() { learn.ShowCoach(f.app, trainer) }, func() {}
	})
}
