package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"lanset/engine"
)

// ruleFlags are the flags made from engine.Options.
type ruleFlags []engine.Option

// addRuleFlags gives cmd a flag for every rule but those named.
func addRuleFlags(cmd *cobra.Command, skip ...string) ruleFlags {
	options := slices.DeleteFunc(engine.Options(), func(o engine.Option) bool { return slices.Contains(skip, o.Name) })
	usual := engine.DefaultRules()
	usual.Countdown = engine.UsualCountdown
	for _, o := range options {
		if o.Switch {
			cmd.Flags().Bool(o.Name, false, o.Help)
			continue
		}
		if o.Get(usual) != o.Get(engine.DefaultRules()) {
			o.Help += "; " + o.Get(engine.DefaultRules()) + " with --json or --bot"
		}
		cmd.Flags().String(o.Name, o.Get(usual), o.Help)
		offer(cmd, o.Name, o.Choices)
	}
	return options
}

// tempo lists the rules that only set a game's speed. A script may well give the same
// ones to every mode.
var tempo = []string{"auto-deal", "pace"}

// apply sets the rules that were given, and refuses or warns of one that would do nothing.
func (options ruleFlags) apply(cmd *cobra.Command, rules *engine.Rules) error {
	before := *rules
	var unused []string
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
		if slices.Contains(tempo, o.Name) {
			unused = append(unused, o.Name)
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
	for _, name := range unused {
		fmt.Fprintf(cmd.ErrOrStderr(), "lanset: warning: --%s has no effect on this game (%s)\n", name, rules.Summary())
	}
	return nil
}
