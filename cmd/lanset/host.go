package main

import (
	"github.com/spf13/cobra"

	"lanset/engine"
	"lanset/ui"
)

func newHostCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "host",
		Short: "Open a table",
		Long:  "Open a table for others to join. This machine is not special: the table plays on without it." + waysHelp(),
		Example: "  lanset host --table kitchen\n" +
			"  lanset host --mode tactical --players 3 --bots 1",
		Args: cobra.NoArgs,
	}
	setup := ui.Setup{Rules: engine.DefaultRules()}
	cmd.Flags().StringVar(&setup.Table, "table", "", "call the table `NAME` (default: after you)")
	opening(cmd, &setup).AddNetwork(cmd)
	return cmd
}
