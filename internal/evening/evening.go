// Package evening gathers the games that a transcript of Set holds.
package evening

import (
	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/engine"
)

// Evening is what a transcript shows.
type Evening struct {
	consensus.Summary
	// Opened is the table's ID before any split.
	Opened consensus.ID
	Games  []Game
	// Keys has the key that signs for each seat, as of the last step.
	Keys []consensus.Key
}

// Game is one game as it ended, or as it last stood.
type Game struct {
	View engine.View
	Step int
	// Split is set if fewer than a majority had carried on by then.
	Split bool
}

// Read is table.Replay, which calls visit if it is not nil. With table.ErrUnfinished
// the Evening is whole.
func Read(transcript []byte, visit func(table.Frame)) (e Evening, err error) {
	summary, err := table.Replay(transcript, func(f table.Frame) {
		e.add(f)
		if visit != nil {
			visit(f)
		}
	})
	e.Summary = summary
	return e, err
}

// Split reports whether fewer than a majority carried on at any time.
func (e *Evening) Split() bool { return e.ID != e.Opened }

func (e *Evening) add(f table.Frame) {
	if len(e.Games) == 0 {
		e.Opened = f.Step.Table
	}
	game := Game{View: f.Match.View(engine.NoSeat, nil), Step: f.Step.Number, Split: f.Step.Table != e.Opened}
	switch last := len(e.Games) - 1; {
	case last < 0 || e.Games[last].View.Game != game.View.Game:
		e.Games = append(e.Games, game)
	case e.Games[last].View.Result == nil:
		e.Games[last] = game
	}
	e.Keys = e.Keys[:0]
	for _, seat := range game.View.Seats {
		e.Keys = append(e.Keys, f.Step.Peers[seat.Peer].Key)
	}
}
