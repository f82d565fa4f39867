package main

import (
	"slices"

	"github.com/spf13/cobra"

	"lanset/engine"
)

var levels = []string{string(engine.Easy), string(engine.Normal), string(engine.Hard), string(engine.Instant)}

// botFlags seat bots beside the player.
type botFlags struct {
	count int
	level string
}

func (b *botFlags) add(cmd *cobra.Command) {
	cmd.Flags().IntVar(&b.count, "bots", 0, "seat `N` bots, played by this machine")
	cmd.Flags().StringVar(&b.level, "bot-level", string(engine.Normal),
		"the `LEVEL` of those bots: easy, normal, hard or instant")
	offer(cmd, "bot-level", levels)
}

func (b *botFlags) levels(rules engine.Rules) ([]engine.Level, error) {
	level, err := engine.ParseLevel(b.level)
	switch {
	case err != nil:
		return nil, usageError{err}
	case b.count < 0 || b.count >= engine.MaxSeats:
		return nil, usagef("--bots must be from 0 to %d, not %d", engine.MaxSeats-1, b.count)
	case b.count == 0:
		return nil, nil
	case rules.Players > 0 && rules.Players <= b.count:
		return nil, usagef("--players %d counts you and the bots, so it leaves no room for --bots %d", rules.Players, b.count)
	}
	rules.Players = 1 + b.count
	if err := rules.Check(); err != nil {
		return nil, usagef("--bots %d is too many: %w", b.count, err)
	}
	return slices.Repeat([]engine.Level{level}, b.count), nil
}
