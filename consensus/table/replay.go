package table

import (
	"errors"
	"fmt"

	"lanset/consensus"
	"lanset/engine"
	"lanset/engine/game"
)

// Frame is one final change, and the game after it.
type Frame struct {
	Step  consensus.Step
	News  []engine.News
	Match *engine.Match // to read, and only during the call
}

// ErrUnfinished is returned for a transcript whose last game did not end.
var ErrUnfinished = errors.New("the game is unfinished")

// Replay checks a transcript by playing it, and calls visit, if given one, after
// each step. With ErrUnfinished all else was sound, and the Summary is whole.
func Replay(transcript []byte, visit func(Frame)) (consensus.Summary, error) {
	r := reader{visit: visit}
	summary, err := consensus.Verify(transcript, r.newGame, r.step)
	if err == nil && r.match.View(engine.NoSeat, nil).Phase != engine.Over {
		err = ErrUnfinished
	}
	return summary, err
}

// reader turns the steps of a log into frames.
type reader struct {
	match *engine.Match
	visit func(Frame)
	// The first epoch to begin after a game proves it.
	proved     int // games
	provedHash [32]byte
}

func (r *reader) newGame(setup []byte) (game.Machine, error) {
	rules, err := engine.DecodeRules(setup)
	if err == nil {
		r.match, err = engine.New(rules)
	}
	if err != nil {
		return nil, fmt.Errorf("the table's rules: %w", err)
	}
	return r.match, nil
}

func (r *reader) step(step consensus.Step) {
	if step.Peer < 0 && r.match.Finished() != r.proved {
		r.proved, r.provedHash = r.match.Finished(), step.Hash
	}
	news := r.match.TakeNews()
	for _, note := range step.Notes {
		item := engine.News{Kind: engine.Notice, At: step.At, Seat: engine.NoSeat, Name: engine.Clean(step.Peers[note.Peer].Name, engine.MaxName)}
		if seats := r.match.Seats(note.Peer); len(seats) > 0 {
			item.Seat, item.Name = seats[0], r.match.View(engine.NoSeat, nil).Seats[seats[0]].Name
		}
		item.Text = item.Name + " " + note.Text
		news = append(news, item)
	}
	if r.visit != nil {
		r.visit(Frame{Step: step, News: news, Match: r.match})
	}
}
