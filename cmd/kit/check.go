package kit

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"lanset/cmd/internal/cli"
	"lanset/consensus"
	"lanset/consensus/sim"
	"lanset/engine/game"
	"lanset/engine/seats"
	"lanset/ui/trace"
	"lanset/ui/verify"
)

// read plays a transcript. One that fails is at fault only if it claims to be of these rules.
func (p *program) read(transcript []byte) (r verify.Reading, err error) {
	theirs := seats.Setup{Kind: p.Kind, Version: p.node.Version}
	var table *seats.Wrapped
	r.Summary, err = consensus.Verify(transcript, func(setup []byte) (game.Machine, error) {
		machine, err := seats.Wrap(p.node.Factory())(setup)
		theirs, _ = seats.ReadSetup(setup)
		table = machine.(*seats.Wrapped)
		return machine, err
	}, func(step consensus.Step) { r.Add(step, table.Finished()) })

	switch {
	case err == nil:
		view := spectate(table.Machine)
		r.Unfinished, r.View, r.Ending = r.Finished == 0, marshal(view), state{View: view}.words()+"\n"
	case theirs.Kind != p.Kind:
		err = verify.OtherGame("is not of this " + p.Kind + ": check it with the program that played it")
	case theirs.Version != p.node.Version:
		err = verify.OtherGame(
			fmt.Sprintf("was played by other rules: check it with version %.16q of %s", theirs.Version, p.Kind))
	}
	return r, err
}

func (p *program) traceCommand() *cobra.Command {
	cmd := cli.TraceCommand(func(transcript []byte) (*trace.Trace, error) {
		steps, err := trace.ReadTold(transcript, p.node.Factory(), func(m game.Machine) string { return spectate(m).Text })
		if err != nil {
			_, err = p.read(transcript) // which knows another game's file from a faulty one
		}
		return steps, err
	})
	if !cli.IsTerminal(os.Stdout) { // as in: trace FILE > page.html
		_ = cmd.Flag("output").Value.Set("-") // any text will do
	}
	return cmd
}

// Simulate has robots play a game on a network and disks with faults, which follow from the seed.
// It fails unless the peers agree at every step, and the game ends once the faults are healed.
func (g Game) Simulate(cfg sim.Config) (sim.Report, error) {
	p, err := g.prepare()
	if err != nil {
		return sim.Report{}, err
	}
	return p.simulate(cfg)
}

func (p *program) simulate(cfg sim.Config) (sim.Report, error) {
	most, chosen := p.New().Room(), p.usual()
	if cfg.Peers = cmp.Or(cfg.Peers, min(p.least+int(cfg.Seed%3), most)); cfg.Peers < p.least || cfg.Peers > most {
		return sim.Report{}, fmt.Errorf("%s is simulated with %d to %d players, not %d", p.Kind, p.least, most, cfg.Peers)
	}
	return sim.RunGame(cfg, sim.Game{
		Kind: p.Kind, Version: p.node.Version, New: p.node.Factory(), Setup: chosen.encode(), MinPeers: p.least,
		Play: func(turn sim.Turn) ([]byte, []int) {
			if move, ok := turn.Machine.(Rules).View(turn.Self, turn.Peek).robot(turn.Random); ok {
				return move.body(), move.Open
			}
			return nil, nil
		},
		Check: func(m game.Machine) error {
			if rules, ok := m.(interface{ Check() error }); ok {
				return rules.Check()
			}
			return nil
		},
	})
}

func (p *program) simCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "sim", Short: "Play games on a simulated network, with faults", Args: cobra.NoArgs}
	batch, flags := sim.Batch{Play: p.simulate, Command: p.Kind + " sim"}, cmd.Flags()
	flags.Uint64Var(&batch.Seed, "seed", 1, "the first game's seed `N`; the next count up from it")
	flags.IntVar(&batch.Games, "games", 20, "play `N` games")
	flags.IntVar(&batch.Peers, "peers", 0, "seat `N` peers (default: by the seed)")
	flags.BoolVar(&batch.Calm, "calm", false, "leave out the faults")
	log := flags.Bool("log", false, "print each fault and each epoch of one game")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *log {
			batch.Games, batch.Log = 1, cmd.OutOrStdout()
		} else if batch.Games < 1 {
			return cli.Usagef("--games must be at least 1")
		}
		return batch.Run(cmd.Context(), cmd.OutOrStdout())
	}
	return cmd
}
