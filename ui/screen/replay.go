package screen

import (
	"context"

	"lanset/consensus/table"
	"lanset/internal/evening"
	"lanset/ui"
	"lanset/ui/internal/model"
	"lanset/ui/internal/play"
)

// Replay shows what evening.Moments returns on the table's own screen, until the viewer
// quits or ctx ends. It needs neither Options.Tables nor Options.Start.
func Replay(ctx context.Context, opts ui.Options, moments []table.Snapshot) error {
	_, err := run(ctx, opts, nil, func(f *front) { f.replay(moments) })
	return err
}

func (f *front) replay(moments []table.Snapshot) {
	f.seen = new(model.Of(moments[len(moments)-1]))
	play.ShowReplay(f.app, moments).OnClose = func() { f.seen = nil }
}

// reopen replays one game of a transcript in the history or, for game 0, shows its podium.
func (f *front) reopen(path string, game int) {
	f.wait("Opening the game", func(context.Context) (then, otherwise func()) {
		var moments []table.Snapshot
		transcript, err := evening.Load(path)
		if err == nil {
			moments, err = evening.Moments(transcript, game)
		}
		return func() {
			if err != nil {
				f.app.Tell("Cannot open this game", err.Error())
			} else if game > 0 {
				f.replay(moments)
			} else {
				play.ShowScoreboard(f.app, moments[len(moments)-1])
			}
		}, func() {}
	})
}
