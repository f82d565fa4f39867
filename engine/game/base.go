package game

import (
	"crypto/sha256"
	"fmt"
	"time"
)

// Base is the part of a Machine that a simple game does not need: it has no cards,
// no races and no clock, and throws nobody out. A game embeds it, and writes Roster,
// Apply, Room, Finished and Hash, and any method of Base that it does need.
type Base struct{}

// Want asks for no cards.
func (Base) Want() (Request, bool) { return Request{}, false }

// Deal is never called, unless the game has its own Want.
func (Base) Deal([]int, time.Duration) {}

// Abandon is never called, unless the game deals in private.
func (Base) Abandon(time.Duration) {}

// Race is always the first.
func (Base) Race() int { return 0 }

// Deadline says that nothing happens with nobody moving.
func (Base) Deadline() (time.Duration, bool) { return 0, false }

// Expelled lists nobody.
func (Base) Expelled() []int { return nil }

// Digest is a Hash for a state that holds no pointer, function or channel: pass it by value.
func Digest[State any](state State) [32]byte { return sha256.Sum256(fmt.Appendf(nil, "%+v", state)) }
