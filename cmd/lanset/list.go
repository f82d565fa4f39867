package main

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"lanset/p2p"
	"lanset/p2p/doctor"
)

func newListCommand() *cobra.Command {
	var cfg p2p.Config
	var asJSON bool
	var wait time.Duration
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the tables nearby",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if wait <= 0 {
				return usagef("--wait must be a time such as 2s, not %v", wait)
			}
			ctx, stop := context.WithTimeout(cmd.Context(), wait)
			defer stop()
			lists, err := p2p.Browse(ctx, cfg)
			if err != nil {
				return usagef("%w", err)
			}
			var nearby []p2p.Nearby
			for list := range lists {
				nearby = list
			}
			if problem := doctor.PortProblem(cfg.Listen); problem != nil {
				cmd.PrintErrf("lanset: %v, so some tables may be missing\n", problem)
			}
			if asJSON {
				return listJSON(cmd.OutOrStdout(), nearby)
			}
			return listText(cmd.OutOrStdout(), nearby)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object for each table")
	cmd.Flags().DurationVar(&wait, "wait", time.Second, "look for this `TIME`")
	cmd.Flags().StringVar(&cfg.Listen, "listen", "", "look only on the interface of `HOST:PORT`")
	// A script may give every command the same folder.
	new(dataDir).addFlag(cmd)
	_ = cmd.Flags().MarkHidden("data-dir") // fails only for a flag that does not exist
	return cmd
}

type listLine struct {
	Table     string `json:"table"`
	Addr      string `json:"addr"`
	ID        string `json:"id"`
	Locked    bool   `json:"locked"`
	Classroom bool   `json:"classroom"`
	Mode      string `json:"mode"`
	Way       string `json:"way"`
	Phase     string `json:"phase"`
	Players   int    `json:"players"`
	Problem   string `json:"problem,omitempty"`
}

func listJSON(w io.Writer, nearby []p2p.Nearby) error {
	out := json.NewEncoder(w)
	for _, n := range nearby {
		line := listLine{
			Table: n.Name, Addr: n.Addr, ID: hex.EncodeToString(n.ID[:]), Locked: n.Locked, Classroom: n.Room,
			Mode: n.Mode, Way: n.Way, Phase: n.Phase, Players: n.Seats,
		}
		if n.Problem != nil {
			line.Problem = n.Problem.Error()
		}
		if err := out.Encode(line); err != nil {
			return err
		}
	}
	return nil
}

func listText(w io.Writer, nearby []p2p.Nearby) error {
	if len(nearby) == 0 {
		_, err := fmt.Fprintln(w, "No table is nearby. Open one with lanset host, or run lanset doctor if one should be.")
		return err
	}
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	// The name goes last, where wide characters upset no column.
	fmt.Fprintln(out, "ADDRESS\tGAME\tPLAYERS\tSTATE\tTABLE")
	for _, n := range nearby {
		game, name := fmt.Sprintf("%s\t%d\t%s", cmp.Or(n.Way, n.Mode), n.Seats, n.Phase), n.Name
		var notes []string
		if n.Room {
			notes = append(notes, "classroom")
		}
		if n.Locked {
			game = "-\t-\tlocked"
		}
		if n.Problem != nil {
			game, notes = "-\t-\t-", append(notes, n.Problem.Error())
		}
		if notes != nil {
			name += " (" + strings.Join(notes, "; ") + ")"
		}
		fmt.Fprintf(out, "%s\t%s\t%s\n", n.Addr, game, name)
	}
	return out.Flush()
}
