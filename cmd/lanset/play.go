package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"lanset/cmd/internal/cli"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/p2p"
	"lanset/p2p/classroom"
	"lanset/ui"
	"lanset/ui/jsonl"
	"lanset/ui/plain"
	"lanset/ui/screen"
)

// player is one run of a playing command: its flags, and the front end that they choose.
// It is that front end's way to the network, as ui.Tables.
type player struct {
	cli.Flags
	cmd *cobra.Command
	bot string
	dir dataDir
	cfg p2p.Config // made from the flags
}

// playing makes a playing command of cmd. begin returns the table to sit at, or nil for the home screen.
func playing(cmd *cobra.Command, begin func(p *player, args []string) (table.Session, error)) *player {
	p := &player{cmd: cmd}
	p.Add(cmd)
	p.dir.addFlag(cmd)
	cmd.Flags().StringVar(&p.bot, "bot", "",
		"no screen: a bot of this `LEVEL` plays your seat (easy, normal, hard or instant)")
	offer(cmd, "bot", levels)
	cmd.Flags().SortFlags = false
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := p.configure(); err != nil {
			return err
		}
		start, err := begin(p, args)
		if err != nil {
			return err
		}
		err = p.play(start)
		if cli.HungUp() { // a closed terminal is no more a failure than SIGTERM is
			return nil
		}
		return err
	}
	return p
}

func (p *player) headless() bool { return p.JSON || p.bot != "" }

// attended reports whether a person can answer a question before the front end starts.
func (p *player) attended() bool { return !p.headless() && onTerminal(p.cmd) }

func (p *player) options() ui.Options {
	return ui.Options{
		Tables: p, Player: strings.TrimSpace(p.Name), DefaultPlayer: cli.LoginName(),
		SettingsFile: ui.SettingsFile(string(p.dir)), GamesDir: p.dir.games(), ASCII: p.ASCII,
	}
}

// configure checks the flags, and that there is a terminal if one is needed, before anything is opened.
func (p *player) configure() (err error) {
	opts := p.options()
	saved, mistakes := ui.SavedName(opts.SettingsFile)
	p.cfg = p2p.Config{
		Name: cmp.Or(opts.Player, saved, opts.DefaultPlayer), DataDir: p.dir.path(),
		Listen: p.Listen, NoMDNS: p.NoMDNS, Password: p.Password, Lab: p.Faults, Stay: p.Stay,
	}
	if p.cmd.Flags().Changed("bot") {
		p.cfg.Bot, err = engine.ParseLevel(p.bot)
	}
	switch err = cmp.Or(err, p.Check(p.cmd)); {
	case err != nil:
		return usagef("%w", err)
	case p.headless() && !p.cmd.HasParent():
		return usagef("--json and --bot need a command: host, join, resume or solo")
	case p.Plain && p.headless():
		return usagef("--plain is for a person, so it does not go with --json or --bot")
	case p.Stay && !p.headless() && p.cmd.Name() != "join":
		return usagef("--stay goes with --json, --bot or join")
	case p.headless() && mistakes != nil: // the other front ends tell of them in their own way
		p.cmd.PrintErrln("lanset: warning:", mistakes)
	case !p.Plain && !p.headless() && !p.attended():
		return errors.New("this is not a terminal: run lanset in one, or use --plain, --json or --bot")
	}
	return nil
}

// askName asks a person who has never given their name.
func (p *player) askName() (err error) {
	if p.attended() {
		p.cfg.Name, err = plain.AskName(p.cmd.Context(), p.cmd.InOrStdin(), p.cmd.OutOrStdout(), p.options())
	}
	if p.cfg.Name == "" {
		return cmp.Or(err, cli.ErrQuit)
	}
	return err
}

// play runs the front end.
func (p *player) play(start table.Session) error {
	ctx, in, out, opts := p.cmd.Context(), p.cmd.InOrStdin(), p.cmd.OutOrStdout(), p.options()
	switch opts.Start = start; {
	case p.headless():
		return jsonl.Set.Run(ctx, start, p.Lines(p.cmd, jsonl.Log, p.bot != ""))
	case p.Plain:
		return plain.Run(ctx, in, out, opts)
	}
	ending, err := screen.Run(ctx, opts)
	for _, line := range ending.Podium {
		fmt.Fprintln(out, line)
	}
	class := ending.Class
	if err != nil || class == nil {
		return err
	}
	return runClass(p.cmd, classOptions{ascii: p.ASCII, web: class.Phones, Config: classroom.Config{
		Peer: p.config("", class.Password), Name: class.Table, Size: class.Size, Rules: &class.Rules,
	}})
}

// offer gives the shell a flag's values to complete.
func offer(cmd *cobra.Command, flag string, values []string) {
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

func onTerminal(cmd *cobra.Command) bool {
	return cli.IsTerminal(cmd.InOrStdin()) && cli.IsTerminal(cmd.OutOrStdout())
}
