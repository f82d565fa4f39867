package engine

import (
	"fmt"
	"slices"
	"time"
)

// Verb is a kind of Action. Verbs are stored in transcripts.
type Verb string

// What a seat can do.
const (
	DoStart     Verb = "start"
	DoCall      Verb = "call"
	DoClaim     Verb = "claim"   // Cards
	DoNoSet     Verb = "no-set"  // vote that there is none
	DoDiscard   Verb = "discard" // Cards[0]; also pays a forfeit
	DoPass      Verb = "pass"
	DoChat      Verb = "chat"       // Text
	DoHint      Verb = "hint"       // vote for one more hinted card
	DoPause     Verb = "pause"      // vote to pause, or to go on when paused
	DoEnd       Verb = "end"        // vote to end the game as it stands
	DoKick      Verb = "kick"       // vote Target out
	DoRematch   Verb = "rematch"    // once the game is over
	DoAddBot    Verb = "add-bot"    // Level; the actor's peer hosts it
	DoRemoveBot Verb = "remove-bot" // Target
	DoHandicap  Verb = "handicap"   // Target, Delay
	DoNote      Verb = "note"       // Text stands beside the seat, such as its lab faults
	DoAutoplay  Verb = "autoplay"   // marks the seat as played by a bot of Level; empty takes it back

	DoRename  Verb = "rename"  // Text
	DoRules   Verb = "rules"   // Rules; in the lobby or between games
	DoUnready Verb = "unready" // takes a vote for a rematch back
	DoHere    Verb = "here"    // answers a warning for idleness, or ends the skipping
	DoGuests  Verb = "guests"  // On: whether guests may join from a browser
	DoTeam    Verb = "team"    // Target, Team
	DoGentle  Verb = "gentle"  // Target, On
	DoSitOut  Verb = "sit-out" // On
	DoBusy    Verb = "busy"    // On: in a lesson or the rules
)

// What only a program says. View.Can does not list these.
const (
	DoLapse   Verb = "lapse"   // On: the caller's screen was there throughout; off excuses a guest's call
	DoUpgrade Verb = "upgrade" // moves an old table to today's rules; On makes it a class's
)

// Action is one thing that a seat does.
type Action struct {
	Verb   Verb              `cbor:"2,keyasint"`
	Cards  []Card            `cbor:"10,keyasint,omitempty"`
	Target int               `cbor:"4,keyasint,omitempty"` // a seat
	Text   string            `cbor:"5,keyasint,omitempty"`
	Level  Level             `cbor:"6,keyasint,omitempty"`
	Delay  time.Duration     `cbor:"7,keyasint,omitempty"`
	Rules  map[string]string `cbor:"11,keyasint,omitempty"` // the flags to change, by name
	On     bool              `cbor:"12,keyasint,omitempty"`
	Team   int               `cbor:"16,keyasint,omitempty"`
	// Race is the race that its author had on screen, or 0 for the present one.
	Race int `cbor:"9,keyasint,omitempty"`
	// Teacher says that a class's program passes on its teacher's order, from its own seat or from
	// NoSeat. That needs no vote, and does nothing if it is done already. DoPause then takes On.
	Teacher bool `cbor:"17,keyasint,omitempty"`
}

// Play returns an action with cards.
func Play(verb Verb, cards ...Card) Action { return Action{Verb: verb, Cards: slices.Clone(cards)} }

// Level is a bot's strength.
type Level string

// The levels, weakest first. Instant is for tests.
const (
	Easy    Level = "easy"
	Normal  Level = "normal"
	Hard    Level = "hard"
	Instant Level = "instant"
)

// ParseLevel reads a bot's level in any letter case.
func ParseLevel(text string) (Level, error) {
	level := Level(tidy(text))
	return level, level.check()
}

func (l Level) check() error {
	known := l == Easy || l == Normal || l == Hard || l == Instant
	return when(!known, fmt.Sprintf("unknown bot level %.20q: choose easy, normal, hard or instant", string(l)))
}
