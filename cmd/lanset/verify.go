package main

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"lanset/internal/smallfile"
)

func init() { register(newVerifyCommand) }

func newVerifyCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "verify FILE...",
		Short: "Check transcripts' signatures, order, deals, rules and scores",
		Long: "Play each transcript again, and print its verdict: sound, split, unfinished or fault.\n" +
			"Files of one table are also compared, and must tell the same story.",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef("name one transcript or more: finished games are kept in %s", dataDir("").games())
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, paths []string) error {
			var checked []*findings
			var failure error
			for _, path := range paths {
				found := checkTranscript(path)
				found.compare(checked)
				checked = append(checked, found)
				failure = cmp.Or(failure, found.failure())
				if !asJSON {
					found.print(cmd.OutOrStdout())
				} else if err := json.NewEncoder(cmd.OutOrStdout()).Encode(found); err != nil {
					return err
				}
			}
			return failure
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

func readTranscript(path string) ([]byte, error) {
	data, err := smallfile.Read(path, smallfile.MaxTranscript)
	if err != nil {
		return nil, fmt.Errorf("cannot read the transcript: %w", err)
	}
	return data, nil
}
