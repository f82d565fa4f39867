package class

import "lanset/engine"

const (
	// DefaultSize is the pupils at one table unless the teacher says otherwise.
	DefaultSize = 4
	// MaxSize is the most pupils at one table.
	MaxSize = 8
	// MaxPupils is the most in a class, those who have left with a result included.
	MaxPupils = 256
	// NoRule names the one rule that a class lacks: no table starts by itself.
	NoRule = "players"
)

// Room is an open class, as its teacher's front end sees it. Its errors are for the teacher to read.
type Room interface {
	Standings() Standings
	// Changed signals, to one reader, that Standings may differ.
	Changed() <-chan struct{}
	Do(Command) error
	// Export saves the results, and says where. An empty path means the class's own.
	Export(path string) (saved string, err error)
}

// Command is one thing that the teacher asks for. Pupils are named as the Standings show them.
type Command struct {
	Do    Verb
	Pupil string
	Name  string
	Into  string
	Table int
	On    bool
	Size  int
	Rules engine.Rules
}

// Verb is a kind of Command.
type Verb string

// The verbs, each with the fields that it reads.
const (
	Start    Verb = "start"    // every waiting table, or the next game once all are over
	End      Verb = "end"      // every game as it stands
	Reseat   Verb = "reseat"   // by score
	SetRules Verb = "rules"    // Rules, Size: for the next game, though NoChat applies at once
	Lock     Verb = "lock"     // On
	Pause    Verb = "pause"    // On
	CarryOn  Verb = "carry-on" // Table, or with 0 every one that waits: play on without the missing
	Rename   Verb = "rename"   // Pupil, Name
	Move     Verb = "move"     // Pupil, Table, which is opened if need be
	Merge    Verb = "merge"    // Pupil, Into
	Remove   Verb = "remove"   // Pupil
	Vouch    Verb = "vouch"    // Pupil, On: give the row to whoever asks, or undo a removal
	Dismiss  Verb = "dismiss"
)
