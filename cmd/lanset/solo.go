package main

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"lanset/engine"
	"lanset/p2p"
)

func init() { register(newSoloCommand) }

const today = "today"

func newSoloCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "solo",
		Short: "Play alone, or against bots, with no network",
		Long:  "Play alone, or against bots, with no network." + waysHelp(),
		Example: "  lanset solo --forgiving\n" +
			"  lanset solo --daily\n" +
			"  lanset solo --mode tactical --bots 2",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && cmd.Flags().Changed("daily") {
				return usagef("give the date with an equals sign: --daily=%s", args[0])
			}
			return cobra.NoArgs(cmd, args)
		},
	}
	var flags playFlags
	var bots botFlags
	rules := engine.DefaultRules()
	cmd.Flags().BoolVar(&rules.Forgiving, "forgiving", false,
		"asking for more cards costs a penalty only when a set was there")
	cmd.Flags().BoolVar(&rules.Sprint, "sprint", false, "play against the clock")
	cmd.Flags().StringVar(&rules.Daily, "daily", "",
		"play the daily puzzle, the same everywhere: today's, or that of a `DATE`")
	cmd.Flags().Lookup("daily").NoOptDefVal = today
	bots.add(cmd)
	options := addRuleFlags(cmd, "players", "no-chat")
	flags.add(cmd)
	cmd.Flags().SortFlags = false

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if strings.EqualFold(rules.Daily, today) {
			rules.Daily = time.Now().Format(time.DateOnly)
		}
		if rules.Daily != "" {
			rules.Mode = engine.Puzzle
		}
		rules.Solo, rules.Countdown = bots.count == 0, flags.countdown()
		if !rules.Solo && (rules.Forgiving || rules.Sprint || rules.Daily != "") {
			return usagef("--forgiving, --sprint and --daily are played alone, so they do not go with --bots")
		}
		if err := options.apply(cmd, &rules); err != nil {
			return err
		}
		if rules.Forgiving && (rules.Mode != engine.Classic || rules.Sprint) {
			return usagef("--forgiving is about penalties, which only the Classic solo game has")
		}
		levels, err := bots.levels(rules)
		if err != nil {
			return err
		}
		cfg, err := flags.config(cmd)
		if err != nil {
			return err
		}
		s, err := p2p.Solo(cfg, rules, levels)
		if err != nil {
			return err
		}
		return flags.play(cmd, cfg, s)
	}
	return cmd
}
