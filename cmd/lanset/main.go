// Command lanset is the card game Set, played in terminals across a LAN with no
// server.
package main

import (
	"github.com/spf13/cobra"

	"lanset/cmd/internal/cli"
	"lanset/ui/trace"
)

func main() { cli.Main(newRootCommand()) }

func init() {
	register(func() *cobra.Command {
		cmd := cli.TraceCommand(trace.Read)
		cmd.Args = oneTranscript
		return cmd
	})
}

var usagef = cli.Usagef
