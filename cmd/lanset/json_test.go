package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestJSONFieldNames(t *testing.T) {
	t.Parallel()
	got := runLanset(t, `{"do":"start"}`+"\n"+`{"do":"claim","cards":["4RFO"]}`,
		"host", "--json", "--name", "p1", "--listen", "127.0.0.1:0", "--no-mdns")
	require.Equal(t, outcome{stdout: got.stdout}, got)
	lines := strings.Split(strings.TrimSpace(got.stdout), "\n")
	assert.Regexp(t, `^\{"type":"listening","addr":"127\.0\.0\.1:\d+"\}$`, lines[0])
	assert.Regexp(t, `\{"type":"state","phase":"playing","step":\d+,"hash":"[0-9a-f]{64}","you":"p1","round":1,"deck":69,`+
		`"board":\[("[123][RGP][FSO][OSD]",?){12}\],"hand":\[\],"turn":"","players":\[\{"name":"p1","score":0,"status":"present"\}\]`, got.stdout)
	assert.Contains(t, lines, `{"type":"error","message":"unknown card \"4RFO\": the number must be 1, 2 or 3"}`)
	assert.Regexp(t, `^\{"type":"saved","path":".*games.*\.lanset"\}$`, lines[len(lines)-1])
	assert.NotContains(t, got.stdout, "null")
}

func TestJSONVerdictsReachEveryPeerInOrder(t *testing.T) {
	t.Parallel()
	host := startLocal(t, "host", "--name", "p1", "--call-time", "1s", "--auto-deal", "0s")
	guest := startLocal(t, "join", host.addr(), "--name", "p2")
	guest.send(`{"do":"chat","text":"typed before the seat"}`)
	assert.JSONEq(t, `{"type":"chat","player":"p2","text":"typed before the seat"}`, host.nth("chat", 0).raw)
	guest.send(`{"do":"start"}`)

	board := host.until("a set", func(s line) bool { return s.aSet() != nil })
	host.claim(board.aSet())
	guest.until("the next cards", func(s line) bool { return s.Phase == "playing" && s.seat("p1").Score == 1 })
	guest.claim(guest.latest().triple(false))
	host.nth("verdict", 1)
	host.send(`{"do":"call"}`)
	for _, p := range []*peer{host, guest} {
		assert.Contains(t, p.nth("verdict", 0).raw,
			`{"type":"verdict","player":"p1","cards":["`+strings.Join(board.aSet(), `","`)+`"],"result":"won"`)
		assert.Equal(t, "p2 wrong", p.nth("verdict", 1).Player+" "+p.nth("verdict", 1).Result)
		assert.Contains(t, p.nth("verdict", 2).raw, `{"type":"verdict","player":"p1","cards":[],"result":"timeout"`)
		p.until("the penalties", func(s line) bool { return s.seat("p1").Score == 0 && s.seat("p2").Score == -1 })
	}
}

func TestBadLineGetsOneErrorAndChangesNothing(t *testing.T) {
	t.Parallel()
	p := startLocal(t, "solo", "--forgiving")
	before := p.inPhase("playing")
	card := before.Board[0]
	bad := []string{
		`claim`, `[]`, `null`, `{}`, `{"do":7}`, `{"do":"dance"}`, `{"do":"note","text":"x"}`, `{"do":"call"} {"do":"call"}`,
		`{"do":"claim"}`, `{"do":"claim","cards":"1RFO"}`, `{"do":"claim","cards":[]}`, `{"do":"claim","cards":[null,1]}`,
		fmt.Sprintf(`{"do":"claim","cards":[%q,%[1]q,%[1]q]}`, card), fmt.Sprintf(`{"do":"discard","card":%q}`, card),
		`{"do":"pass"}`, `{"do":"start"}`, `{"do":"chat"}`, `{"do":"kick","player":"nobody"}`, `{"do":"carry-on"}`,
		`{"do":"lab","loss":200}`, "\xff\xfe\x00", strings.Repeat("[", 20000), `{"do":"chat","text":"` + strings.Repeat("x", 3*64<<10) + `"}`,
	}
	for i, text := range bad {
		p.send(text)
		assert.NotEmpty(t, p.nth("error", i).Message, "%.40s", text)
	}
	assert.Equal(t, before, p.latest())
	p.send(`{"do":"chat","text":"still here"}`)
	p.nth("chat", 0)
	assert.Len(t, p.all("error"), len(bad))
}

func TestRematchKickAndBotsOverJSON(t *testing.T) {
	t.Parallel()
	host := startLocal(t, "host", "--name", "p1", "--deck", "mini", "--auto-deal", "0s", "--stay")
	host.send(`{"do":"add-bot","level":"EASY"}`)
	bot := host.until("a bot", func(s line) bool { return len(s.Players) == 2 }).Players[1]
	assert.Equal(t, "easy", bot.Bot)
	host.send(fmt.Sprintf(`{"do":"remove-bot","player":%q}`, bot.Name))
	host.until("no bot", func(s line) bool { return len(s.Players) == 1 })

	host.send(`{"do":"start"}`)
	host.playOut()
	host.nth("saved", 0)
	host.send(`{"do":"rematch"}`)
	host.until("a second game", func(s line) bool { return s.Game == 2 && s.Phase == "playing" })

	ally := startLocal(t, "join", host.addr(), "--name", "p2", "--delay", "5ms")
	pest := startLocal(t, "join", host.addr(), "--name", "pest")
	host.until("the lab's note", func(s line) bool { return s.seat("p2").Note == "delay 5ms" })
	for _, p := range []*peer{pest, host, ally} {
		p.sees("pest", "present")
	}
	host.send(`{"do":"kick","player":"PEST"}`)
	ally.send(`{"do":"kick","player":"pest"}`)
	host.sees("pest", "out")
	assert.Equal(t, exitFailed, pest.exit())
	assert.Contains(t, pest.diagnostics(), "put out")
}
