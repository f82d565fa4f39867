package main

import (
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// fullPipe returns a pipe that nobody reads, and that takes no more.
func fullPipe(t *testing.T) *os.File {
	r, w, err := os.Pipe()
	require.NoError(t, err)
	t.Cleanup(func() { r.Close(); w.Close() })
	size, err := unix.FcntlInt(w.Fd(), unix.F_GETPIPE_SZ, 0)
	require.NoError(t, err)
	_, err = io.WriteString(w, strings.Repeat("x", size))
	require.NoError(t, err)
	return w
}

func TestAPeerWhoseOutputIsStuckLetsOthersPlayAndObeysASignal(t *testing.T) {
	t.Parallel()
	for front, signal := range map[string]os.Signal{"--json": syscall.SIGTERM, "--plain": os.Interrupt} {
		host := startLocal(t, "host", "--name", "p1", "--auto-deal", "0s")
		stuck := lansetCommand(t, "join", host.addr(), "--name", "p2", front, "--listen", "127.0.0.1:0", "--no-mdns")
		stuck.Stdout, stuck.Stderr = fullPipe(t), fullPipe(t)
		_, err := stuck.StdinPipe()
		require.NoError(t, err)
		require.NoError(t, stuck.Start())
		host.sees("p2", "present")
		host.send(`{"do":"start"}`)
		assert.Equal(t, "present", host.score().seat("p2").Status, front)

		require.NoError(t, stuck.Process.Signal(signal))
		assert.NoError(t, stuck.Wait(), front)
	}
}
