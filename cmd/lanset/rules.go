package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui"
)

// ruleFlags are the flags made from Rules.Options.
type ruleFlags []engine.Option

// addRuleFlags gives cmd a flag for every rule but those named.
func addRuleFlags(cmd *cobra.Command, skip ...string) ruleFlags {
	usual := engine.DefaultRules()
	usual.Countdown = engine.UsualCountdown
	options := slices.DeleteFunc(usual.Options(), func(o engine.Option) bool { return slices.Contains(skip, o.Name) })
	for _, o := range options {
		if o.Switch {
			cmd.Flags().Bool(o.Name, false, o.Help)
			continue
		}
		if o.Name == "countdown" {
			o.Help += "; 0s with --json or --bot"
		}
		cmd.Flags().String(o.Name, o.Value, o.Help)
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
		if flag := cmd.Flag(o.Name); flag.Changed {
			changes[o.Name] = flag.Value.String()
			if err := new(*rules).Set(o.Name, changes[o.Name]); err != nil {
				return usagef("--%w", err)
			}
		}
	}
	next, err := rules.With(changes)
	if err != nil {
		return usagef("%w", err)
	}
	tactical := next
	tactical.Mode = engine.Tactical
	for _, name := range next.Ignores(changes) {
		switch _, ofTactical := tactical.Flags()[name]; {
		case slices.Contains(tempo, name):
			cmd.PrintErrf("lanset: warning: --%s has no effect on this game (%s)\n", name, next.Summary())
		case ofTactical:
			return usagef("--%s is a rule of Tactical: add --mode tactical", name)
		default:
			return usagef("--%s does not apply to this game (%s)", name, next.Summary())
		}
	}
	*rules = next
	return nil
}

var levels = []string{"easy", "normal", "hard", "instant"}

// opening is playing, for a command that opens a table with the bots and rules that its flags give.
func opening(cmd *cobra.Command, setup *ui.Setup, skip ...string) *player {
	bots := cmd.Flags().Int("bots", 0, "seat `N` bots, played by this machine")
	skill := cmd.Flags().String("bot-level", "normal", "the `LEVEL` of those bots: easy, normal, hard or instant")
	offer(cmd, "bot-level", levels)
	options := addRuleFlags(cmd, skip...)
	p := playing(cmd, func(p *player, _ []string) (table.Session, error) {
		if !setup.Offline {
			if err := p.askName(); err != nil {
				return nil, err
			}
		}
		return p.Open(*setup)
	})
	cmd.PreRunE = func(*cobra.Command, []string) error {
		rules := &setup.Rules
		if rules.Solo = setup.Offline && *bots == 0; !p.headless() { // no script needs a countdown
			rules.Countdown = engine.UsualCountdown
		}
		if !rules.Solo && (rules.Forgiving || rules.Sprint || rules.Daily != "") {
			return errors.New("--forgiving, --sprint and --daily are played alone, so they do not go with --bots")
		}
		forgiving := rules.Forgiving // which apply drops where it has no use
		level, err := engine.ParseLevel(*skill)
		switch err = cmp.Or(err, options.apply(cmd, rules)); {
		case err != nil:
			return err
		case forgiving && (rules.Mode != engine.Classic || rules.Sprint):
			return errors.New("--forgiving is about penalties, which only the Classic solo game has")
		case rules.Players > 0 && rules.Players <= *bots:
			return fmt.Errorf("--players %d counts you and the bots, so it leaves no room for --bots %d", rules.Players, *bots)
		}
		return setup.Seat(*bots, level)
	}
	return p
}
