package trace

import (
	"fmt"

	"lanset/consensus"
	"lanset/engine"
	"lanset/engine/game"
)

// ReadGame is Read for any game. A move is shown as its bytes, read as text. If the
// game is a fmt.Stringer, each step also shows what it then says, where that is new.
func ReadGame(transcript []byte, newGame game.Factory) (*Trace, error) {
	r := reader{steps: map[origin]int{}}
	var machine game.Machine
	var said string
	summary, err := consensus.Verify(transcript, func(setup []byte) (_ game.Machine, err error) {
		machine, err = newGame(setup)
		return machine, err
	}, func(step consensus.Step) {
		r.nameLanes(step.Peers, engine.View{})
		e := r.newEvent(step)
		e.Do = engine.Clean(string(step.Body), engine.MaxChat)
		if state, ok := machine.(fmt.Stringer); ok && state.String() != said {
			said = state.String()
			e.News = []string{engine.Clean(said, engine.MaxChat)}
		}
		r.trace.events = append(r.trace.events, e)
	})
	if err != nil {
		return nil, err
	}
	r.trace.table, r.trace.unfinished = engine.Clean(summary.Name, engine.MaxChat), summary.Finished == 0
	r.linkCauses()
	return &r.trace, nil
}
