//go:build unix

package cli

import (
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

var beganOnTerminal = term.IsTerminal(unix.Stdin)

// HungUp reports whether the terminal's window has been closed. Reading fails at
// once then, so a front end can stop before the signal has come.
func HungUp() bool {
	if !beganOnTerminal {
		return false
	}
	input := []unix.PollFd{{Fd: int32(unix.Stdin), Events: unix.POLLIN}}
	_, _ = unix.Poll(input, 0) // a failure leaves Revents empty
	return input[0].Revents&unix.POLLHUP != 0 || !term.IsTerminal(unix.Stdin)
}
