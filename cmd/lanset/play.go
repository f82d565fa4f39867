package main

import (
	"context"
	"errors"
	"fmt"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"lanset/consensus/driver"
	"lanset/consensus/table"
	"lanset/p2p"
	"lanset/ui"
	"lanset/ui/jsonl"
	"lanset/ui/plain"
	"lanset/ui/screen"
)

// session is a place at a table: a *p2p.Session, or a pupil's in a classroom.
type session interface {
	table.Session
	// Suspend stops, and keeps the seat for lanset resume.
	Suspend() error
}

// end leaves the table, unless the program is being stopped from outside.
func end(ctx context.Context, s session) error {
	if errors.Is(context.Cause(ctx), errStopped) || hungUp() {
		return s.Suspend()
	}
	return s.Close()
}

// play hands a session to the front end that the flags choose, which ends it.
func (f *playFlags) play(cmd *cobra.Command, cfg p2p.Config, s session) error {
	f.web.serve(s, cfg.Listen)
	if f.headless() {
		return unlessHungUp(f.playHeadless(cmd, s))
	}
	return f.show(cmd, cfg, screenSession{s, cmd.Context()})
}

func (f *playFlags) playHeadless(cmd *cobra.Command, s session) error {
	// A reader that goes away should make us leave the table, not vanish from it.
	signal.Ignore(syscall.SIGPIPE)
	if _, problem := ui.SavedName(f.settingsFile()); problem != nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "lanset: warning: %v\n", problem)
	}
	return jsonl.Run(cmd.Context(), s, jsonl.Options{
		In: cmd.InOrStdin(), Out: cmd.OutOrStdout(), ErrOut: cmd.ErrOrStderr(),
		Log: !f.json, Stay: f.stay, Bot: f.bot != "",
		CheckLab: func(lab driver.Faults) error { return p2p.Config{Lab: lab}.Check() },
		End:      func() error { return end(cmd.Context(), s) },
	})
}

func (f *playFlags) home(cmd *cobra.Command) error {
	if f.headless() {
		return usagef("--json and --bot need a command: host, join, resume or solo")
	}
	cfg, err := f.config(cmd)
	if err != nil {
		return err
	}
	return f.show(cmd, cfg, nil)
}

// show runs the screens, from the home screen if start is nil.
func (f *playFlags) show(cmd *cobra.Command, cfg p2p.Config, start table.Session) error {
	opts := ui.Options{
		Tables: &tables{program: cmd.Context(), cfg: cfg, named: f.name, web: f.web}, Start: start,
		Player: f.name, DefaultPlayer: loginName(),
		SettingsFile: f.settingsFile(), GamesDir: f.dir.games(), ASCII: f.ascii,
	}
	if f.plain {
		return unlessHungUp(plain.Run(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), opts))
	}
	ending, err := screen.Run(cmd.Context(), opts)
	for _, line := range ending.Podium {
		fmt.Fprintln(cmd.OutOrStdout(), line)
	}
	return unlessHungUp(err)
}

// unlessHungUp drops a front end's complaint about a terminal that has been closed,
// which is no more a failure than SIGTERM is.
func unlessHungUp(err error) error {
	if hungUp() {
		return nil
	}
	return err
}
