package sim

import (
	"fmt"
	"io"
	"math/rand/v2"
	"time"

	"lanset/consensus"
	"lanset/consensus/internal/memo"
	"lanset/engine/game"
)

// world is some machines on a network, and the game that they play.
type world struct {
	clock
	log   io.Writer
	nodes []*node
	byKey map[consensus.Key]*node
	net   network

	// These are the game. start resumes a node that has run before. A new one joins through
	// another, or else opens a table.
	start    func(n, via *node, watch bool) error
	replay   func(transcript []byte, onStep func(consensus.Step, game.Machine)) (consensus.Summary, error)
	fidget   func(*node) // makes some move that need not be a good one
	onChange func(*node) // if set, is told of each change on a node's screen
	snap     bool        // the game is Snap, whose every move is a claim

	storm    storm
	checks   checker
	narrator *narrator     // or nil
	claims   *claimWatcher // nil but in Snap
}

func newWorld(seed uint64, log io.Writer) *world {
	memo.Enable()
	w := &world{
		clock: clock{random: rand.New(rand.NewPCG(seed, 0))}, log: log, byKey: map[consensus.Key]*node{},
		net: network{delay: time.Millisecond, jitter: time.Millisecond, cuts: map[link]int{}},
	}
	w.storm = storm{w: w, struck: map[string]int{}}
	w.checks = checker{
		w: w, hashes: map[stepOf][32]byte{}, known: map[[32]byte]bool{}, tables: map[consensus.ID]*history{},
	}
	return w
}

// say puts a line in the drawing and in the log.
func (w *world) say(text string) {
	w.narrator.note(text)
	w.tell(text)
}

func (w *world) tell(text string) {
	if w.log != nil {
		_, _ = fmt.Fprintf(w.log, "%9.3fs %s\n", w.now.Seconds(), text)
	}
}
