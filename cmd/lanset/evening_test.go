package main

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// event waits for a notice about a player.
func (p *peer) event(event, player string) {
	p.t.Helper()
	p.await(player+" "+event, func() bool {
		return slices.ContainsFunc(p.lines, func(l line) bool { return l.Event == event && l.Player == player })
	})
}

// nextGame changes the rules, and has everyone say that they are ready.
func nextGame(rules, mode string, peers ...*peer) {
	game := peers[0].inPhase("over").Game
	peers[0].send(`{"do":"rules","rules":` + rules + `}`)
	for _, p := range peers {
		p.until("the new rules", func(s line) bool { return s.Phase == "over" && s.Rules["mode"] == mode })
	}
	for _, p := range peers {
		p.send(`{"do":"rematch"}`)
	}
	for _, p := range peers {
		p.until("the next game", func(s line) bool { return s.Game == game+1 })
	}
}

// takeTurn discards once it is the peer's turn. On a busy machine it may be skipped instead.
func (p *peer) takeTurn() {
	p.t.Helper()
	skipped := func(s line) bool { return s.seat(s.You).Skipped }
	s := p.until("its turn", func(s line) bool { return skipped(s) || s.Turn == s.You && slices.Contains(s.Can, "discard") })
	if skipped(s) {
		p.send(`{"do":"here"}`)
		p.until("its return", func(now line) bool { return now.Step > s.Step })
		return
	}
	p.send(`{"do":"discard","card":"` + s.Hand[0] + `"}`)
	p.until("its discard", func(now line) bool { return skipped(now) || !slices.Contains(now.Hand, s.Hand[0]) })
}

func TestAWholeEvening(t *testing.T) {
	t.Parallel()
	p1 := startLocal(t, "host", "--name", "root", "--stay", "--deck", "mini", "--auto-deal", "0s")
	p1.send(`{"do":"rename","name":"p1"}`)
	comeback := []string{"join", p1.addr(), "--name", "p2", "--stay", "--data-dir", t.TempDir()}
	p2 := startLocal(t, comeback...)
	p2.sees("p1", "present")

	// Classic. p2 scores, quits, and has the same seat and score on joining again.
	p1.send(`{"do":"start"}`)
	p2.score()
	p2.send(`{"do":"leave"}`)
	require.Equal(t, exitDone, p2.exit())
	p1.sees("p2", "left")
	p2 = startLocal(t, comeback...)
	back := p2.sees("p2", "present")
	assert.Equal(t, "p2", back.You)
	assert.Equal(t, 1, back.seat("p2").Score)
	assert.Len(t, back.Players, 2)
	p1.playOut()
	first := p1.inPhase("over")
	assert.Equal(t, []string{"p1"}, first.Winners)

	// A vote for the next game shows, and can be taken back.
	p2.inPhase("over")
	p2.send(`{"do":"rematch"}`)
	p2.until("p2 ready", func(s line) bool { return s.seat("p2").Ready })
	p2.send(`{"do":"unready"}`)
	p2.until("p2 not ready", func(s line) bool { return !s.seat("p2").Ready })

	// Tactical. One latecomer is refused and leaves no trace, and one waits.
	nextGame(`{"mode":"tactical","deck":"full","pace":"20ms","idle-time":"2s"}`, "tactical", p1, p2)
	p2.event("rules-changed", "p1")
	refused := startLocal(t, "join", p1.addr(), "--name", "p4")
	assert.Equal(t, exitFailed, refused.exit())
	p3 := startLocal(t, "join", p1.addr(), "--name", "p3", "--stay")
	assert.Empty(t, p3.until("a place in the queue", func(s line) bool { return s.Queued }).You)

	// p2 does nothing, is warned and skipped, and the turns go round.
	for !p1.latest().seat("p2").Skipped {
		p1.takeTurn()
	}
	p1.event("idle-warning", "p2")
	p1.event("turn-skipped", "p2")
	p1.takeTurn()
	p2.send(`{"do":"end"}`)
	p1.until("p2 awake", func(s line) bool { return !s.seat("p2").Skipped })
	p1.send(`{"do":"end"}`)

	// Chain, with the latecomer seated and a countdown.
	p3.until("a seat", func(s line) bool { return s.You == "p3" && !s.Queued })
	nextGame(`{"mode":"chain","deck":"mini","countdown":"1s","auto-deal":"0s"}`, "chain", p1, p2, p3)
	p3.inPhase("playing")
	assert.True(t, slices.ContainsFunc(p1.all("state"), func(s line) bool { return s.Countdown && s.Phase == "dealing" && len(s.Board) == 0 }))
	p3.playOut()

	saved := p1.nth("saved", 2)
	last := p1.inPhase("over")
	require.Len(t, last.Games, 3)
	assert.Equal(t, []string{"p3"}, last.Games[2].Winners)
	assert.Empty(t, last.Games[1].Winners, "a game that was ended so early does not count")
	require.Len(t, last.Players, 3)
	assert.Equal(t, []int{3, 3, 1}, []int{last.seat("p1").Games, last.seat("p2").Games, last.seat("p3").Games})
	assert.Equal(t, []int{first.seat("p1").Score, 1, last.seat("p3").Score}, []int{last.seat("p1").Points, last.seat("p2").Points, last.seat("p3").Points})
	agree(t, p1, p2, p3)

	got := runLanset(t, "", "verify", "--json", saved.Path)
	require.Equal(t, exitDone, got.code, got.stdout+got.stderr)
	var verified struct{ Verdict, Hash string }
	require.NoError(t, json.Unmarshal([]byte(got.stdout), &verified))
	assert.Equal(t, "sound", verified.Verdict)
	require.Len(t, saved.Hash, 8)
	assert.Equal(t, saved.Hash, verified.Hash[:8])
}
