package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"lanset/p2p"
	"lanset/p2p/classroom"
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
			s, err := resume(cmd.Context(), cfg)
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

// resume returns to the class, if the unfinished game was played in one.
func resume(ctx context.Context, cfg p2p.Config) (session, error) {
	pupil, err := classroom.Resume(ctx, cfg)
	if errors.Is(err, classroom.ErrNoClass) {
		return p2p.Resume(cfg)
	}
	return pupil, err
}
