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

var (
	usagef                        = cli.Usagef
	errReported                   = cli.ErrReported
	hungUp, loginName, errStopped = cli.HungUp, cli.LoginName, cli.ErrStopped
	sameFile                      = cli.SameFile
)

// usageError marks an error as a mistake on the command line.
type usageError struct{ error }

func (e usageError) Unwrap() []error { return []error{e.error, cli.ErrUsage} }
