package ui

import (
	"context"
	"errors"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/play"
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
func (r *Replay) Run(ctx context.Context, opts Options) error {
	f, err := newFront(ctx, opts)
	if err != nil {
		return err
	}
	f.rules = func() (engine.Rules, bool) { return r.recording.Steps[0].View.Rules, true }
	play.ShowReplay(f.app, r.recording)
	return f.app.Run(ctx)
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
