// Package seats keeps the players of a table, and knows no game.
//
// A peer is a machine, which signs and votes. A player has a name, and a seat or a place
// in the queue, and is served by a peer: at its terminal, in a browser or as a bot.
//
// A name is never a key. A peer's key or a guest's secret takes its own seat back at once.
// Someone with neither asks for the seat of an absent player, and another player vouches.
//
// A [Roster] is part of a game's public state. [Wrap] adds one to any [game.Machine].
package seats

import (
	"strings"
	"time"

	"lanset/engine/game"
)

// NoSeat stands for nobody, or for a player who has no seat.
const NoSeat = -1

// Kind says how a peer serves a player.
type Kind uint8

// The kinds.
const (
	Own   Kind = iota // at its terminal
	Guest             // in a browser
	Bot
)

// Player is one person or bot. Only its Roster writes it.
type Player struct {
	ID   int // for life
	Seat int // an index of Roster.Seats, or NoSeat; a leaver's may go to another
	Name string
	Kind Kind
	Peer *Peer    // which serves the player
	Lock [32]byte // a guest's: the SHA-256 of the secret that takes the seat back
	// Said is the player's status, whatever that of their peer.
	Said game.Status
	// Wants is the player whose seat this one asks for, or nil.
	Wants *Player
	// Queued says that the player waits for a seat, or for the one that they Want.
	Queued bool

	firstLock [32]byte // the one that a guest sat down with
	looks     string   // of Name
	was       game.Status
	changedAt time.Duration
}

// Status says whether the player takes part. One who is Queued has Left, so far as the game goes.
func (p *Player) Status() game.Status {
	if p.Queued {
		return game.Left
	}
	return p.Presence()
}

// Presence says whether the player's screen is there, with a seat or without.
func (p *Player) Presence() game.Status {
	if p.Kind == Guest {
		return max(p.Said, min(p.Peer.Status, game.Away)) // it may yet move to another peer
	}
	return max(p.Said, p.Peer.Status)
}

// Removed reports whether this is a bot that was sent away.
func (p *Player) Removed() bool { return p.Kind == Bot && p.Said == game.Left }

// absent reports whether somebody else could be vouched for in the player's place.
func (p *Player) absent() bool {
	return p.Kind != Bot && (p.Presence() == game.Away || p.Presence() == game.Left)
}

// Peer is one machine at the table. Only its Roster writes it.
type Peer struct {
	Number   int
	Name     string
	As       Arrival
	Status   game.Status
	Expelled bool
	Serves   string  // the IP:PORT of its page for guests, or empty
	Served   string  // the last of those
	Own      *Player // at its terminal; nil if it is Hosting, or that seat has moved
}

// retire lets go of a peer that has no player any more, if it is away and so cannot leave by itself.
// It would otherwise count against every majority, with no seat that could be voted out.
func (p *Peer) retire() {
	if p.Status == game.Away {
		p.Status, p.Expelled = game.Out, true
	}
}

// Arrival says who somebody takes themself to be.
type Arrival uint8

// The arrivals.
const (
	Newcomer   Arrival = iota // takes a new seat, whatever their name
	Unsure                    // is to be asked first, if an absent player has their name
	Reclaiming                // asks for the seat of the player of their name, if there is one
	Hosting                   // is a peer that serves guests, and takes no seat
)

// marks lead a peer's name, which is all that a game is told of it. Clean drops them.
var marks = [...]string{Reclaiming: "\x05", Hosting: "\x06"}

// Mark returns the name under which a peer is to join.
func (a Arrival) Mark(name string) string { return marks[a] + Clean(name, 4*MaxName) }

func arrivalOf(name string) Arrival {
	for a, mark := range marks {
		if mark != "" && strings.HasPrefix(name, mark) {
			return Arrival(a)
		}
	}
	return Newcomer
}

// Event is a kind of Change.
type Event uint8

// The events.
const (
	Notice   Event = iota // there is only something to tell
	Joined                // the player has been given an index, which may have been a leaver's
	Presence              // the Status of a player with a seat has changed
	Moved                 // another peer serves the seat, so its private cards must be drawn again
)

// Change is something that has happened to a player.
type Change struct {
	Player *Player // nil for a Notice of nobody
	Event  Event
	Text   string // a sentence, or empty
}

// Listing is a seat as a front end lists it.
type Listing struct {
	Name   string
	Status game.Status
	Guest  bool
}
