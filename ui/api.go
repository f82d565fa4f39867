// Package ui is what the front ends share: their options, and Tables, their only
// way to the network.
package ui

import (
	"context"
	"errors"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/seats"
)

// Tables is how the screens reach the world. Its methods may block: they are
// never called on the drawing goroutine. A context bounds the call alone, not
// the Session that it returns. Errors are shown to the player as they are.
type Tables interface {
	// Browse calls found with all the tables nearby whenever they change, until
	// ctx ends. It returns an error at once if it cannot look.
	Browse(ctx context.Context, found func([]Listing)) error
	Open(ctx context.Context, setup Setup) (table.Session, error)
	// Join waits for the table's answer. After engine.ErrUnderWay the player is offered Visit.Stay.
	Join(ctx context.Context, visit Visit) (table.Session, error)
	// Unfinished names the table that Resume would return to.
	Unfinished() (name string, ok bool)
	// Resume is given an empty password first, and a typed one after ErrPassword.
	Resume(ctx context.Context, password string) (table.Session, error)
}

// ErrPassword makes the screen ask for the table's password and try again, when
// an error from Join or Resume wraps it.
var ErrPassword = errors.New("wrong password")

// Listing is a table or a classroom nearby. Its text comes from the network.
type Listing struct {
	ID        string // the same for as long as it is listed
	Name      string
	Addr      string
	Rules     string // a one-line summary
	Players   int
	Playing   bool // past its lobby
	Locked    bool
	Classroom bool
	Problem   string // why it cannot be joined, such as who must upgrade
}

// Setup describes a table to open.
type Setup struct {
	Player   string
	Table    string // empty for the default name
	Rules    engine.Rules
	Bots     []engine.Level
	Password string
	Offline  bool // alone or against bots: open no socket
}

// Visit describes a table to join.
type Visit struct {
	Player   string
	ID       string // a Listing's, or empty when Addr was typed
	Addr     string
	Password string
	Watch    bool
	Stay     bool // with no seat free, watch, and take one for the next game
	// As is Unsure until the player has answered driver.ErrNamesake.
	As seats.Arrival
}

// Options configure Run.
type Options struct {
	Tables Tables
	// Start, if set, is shown in place of the home screen. Run closes it, and
	// returns when the player leaves it.
	Start table.Session
	// Player is the name from --name. If empty, the settings supply it, and
	// failing that DefaultPlayer.
	Player, DefaultPlayer string
	// SettingsFile is the TOML file, and GamesDir holds the saved transcripts.
	SettingsFile, GamesDir string
	ASCII                  bool
}
