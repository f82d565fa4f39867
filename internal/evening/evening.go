// Package evening is the one reader of Set's transcripts. History, replays, traces,
// verify and a class's marks all start from what it gathers. Its Proof serves any game.
package evening

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/seats"
	"lanset/internal/smallfile"
)

// Proof is what a sound transcript of any game shows.
type Proof struct {
	consensus.Summary
	// Opened is the table's first ID. It gets another if fewer than a majority carry on.
	Opened consensus.ID
	Peers  []consensus.PeerInfo // all that ever joined
	// Hashes has the state's hash after each step.
	Hashes [][32]byte
	// Proved is the hash at the step that closed the epoch of the last finished game. It is
	// the same in every peer's file, whereas the chat and goodbyes after it are not.
	Proved [32]byte
	Notes  []string // what the protocol says of its peers

	proved int // games whose epoch has closed
}

// Add takes the next step, after which so many games are finished.
func (p *Proof) Add(step consensus.Step, finished int) {
	p.Opened, p.Peers, p.Hashes = cmp.Or(p.Opened, step.Table), step.Peers, append(p.Hashes, step.Hash)
	for _, note := range step.Notes {
		name := seats.Clean(step.Peers[note.Peer].Name, seats.MaxName)
		p.Notes = append(p.Notes, fmt.Sprintf("note at step %d: %s %s", step.Number, name, note.Text))
	}
	if opensEpoch := step.Peer < 0; opensEpoch && finished > p.proved {
		p.proved, p.Proved = finished, step.Hash
	}
}

// Evening is what a sound transcript of Set shows.
type Evening struct {
	Proof
	Games []Game      // there is at least one, if only a lobby
	Last  engine.View // the table at its last step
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
	var match *engine.Match
	var game Game // under way
	endGame := func() {
		game.View = match.View(engine.NoSeat, nil)
		e.Games, game.News = append(e.Games, game), nil
	}
	e.Summary, err = table.Replay(transcript, func(f table.Frame) {
		e.Add(f.Step, f.Match.Finished())
		match, game.News = f.Match, append(game.News, f.News...)
		game.Step, game.Split, game.at = f.Step.Number, f.Step.Table != e.Opened, max(game.at, f.Step.At)
		if match.Finished() > len(e.Games) {
			endGame()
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
