package engine

import (
	"slices"
	"strings"
	"time"
)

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
// Their encoding leaves out zero values, which keeps old encodings valid.
type Rules struct {
	Mode     Mode          `cbor:"1,keyasint,omitempty"`
	Players  int           `cbor:"2,keyasint,omitempty"` // start unasked once this many seats are taken; 0 waits for a player
	Mini     bool          `cbor:"3,keyasint,omitempty"` // the 27 filled cards
	Rounds   int           `cbor:"4,keyasint,omitempty"` // or RoundsEach
	CallTime time.Duration `cbor:"5,keyasint,omitempty"`
	AutoDeal time.Duration `cbor:"6,keyasint,omitempty"` // or Off
	NoChat   bool          `cbor:"7,keyasint,omitempty"`

	Solo      bool   `cbor:"8,keyasint,omitempty"`  // one seat, and in Classic the penalties of Solo
	Forgiving bool   `cbor:"9,keyasint,omitempty"`  // Solo charges for more cards only when a set was there
	Sprint    bool   `cbor:"10,keyasint,omitempty"` // alone against the clock
	Practice  bool   `cbor:"11,keyasint,omitempty"` // hints need no vote, and no record is set
	Daily     string `cbor:"12,keyasint,omitempty"` // a date such as 2026-12-25: that day's puzzle

	Penalty    string        `cbor:"13,keyasint,omitempty"` // "death", "forfeit" or "expose"
	Snatch     bool          `cbor:"14,keyasint,omitempty"`
	Winnings   string        `cbor:"15,keyasint,omitempty"` // "own", "open" or "closed"
	OpenHands  bool          `cbor:"16,keyasint,omitempty"`
	OneFeature bool          `cbor:"17,keyasint,omitempty"`
	Fines      []string      `cbor:"18,keyasint,omitempty"` // of "think", "miss", "make", "harsh" and "gift"
	Pace       time.Duration `cbor:"19,keyasint,omitempty"`
	TurnTime   time.Duration `cbor:"20,keyasint,omitempty"` // or Off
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

// Summary describes the rules in one line: the mode, and what is not as usual.
func (r Rules) Summary() string {
	r = r.normal()
	d := DefaultRules()
	name := "Unknown"
	switch {
	case r.Daily != "":
		name = "Daily puzzle " + Clean(r.Daily, len(time.DateOnly))
	case r.soloPenalties():
		name = "Solo"
	case slices.Contains(modeWords(), string(r.Mode)):
		name = strings.ToUpper(string(r.Mode[:1])) + string(r.Mode[1:])
	}
	parts := []string{name}
	add := func(applies bool, text string) {
		if applies {
			parts = append(parts, text)
		}
	}
	add(r.Sprint, "sprint")
	add(r.Forgiving, "forgiving")
	add(r.Practice, "practice")
	add(r.Mini, "mini deck")
	add(r.Rounds == RoundsEach, "everyone deals")
	add(r.Rounds > 1, plural(r.Rounds, "round"))
	add(r.CallTime != d.CallTime, timerText(r.CallTime)+" calls")
	add(r.AutoDeal != d.AutoDeal, "auto-deal "+timerText(r.AutoDeal))
	add(r.Penalty != d.Penalty, r.Penalty+" penalty")
	add(r.Snatch, "snatch")
	add(r.Winnings != d.Winnings, r.Winnings+" winnings")
	add(r.OpenHands, "open hands")
	add(r.OneFeature, "one-feature sets")
	add(len(r.Fines) > 0, "fines for "+strings.Join(r.Fines, "/"))
	add(r.Pace != d.Pace, "pace "+timerText(r.Pace))
	add(r.TurnTime != d.TurnTime, timerText(r.TurnTime)+" turns")
	add(r.NoChat, "no chat")
	return strings.Join(parts, ", ")
}
