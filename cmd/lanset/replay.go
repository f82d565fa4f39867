package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"lanset/internal/evening"
	"lanset/ui"
	"lanset/ui/plain"
	"lanset/ui/screen"
)

func newReplayCommand() *cobra.Command {
	var dir dataDir
	var ascii, inWords bool
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Step through a saved game, forward and back",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			transcript, err := evening.Load(args[0])
			if err != nil {
				return err
			}
			moments, err := evening.Moments(transcript, 0)
			switch {
			case err != nil:
				return fmt.Errorf("%s fails the check: %w", args[0], err)
			case inWords:
				return plain.Replay(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), moments)
			case !onTerminal(cmd):
				return errors.New("replay needs a terminal: lanset trace --json prints a game's events instead")
			}
			return screen.Replay(cmd.Context(), ui.Options{SettingsFile: ui.SettingsFile(string(dir)), ASCII: ascii}, moments)
		},
	}
	dir.addFlag(cmd)
	cmd.Flags().BoolVar(&ascii, "ascii", false, "draw the cards with plain characters")
	cmd.Flags().BoolVar(&inWords, "plain", false, "read it line by line in words, as for a screen reader")
	return cmd
}
