package screen

import (
	"context"
	"errors"
	"slices"

	"github.com/gdamore/tcell/v2"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui"
	"lanset/ui/internal/history"
	"lanset/ui/internal/play"
	"lanset/ui/internal/shell"
)

// Replay is a saved table, ready to be stepped through.
type Replay struct{ recording play.Recording }

// NewReplay checks a transcript. Its last game need not be finished.
func NewReplay(transcript []byte) (*Replay, error) {
	recording, err := record(transcript)
	if err != nil {
		return nil, err
	}
	return &Replay{recording}, nil
}

// Run shows the replay on the table's own screen until the viewer quits or ctx
// ends. It needs neither Options.Tables nor Options.Start.
func (r *Replay) Run(ctx context.Context, opts ui.Options) error { return r.run(ctx, opts, nil) }

func (r *Replay) run(ctx context.Context, opts ui.Options, terminal tcell.Screen) error {
	f, err := newFront(ctx, opts, terminal)
	if err != nil {
		return err
	}
	f.showReplay(r.recording)
	return f.app.Run(ctx)
}

func (f *front) showReplay(recording play.Recording) {
	play.ShowReplay(f.app, recording)
	f.rules = func() (engine.Rules, bool) { return recording.Steps[len(recording.Steps)-1].View.Rules, true }
	f.app.Top().OnClose = func() { f.rules = nil }
}

// replay opens one game of a transcript in the history. Checking it takes a moment.
func (f *front) replay(path string, game int) {
	box := f.app.Ask(shell.Menu{Text: "Opening the replay…", Items: []shell.Item{{Name: "Cancel"}}})
	cancelled := false
	box.OnClose = func() { cancelled = true }
	f.app.Go(func() {
		var recording play.Recording
		transcript, err := history.ReadTranscript(path)
		if err == nil {
			recording, err = record(transcript)
		}
		recording.Steps = slices.DeleteFunc(recording.Steps, func(step play.Step) bool { return step.View.Game != game })
		if err == nil && len(recording.Steps) == 0 {
			err = errors.New("its transcript has been replaced")
		}
		f.app.Post(func() {
			if cancelled {
				return
			}
			if box.Close(); err != nil {
				f.app.Tell("Cannot replay this game", err.Error())
			} else {
				f.showReplay(recording)
			}
		})
	})
}

// record keeps the steps that a spectator would notice. Most are the protocol's
// own, such as reveals.
func record(transcript []byte) (play.Recording, error) {
	var r play.Recording
	summary, err := table.Replay(transcript, func(frame table.Frame) {
		r.News = append(r.News, frame.News...)
		step := play.Step{Heard: len(r.News)}
		step.View, step.Clock = frame.Match.View(engine.NoSeat, nil), frame.Step.At
		if n := len(r.Steps); n > 0 {
			last := &r.Steps[n-1]
			if last.Heard == step.Heard && last.View.Phase == step.View.Phase && last.View.Race == step.View.Race {
				return
			}
			// A move and the deal that answers it are one step.
			if last.View.Phase == engine.Dealing {
				r.Steps = r.Steps[:n-1]
			}
		}
		r.Steps = append(r.Steps, step)
	})
	if err != nil && !errors.Is(err, table.ErrUnfinished) {
		return r, err
	}
	if r.Name = summary.Name; len(r.Steps) == 0 {
		return r, errors.New("the transcript holds no steps")
	}
	return r, nil
}
