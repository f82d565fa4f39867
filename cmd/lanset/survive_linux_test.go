package main

import (
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOpenerIsKilledAndResumesAtANewAddress(t *testing.T) {
	t.Parallel()
	g := newParty(t, 3, "--no-mdns")
	g.p[0].score()
	g.p[0].kill()
	g.p[1].sees("p0", "away")
	g.p[1].score()

	g.at[0].moveTo("10.0.0.77/24")
	back := g.at[0].start("resume", "--listen", "0.0.0.0:9000")
	assert.Equal(t, "10.0.0.77:9000", back.addr())
	s := back.until("its seat", func(s line) bool { return s.seat("p0").Status == "present" && s.seat("p1").Score == 1 })
	assert.Equal(t, "p0", s.You)
	assert.Equal(t, 1, s.seat("p0").Score)
	assert.Equal(t, "p1", back.nth("verdict", 0).Player, "it is told what it missed, and nothing twice")

	back.playOut()
	finish(t, back, g.p[1], g.p[2])
	agree(t, append(g.p, back)...)
}

func TestSleeperWakes(t *testing.T) {
	t.Parallel()
	g := newParty(t, 3)
	g.p[2].score()
	g.p[2].signal(syscall.SIGSTOP)
	g.p[0].sees("p2", "away")
	g.p[0].score()

	// The lid opens on a new lease.
	g.at[2].moveTo("10.0.0.88/24")
	g.p[2].signal(syscall.SIGCONT)
	g.p[0].sees("p2", "present")
	s := g.p[2].until("the missed set", func(s line) bool { return s.seat("p0").Score == 1 })
	assert.Equal(t, 1, s.seat("p2").Score)
	g.p[2].playOut()
	finish(t, g.p...)
}

// split cuts the last machine off from the rest.
func (g party) split() {
	last := len(g.at) - 1
	g.at[last].deafTo(g.at[:last]...)
	for _, m := range g.at[:last] {
		m.deafTo(g.at[last])
	}
}

func (g party) heal() {
	for _, m := range g.at {
		m.firewall()
	}
}

func TestSplitAndMerge(t *testing.T) {
	t.Parallel()
	g := newParty(t, 3)
	board := g.p[2].until("a set", func(s line) bool { return s.aSet() != nil })
	g.split()
	g.p[2].claim(board.aSet())
	assert.ElementsMatch(t, []string{"p0", "p1"}, g.p[2].until("a pause", func(s line) bool { return len(s.Waiting) == 2 }).Waiting)
	assert.Equal(t, "paused", g.p[2].latest().Phase)
	g.p[0].sees("p2", "away")
	g.p[0].score()
	assert.Empty(t, g.p[2].all("verdict"))

	g.heal()
	g.p[0].sees("p2", "present")
	s := g.p[2].until("the majority's set", func(s line) bool { return s.seat("p0").Score == 1 })
	assert.Zero(t, s.seat("p2").Score)
	assert.Contains(t, g.p[2].nth("error", 0).Message, "does not count")
	g.p[2].playOut()
	finish(t, g.p...)
}

func TestLastOfTwoCarriesOn(t *testing.T) {
	t.Parallel()
	g := newParty(t, 2)
	g.p[1].score()
	g.p[0].kill()
	paused := g.p[1].inPhase("paused")
	assert.Equal(t, []string{"p0"}, paused.Waiting)
	g.p[1].send(`{"do":"carry-on"}`)
	s := g.p[1].inPhase("playing")
	assert.NotEqual(t, paused.ID, s.ID)
	assert.Equal(t, 1, s.seat("p1").Score)
	g.p[1].playOut()
	finish(t, g.p[1])
}

func TestLastOfTwoEndsTheGame(t *testing.T) {
	long(t)
	g := newParty(t, 2)
	g.p[0].score()
	g.p[1].kill()
	g.p[0].inPhase("paused")
	g.p[0].send(`{"do":"end-here"}`)
	finish(t, g.p[0])
	assert.Equal(t, 1, g.p[0].latest().seat("p0").Score)
}

func TestEveryMachineIsKilled(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{
		"found by remembered address": {"--no-mdns", "--listen", "0.0.0.0:0", "--password", "sesame"},
		"found by mDNS, having moved": nil,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := newParty(t, 3, flags...)
			g.p[1].score()
			before := g.p[1].inPhase("playing")
			for _, p := range g.p {
				p.signal(syscall.SIGKILL)
			}
			var back []*peer
			for i, m := range g.at {
				if g.p[i].exit(); flags == nil {
					m.moveTo([]string{"10.9.0.1/24", "10.9.0.2/24", "10.9.0.3/24"}[i])
				}
				back = append(back, m.start("resume"))
			}
			for _, p := range back {
				s := p.until("play to go on", func(s line) bool { return s.Phase == "playing" && s.Step > before.Step })
				assert.Equal(t, 1, s.seat("p1").Score)
				assert.Subset(t, s.Board, before.Board)
			}
			for _, name := range []string{"p0", "p1", "p2"} {
				back[0].sees(name, "present")
			}
			back[0].playOut()
			finish(t, back...)
			agree(t, slices.Concat(g.p, back)...)
		})
	}
}

