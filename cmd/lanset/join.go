package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"lanset/engine"
	"lanset/engine/seats"
	"lanset/p2p"
	"lanset/p2p/classroom"
	"lanset/ui/plain"
)

func init() { register(newJoinCommand) }

func newJoinCommand() *cobra.Command {
	var flags playFlags
	var watch, reclaim bool
	cmd := &cobra.Command{
		Use:   "join [TABLE or HOST:PORT]",
		Short: "Join a table by its name, or by the address of any member",
		Long: "Join a table by its name in any letter case, or by the address that any member's lobby shows.\n" +
			"With neither, join the only table nearby, or choose from a list.",
		Example: "  lanset join kitchen\n" +
			"  lanset join 192.168.1.20:7381 --watch",
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.Flags().BoolVar(&watch, "watch", false, "watch without a seat")
	cmd.Flags().BoolVar(&reclaim, "reclaim", false, "ask for the seat of the away player who has your name")
	flags.add(cmd)
	flags.addLab(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if watch && flags.bot != "" {
			return usagef("--bot needs a seat, so it does not go with --watch")
		}
		if watch && reclaim {
			return usagef("--reclaim asks for a seat, so it does not go with --watch")
		}
		cfg, err := flags.config(cmd)
		if err != nil {
			return err
		}
		if reclaim {
			cfg.As = seats.Reclaiming
		}
		// A name of several words needs no quotes.
		target, err := p2p.Find(cmd.Context(), cfg, strings.Join(args, " "))
		if errors.As(err, new(*p2p.SeveralError)) && !flags.headless() && !watch {
			return flags.show(cmd, cfg, nil)
		} else if err != nil {
			return err
		}
		if err := flags.askName(cmd, &cfg); err != nil {
			return err
		}
		if target.Locked && cfg.Password == "" && flags.attended(cmd) {
			if cfg.Password, err = askPassword(cmd, target.Name); err != nil {
				return err
			}
		}
		s, err := enter(cmd.Context(), cfg, target, watch)
		if errors.Is(err, engine.ErrUnderWay) && !flags.headless() {
			if !onTerminal(cmd) { // so that the question does not swallow the lines after its answer
				cmd.SetIn(bufio.NewReader(cmd.InOrStdin()))
			}
			if cfg.Stay, _ = plain.AskToWait(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout()); cfg.Stay {
				s, err = enter(cmd.Context(), cfg, target, watch)
			}
		}
		if err != nil {
			return err
		}
		return flags.play(cmd, cfg, s)
	}
	return cmd
}

// enter is the one way into a table or a classroom that has been found. It waits
// for the table's answer, so a refusal is always its error and never a later snapshot's.
func enter(ctx context.Context, cfg p2p.Config, target p2p.Nearby, watch bool) (session, error) {
	switch {
	case target.Room && watch:
		return nil, fmt.Errorf("%q is a classroom: to watch one of its tables, give that table's address", target.Name)
	case target.Room:
		return classroom.Join(ctx, cfg, target)
	}
	return p2p.Join(ctx, cfg, target, watch)
}

// askPassword keeps a password out of the shell's history and the process list.
func askPassword(cmd *cobra.Command, tableName string) (string, error) {
	terminal := int(os.Stdin.Fd())
	state, err := term.GetState(terminal)
	if err != nil {
		return "", err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Password for %s: ", tableName)
	defer fmt.Fprintln(cmd.ErrOrStderr())

	typed := make(chan []byte, 1)
	go func() {
		text, _ := term.ReadPassword(terminal) // with none, joining says that one is needed
		typed <- text
	}()
	select {
	case text := <-typed:
		return string(text), nil
	case <-cmd.Context().Done():
		return "", errors.Join(cmd.Context().Err(), term.Restore(terminal, state))
	}
}
