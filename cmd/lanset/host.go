package main

import (
	"github.com/spf13/cobra"

	"lanset/engine"
	"lanset/p2p"
)

func init() { register(newHostCommand) }

func newHostCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "host",
		Short: "Open a table",
		Long:  "Open a table for others to join. This machine is not special: the table plays on without it." + waysHelp(),
		Example: "  lanset host --table kitchen\n" +
			"  lanset host --mode tactical --players 3 --bots 1",
		Args: cobra.NoArgs,
	}
	var flags playFlags
	var bots botFlags
	name := cmd.Flags().String("table", "", "call the table `NAME` (default: after you)")
	bots.add(cmd)
	options := addRuleFlags(cmd)
	flags.add(cmd)
	flags.addLab(cmd)
	cmd.Flags().SortFlags = false

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		rules := engine.DefaultRules()
		rules.Countdown = flags.countdown()
		if err := options.apply(cmd, &rules); err != nil {
			return err
		}
		levels, err := bots.levels(rules)
		if err != nil {
			return err
		}
		cfg, err := flags.config(cmd)
		if err != nil {
			return err
		}
		if err := flags.askName(cmd, &cfg); err != nil {
			return err
		}
		s, err := p2p.Host(cfg, *name, rules, levels)
		if err != nil {
			return err
		}
		return flags.play(cmd, cfg, s)
	}
	return cmd
}
