// Package cli is what lanset and any other game's program share: exit codes, signals, the
// playing flags, and the commands verify and trace.
package cli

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
	"golang.org/x/term"

	"lanset/consensus/driver"
)

// The exit codes.
const (
	ExitDone = iota
	ExitFailed
	ExitUsage
)

var (
	// ErrUsage marks a mistake on the command line. It has no words of its own.
	ErrUsage = errors.New("")
	// ErrReported fails with no further message, for a command that has already said what is wrong.
	ErrReported = errors.New("already reported")
	// ErrQuit is why a command's context ends at Ctrl-C, which is the player quitting.
	ErrQuit = errors.New("interrupted")
	// ErrStopped is why it ends when a terminal is closed, or the machine shuts down.
	ErrStopped = errors.New("stopped by a signal")
)

// Usagef makes an error that ends the program with ExitUsage.
func Usagef(format string, args ...any) error {
	return fmt.Errorf(format+"%w", append(args, ErrUsage)...)
}

// Main runs the program's command line, and exits.
func Main(root *cobra.Command) {
	// zeroconf writes to the standard logger, which would land on the board.
	log.SetOutput(io.Discard)

	os.Exit(Run(watchSignals(), root))
}

// IsTerminal reports whether a command's input or output is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Seat is a place at a table.
type Seat[V, A, N any] interface {
	driver.Session[V, A, N]
	// Suspend stops, and keeps the seat for resume.
	Suspend() error
}

// Hold lets a front end close a seat without knowing of signals. program is the command's context.
func Hold[V, A, N any](program context.Context, s Seat[V, A, N]) driver.Session[V, A, N] {
	return held[V, A, N]{s, program}
}

type held[V, A, N any] struct {
	Seat[V, A, N]
	program context.Context
}

// Close leaves the table, unless the program is being stopped from outside.
func (h held[V, A, N]) Close() error {
	if errors.Is(context.Cause(h.program), ErrStopped) || HungUp() {
		return h.Suspend()
	}
	return h.Seat.Close()
}

func watchSignals() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		cause := ErrStopped
		if <-signals == os.Interrupt {
			cause = ErrQuit
		}
		// Another gets the default treatment, in case shutting down hangs. Not so a
		// hang-up, which comes from both the terminal and the shell.
		signal.Reset(os.Interrupt, syscall.SIGTERM)
		cancel(cause)
	}()
	return ctx
}

// Run carries out one command line and returns its exit code. Commands see ctx
// as cmd.Context(); a signal cancels it.
func Run(ctx context.Context, root *cobra.Command) int {
	// Cobra does not mark its own errors, but they all come before a command runs.
	started := false
	for _, cmd := range append(root.Commands(), root) {
		if inner := cmd.RunE; inner != nil {
			cmd.RunE = func(cmd *cobra.Command, args []string) error {
				started = true
				return inner(cmd, args)
			}
		}
	}

	cmd, err := root.ExecuteContextC(ctx)
	code := ExitFailed
	switch {
	case err == nil:
		return ExitDone
	case errors.Is(err, ErrReported):
		return code
	case errors.Is(err, context.Canceled) && ctx.Err() != nil:
		err = context.Cause(ctx)
	case !started || errors.Is(err, ErrUsage):
		code, err = ExitUsage, fmt.Errorf("%w (see %s --help)", err, cmd.CommandPath())
	}
	fmt.Fprintf(root.ErrOrStderr(), "%s: %v\n", root.Name(), err)
	return code
}
