package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"lanset/ui"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// terminal is the program running on a pseudo-terminal of 80x24.
type terminal struct {
	t      testing.TB
	cmd    *exec.Cmd
	master *os.File
	raw    []byte // all that it has printed
	seen   int    // how much of that shows has passed
}

func onScreen(t testing.TB, cmd *exec.Cmd) *terminal {
	t.Helper()
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	require.NoError(t, err)
	require.NoError(t, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	require.NoError(t, unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 80}))
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	require.NoError(t, err)
	slave, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	defer slave.Close()

	cmd.Stdin, cmd.Stdout, cmd.Stderr = slave, slave, slave
	cmd.Env = append(cmd.Env, "TERM=xterm-256color", "LC_ALL=C.UTF-8")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	require.NoError(t, cmd.Start())
	term := &terminal{t: t, cmd: cmd, master: os.NewFile(uintptr(fd), "terminal")}
	t.Cleanup(func() {
		term.master.Close()
		_ = cmd.Wait() // the test's context has killed it, if it had not ended
	})
	return term
}

var escapes = regexp.MustCompile(`\x1b(\[[0-9;?]*[a-zA-Z]|\(B|\]8;;\x1b\\)`)

// shows waits for a word to be printed. Only changed cells are, so it must be one
// that replaces blanks or a whole other screen.
func (term *terminal) shows(word string) {
	term.t.Helper()
	require.NoError(term.t, term.master.SetReadDeadline(time.Now().Add(giveUp)))
	for buf := make([]byte, 1<<16); ; {
		text := escapes.ReplaceAllString(string(term.raw[term.seen:]), "")
		if strings.Contains(text, word) {
			term.seen = len(term.raw)
			return
		}
		n, err := term.master.Read(buf)
		require.NoError(term.t, err, "%q never came, after: %s", word, text)
		term.raw = append(term.raw, buf[:n]...)
	}
}

func (term *terminal) press(keys string) {
	term.t.Helper()
	_, err := term.master.WriteString(keys)
	require.NoError(term.t, err)
}

// exit waits for the program to end, and kills one that does not.
func (term *terminal) exit() error {
	defer time.AfterFunc(giveUp, func() { _ = term.cmd.Process.Kill() }).Stop()
	return term.cmd.Wait()
}

// ignore reads on in the background, so that the program never waits to draw.
func (term *terminal) ignore() {
	go func() {
		for buf := make([]byte, 1<<16); ; {
			if _, err := term.master.Read(buf); err != nil {
				return
			}
		}
	}()
}

func TestHomeScreenJoinsAndAClosedWindowResumes(t *testing.T) {
	t.Parallel()
	lan := newLAN(t)
	host := lan.machine().start("host", "--table", "zzzz", "--players", "2", "--name", "p1")
	guest := lan.machine()
	folder := guest.dir
	require.NoError(t, os.WriteFile(ui.SettingsFile(folder), []byte("name = \"p2\"\ntutorial_offered = true\n"), 0o600))

	term := onScreen(t, guest.command("--data-dir", guest.dir))
	term.shows("zzzz")
	term.press("\r")
	term.ignore()
	host.sees("p2", "present")
	host.inPhase("playing")

	term.master.Close()
	host.inPhase("paused")
	require.NoError(t, term.exit())
	assert.Equal(t, "p2", guest.start("resume").inPhase("playing").You)
}

func TestClosedWindowKeepsTheSeatEvenWithNoSignal(t *testing.T) {
	t.Parallel()
	host, dir := startLocal(t, "host", "--players", "2"), t.TempDir()
	cmd := lansetCommand(t, "join", host.addr(), "--plain", "--name", "p2", "--data-dir", dir, "--listen", "127.0.0.1:0", "--no-mdns")
	cmd.Args = append([]string{"sh", "-c", `trap '' HUP; exec "$@"`, "sh"}, cmd.Args...)
	cmd.Path, cmd.Err = exec.LookPath("sh")
	term := onScreen(t, cmd)
	term.ignore()
	host.inPhase("playing")
	term.master.Close()
	require.NoError(t, term.exit())
	startLocal(t, "resume", "--data-dir", dir).inPhase("playing")
}

func TestPasswordIsAskedForAndNotShown(t *testing.T) {
	t.Parallel()
	host := startLocal(t, "host", "--table", "vault", "--password", "sesame")
	term := onScreen(t, lansetCommand(t, "join", host.addr(), "--name", "p2", "--listen", "127.0.0.1:0", "--no-mdns"))
	term.shows("Type the table's password.")
	conn, err := term.master.SyscallConn()
	require.NoError(t, err)
	require.Eventually(t, func() (quiet bool) {
		_ = conn.Control(func(fd uintptr) { // a failure leaves quiet false
			modes, err := unix.IoctlGetTermios(int(fd), unix.TCGETS)
			quiet = err == nil && modes.Lflag&unix.ECHO == 0
		})
		return quiet
	}, giveUp, 10*time.Millisecond)
	term.press("sesame\r")
	term.shows(host.addr()[:len("127.0.0.1:")])
	host.sees("p2", "present")
	assert.NotContains(t, string(term.raw), "sesame")
}

func TestALatecomerIsOfferedTheNextGame(t *testing.T) {
	t.Parallel()
	host := startLocal(t, "host", "--mode", "tactical", "--players", "2", "--bots", "1", "--name", "p1")
	host.inPhase("playing")
	for _, way := range []struct {
		args  []string
		typed string
	}{
		{args: []string{"join", host.addr()}},
		{args: []string{"join", host.addr(), "--plain", "--delay", "1s"}}, // the refusal takes seconds
		{args: []string{"--plain"}, typed: "join " + host.addr() + "\r"},
	} {
		term := onScreen(t, homeCommand(t, way.args...))
		term.press(way.typed)
		term.shows("seat me next game")
		term.press("\r")
		term.shows("p1") // the table is in view
		term.ignore()
		require.NoError(t, term.cmd.Process.Signal(os.Interrupt))
		require.NoError(t, term.exit())
	}
}
