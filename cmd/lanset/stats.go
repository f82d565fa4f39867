package main

import (
	"github.com/spf13/cobra"

	"lanset/ui"
)

func newStatsCommand() *cobra.Command {
	var dir dataDir
	var stats ui.Stats
	cmd := &cobra.Command{
		Use:   "stats",
		Short: "Show your games, best times and rating",
		Long: "Show your games, wins, best times, rating and reaction times, worked out from\n" +
			"the saved transcripts. A damaged file is named on standard error and skipped.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if stats.JSON && stats.CSV || stats.Plain && (stats.JSON || stats.CSV) {
				return usagef("choose one of --json, --csv and --plain")
			}
			skipped, err := stats.Write(cmd.Context(), cmd.OutOrStdout(), dir.games())
			for _, file := range skipped {
				cmd.PrintErrln("lanset: skipped", file)
			}
			return err
		},
	}
	dir.addFlag(cmd)
	cmd.Flags().BoolVar(&stats.JSON, "json", false, "print every figure as one JSON object")
	cmd.Flags().BoolVar(&stats.CSV, "csv", false, "print one row for each game")
	cmd.Flags().BoolVar(&stats.Plain, "plain", false, "print sentences, for a screen reader")
	return cmd
}
