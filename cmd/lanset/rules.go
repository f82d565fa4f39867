package main

import (
	"slices"

	"github.com/spf13/cobra"

	"lanset/engine"
)

// ruleFlags are the flags made from engine.Options.
type ruleFlags []engine.Option

// addRuleFlags gives cmd a flag for every rule but those named.
func addRuleFlags(cmd *cobra.Command, skip ...string) ruleFlags {
	options := slices.DeleteFunc(engine.Options(), func(o engine.Option) bool { return slices.Contains(skip, o.Name) })
	for _, o := range options {
		if o.Switch {
			cmd.Flags().Bool(o.Name, false, o.Help)
			continue
		}
		cmd.Flags().String(o.Name, o.Get(engine.DefaultRules()), o.Help)
		offer(cmd, o.Name, o.Choices)
	}
	return options
}

// apply sets the rules that were given, and refuses one that would do nothing.
func (options ruleFlags) apply(cmd *cobra.Command, rules *engine.Rules) error {
	before := *rules
	for _, o := range options {
		if flag := cmd.Flags().Lookup(o.Name); flag.Changed {
			if err := o.Set(rules, flag.Value.String()); err != nil {
				return usagef("--%w", err)
			}
		}
	}
	for _, o := range options {
		if o.Get(*rules) == o.Get(before) || o.Applies(*rules) {
			continue
		}
		tactical := *rules
		if tactical.Mode = engine.Tactical; o.Applies(tactical) {
			return usagef("--%s is a rule of Tactical: add --mode tactical", o.Name)
		}
		return usagef("--%s does not apply to this game (%s)", o.Name, rules.Summary())
	}
	if err := rules.Check(); err != nil {
		return usageError{err}
	}
	return nil
}

// botFlags seat bots beside the player.
type botFlags struct {
	count int
	level string
}

func (b *botFlags) add(cmd *cobra.Command) {
	cmd.Flags().IntVar(&b.count, "bots", 0, "seat `N` bots, played by this machine")
	cmd.Flags().StringVar(&b.level, "bot-level", string(engine.Normal), "the `LEVEL` of those bots: easy, normal, hard or instant")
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
