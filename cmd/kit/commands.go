package kit

import (
	"cmp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"lanset/cmd/internal/cli"
	"lanset/engine/seats"
	"lanset/p2p/node"
)

const minTurn, maxTurn = time.Second, 24 * time.Hour

// Main runs the program's command line, and exits.
func (g Game) Main() { cli.Main(g.command()) }

func (g Game) command() *cobra.Command {
	p, mistake := g.prepare()
	root := &cobra.Command{
		Use: g.Kind, Short: "A game for a LAN with no server", Version: p.node.Version,
		SilenceErrors: true, SilenceUsage: true,
	}
	root.AddCommand(p.hostCommand(), p.joinCommand(), p.resumeCommand(), p.verifyCommand(), p.traceCommand(), p.simCommand())
	for _, cmd := range root.Commands() {
		if mistake != nil {
			cmd.RunE = func(*cobra.Command, []string) error { return mistake }
		}
	}
	return root
}

// playing makes a command that plays at the table which open returns.
func (p *program) playing(
	use, short string, open func(cmd *cobra.Command, f *flags, target string) (*node.Table[View], error),
) *cobra.Command {
	cmd, f := &cobra.Command{Use: use, Short: short}, &flags{}
	f.Add(cmd)
	f.AddNetwork(cmd)
	cmd.Flags().StringVar(&f.DataDir, "data-dir", p.Kind+"-data", "keep the journal and transcripts in `DIR`")
	cmd.Flags().BoolVar(&f.auto, "auto", false, "play by itself, once there are two players")
	cmd.Flags().Lookup("name").Usage = "play as `NAME` (default: your login)"
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := f.Check(cmd); err != nil {
			return err
		}
		if cmd.Name() != "resume" {
			f.Name = cmp.Or(strings.TrimSpace(f.Name), cli.LoginName())
		}
		table, err := open(cmd, f, strings.Join(args, " "))
		if err != nil {
			return err
		}
		return p.play(cmd, f, table)
	}
	return cmd
}

func (p *program) hostCommand() *cobra.Command {
	var name string
	chosen, most := p.usual(), p.New().Room()
	cmd := p.playing("host [TABLE]", "Open a table", func(_ *cobra.Command, f *flags, arg string) (*node.Table[View], error) {
		if chosen.Players < 0 || chosen.Players > most {
			return nil, cli.Usagef("--players must be 1 to %d", most)
		} else if chosen.Turn != 0 && (chosen.Turn < minTurn || chosen.Turn > maxTurn) {
			return nil, cli.Usagef("--turn-time must be %v to %v, or 0s for no limit", minTurn, maxTurn)
		}
		f.starts = chosen.Players > 0
		return p.node.Host(f.Config, cmp.Or(name, arg), chosen.encode())
	})
	cmd.Flags().StringVar(&name, "table", "", "call the table `NAME` (default: after you)")
	if _, ok := p.New().(ordered); ok {
		cmd.Flags().IntVar(&chosen.Players, "players", 0, "start as soon as `N` players are seated, and no sooner")
		cmd.Flags().DurationVar(&chosen.Turn, "turn-time", chosen.Turn, "allow `TIME` for a turn, or 0s for no limit")
	}
	return cmd
}

func (p *program) joinCommand() *cobra.Command {
	var watch, reclaim bool
	const short = "Join a table by its name or a member's address, or the only one nearby"
	cmd := p.playing("join [TABLE]", short, func(cmd *cobra.Command, f *flags, arg string) (*node.Table[View], error) {
		if reclaim {
			f.As = seats.Reclaiming
		} else if !f.JSON && !f.auto {
			f.As = seats.Unsure
		}
		return p.node.Join(cmd.Context(), f.Config, arg, watch)
	})
	cmd.Flags().BoolVar(&watch, "watch", false, "watch without a seat")
	cmd.Flags().BoolVar(&reclaim, "reclaim", false, "ask for the seat of the away player who has your name")
	cmd.MarkFlagsMutuallyExclusive("watch", "reclaim")
	return cmd
}

func (p *program) resumeCommand() *cobra.Command {
	const short = "Return to the unfinished game in the data folder"
	cmd := p.playing("resume", short, func(_ *cobra.Command, f *flags, _ string) (*node.Table[View], error) {
		return p.node.Resume(f.Config)
	})
	cmd.Args = cobra.NoArgs
	return cmd
}
