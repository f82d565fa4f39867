package kit

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"lanset/cmd/internal/cli"
	"lanset/consensus"
	"lanset/consensus/sim"
	"lanset/engine/game"
	"lanset/engine/seats"
	"lanset/internal/evening"
	"lanset/ui/trace"
)

// findings are what verify tells of one file.
type findings struct {
	Verdict string `json:"verdict"`
	File    string `json:"file"`
	Fault   string `json:"fault,omitempty"`
	Table   string `json:"table"`
	Steps   int    `json:"steps"`
	View    View   `json:"view"`
}

// check plays a transcript. One that fails is at fault only if it claims to be of these rules.
func (p *program) check(path string, transcript []byte) findings {
	theirs := seats.Setup{Kind: p.Kind, Version: p.node.Version}
	var table *seats.Wrapped
	var opened consensus.ID
	summary, err := consensus.Verify(transcript, func(setup []byte) (game.Machine, error) {
		machine, err := seats.Wrap(p.node.Factory())(setup)
		theirs, _ = seats.ReadSetup(setup)
		table = machine.(*seats.Wrapped)
		return machine, err
	}, func(step consensus.Step) { opened = cmp.Or(opened, step.Table) })

	f := findings{Verdict: "other-game", File: path}
	switch {
	case err == nil:
		f.Verdict, f.Table, f.Steps, f.View = "sound", summary.Name, summary.Steps, spectate(table.Machine)
		if summary.Finished == 0 {
			f.Verdict = "unfinished"
		} else if summary.ID != opened {
			f.Verdict = "split"
		}
	case theirs.Kind != p.Kind:
		f.Fault = fmt.Sprintf("it is not of this %s: check it with the program that played it", p.Kind)
	case theirs.Version != p.node.Version:
		f.Fault = fmt.Sprintf("it was played by other rules: check it with version %.16q of %s", theirs.Version, p.Kind)
	default:
		f.Verdict, f.Fault = "fault", err.Error()
	}
	return f
}

func (p *program) verifyCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "verify FILE...", Short: "Check transcripts by playing them", Args: cobra.MinimumNArgs(1)}
	asJSON := cmd.Flags().Bool("json", false, "print one JSON object for each file")
	cmd.RunE = func(cmd *cobra.Command, paths []string) (failure error) {
		for _, path := range paths {
			transcript, err := evening.Load(path)
			if err != nil {
				return err
			}
			f := p.check(path, transcript)
			words := fmt.Sprintf("table %q, %d steps\n%s", f.Table, f.Steps, state{View: f.View}.words())
			v := viewer{words: !*asJSON}
			v.say(cmd.OutOrStdout(), marshal(f), f.Verdict+": "+path+": "+cmp.Or(f.Fault, words))
			if f.Fault != "" || f.Verdict == "unfinished" {
				failure = cli.ErrReported
			}
		}
		return failure
	}
	return cmd
}

func (p *program) traceCommand() *cobra.Command {
	cmd := cli.TraceCommand(func(transcript []byte) (*trace.Trace, error) {
		steps, err := trace.ReadTold(transcript, p.node.Factory(), func(m game.Machine) string { return spectate(m).Text })
		if err != nil {
			err = errors.New(p.check("", transcript).Fault)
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
