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
	"lanset/internal/smallfile"
)

// Evening is what a sound transcript shows.
type Evening struct {
	consensus.Summary
	Opened consensus.ID // the table's ID before any split
	Games  []Game       // there is at least one, if only a lobby
	Last   engine.View  // the table at its last step
	// Keys has the key that signs for each seat, as of the last step.
	Keys  []consensus.Key
	Peers []consensus.PeerInfo // all that ever joined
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

	at time.Duration
}

// Split reports whether fewer than a majority carried on at any time.
func (e Evening) Split() bool { return e.ID != e.Opened }

// Unfinished reports whether the transcript stops before the end of its last game.
func (e Evening) Unfinished() bool { return e.Last.Result == nil }

// Read checks a transcript by playing it. It calls visit, if given one, after each step.
func Read(transcript []byte, visit func(table.Frame)) (Evening, error) {
	var r reader
	summary, err := table.Replay(transcript, func(f table.Frame) {
		r.add(f)
		if visit != nil {
			visit(f)
		}
	})
	if err != nil && !errors.Is(err, table.ErrUnfinished) {
		return Evening{}, err
	}
	r.Summary, r.Last = summary, r.frame.Match.View(engine.NoSeat, nil)
	if r.Unfinished() {
		r.endGame()
	}
	for i, g := range r.Games {
		r.Games[i].Ended = summary.Saved.Add(g.at - r.clock).UTC()
	}
	r.Peers = r.frame.Step.Peers
	for _, seat := range r.Last.Seats {
		r.Keys = append(r.Keys, r.Peers[seat.Peer].Key)
	}
	return r.Evening, nil
}

type reader struct {
	Evening
	frame  table.Frame   // the latest
	clock  time.Duration // the latest time of any step
	news   []engine.News // of the game under way
	proved int           // games whose epoch has closed
}

func (r *reader) add(f table.Frame) {
	step := f.Step
	if r.Hashes == nil {
		r.Opened = step.Table
	}
	r.frame, r.clock = f, max(r.clock, step.At)
	r.Hashes, r.news = append(r.Hashes, step.Hash), append(r.news, f.News...)
	for _, note := range step.Notes {
		name := engine.Clean(step.Peers[note.Peer].Name, engine.MaxName)
		r.Notes = append(r.Notes, fmt.Sprintf("note at step %d: %s %s", step.Number, name, note.Text))
	}
	finished := f.Match.Finished()
	if finished > len(r.Games) {
		r.endGame()
	}
	if opensEpoch := step.Peer < 0; opensEpoch && finished > r.proved {
		r.proved, r.Proved = finished, step.Hash
	}
}

func (r *reader) endGame() {
	step, view := r.frame.Step, r.frame.Match.View(engine.NoSeat, nil)
	r.Games = append(r.Games,
		Game{View: view, News: r.news, Step: step.Number, Split: step.Table != r.Opened, at: r.clock})
	r.news = nil
}

// Load reads a transcript's file.
func Load(path string) ([]byte, error) {
	data, err := smallfile.Read(path, smallfile.MaxTranscript)
	if err != nil {
		return nil, fmt.Errorf("cannot read the transcript: %w", err)
	}
	return data, nil
}
