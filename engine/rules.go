package engine

import "time"

// Mode is a way to play.
type Mode string

// The modes.
const (
	Classic  Mode = "classic"
	Tactical Mode = "tactical"
	Chain    Mode = "chain"
	Ultra    Mode = "ultra"
	Puzzle   Mode = "puzzle"
)

// Rules are what a table's opener chooses. Start from DefaultRules.
type Rules struct {
	Mode     Mode
	Players  int  // start unasked once this many seats are taken; 0 waits for a player
	Mini     bool // the 27 filled cards
	Rounds   int  // or RoundsEach
	CallTime time.Duration
	AutoDeal time.Duration // or Off
	NoChat   bool

	Solo      bool   // one seat, and in Classic the penalties of Solo
	Forgiving bool   // Solo charges for more cards only when a set was there
	Sprint    bool   // alone against the clock
	Practice  bool   // hints need no vote, and no record is set
	Daily     string // a date such as 2026-12-25: that day's puzzle

	Penalty    string // "death", "forfeit" or "expose"
	Snatch     bool
	Winnings   string // "own", "open" or "closed"
	OpenHands  bool
	OneFeature bool
	Fines      []string // of "think", "miss", "make", "harsh" and "gift"
	Pace       time.Duration
	TurnTime   time.Duration // or Off
}

const (
	// RoundsEach plays until everyone has dealt.
	RoundsEach = -1
	// Off turns a timer off.
	Off time.Duration = -1
)

// DefaultRules are one round of Classic as printed.
func DefaultRules() Rules {
	return Rules{
		Mode: Classic, Rounds: 1, CallTime: 4 * time.Second, AutoDeal: 10 * time.Second,
		Penalty: "death", Winnings: "own", Pace: 3 * time.Second, TurnTime: Off,
	}
}

// Option is one rule that a person can set. The flags and the screen that
// opens a table are both built from these, so they cannot disagree.
type Option struct {
	Name    string   // the flag, without dashes
	Help    string   // one line
	Choices []string // what the screen cycles through; Set may take more
	Switch  bool     // a flag with no value: "true" or "false"
	Many    bool     // a comma-separated list of Choices
	Applies func(Rules) bool
	Get     func(Rules) string
	Set     func(*Rules, string) error
}
