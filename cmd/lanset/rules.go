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
	changes := map[string]string{}
	for _, o := range options {
		if flag := cmd.Flags().Lookup(o.Name); flag.Changed {
			changes[o.Name] = flag.Value.String()
			if err := o.Set(new(*rules), changes[o.Name]); err != nil {
				return usagef("--%w", err)
			}
		}
	}
	next, err := rules.With(changes)
	if err != nil {
		return usageError{err}
	}
	tactical := next
	tactical.Mode = engine.Tactical
	for _, name := range next.Ignores(changes) {
		switch _, ofTactical := tactical.Flags()[name]; {
		case slices.Contains(tempo, name):
			fmt.Fprintf(cmd.ErrOrStderr(), "lanset: warning: --%s has no effect on this game (%s)\n", name, next.Summary())
		case ofTactical:
			return usagef("--%s is a rule of Tactical: add --mode tactical", name)
		default:
			return usagef("--%s does not apply to this game (%s)", name, next.Summary())
		}
	}
	*rules = next
	return nil
}
