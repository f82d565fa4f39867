package sim

import (
	"crypto/ed25519"
	"io"
	"time"

	"lanset/consensus"
	"lanset/engine/game"
)

// installer puts one game's program on the world's nodes.
type installer interface {
	open(n *node) (program, error)
	join(n *node, id consensus.ID, via consensus.Key, watch bool) (program, error)
	resume(n *node) (program, error)
	// audit is the game's own check of a step, when the first honest peer reaches it.
	audit(machine game.Machine) error
	// verify plays a finished transcript, and holds each step to the world's checks.
	verify(transcript []byte) (consensus.Summary, error)
}

// program is what runs on a node: a replica, and whoever plays on it. It tells
// its node of each final step.
type program interface {
	// These are as on a consensus.Replica.
	Identity() ed25519.PrivateKey
	Receive(now time.Duration, packet []byte)
	Flush(now time.Duration) (packets []consensus.Packet, wake time.Duration)
	TakeGossip() [][]byte
	Shown(now time.Duration, race int)
	Leave(now time.Duration)
	Transcript(w io.Writer, saved time.Time) error

	standing() standing
	// fidget makes some move that need not be a good one.
	fidget()
	carryOn()
}

// standing is where a peer stands at its table.
type standing struct {
	consensus.Info
	ready    bool // it has caught up and, unless it watches, has a seat
	watching bool
	refused  bool // the table has no place for it
}
