package table

import (
	"time"

	"lanset/consensus"
	"lanset/engine"
)

// Snapshot is everything that a front end shows. It is never changed once made.
type Snapshot struct {
	// View is the final state as this peer's own seat sees it. Its Phase is also
	// Paused while the table has no majority, and then Link.Waiting says why.
	View engine.View
	// Clock is the game clock now, for countdowns.
	Clock time.Duration
	Table string // the table's name, printable
	// Ready is false until this peer has caught up and, unless it watches, been seated.
	Ready    bool
	Watching bool
	Queued   bool // watching only until the table has room: see Config.Stay

	// News holds the latest things that happened, oldest first. NewsCount counts
	// all there have been, so that a reader can tell which are new to it.
	News      []engine.News
	NewsCount int
	// Backlog is how much of NewsCount is history: what happened before this peer
	// was seated, or before it was resumed.
	Backlog int
	// Pending holds this seat's actions that are not yet final.
	Pending []engine.Action
	// Refusals holds the latest reasons why an intent came to nothing, for this
	// player alone. RefusalCount counts all there have been.
	Refusals     []string
	RefusalCount int

	// Link is the protocol's state: step, hash, peers, and whom it waits for.
	Link consensus.Info
	// Proved is the hash at the step that proved the game that is over, which is the
	// same on every peer. It is zero until then.
	Proved [32]byte
	// Err is set when this peer cannot go on, such as at a full table.
	Err error

	// WebURL is where this peer lets guests in, while it does. WebProblem is why it
	// does not, though the table lets them in.
	WebURL, WebProblem string
	// Guests holds the pages that this peer serves: see ForPage. Ask is the time that
	// they are to say when they have passed.
	Guests []Guest
	Ask    consensus.Time

	// The rest is filled in by whoever runs the table.
	Addr    string // where others can join; empty with no network
	Locked  bool   // the table has a password
	Saved   string // the transcript of the game that is over, once written
	Warning string // such as a data folder that cannot be written
	Lab     Lab
	// Outcome is the table at the step that proved the game on show, once its transcript
	// is saved. It is the same step on every peer, whereas View moves on with chat and
	// goodbyes. There is none for a game that ended before this peer was there.
	Outcome *Snapshot
	// Stays says that another game may follow, as in a class, so that a front end which
	// would exit at the end of a game should not.
	Stays bool
}

// Intent is one thing that the player asks for. One field is set.
type Intent struct {
	Action *engine.Action
	// CarryOn, with no majority, agrees to play on without the missing peers.
	CarryOn bool
	// EndHere, with no majority, ends the game on this machine as it stands.
	EndHere bool
	Lab     *Lab
	// Guest says that a page asks. Action may be set beside it.
	Guest   *GuestIntent
	Serving *Serving
}

// Lab holds the network faults that a student has put on their own peer.
type Lab struct {
	Delay time.Duration // added to each packet, each way
	Loss  int           // percent of packets dropped, each way
	Cut   bool
}
