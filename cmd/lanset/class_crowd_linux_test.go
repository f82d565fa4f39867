package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func openWebClass(t testing.TB, flags ...string) *exec.Cmd {
	return lansetCommand(t, append([]string{"class", "--web", "--json", "--listen", "127.0.0.1:0", "--no-mdns"}, flags...)...)
}

// sitDown opens a socket that answers as an idle page does, and returns the first
// line that seats or refuses it.
func sitDown(ctx context.Context, url string, n int) (answer struct{ Type, Message string }, err error) {
	socket, response, err := websocket.Dial(ctx, url+"socket", nil) //nolint:bodyclose // the library does
	if err != nil {
		if response != nil && response.StatusCode == http.StatusServiceUnavailable {
			text, _ := io.ReadAll(response.Body)
			answer.Message, err = string(text), nil
		}
		return answer, err
	}
	secret := fmt.Sprintf("%064d", n)
	err = wsjson.Write(ctx, socket, map[string]any{"do": "sit", "name": fmt.Sprint("p", n), "secret": secret, "commit": secret, "page": true})
	next := func() (heard struct{ Type, Message string }, err error) {
		if err = wsjson.Read(ctx, socket, &heard); heard.Type == "ping" {
			err = socket.Write(ctx, websocket.MessageText, []byte(`{"do":"awake"}`))
		}
		return heard, err
	}
	for err == nil && !slices.Contains([]string{"seated", "refused", "error"}, answer.Type) {
		answer, err = next()
	}
	go func(err error) {
		for err == nil {
			_, err = next()
		}
	}(err)
	return answer, err
}

func TestAClassThatRunsOutOfFilesSaysSoAndKeepsItsMarks(t *testing.T) {
	t.Parallel()
	marks := filepath.Join(t.TempDir(), "marks.csv")
	cmd := openWebClass(t, "--deck", "mini", "--auto-deal", "0s", "--csv", marks)
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -n 80 && exec "$@"`, "sh"}, cmd.Args...)
	room := teacherPeer{startPeer(t, cmd)}
	player := startPeer(t, onThisMachine(t, "join", room.addr(), "--name", "north"))
	room.seats(1)
	seated := 1
	for n := range 80 {
		answer, err := sitDown(t.Context(), room.webURL(), n)
		require.NoError(t, err)
		if answer.Type == "seated" {
			seated++
		} else {
			require.Contains(t, answer.Message, "run out of open files")
		}
	}
	room.told("Out of open files")
	require.Greater(t, seated, 8)

	room.send(`{"do":"start"}`)
	player.score()
	room.shows("every table playing", func(s standings) bool {
		return !slices.ContainsFunc(s.Tables, func(t tableLine) bool { return t.Phase != "playing" })
	})
	room.send(`{"do":"end"}`)
	room.counts(seated, 1)
	room.send(`{"do":"dismiss"}`)
	require.Equal(t, exitDone, room.exit(), room.diagnostics())
	assert.Equal(t, []string{"1", "north", "1", "1", "1"}, readCSV(t, marks)[1][:5])
	games := readCSV(t, strings.TrimSuffix(marks, ".csv")+"-games.csv")[1:]
	assert.Len(t, games, seated)
	for _, game := range games {
		assert.Equal(t, "verified", game[8], game)
	}
}

// BenchmarkClassOfBrowsers measures what 256 idle pages, at tables of eight, cost the teacher's machine.
func BenchmarkClassOfBrowsers(b *testing.B) {
	const pages, period = 256, 10 * time.Second
	room := teacherPeer{startPeer(b, openWebClass(b, "--size", "8"))}
	for n := range pages {
		answer, err := sitDown(b.Context(), room.webURL(), n)
		require.NoError(b, err)
		require.Equal(b, "seated", answer.Type, answer.Message)
	}
	room.seats(pages)
	proc := fmt.Sprint("/proc/", room.cmd.Process.Pid)
	usage := func() (cpu time.Duration, resident float64) {
		stat, err := os.ReadFile(proc + "/stat")
		require.NoError(b, err)
		field := func(n int) int { value, _ := strconv.Atoi(strings.Fields(string(stat))[n-1]); return value }
		return time.Duration(field(14)+field(15)) * 10 * time.Millisecond, float64(field(24) * os.Getpagesize())
	}
	before, _ := usage()
	for b.Loop() {
		time.Sleep(period)
	}
	after, resident := usage()
	files, err := os.ReadDir(proc + "/fd")
	require.NoError(b, err)
	room.seats(pages)
	b.ReportMetric(100*float64(after-before)/float64(b.Elapsed()), "%core")
	b.ReportMetric(resident/1e6, "MB")
	b.ReportMetric(float64(len(files)), "files")
}
