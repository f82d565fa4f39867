package engine

import (
	"strings"
	"time"

	"lanset/engine/seats"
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

	UltraChain  Mode = "ultra-chain"
	UltraPuzzle Mode = "ultra-puzzle"
	Ghost       Mode = "ghost"
	Shuffle     Mode = "shuffle"
	Memory      Mode = "memory"
	Party       Mode = "party"
)

// Rules are what a table's opener chooses. Start from DefaultRules.
// Their encoding leaves out zero values, which keeps old encodings valid.
type Rules struct {
	Mode     Mode          `cbor:"1,keyasint,omitempty"`
	Players  int           `cbor:"2,keyasint,omitempty"` // start unasked with this many; 0 waits for a player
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

	Deck      Deck          `cbor:"21,keyasint,omitempty"` // overrules Mini; see PlayedDeck
	Board     int           `cbor:"22,keyasint,omitempty"` // 0 is the usual size; see BoardSize
	Countdown time.Duration `cbor:"23,keyasint,omitempty"` // before each round's first cards
	IdleTime  time.Duration `cbor:"24,keyasint,omitempty"` // how long doing nothing holds up a turn or a vote

	Boards    int           `cbor:"25,keyasint,omitempty"` // party: how many make a game
	BoardTime time.Duration `cbor:"26,keyasint,omitempty"` // party: until the bell
	Even      bool          `cbor:"27,keyasint,omitempty"` // whoever leads has their claims delayed
	Teams     int           `cbor:"28,keyasint,omitempty"` // 0 for none
	TimeLimit time.Duration `cbor:"29,keyasint,omitempty"` // 0 for none
	Class     bool          `cbor:"30,keyasint,omitempty"` // a class's table, which its teacher runs

	// Version is 0 for today's rules, and 1 or 2 in a stored game: see legacy.go.
	Version int `cbor:"-"`
}

const (
	// RoundsEach plays until everyone has dealt.
	RoundsEach = -1
	// Off turns a timer off.
	Off time.Duration = -1
	// UsualCountdown is for a table that people play at. DefaultRules has none.
	UsualCountdown = 3 * time.Second
)

// DefaultRules are one round of Classic as printed.
func DefaultRules() Rules {
	return Rules{
		Mode: Classic, Rounds: 1, CallTime: 4 * time.Second, AutoDeal: 10 * time.Second,
		Penalty: "death", Winnings: "own", Pace: 3 * time.Second, TurnTime: Off, IdleTime: time.Minute,
		Boards: 8, BoardTime: 25 * time.Second,
	}
}

// Summary describes the rules in one line of plain words: the way, and what is not as usual.
func (r Rules) Summary() string {
	r = r.normal()
	name := r.Way().Name
	switch {
	case r.Daily != "":
		name = "Daily puzzle " + seats.Clean(r.Daily, len(time.DateOnly))
	case r.soloPenalties():
		name = strings.Replace("Solo "+name, " Classic", "", 1)
	}
	parts := []string{name, choose(r.Sprint, "sprint", ""), choose(r.Forgiving, "forgiving", "")}
	usual := DefaultRules().Options()
	for i, o := range r.Options() {
		if o.Value != usual[i].Value {
			phrase := strings.ReplaceAll(o.phrase, "*", strings.ReplaceAll(o.Value, ",", "/"))
			irregular, is := irregularPhrases[o.Name+" "+o.Value]
			parts = append(parts, choose(is, irregular, phrase))
		}
	}
	return strings.Join(filter(parts, func(part string) bool { return part != "" }), ", ")
}

var irregularPhrases = map[string]string{
	"rounds each": "everyone deals", "boards 1": "one board", "teams 1": "one team",
	"auto-deal off": "more cards only by vote", "countdown 3s": "",
}
