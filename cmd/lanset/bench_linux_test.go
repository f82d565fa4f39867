package main

import (
	"slices"
	"syscall"
	"testing"
	"time"
)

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

// BenchmarkRecovery times real processes on a private network. cmd/bench runs it.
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