func TestRoundAtTwentyPercentLoss(t *testing.T) {
	long(t)
	lan := newLAN(t)
	at := []*machine{lan.machine(), lan.machine(), lan.machine()}
	for _, m := range at {
		m.firewall("numgen random mod 100 < 20 counter drop")
	}
	botsMeet(t, nil, at[0], at[1], at[2])
	assert.NotContains(t, at[0].sh("nft list ruleset"), "packets 0 ")
}

func TestTwoPlayThroughAThird(t *testing.T) {
	long(t)
	lan := newLAN(t)
	g := party{testLAN: lan, at: []*machine{lan.machine(), lan.machine(), lan.machine()}}
	g.at[1].deafTo(g.at[2])
	g.at[2].deafTo(g.at[1])
	g = g.seat()
	g.p[1].score()
	g.p[2].until("p1's set", func(s line) bool { return s.seat("p1").Score == 1 })
	g.p[2].playOut()
	finish(t, g.p...)
}

func TestGuestsBehindFirewalls(t *testing.T) {
	long(t)
	lan := newLAN(t)
	g := party{testLAN: lan, at: []*machine{lan.machine(), lan.machine(), lan.machine()}}
	for _, m := range g.at[1:] {
		m.firewall("ct state established,related accept", "drop")
	}
	g = g.seat()
	// With the opener gone, the two can only play if each has opened the way for the other.
	g.p[0].send(`{"do":"leave"}`)
	g.p[1].sees("p0", "left")
	g.p[1].score()
	g.p[2].playOut()
	finish(t, g.p[1:]...)
}

func TestQuittingATableOfTwo(t *testing.T) {
	t.Parallel()
	for name, quit := range map[string]func(*peer){
		"leave":        func(p *peer) { p.send(`{"do":"leave"}`) },
		"end of input": func(p *peer) { p.stdin.Close() },
		"Ctrl-C":       func(p *peer) { p.signal(syscall.SIGINT) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := newParty(t, 2)
			quit(g.p[0])
			assert.Equal(t, exitDone, g.p[0].exit())
			g.p[1].sees("p0", "left")
			g.p[1].score()
			assert.FileExists(t, g.p[0].nth("saved", 0).Path)
			g.at[0].run("resume", "--json", "--data-dir", g.at[0].dir).failsWith(t, exitFailed, "no unfinished game")
		})
	}
}

func TestClosedTerminalKeepsTheSeat(t *testing.T) {
	long(t)
	g := newParty(t, 2)
	guest := g.p[1]
	for round, signal := range []syscall.Signal{syscall.SIGHUP, syscall.SIGTERM} {
		assert.Equal(t, round+1, guest.score().seat("p1").Score)
		guest.signal(signal)
		assert.Equal(t, exitDone, guest.exit())
		g.p[0].inPhase("paused")
		guest = g.at[1].start("resume")
		g.p[0].inPhase("playing")
	}
	assert.Equal(t, 3, guest.score().seat("p1").Score)
}

