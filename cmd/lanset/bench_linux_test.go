package main

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"lanset/engine"
)

// These time real processes on a private network. Give them a count:
//
//	go test ./cmd/lanset -run '^$' -bench 'Recovery|Nearby' -benchtime 5x

// stopwatch collects named times over a benchmark's rounds.
type stopwatch map[string][]time.Duration

func (w stopwatch) time(name string, do func()) {
	start := time.Now()
	do()
	w[name] = append(w[name], time.Since(start))
}

func (w stopwatch) report(b *testing.B) {
	b.ReportMetric(0, "ns/op") // a round is mostly setting up
	for name, times := range w {
		slices.Sort(times)
		b.ReportMetric(float64(times[len(times)/2].Milliseconds()), name+"-median-ms")
		b.ReportMetric(float64(times[len(times)-1].Milliseconds()), name+"-worst-ms")
	}
}

// playOn returns once the first two have marked the third away and scored.
func (g party) playOn() {
	g.p[0].sees("p2", "away")
	g.p[1].sees("p2", "away")
	g.p[0].score()
}

// rejoin returns once p is seated again, with the set that it missed.
func (g party) rejoin(p *peer) {
	g.p[0].sees("p2", "present")
	p.until("its seat", func(s line) bool {
		return s.Phase == "playing" && s.seat("p2").Status == "present" && s.seat("p0").Score == 1
	})
}

func BenchmarkRecovery(b *testing.B) {
	// The long split outlasts memberlist's memory of the dead.
	splitFor := func(length time.Duration) func(party, stopwatch) {
		return func(g party, w stopwatch) {
			g.split()
			g.playOn()
			time.Sleep(length)
			w.time("merge", func() { g.heal(); g.rejoin(g.p[2]) })
		}
	}
	for _, scene := range []struct {
		name string
		play func(party, stopwatch)
	}{
		{"kill", func(g party, w stopwatch) {
			w.time("play-on", func() { g.p[2].kill(); g.playOn() })
			g.at[2].moveTo("10.0.0.77/24")
			w.time("seat", func() { g.rejoin(g.at[2].start("resume", "--listen", "0.0.0.0:9000")) })
		}},
		{"sleep", func(g party, w stopwatch) {
			w.time("play-on", func() { g.p[2].signal(syscall.SIGSTOP); g.playOn() })
			g.at[2].moveTo("10.0.0.77/24")
			w.time("seat", func() { g.p[2].signal(syscall.SIGCONT); g.rejoin(g.p[2]) })
		}},
		{"quit", func(g party, w stopwatch) {
			w.time("seen", func() { g.p[2].send(`{"do":"leave"}`); g.p[0].sees("p2", "left") })
		}},
		{"split-1s", splitFor(time.Second)},
		{"split-45s", splitFor(45 * time.Second)},
	} {
		b.Run(scene.name, func(b *testing.B) {
			w := make(stopwatch)
			for b.Loop() {
				g := newParty(b, 3)
				scene.play(g, w)
				g.hub.sh("ip link del lan")
			}
			w.report(b)
		})
	}
}

// BenchmarkCrowd has 32 processes play a round, one set at a time.
func BenchmarkCrowd(b *testing.B) {
	w, away := make(stopwatch), 0
	for b.Loop() {
		g := newParty(b, engine.MaxSeats)
		w.time("round", g.p[0].playOut)
		finish(b, g.p...)
		for _, notice := range g.p[0].all("notice") {
			if strings.Contains(notice.Text, "is away") {
				away++
			}
		}
	}
	w.report(b)
	b.ReportMetric(float64(away), "marked-away")
}

// BenchmarkNearby times the start of the program to a table's name on its screen.
func BenchmarkNearby(b *testing.B) {
	lan := newLAN(b)
	lan.machine().start("host", "--table", "kitchen").inPhase("lobby")
	visitor, w := lan.machine(), make(stopwatch)
	flags := playFlags{dir: dataDir(visitor.dir)}
	require.NoError(b, os.WriteFile(flags.settingsFile(), []byte("name = \"p2\"\ntutorial_offered = true\n"), 0o600))
	time.Sleep(4 * time.Second) // until the table has stopped announcing itself unasked
	for b.Loop() {
		w.time("on-screen", func() { onScreen(b, visitor.command("--data-dir", visitor.dir)).shows("kitchen") })
	}
	w.report(b)
}

// BenchmarkIdlePeer measures one of eight peers at a game in which nobody moves.
// Its bytes are whole Ethernet frames.
func BenchmarkIdlePeer(b *testing.B) {
	const window = 10 * time.Second
	g := newParty(b, 8)
	pid := g.p[3].cmd.Process.Pid
	number := func(text string) float64 {
		n, err := strconv.ParseFloat(text, 64)
		require.NoError(b, err)
		return n
	}
	// fields returns the line of a file in /proc that starts with a word.
	fields := func(file, first string) []string {
		f, err := os.Open(fmt.Sprintf("/proc/%d/%s", pid, file))
		require.NoError(b, err)
		defer f.Close()
		for lines := bufio.NewScanner(f); lines.Scan(); {
			if words := strings.Fields(lines.Text()); words[0] == first {
				return words
			}
		}
		require.FailNow(b, "no line "+first+" in "+file)
		return nil
	}
	sample := func() (received, sent, ticks float64) {
		dev, stat := fields("net/dev", "eth0:"), fields("stat", strconv.Itoa(pid))
		return number(dev[1]), number(dev[9]), number(stat[13]) + number(stat[14])
	}

	time.Sleep(window / 2)
	received, sent, ticks := sample()
	for b.Loop() {
		time.Sleep(window)
	}
	seconds := b.Elapsed().Seconds()
	receivedNow, sentNow, ticksNow := sample()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric((receivedNow-received)/seconds, "received-B/s")
	b.ReportMetric((sentNow-sent)/seconds, "sent-B/s")
	b.ReportMetric((ticksNow-ticks)/seconds, "%core") // a tick is 10 ms
	b.ReportMetric(number(fields("status", "VmRSS:")[1])/1000, "resident-MB")
}
