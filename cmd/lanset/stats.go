package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"lanset/ui/history"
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
			h := history.Load(cmd.Context(), dir.games())
			if err := cmd.Context().Err(); err != nil {
				return err // figures from some of the games would mislead
			}
			for _, skipped := range h.Skipped() {
				fmt.Fprintln(cmd.ErrOrStderr(), "lanset: skipped", skipped)
			}
			out := cmd.OutOrStdout()
			switch {
			case asJSON:
				return h.WriteJSON(out)
			case asCSV:
				return h.WriteCSV(out)
			case plain:
				_, err := fmt.Fprintln(out, strings.Join(h.Sentences(), "\n"))
				return err
			}
			return h.WriteText(out)
		},
	}
	dir.addFlag(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print every figure as one JSON object")
	cmd.Flags().BoolVar(&asCSV, "csv", false, "print one row for each game")
	cmd.Flags().BoolVar(&plain, "plain", false, "print sentences, for a screen reader")
	return cmd
}
