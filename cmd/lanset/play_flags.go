package main

import (
	"cmp"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"lanset/cmd/internal/cli"
	"lanset/consensus/driver"
	"lanset/engine"
	"lanset/p2p"
	"lanset/ui"
	"lanset/ui/plain"
)

// playFlags are the flags of every playing command.
type playFlags struct {
	cli.Flags
	name, bot string
	dir       dataDir

	json, stay, ascii, plain bool
	web                      webFlags
}

func (f *playFlags) add(cmd *cobra.Command) {
	f.Add(cmd)
	f.dir.addFlag(cmd)
	cmd.Flags().StringVar(&f.bot, "bot", "",
		"no screen: a bot of this `LEVEL` plays your seat (easy, normal, hard or instant)")
	offer(cmd, "bot", levels)
}

// addLab adds the flags of the commands that use the network.
func (f *playFlags) addLab(cmd *cobra.Command) { f.AddNetwork(cmd) }

// offer gives the shell a flag's values to complete.
func offer(cmd *cobra.Command, flag string, values []string) {
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

func (f *playFlags) headless() bool { return f.JSON || f.bot != "" }

func (f *playFlags) settingsFile() string { return ui.SettingsFile(string(f.dir)) }

// config checks the flags, and that there is a terminal if one is needed, before
// anything is opened.
func (f *playFlags) config(cmd *cobra.Command) (p2p.Config, error) {
	f.name = strings.TrimSpace(f.Name)
	f.json, f.stay, f.ascii, f.plain, f.web = f.JSON, f.Stay, f.ASCII, f.Plain, webFlags(f.Flags)
	saved, _ := ui.SavedName(f.settingsFile()) // each front end tells of mistakes in its own way
	cfg := p2p.Config{
		Name:    cmp.Or(f.name, saved, cli.LoginName()),
		DataDir: f.dir.path(), Listen: f.Listen, NoMDNS: f.NoMDNS, Password: f.Password, Lab: driver.Faults(f.Faults), Stay: f.Stay,
	}
	var err error
	if cmd.Flags().Changed("bot") {
		cfg.Bot, err = engine.ParseLevel(f.bot)
	}
	switch err = cmp.Or(err, f.Check(cmd)); {
	case err != nil:
		return cfg, usageError{err}
	case f.Plain && f.headless():
		return cfg, usagef("--plain is for a person, so it does not go with --json or --bot")
	case f.Stay && !f.headless() && cmd.Name() != "join":
		return cfg, usagef("--stay goes with --json, --bot or join")
	case !f.Plain && !f.headless() && !onTerminal(cmd):
		return cfg, errors.New("this is not a terminal: run lanset in one, or use --plain, --json or --bot")
	}
	return cfg, nil
}

// countdown is the default before a round's first cards. No script needs one.
func (f *playFlags) countdown() time.Duration {
	if f.headless() {
		return 0
	}
	return engine.UsualCountdown
}

// attended reports whether a person can answer a question before the front end starts.
func (f *playFlags) attended(cmd *cobra.Command) bool { return !f.headless() && onTerminal(cmd) }

// askName asks a person who has never given their name.
func (f *playFlags) askName(cmd *cobra.Command, cfg *p2p.Config) (err error) {
	if !f.attended(cmd) {
		return nil
	}
	opts := ui.Options{Player: f.name, DefaultPlayer: cli.LoginName(), SettingsFile: f.settingsFile()}
	cfg.Name, err = plain.AskName(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), opts)
	if err == nil && cfg.Name == "" {
		return cli.ErrQuit
	}
	return err
}

func onTerminal(cmd *cobra.Command) bool {
	in, isFile := cmd.InOrStdin().(*os.File)
	out, isFileToo := cmd.OutOrStdout().(*os.File)
	return isFile && isFileToo && term.IsTerminal(int(in.Fd())) && term.IsTerminal(int(out.Fd()))
}
