package node

import (
	"time"

	"lanset/consensus"
)

// Driver is a game's own code around its replica. Only the node's goroutine calls
// it, so no method may wait for a front end.
type Driver interface {
	// One of these three comes first. It adds the game to cfg, and makes the replica.
	// If that comes to nothing, another may follow, and must start afresh.
	Open(cfg consensus.Config, name string) (*consensus.Replica, error)
	Join(cfg consensus.Config, table consensus.ID, via consensus.Key, watch bool) (*consensus.Replica, error)
	Resume(cfg consensus.Config) (*consensus.Replica, error)

	// Flush calls the replica's Flush, and does what else is due.
	Flush(now time.Duration) (packets []consensus.Packet, wake time.Duration)
	// Version changes whenever there is something new to show. The node then calls
	// Progress, acts on the answer, and calls Publish.
	Version() uint64
	Progress(now time.Duration) Progress
	// Publish hands the state that Progress last described to the front end.
	Publish(now time.Duration, status Status)
}

// Phase is how far a game has come.
type Phase string

// The phases. A paused game is Playing.
const (
	Lobby   Phase = "lobby"
	Playing Phase = "playing"
	Over    Phase = "over"
)

// Progress is what a node needs to know of its game.
type Progress struct {
	Link    consensus.Info
	Ready   bool  // this peer has caught up and, unless it watches, been seated
	Err     error // why it never will be
	Pending bool  // a move of ours is not yet final
	Game    int   // differs for each game at the table
	Phase   Phase
	Player  string // our name at the table, if the game lets that change

	// The list of tables nearby shows these. Mode is one lower-case word.
	Name, Mode string
	Seats      int
}

// Status is what a node has to tell the player.
type Status struct {
	Addr    string // where others can join; empty with no network
	Locked  bool   // the table has a password
	Saved   string // the transcript of the game that is over, once written
	Warning string // such as a data folder that cannot be written
	Faults  Faults
	Ended   bool // the node has stopped
}
