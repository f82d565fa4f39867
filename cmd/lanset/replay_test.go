package main

import (
	"errors"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/require"

	"lanset/engine"
)

func TestReplayRefusesWhatItCannotShow(t *testing.T) {
	transcript := miniGame(t, engine.Classic, 2)
	runLanset(t, "", "replay").failsWith(t, exitUsage, "name one transcript")
	runLanset(t, "", "replay", transcriptFile(t, transcript)).failsWith(t, exitFailed, "needs a terminal")
	transcript[len(transcript)/2] ^= 1
	runLanset(t, "", "replay", transcriptFile(t, transcript)).failsWith(t, exitFailed, "fails the check")
}

// terminalOutput gathers what a program has sent to its terminal.
type terminalOutput struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *terminalOutput) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

// await waits for a word, and forgets all that has come so far.
func (o *terminalOutput) await(t *testing.T, word string) {
	t.Helper()
	require.Eventually(t, func() bool {
		o.mu.Lock()
		defer o.mu.Unlock()
		found := strings.Contains(o.text.String(), word)
		if found {
			o.text.Reset()
		}
		return found
	}, time.Minute, 10*time.Millisecond, "%q never came", word)
}

func TestReplayStepsOnARealTerminal(t *testing.T) {
	cmd := lansetCommand(t, "replay", "--ascii", transcriptFile(t, miniGame(t, engine.Tactical, 2)))
	cmd.Env = append(cmd.Env, "TERM=a-terminal-that-nobody-knows")
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 80, Rows: 24})
	if errors.Is(err, pty.ErrUnsupported) {
		t.Skip("this system has no pseudo-terminals")
	}
	require.NoError(t, err)
	defer terminal.Close()
	var out terminalOutput
	go func() { _, _ = io.Copy(&out, terminal) }() // it ends with an error when the program does

	const end, left, escape, mainScreen = "\x1b[F", "\x1b[D", "\x1b", "\x1b[?1049l"
	out.await(t, "FREE FOR ALL")
	for _, step := range [][2]string{{end, "Wins"}, {left, "deck"}, {escape, mainScreen}} {
		_, err := terminal.WriteString(step[0])
		require.NoError(t, err)
		out.await(t, step[1])
	}
	require.NoError(t, cmd.Wait())
}
