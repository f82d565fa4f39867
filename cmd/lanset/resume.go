package main

import (
	"github.com/spf13/cobra"

	"lanset/p2p"
)

func init() { register(newResumeCommand) }

func newResumeCommand() *cobra.Command {
	var flags playFlags
	cmd := &cobra.Command{
		Use:   "resume",
		Short: "Return to the unfinished game in the data folder",
		Long: "Return to the game that this machine was playing when it crashed or was shut down, with the same seat and score.\n" +
			"If there are several, it is the last one played, or the last one played as --name.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := flags.config(cmd)
			if err != nil {
				return err
			}
			cfg.Name = flags.name
			s, err := p2p.Resume(cfg)
			if err != nil {
				return err
			}
			return flags.play(cmd, cfg, s)
		},
	}
	flags.add(cmd)
	flags.addLab(cmd)
	return cmd
}
