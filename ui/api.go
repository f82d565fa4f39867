// Package ui is what the front ends share: their options, and Tables, their only
// way to the network.
package ui

import (
	"context"
	"fmt"
	"slices"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/internal/nearby"
	"lanset/ui/internal/settings"
)

// Tables is how the screens reach the world. Its methods may block: they are
// never called on the drawing goroutine. A context bounds the call alone, not
// the Session that it returns. Errors are shown to the player as they are.
type Tables interface {
	// Browse sends all the tables nearby whenever they change, and closes the channel when ctx ends.
	Browse(ctx context.Context) (<-chan []nearby.Table, error)
	Open(setup Setup) (table.Session, error)
	// Join waits for the table's answer. Visit.Question says what to ask after an error.
	Join(ctx context.Context, visit Visit) (table.Session, error)
	// Unfinished names the table that Resume would return to.
	Unfinished() (name string, ok bool)
	Resume(ctx context.Context) (table.Session, error)
}

// Options configure a front end.
type Options struct {
	Tables Tables
	// Start, if set, is shown in place of the home screen. The front end closes it, and
	// returns when the player leaves it.
	Start table.Session
	// Player is the name from --name. If empty, the settings supply it, and
	// failing that DefaultPlayer.
	Player, DefaultPlayer string
	// SettingsFile is the TOML file, and GamesDir holds the saved transcripts.
	SettingsFile, GamesDir string
	ASCII                  bool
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

// Seat gives a setup its bots, and checks it. With no network there is nobody else to wait for.
func (s *Setup) Seat(bots int, level engine.Level) error {
	if bots < 0 || bots >= engine.MaxSeats {
		return fmt.Errorf("the number of bots must be from 0 to %d, not %d", engine.MaxSeats-1, bots)
	}
	s.Bots = slices.Repeat([]engine.Level{level}, bots)
	seated := s.Rules
	if seated.Players = 1 + bots; s.Offline {
		s.Rules = seated
	}
	if err := seated.Check(); err != nil && bots > 0 {
		return fmt.Errorf("%d bots are too many: %w", bots, err)
	}
	return s.Rules.Check()
}

// SettingsFile returns the settings file in dataDir or, if that is empty, in the
// platform's usual place.
func SettingsFile(dataDir string) string { return settings.Path(dataDir) }

// SavedName returns the player's name from a settings file, or "" if it has
// none. mistakes has a line for each mistake in the file, which costs that line alone.
func SavedName(settingsFile string) (name string, mistakes error) {
	store := settings.Load(settingsFile)
	return store.Get(settings.Name), store.Problem
}
