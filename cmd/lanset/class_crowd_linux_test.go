package main

import (
	"encoding/json"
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
	"github.com/flynn/noise"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func openWebClass(t testing.TB, flags ...string) *exec.Cmd {
	return lansetCommand(t, append([]string{"class", "--web", "--json", "--listen", "127.0.0.1:0", "--no-mdns"}, flags...)...)
}

// pageLine is as much of a socket's line as sitDown needs.
type pageLine struct {
	Type, Message string
	Race          int
	Ms            float64
}

// sitDown opens a sealed socket that answers as an idle page does, and returns the first
// line that seats or refuses it.
func sitDown(t testing.TB, url string, n int) (answer pageLine) {
	ctx, suite := t.Context(), noise.NewCipherSuite(noise.DH25519, noise.CipherChaChaPoly, noise.HashSHA256)
	shake, err := noise.NewHandshakeState(noise.Config{CipherSuite: suite, Pattern: noise.HandshakeNN, Initiator: true})
	require.NoError(t, err)
	offer, _, _, err := shake.WriteMessage(nil, nil)
	require.NoError(t, err)
	//nolint:bodyclose // the library does
	socket, response, err := websocket.Dial(ctx, fmt.Sprintf("%ssocket?noise=%x", url, offer), nil)
	if response != nil && response.StatusCode == http.StatusServiceUnavailable {
		text, _ := io.ReadAll(response.Body)
		return pageLine{Message: string(text)}
	}
	require.NoError(t, err)
	_, reply, err := socket.Read(ctx)
	require.NoError(t, err)
	_, out, in, err := shake.ReadMessage(nil, reply)
	require.NoError(t, err)

	say := func(format string, args ...any) {
		sealed, _ := out.Encrypt(nil, nil, fmt.Appendf(nil, format, args...))
		_ = socket.Write(ctx, websocket.MessageBinary, sealed) // the next read fails too
	}
	say(`{"do":"sit","page":true,"name":"p%d","secret":"%064[1]d","commit":"%064[1]d"}`, n)
	race, answers := 0, make(chan pageLine, 1)
	go func() {
		defer close(answers)
		for {
			var heard pageLine
			_, sealed, _ := socket.Read(ctx)
			if text, err := in.Decrypt(nil, nil, sealed); err != nil || json.Unmarshal(text, &heard) != nil {
				return
			}
			switch heard.Type {
			case "ping":
				say(`{"do":"awake"}`)
			case "ask":
				say(`{"do":"passed","race":%d,"ms":%f}`, heard.Race, heard.Ms+1)
			case "page":
				if heard.Race != race {
					race = heard.Race
					say(`{"do":"passed","race":%d}`, race)
				}
			case "seated", "refused", "error":
				if len(answers) == 0 {
					answers <- heard
				}
			}
		}
	}()
	select {
	case answer = <-answers:
	case <-time.After(giveUp):
		require.FailNow(t, "gave up", "page %d was neither seated nor refused", n)
	}
	return answer
}

func (p teacherPeer) allTables(phase string) {
	p.t.Helper()
	p.shows("every table "+phase, func(s standings) bool {
		return !slices.ContainsFunc(s.Tables, func(t tableLine) bool { return t.Phase != phase })
	})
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
		if answer := sitDown(t, room.webURL(), n); answer.Type == "seated" {
			seated++
		} else {
			require.Contains(t, answer.Message, "run out of open files")
		}
	}
	room.told("Out of open files")
	require.Greater(t, seated, 8)

	room.send(`{"do":"start"}`)
	player.score()
	room.allTables("playing")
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

// BenchmarkClassOfBrowsers measures what 256 pages, in games at tables of eight where nobody finds
// a set, cost the teacher's machine.
func BenchmarkClassOfBrowsers(b *testing.B) {
	const pages, period = 256, 10 * time.Second
	room := teacherPeer{startPeer(b, openWebClass(b, "--size", "8"))}
	for n := range pages {
		answer := sitDown(b, room.webURL(), n)
		require.Equal(b, "seated", answer.Type, answer.Message)
	}
	room.seats(pages)
	room.send(`{"do":"start"}`)
	room.allTables("playing")
	time.Sleep(period / 2) // for the cards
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
