package main

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"lanset/engine"
	"lanset/ui"
)

const today = "today"

func newSoloCommand() *cobra.Command {
	setup := ui.Setup{Rules: engine.DefaultRules(), Offline: true}
	rules := &setup.Rules
	cmd := &cobra.Command{
		Use:   "solo",
		Short: "Play alone, or against bots, with no network",
		Long:  "Play alone, or against bots, with no network." + waysHelp(),
		Example: "  lanset solo --forgiving\n" +
			"  lanset solo --daily\n" +
			"  lanset solo --mode tactical --bots 2",
		Args: func(cmd *cobra.Command, args []string) error {
			if strings.EqualFold(rules.Daily, today) {
				rules.Daily = time.Now().Format(time.DateOnly)
			}
			if rules.Daily != "" {
				if rules.Mode = engine.Puzzle; len(args) > 0 {
					return usagef("give the date with an equals sign: --daily=%s", args[0])
				}
			}
			return cobra.NoArgs(cmd, args)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&rules.Forgiving, "forgiving", false, "asking for more cards costs a penalty only when a set was there")
	flags.BoolVar(&rules.Sprint, "sprint", false, "play against the clock")
	flags.StringVar(&rules.Daily, "daily", "", "play the daily puzzle, the same everywhere: today's, or that of a `DATE`")
	flags.Lookup("daily").NoOptDefVal = today
	opening(cmd, &setup, "players", "no-chat")
	return cmd
}
