package main

import (
	"context"
	"io"

	"lanset/cmd/internal/cli"
)

const exitDone, exitFailed, exitUsage = cli.ExitDone, cli.ExitFailed, cli.ExitUsage

// run carries out one command line in this process, and returns its exit code.
func run(ctx context.Context, args []string, in io.Reader, out, errOut io.Writer) int {
	root := newRootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	root.SetIn(in)
	root.SetOut(out)
	root.SetErr(errOut)
	return cli.Run(ctx, root)
}
