// Command lanset is the card game Set, played in terminals across a LAN with no
// server.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// The exit codes.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// usageError is a mistake on the command line.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// usagef makes an error that ends the program with exitUsage.
func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// errReported ends the program with exitFailed and no further message, for a
// command that has already said what is wrong.
var errReported = errors.New("already reported")

func main() {
	// zeroconf writes to the standard logger, which would land on the board.
	log.SetOutput(io.Discard)

	os.Exit(run(watchSignals(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// Why a command's context ends. Ctrl-C is the player quitting; the other signals
// come from a closed terminal or a machine that is shutting down.
var (
	errQuit    = errors.New("interrupted")
	errStopped = errors.New("stopped by a signal")
)

func watchSignals() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if s != syscall.SIGHUP || !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	go func() {
		cause := errStopped
		if <-signals == os.Interrupt {
			cause = errQuit
		}
		// Another gets the default treatment, in case shutting down hangs. Not so a
		// hang-up, which comes from both the terminal and the shell.
		signal.Reset(os.Interrupt, syscall.SIGTERM)
		cancel(cause)
	}()
	return ctx
}

// run carries out one command line and returns its exit code. Commands see ctx
// as cmd.Context(); a signal cancels it.
func run(ctx context.Context, args []string, in io.Reader, out, errOut io.Writer) int {
	root := newRootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	root.SetIn(in)
	root.SetOut(out)
	root.SetErr(errOut)

	// Cobra does not mark its own errors, but they all come before a command runs.
	started := false
	markStart(root, &started)

	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errReported):
		return exitFailed
	case errors.Is(err, context.Canceled) && ctx.Err() != nil:
		fmt.Fprintf(errOut, "lanset: %v\n", context.Cause(ctx))
		return exitFailed
	case !started || errors.As(err, new(usageError)):
		fmt.Fprintf(errOut, "lanset: %v (see %s --help)\n", err, cmd.CommandPath())
		return exitUsage
	default:
		fmt.Fprintf(errOut, "lanset: %v\n", err)
		return exitFailed
	}
}

func markStart(cmd *cobra.Command, started *bool) {
	if inner := cmd.RunE; inner != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			*started = true
			return inner(cmd, args)
		}
	}
	for _, sub := range cmd.Commands() {
		markStart(sub, started)
	}
}