func TestLatecomerAndWatcher(t *testing.T) {
	t.Parallel()
	g := newParty(t, 2)
	g.p[0].score()
	late := g.machine().start("join", g.p[1].addr(), "--name", "late")
	assert.Equal(t, 1, late.score().seat("p0").Score)

	watcher := g.machine().start("join", "den", "--watch")
	s := watcher.until("the score so far", func(s line) bool { return s.seat("late").Score == 1 })
	assert.Empty(t, s.You)
	assert.Len(t, s.Players, 3)
	watcher.send(`{"do":"call"}`)
	assert.Contains(t, watcher.nth("error", 0).Message, "watching")

	// The table plays on while a spectator sleeps.
	watcher.signal(syscall.SIGSTOP)
	g.p[1].score()
	watcher.signal(syscall.SIGCONT)
	watcher.until("the missed set", func(s line) bool { return s.seat("p1").Score == 1 })
	late.playOut()
	finish(t, append(g.p, late, watcher)...)
}

func TestTacticalPlayerIsKilledAndHasTheirHandBack(t *testing.T) {
	long(t)
	lan := newLAN(t)
	third := lan.machine()
	host := lan.machine().start("host", "--mode", "tactical", "--pace", "0s", "--players", "3", "--bot", "instant", "--name", "p1")
	second := lan.machine().start("join", host.addr(), "--bot", "instant", "--name", "p2")
	victim := third.start("join", host.addr(), "--name", "p3")

	onTurn := func(s line) bool { return s.Phase == "playing" && s.Turn == "p3" && len(s.Hand) == 5 }
	first := victim.until("its turn", onTurn)
	victim.send(`{"do":"discard","card":"` + first.Hand[0] + `"}`)
	before := victim.until("its next turn", func(s line) bool { return onTurn(s) && s.Deck < first.Deck })
	victim.kill()
	host.sees("p3", "away")

	back := third.start("resume")
	assert.Equal(t, before.Hand, back.until("its turn again", onTurn).Hand)
	back.kill()
	bot := third.start("resume", "--bot", "instant")
	finish(t, host, second, bot)
	agree(t, host, victim, back, bot)
}

func TestFullDisk(t *testing.T) {
	t.Parallel()
	lan := newLAN(t)
	g := party{testLAN: lan, at: []*machine{lan.machine(), lan.machine(), lan.machine()}}
	small := g.at[2]
	small.sh("mount -t tmpfs -o size=1m tmpfs '%s'", small.dir)
	g = g.seat()
	filler := filepath.Join(small.dir, "filler")
	small.sh("cat /dev/zero > '%s'; true", filler)

	// The journal's last block still has some room.
	for len(g.p[2].all("error")) == 0 {
		require.NotEqual(t, "over", g.p[0].score().Phase)
	}
	assert.Contains(t, g.p[2].nth("error", 0).Message, "no space left")
	g.p[0].score()
	g.p[0].sees("p2", "away")

	small.sh("rm '%s'", filler)
	g.p[0].sees("p2", "present")
	g.p[2].score()
	agree(t, g.p...)
}

func TestABorrowedLaptopReclaimsASeatAndTheOldOneAsksForItBack(t *testing.T) {
	long(t)
	g := newParty(t, 3)
	g.p[2].score()
	g.p[0].until("the point", func(s line) bool { return s.seat("p2").Score == 1 })
	reclaim := func(away *peer, at *machine) *peer {
		away.kill()
		g.p[0].sees("p2", "away")
		asker := at.start("join", g.p[0].addr(), "--name", "P2", "--reclaim")
		g.p[0].until("the question", func(s line) bool { return strings.Contains(s.raw, `"reclaims":["p2"]`) })
		repeat(t, "the vouch", func() bool {
			g.p[0].send(`{"do":"vouch","player":"p2"}`)
			time.Sleep(100 * time.Millisecond)
			return asker.latest().You == "p2" && !asker.latest().Queued
		})
		return asker
	}
	borrowed := reclaim(g.p[2], g.machine())
	borrowed.score()
	g.p[0].until("the next point", func(s line) bool { return s.seat("p2").Score == 2 })

	s := reclaim(borrowed, g.at[2]).score()
	assert.Len(t, s.Players, 3)
	assert.Equal(t, 3, s.seat("p2").Score)
}
