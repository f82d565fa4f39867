// Package evening is the one reader of Set's transcripts. History, replays, traces,
// verify and a class's marks all start from what it gathers.
package evening

import (
	"errors"
	"fmt"
	"time"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/seats"
	"lanset/internal/smallfile"
)

// Evening is what a sound transcript shows.
type Evening struct {
	consensus.Summary
	// Opened is the table's first ID. It gets another if fewer than a majority carry on.
	Opened consensus.ID
	Games  []Game               // there is at least one, if only a lobby
	Last   engine.View          // the table at its last step
	Peers  []consensus.PeerInfo // all that ever joined
	// Hashes has the state's hash after each step.
	Hashes [][32]byte
	// Proved is the hash at the step that closed the epoch of the last finished game. It is
	// the same in every peer's file, whereas the chat and goodbyes after it are not.
	Proved [32]byte
	Notes  []string // what the protocol says of its peers
}

// Game is one game as it ended, or as it last stood.
type Game struct {
	View  engine.View
	News  []engine.News // since the game before it ended
	Step  int
	Ended time.Time // by the keeper's clock
	// Split is set if fewer than a majority had carried on by then.
	Split bool

	at time.Duration // the latest time of any step so far
}

// Unfinished reports whether the transcript stops before the end of its last game.
func (e Evening) Unfinished() bool { return e.Last.Result == nil }

// Read checks a transcript by playing it. It calls visit, if given one, after each step.
func Read(transcript []byte, visit func(table.Frame)) (e Evening, err error) {
	var (
		match  *engine.Match
		game   Game // under way
		proved int  // games whose epoch has closed
	)
	endGame := func() {
		game.View = match.View(engine.NoSeat, nil)
		e.Games, game.News = append(e.Games, game), nil
	}
	e.Summary, err = table.Replay(transcript, func(f table.Frame) {
		step := f.Step
		if match == nil {
			e.Opened = step.Table
		}
		match, e.Peers = f.Match, step.Peers
		e.Hashes, game.News = append(e.Hashes, step.Hash), append(game.News, f.News...)
		game.Step, game.Split, game.at = step.Number, step.Table != e.Opened, max(game.at, step.At)
		for _, note := range step.Notes {
			name := seats.Clean(step.Peers[note.Peer].Name, seats.MaxName)
			e.Notes = append(e.Notes, fmt.Sprintf("note at step %d: %s %s", step.Number, name, note.Text))
		}
		if match.Finished() > len(e.Games) {
			endGame()
		}
		if opensEpoch := step.Peer < 0; opensEpoch && match.Finished() > proved {
			proved, e.Proved = match.Finished(), step.Hash
		}
		if visit != nil {
			visit(f)
		}
	})
	if err != nil && !errors.Is(err, table.ErrUnfinished) {
		return Evening{}, err
	}
	if e.Last = match.View(engine.NoSeat, nil); e.Unfinished() {
		endGame()
	}
	for i, g := range e.Games {
		e.Games[i].Ended = e.Saved.Add(g.at - game.at).UTC()
	}
	return e, nil
}

// Load reads a transcript's file.
func Load(path string) ([]byte, error) {
	data, err := smallfile.Read(path, smallfile.MaxTranscript)
	if err != nil {
		return nil, fmt.Errorf("cannot read the transcript: %w", err)
	}
	return data, nil
}
