package main

import (
	"encoding/json"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"lanset/engine"
)

// modeLine is a way to play, as modes --json prints it.
type modeLine struct {
	Way     string            `json:"way"`
	Name    string            `json:"name"`
	Rules   map[string]string `json:"rules"`
	Rule    string            `json:"rule"`
	Example []string          `json:"example"`
}

func newModesCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "modes",
		Short: "List the ways to play, with their flags for host, solo and class",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			out := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, way := range engine.Ways() {
				if !asJSON {
					fmt.Fprintf(out, "%s\t%s\n\t%s\n", way.Name, way.Line, way.Flags())
					continue
				}
				line := modeLine{Way: way.ID, Name: way.Name, Rules: way.Changes(), Rule: way.Rule}
				for _, card := range way.Example {
					line.Example = append(line.Example, card.String())
				}
				_ = json.NewEncoder(out).Encode(line) // Flush reports a failed write
			}
			return out.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object for each")
	return cmd
}

// waysHelp lists the ways to play under a command's description.
func waysHelp() string {
	help := "\n\nWays to play (lanset modes describes them):"
	for _, way := range engine.Ways() {
		help += fmt.Sprintf("\n  %-22s %s", way.Name, way.Flags())
	}
	return help
}
