package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"lanset/ui"
	"lanset/ui/plain"
	"lanset/ui/screen"
)

func init() { register(newReplayCommand) }

func newReplayCommand() *cobra.Command {
	var dir dataDir
	var ascii, inWords bool
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Step through a saved game, forward and back",
		Args:  oneTranscript,
		RunE: func(cmd *cobra.Command, args []string) error {
			transcript, err := readTranscript(args[0])
			if err != nil {
				return err
			}
			if inWords {
				return plain.Replay(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), transcript)
			}
			replay, err := screen.NewReplay(transcript)
			if err != nil {
				return fmt.Errorf("%s fails the check: %w", args[0], err)
			}
			if !onTerminal(cmd) {
				return errors.New("replay needs a terminal: lanset trace --json prints a game's events instead")
			}
			return replay.Run(cmd.Context(), ui.Options{SettingsFile: ui.SettingsFile(string(dir)), ASCII: ascii})
		},
	}
	dir.addFlag(cmd)
	cmd.Flags().BoolVar(&ascii, "ascii", false, "draw the cards with plain characters")
	cmd.Flags().BoolVar(&inWords, "plain", false, "read it line by line in words, as for a screen reader")
	return cmd
}
