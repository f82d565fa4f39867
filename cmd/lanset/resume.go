package main

import (
	"github.com/spf13/cobra"

	"lanset/consensus/table"
)

func newResumeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "resume",
		Short: "Return to the unfinished game in the data folder",
		Long: "Return to the game that this machine was playing when it crashed or was shut down, " +
			"with the same seat and score.\n" +
			"If there are several, it is the last one played, or the last one played as --name.",
		Args: cobra.NoArgs,
	}
	resume := func(p *player, _ []string) (table.Session, error) { return p.Resume(cmd.Context()) }
	playing(cmd, resume).AddNetwork(cmd)
	return cmd
}
