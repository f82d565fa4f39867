package trace

import (
	"cmp"
	"fmt"

	"lanset/consensus"
	"lanset/engine"
	"lanset/engine/game"
	"lanset/engine/seats"
)

// ReadGame is Read for any game. A move is shown as its bytes, read as text. If the
// game is a fmt.Stringer, each step also shows what it then says, where that is new.
func ReadGame(transcript []byte, newGame game.Factory) (*Trace, error) {
	return ReadTold(transcript, newGame, func(m game.Machine) string {
		if state, ok := m.(fmt.Stringer); ok {
			return state.String()
		}
		return ""
	})
}

// ReadTold is ReadGame with a function that says how the game stands.
func ReadTold(transcript []byte, newGame game.Factory, tell func(game.Machine) string) (*Trace, error) {
	var t Trace
	var table *seats.Wrapped
	var said string
	summary, err := consensus.Verify(transcript, func(setup []byte) (game.Machine, error) {
		machine, err := seats.Wrap(newGame)(setup)
		table = machine.(*seats.Wrapped)
		return machine, err
	}, func(step consensus.Step) {
		e := t.add(step, nil)
		ofSeats, _ := seats.Decode(step.Body)
		move := table.Unwrap(game.Move{Peer: step.Peer, Body: step.Body})
		e.Do = seats.Clean(cmp.Or(string(move.Body), string(ofSeats.Verb)), engine.MaxChat)
		e.News = table.TakeNews()
		if now := tell(table.Machine); now != said {
			said, e.News = now, append(e.News, seats.Clean(now, engine.MaxChat))
		}
	})
	if err != nil {
		return nil, err
	}
	return t.finish(summary.Name, summary.Finished == 0), nil
}
