package main

import (
	"cmp"
	"errors"
	"os"
	"os/user"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/p2p"
	"lanset/ui"
	"lanset/ui/plain"
)

// playFlags are the flags of every playing command.
type playFlags struct {
	name, listen, password, bot string
	dir                         dataDir
	lab                         table.Lab
	web                         webFlags

	noMDNS, json, stay, ascii, plain bool
}

func (f *playFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.name, "name", "", "play as `NAME` (default: the name in the settings, or your login)")
	f.dir.addFlag(cmd)
	flags.StringVar(&f.listen, "listen", "", "listen on `HOST:PORT`; port 0 picks one (default: every interface, port 7381)")
	flags.BoolVar(&f.noMDNS, "no-mdns", false, "neither advertise the table nor look for others")
	flags.StringVar(&f.password, "password", "", "lock the table with `TEXT`, or get into a locked one")
	flags.BoolVar(&f.json, "json", false, "no screen: one JSON object a line, each way")
	flags.StringVar(&f.bot, "bot", "", "no screen: a bot of this `LEVEL` plays your seat (easy, normal, hard or instant)")
	flags.BoolVar(&f.stay, "stay", false, "with --json or --bot, stay for the next game; with join, watch a game that has no seat until the next")
	flags.BoolVar(&f.ascii, "ascii", false, "draw with plain ASCII characters")
	flags.BoolVar(&f.plain, "plain", false, "play line by line in words, as for a screen reader")
	offer(cmd, "bot", levels)
}

// addLab adds the flags of the commands that use the network.
func (f *playFlags) addLab(cmd *cobra.Command) {
	f.web.add(cmd)
	flags := cmd.Flags()
	flags.DurationVar(&f.lab.Delay, "delay", 0, "lab: hold each of your packets for `TIME`, such as 100ms, each way")
	flags.IntVar(&f.lab.Loss, "loss", 0, "lab: drop `PERCENT` of your packets, each way")
	flags.BoolVar(&f.lab.Cut, "cut", false, "lab: cut yourself off once seated")
}

// offer gives the shell a flag's values to complete.
func offer(cmd *cobra.Command, flag string, values []string) {
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

func (f *playFlags) headless() bool { return f.json || f.bot != "" }

func (f *playFlags) settingsFile() string { return ui.SettingsFile(string(f.dir)) }

// config checks the flags, and that there is a terminal if one is needed, before
// anything is opened.
func (f *playFlags) config(cmd *cobra.Command) (p2p.Config, error) {
	f.name = strings.TrimSpace(f.name)
	saved, _ := ui.SavedName(f.settingsFile()) // each front end tells of mistakes in its own way
	cfg := p2p.Config{
		Name:    cmp.Or(f.name, saved, loginName()),
		DataDir: f.dir.path(), Listen: f.listen, NoMDNS: f.noMDNS, Password: f.password, Lab: f.lab, Stay: f.stay,
	}
	var err error
	if cmd.Flags().Changed("bot") {
		cfg.Bot, err = engine.ParseLevel(f.bot)
	}
	switch err = cmp.Or(err, cfg.Check()); {
	case err != nil:
		return cfg, usageError{err}
	case cmd.Flags().Changed("password") && f.password == "":
		return cfg, usagef("--password is empty, which would lock nothing")
	case f.web.invite && f.web.refuse:
		return cfg, usagef("--web lets guests in and --no-web serves none: choose one")
	case f.plain && f.headless():
		return cfg, usagef("--plain is for a person, so it does not go with --json or --bot")
	case f.stay && !f.headless() && cmd.Name() != "join":
		return cfg, usagef("--stay goes with --json, --bot or join")
	case !f.plain && !f.headless() && !onTerminal(cmd):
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
	opts := ui.Options{Player: f.name, DefaultPlayer: loginName(), SettingsFile: f.settingsFile()}
	if cfg.Name, err = plain.AskName(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), opts); err == nil && cfg.Name == "" {
		return errQuit
	}
	return err
}

func onTerminal(cmd *cobra.Command) bool {
	in, isFile := cmd.InOrStdin().(*os.File)
	out, isFileToo := cmd.OutOrStdout().(*os.File)
	return isFile && isFileToo && term.IsTerminal(int(in.Fd())) && term.IsTerminal(int(out.Fd()))
}

func loginName() string {
	var login string
	if current, err := user.Current(); err == nil {
		login = current.Username[strings.LastIndex(current.Username, `\`)+1:] // Windows puts a domain first
	}
	return cmp.Or(login, "player")
}
