package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"lanset/ui"
)

func init() { register(newStatsCommand) }

func newStatsCommand() *cobra.Command {
	var dir dataDir
	var asJSON, asCSV, plain bool
	cmd := &cobra.Command{
		Use:   "stats",
		Short: "Show your games, best times and rating",
		Long: "Show your games, wins, best times, rating and reaction times, worked out from\n" +
			"the saved transcripts. A damaged file is named on standard error and skipped.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if asJSON && asCSV || plain && (asJSON || asCSV) {
				return usagef("choose one of --json, --csv and --plain")
			}
			format := ui.StatsText
			switch {
			case asJSON:
				format = ui.StatsJSON
			case asCSV:
				format = ui.StatsCSV
			case plain:
				format = ui.StatsPlain
			}
			skipped, err := ui.WriteStats(cmd.Context(), cmd.OutOrStdout(), dir.games(), format)
			for _, file := range skipped {
				fmt.Fprintln(cmd.ErrOrStderr(), "lanset: skipped", file)
			}
			return err
		},
	}
	dir.addFlag(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print every figure as one JSON object")
	cmd.Flags().BoolVar(&asCSV, "csv", false, "print one row for each game")
	cmd.Flags().BoolVar(&plain, "plain", false, "print sentences, for a screen reader")
	return cmd
}
