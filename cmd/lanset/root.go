package main

import (
	"cmp"
	"path/filepath"

	"github.com/adrg/xdg"
	"github.com/spf13/cobra"

	"lanset/cmd/internal/cli"
	"lanset/consensus/table"
	"lanset/ui/trace"
	"lanset/ui/verify"
)

func newRootCommand() *cobra.Command {
	// A double click in Windows Explorer opens the home screen, where cobra would print a notice and exit.
	cobra.MousetrapHelpText = ""
	root := &cobra.Command{
		Use:   "lanset",
		Short: "The card game Set, played in terminals across a LAN with no server",
		Long: "The card game Set, played in terminals across a LAN with no server.\n\n" +
			"With no command, lanset shows its home screen: the tables nearby, bots, solo play and a tutorial.",
		Version: versionLine(),
		Args:    unknownCommand,

		SilenceErrors:              true,
		SilenceUsage:               true,
		SuggestionsMinimumDistance: 2,
	}
	root.SetVersionTemplate("{{.Version}}\n")
	playing(root, func(*player, []string) (table.Session, error) { return nil, nil }).AddNetwork(root)
	for _, name := range []string{"json", "bot", "stay"} {
		_ = root.Flags().MarkHidden(name) // kept so that an error can say where they belong
	}
	root.AddCommand(
		newHostCommand(), newJoinCommand(), newResumeCommand(), newSoloCommand(), newClassCommand(),
		newListCommand(), newDoctorCommand(), newShareCommand(), newModesCommand(), newVersionCommand(),
		newStatsCommand(), newSimCommand(), reading("one transcript or more", cli.VerifyCommand(verify.Set)),
		reading("one transcript", newReplayCommand()), reading("one transcript", cli.TraceCommand(trace.Read)),
	)
	return root
}

// reading has a command say where transcripts are kept, when it is not given what it wants of them.
func reading(wanted string, cmd *cobra.Command) *cobra.Command {
	check := cmd.Args
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if check(cmd, args) != nil {
			return usagef("name %s: finished games are kept in %s", wanted, dataDir("").games())
		}
		return nil
	}
	return cmd
}

// unknownCommand is cobra's own check, kept to one line.
func unknownCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return usagef("unknown command %q: did you mean %q?", args[0], near[0])
	}
	return usagef("unknown command %q", args[0])
}

// dataDir is the value of --data-dir. It is empty unless the flag was given.
type dataDir string

// addFlag gives cmd the --data-dir flag.
func (d *dataDir) addFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar((*string)(d), "data-dir", "",
		"keep the journal, transcripts and settings in `DIR` (default: this system's usual places)")
	_ = cmd.MarkFlagDirname("data-dir") // fails only for a flag that does not exist
}

// path is the data folder.
func (d dataDir) path() string { return cmp.Or(string(d), filepath.Join(xdg.DataHome, "lanset")) }

// games is the folder of transcripts.
func (d dataDir) games() string { return filepath.Join(d.path(), "games") }
