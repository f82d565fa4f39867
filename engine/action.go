package engine

import (
	"fmt"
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
)

// Action is one thing that a seat does.
type Action struct {
	Verb   Verb
	Cards  []Card
	Target int // a seat
	Text   string
	Level  Level
	Delay  time.Duration
}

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
	if level := Level(tidy(text)); level.check() == nil {
		return level, nil
	}
	return "", Level(text).check()
}

func (l Level) check() error {
	if l == Easy || l == Normal || l == Hard || l == Instant {
		return nil
	}
	return fmt.Errorf("unknown bot level %.20q: choose easy, normal, hard or instant", string(l))
}
