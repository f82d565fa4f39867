package main

import (
	"bufio"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"lanset/cmd/internal/cli"
	"lanset/consensus/table"
	"lanset/p2p"
	"lanset/p2p/node"
	"lanset/ui"
	"lanset/ui/plain"
)

func newJoinCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "join [TABLE or HOST:PORT]",
		Short: "Join a table by its name, or by the address of any member",
		Long: "Join a table by its name in any letter case, or by the address that any member's lobby shows.\n" +
			"With neither, join the only table nearby, or choose from a list.",
		Example: "  lanset join kitchen\n" +
			"  lanset join 192.168.1.20:7381 --watch",
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var how cli.Joining
	how.Add(cmd)
	p := playing(cmd, func(p *player, args []string) (table.Session, error) {
		// A name of several words needs no quotes.
		target, err := p2p.Find(cmd.Context(), p.cfg, strings.Join(args, " "))
		if errors.As(err, new(*node.SeveralError)) && !p.headless() && !how.Watch {
			return nil, nil // the home screen lists them
		} else if err == nil {
			err = p.askName()
		}
		visit := ui.Visit{
			Table: target, Player: p.cfg.Name, Password: p.Password, Watch: how.Watch, As: how.Arrival(!p.headless()),
		}
		switch {
		case err != nil:
			return nil, err
		case p.headless():
			return p.Join(cmd.Context(), visit)
		case !p.attended(): // so that a question does not swallow the lines after its answer
			cmd.SetIn(bufio.NewReader(cmd.InOrStdin()))
		}
		return plain.Enter(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), p.options(), visit)
	})
	p.AddNetwork(cmd)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if how.Watch && (how.Reclaim || p.bot != "") {
			return errors.New("--reclaim or --bot needs a seat, so it does not go with --watch")
		}
		return nil
	}
	return cmd
}
