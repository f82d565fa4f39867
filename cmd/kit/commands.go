package kit

import (
	"cmp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"lanset/cmd/internal/cli"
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
	root.AddCommand(cli.VerifyCommand(p.read), p.traceCommand(), p.simCommand())
	p.addPlaying(root)
	for _, cmd := range root.Commands() {
		if mistake != nil {
			cmd.RunE = func(*cobra.Command, []string) error { return mistake }
		}
	}
	return root
}

// addPlaying adds the commands that play at a table.
func (p *program) addPlaying(root *cobra.Command) {
	f := &flags{setup: p.usual()}
	host := &cobra.Command{Use: "host [TABLE]", Short: "Open a table"}
	join := &cobra.Command{
		Use: "join [TABLE]", Short: "Join a table by its name or a member's address, or the only one nearby",
	}
	resume := &cobra.Command{Use: "resume", Short: "Return to the unfinished game in the data folder", Args: cobra.NoArgs}
	for _, cmd := range []*cobra.Command{host, join, resume} {
		cmd.RunE = func(_ *cobra.Command, args []string) error { return p.play(cmd, f, strings.Join(args, " ")) }
		f.Add(cmd)
		f.AddNetwork(cmd)
		cmd.Flags().StringVar(&f.DataDir, "data-dir", p.Kind+"-data", "keep the journal and transcripts in `DIR`")
		cmd.Flags().BoolVar(&f.auto, "auto", false, "play by itself, once there are two players")
		cmd.Flag("name").Usage = "play as `NAME` (default: your login)"
		root.AddCommand(cmd)
	}

	host.Flags().StringVar(&f.tableName, "table", "", "call the table `NAME` (default: after you)")
	if _, ok := p.New().(ordered); ok {
		host.Flags().IntVar(&f.Players, "players", 0, "start as soon as `N` players are seated, and no sooner")
		host.Flags().DurationVar(&f.Turn, "turn-time", f.Turn, "allow `TIME` for a turn, or 0s for no limit")
	}
	f.joining.Add(join)
	join.MarkFlagsMutuallyExclusive("watch", "reclaim")
}

func (p *program) open(cmd *cobra.Command, f *flags, target string) (*node.Table[View], error) {
	cfg := f.Config
	cfg.Name = cmp.Or(strings.TrimSpace(cfg.Name), cli.LoginName())
	switch err, most := f.Check(cmd), p.New().Room(); {
	case err != nil:
		return nil, err
	case f.Players < 0 || f.Players > most:
		return nil, cli.Usagef("--players must be 1 to %d", most)
	case cmd.Flags().Changed("turn-time") && f.Turn != 0 && (f.Turn < minTurn || f.Turn > maxTurn):
		return nil, cli.Usagef("--turn-time must be %v to %v, or 0s for no limit", minTurn, maxTurn)
	case cmd.Name() == "host":
		return p.node.Host(cfg, cmp.Or(f.tableName, target), f.encode())
	case cmd.Name() == "resume":
		return p.node.Resume(f.Config)
	}
	cfg.As = f.joining.Arrival(!f.JSON && !f.auto)
	return p.node.Join(cmd.Context(), cfg, target, f.joining.Watch)
}
