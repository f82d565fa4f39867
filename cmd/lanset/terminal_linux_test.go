package main

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"lanset/ui"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// homeCommand starts the program for somebody who has played before.
func homeCommand(t *testing.T, args ...string) *exec.Cmd {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(ui.SettingsFile(folder), []byte("name = \"p2\"\ntutorial_offered = true\n"), 0o600))
	return lansetCommand(t, append(args, "--data-dir", folder, "--listen", "127.0.0.1:0", "--no-mdns")...)
}

func TestTheKeyboardOutlivesAltAndAnUnfinishedPaste(t *testing.T) {
	t.Parallel()
	term := onScreen(t, homeCommand(t))
	term.shows("Tables")
	term.press("\x1b]\x1bq\x1bй" + "е") // no Alt key quits, and е lies where T does
	term.shows("Keyboard")
	term.press("\x0c")
	term.shows("Keyboard") // all is sent again
	term.press("\x1b[200~never ends")
	term.ignore()
	term.press("\x03")
	assert.NoError(t, term.exit())
}

func TestASignalEndsAnEndlessPaste(t *testing.T) {
	t.Parallel()
	term := onScreen(t, homeCommand(t))
	term.shows("Tables")
	term.ignore()
	term.press("\x1b[200~" + strings.Repeat("q", 20000))
	go func() { // until the terminal closes
		for err := error(nil); err == nil; time.Sleep(time.Millisecond) {
			_, err = term.master.WriteString(strings.Repeat("q", 100))
		}
	}()
	require.NoError(t, term.cmd.Process.Signal(syscall.SIGTERM))
	assert.NoError(t, term.exit())
}

func TestCtrlZGivesTheShellBackUntilFg(t *testing.T) {
	t.Parallel()
	host := startLocal(t, "host", "--name", "p1")
	startLocal(t, "join", host.addr(), "--name", "p3") // so that a majority stays
	host.sees("p3", "present")
	cmd := homeCommand(t, "join", host.addr())
	cmd.Args = append([]string{"sh", "-mc", `"$@"; echo prompt; read line; fg`, "sh"}, cmd.Args...)
	cmd.Path, cmd.Err = exec.LookPath("sh")
	term := onScreen(t, cmd)
	host.sees("p2", "present")
	term.shows("p1")
	term.press("\x1a")
	term.shows("prompt")
	assert.Contains(t, string(term.raw), "\x1b[?1049l", "the shell's screen is back")
	host.sees("p2", "away")
	term.press("\r")
	term.shows("help")
	term.ignore()
	host.sees("p2", "present")
	term.press("\x03")
	assert.NoError(t, term.exit())
}
