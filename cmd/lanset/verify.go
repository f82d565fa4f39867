package main

import (
	"github.com/spf13/cobra"

	"lanset/ui/verify"
)

func newVerifyCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "verify FILE...",
		Short: "Check transcripts' signatures, order, deals, rules and scores",
		Long: "Play each transcript again, and print its verdict: sound, split, unfinished, other-game or fault.\n" +
			"Files of one table are also compared, and must tell the same story.",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef("name one transcript or more: finished games are kept in %s", dataDir("").games())
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, paths []string) error {
			return verify.Files(cmd.OutOrStdout(), paths, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object for each file")
	return cmd
}

func oneTranscript(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return usagef("name one transcript: finished games are kept in %s", dataDir("").games())
	}
	return nil
}
