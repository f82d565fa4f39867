package table

import (
	"errors"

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
	var last *engine.Match
	summary, err := Game(Options{OnFrame: visit}).Verify(transcript, func(_ consensus.Step, m game.Machine) {
		last = m.(*engine.Match)
	})
	if err == nil && (last == nil || last.View(engine.NoSeat, nil).Phase != engine.Over) {
		err = ErrUnfinished
	}
	return summary, err
}
