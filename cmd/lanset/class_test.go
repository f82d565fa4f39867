package main

import (
	"encoding/csv"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// standings is a class line. It repeats the documented names on purpose.
type standings struct {
	Mode     string
	Locked   bool
	Reclaims []string
	Tables   []tableLine
	Pupils   []standing
}

type tableLine struct {
	Table, Pupils int
	Phase         string
	Waiting       []string
}

type standing struct {
	Name, Status              string
	Rank, Table, Score, Games int
}

func (s standings) of(name string) standing {
	if i := slices.IndexFunc(s.Pupils, func(p standing) bool { return p.Name == name }); i >= 0 {
		return s.Pupils[i]
	}
	return standing{}
}

func (s standings) count(met func(standing) bool) int {
	return len(slices.DeleteFunc(slices.Clone(s.Pupils), func(p standing) bool { return !met(p) }))
}

// teacherPeer is a running lanset class --json.
type teacherPeer struct{ *peer }

func (p teacherPeer) shows(what string, met func(standings) bool) (s standings) {
	p.t.Helper()
	p.await(what, func() bool {
		for _, l := range slices.Backward(p.lines) {
			if l.Type == "class" {
				s = standings{}
				return json.Unmarshal([]byte(l.raw), &s) == nil && met(s)
			}
		}
		return false
	})
	return s
}

func (p teacherPeer) seats(n int) standings {
	p.t.Helper()
	return p.shows("everyone seated", func(s standings) bool {
		return s.count(func(p standing) bool { return p.Status == "seated" }) == n
	})
}

func (p teacherPeer) counts(pupils, games int) standings {
	p.t.Helper()
	return p.shows("every game's result", func(s standings) bool {
		return s.count(func(p standing) bool { return p.Games == games }) == pupils
	})
}

func onThisMachine(t *testing.T, args ...string) *exec.Cmd {
	return lansetCommand(t, append(args, "--json", "--listen", "127.0.0.1:0", "--no-mdns")...)
}

func (p *peer) told(text string) {
	p.t.Helper()
	p.await(text, func() bool {
		return slices.ContainsFunc(p.lines, func(l line) bool { return strings.Contains(l.Text+l.Message, text) })
	})
}

func TestClassPlaysIsReseatedAndExports(t *testing.T) {
	t.Parallel()
	results := filepath.Join(t.TempDir(), "results.csv")
	require.NoError(t, os.WriteFile(results, []byte("last week"), 0o600))
	room := teacherPeer{startPeer(t, onThisMachine(t, "class", "--size", "2", "--deck", "mini", "--auto-deal", "0s", "--csv", results))}
	room.send(`{"do":"start"}`)
	room.told("no pupil is here yet")

	// At each table one pupil plays and one looks on.
	names := []string{"=1+1", "p2", "p3", "p4"}
	var pupils []*peer
	for i, name := range names {
		args := []string{"join", room.addr(), "--name", name}
		if i%2 == 0 {
			args = append(args, "--bot", "instant")
		}
		pupils = append(pupils, startPeer(t, onThisMachine(t, args...)))
		assert.Equal(t, i/2+1, room.seats(i+1).of(name).Table)
	}
	pupils[1].send(`{"do":"start"}`)
	pupils[1].told("the teacher starts the games")

	room.send(`{"do":"start"}`)
	first := room.counts(4, 1)
	for i, p := range pupils {
		assert.Equal(t, p.inPhase("over").seat(names[i]).Score, first.of(names[i]).Score)
		assert.Equal(t, exitDone, runLanset(t, "", "verify", p.nth("saved", 0).Path).code)
	}
	require.Positive(t, first.of("p3").Score)

	room.send(`{"do":"export"}`)
	room.nth("saved", 0)
	room.send(`{"do":"reseat"}`)
	pupils[0].sees("p3", "present")
	pupils[1].sees("p4", "present")
	reseated := room.seats(4)
	assert.Equal(t, 1, reseated.of("p3").Table)
	assert.Equal(t, 2, reseated.of("p2").Table)

	// Nobody plays at table 2, so the teacher has to end its game.
	room.send(`{"do":"start"}`)
	room.counts(2, 2)
	pupils[1].inPhase("playing")
	room.send(`{"do":"reseat"}`)
	room.told("games are under way")
	room.send(`{"do":"end"}`)
	second := room.counts(4, 2)
	for i, p := range pupils {
		assert.Equal(t, first.of(names[i]).Score+p.inPhase("over").seat(names[i]).Score, second.of(names[i]).Score)
	}

	room.send(`{"do":"dismiss"}`)
	assert.Equal(t, exitDone, room.exit(), room.diagnostics())
	for _, p := range pupils {
		assert.Equal(t, exitDone, p.exit(), p.diagnostics())
		assert.Len(t, p.all("saved"), 2)
	}
	agree(t, pupils...)

	var exported []string
	for _, record := range readCSV(t, results) {
		exported = append(exported, record[1])
	}
	assert.ElementsMatch(t, []string{"name", "'=1+1", "p2", "p3", "p4"}, exported)

	dir := filepath.Dir(results)
	assert.Equal(t, [][]string{{"last week"}}, readCSV(t, filepath.Join(dir, "results.1.csv")))
	assert.NoFileExists(t, filepath.Join(dir, "results.2.csv"), "its own export is replaced")
	games := readCSV(t, filepath.Join(dir, "results-games.csv"))[1:]
	require.Len(t, games, 8)
	for _, game := range games {
		assert.Equal(t, "verified", game[8], game)
	}
}

func readCSV(t *testing.T, path string) [][]string {
	t.Helper()
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	require.NoError(t, err)
	return records
}

func TestClassPasswordChatRulesAndLatecomers(t *testing.T) {
	t.Parallel()
	room := teacherPeer{startPeer(t, onThisMachine(t, "class", "--size", "3", "--password", "chalk", "--no-chat"))}
	join := func(name string) *peer {
		return startPeer(t, onThisMachine(t, "join", room.addr(), "--name", name, "--password", "chalk"))
	}
	runToEnd(t, onThisMachine(t, "join", room.addr(), "--password", "cheese"), "").failsWith(t, exitFailed, "wrong password")
	p1, p2 := join("p1"), join("p2")
	room.seats(2)
	runToEnd(t, onThisMachine(t, "join", p1.addr()), "").failsWith(t, exitFailed, "locked")

	p1.send(`{"do":"chat","text":"psst"}`)
	p1.told("the teacher has turned chat off")
	room.send(`{"do":"rules","rules":{"no-chat":false}}`)
	p1.told("turned chat on")
	p2.told("turned chat on")
	p1.send(`{"do":"chat","text":"hello"}`)
	assert.Equal(t, "hello", p2.nth("chat", 0).Text)

	for i, bad := range []string{`start`, `{"do":"dance"}`, `{"do":"rules","size":99}`, `{"do":"rules","rules":{"mode":"poker"}}`, `{"do":"rules","rules":{"snatch":true}}`} {
		room.send(bad)
		room.nth("error", i)
	}
	room.send(`{"do":"rules","rules":{"deck":"mini"}}`)
	room.send(`{"do":"start"}`)
	assert.Equal(t, 15, p1.inPhase("playing").Deck)

	p3 := join("p3")
	assert.Equal(t, p1.latest().ID, p3.inPhase("playing").ID, "a free chair in a running game")
	p4 := join("p4")
	assert.Equal(t, 2, room.seats(4).of("p4").Table)
	room.send(`{"do":"start"}`)
	assert.Equal(t, "easy", p4.inPhase("playing").Players[1].Bot, "company for a pupil alone")
}

func TestClassWrongUsage(t *testing.T) {
	for want, args := range map[string][]string{
		"--size must be from 2 to 8": {"--size", "1"},
		"--table needs a name":       {"--table", " "},
		"unknown flag: --players":    {"--players", "4"},
		"mini":                       {"--mode", "tactical", "--deck", "mini", "--size", "6"},
	} {
		runToEnd(t, onThisMachine(t, append([]string{"class"}, args...)...), "").failsWith(t, exitUsage, want)
	}
	runLanset(t, "", "class", "--listen", "127.0.0.1:0", "--no-mdns").failsWith(t, exitFailed, "not a terminal")
}

func TestClassIsOpenOnlyOnce(t *testing.T) {
	dir := t.TempDir()
	startPeer(t, onThisMachine(t, "class", "--table", "maths", "--data-dir", dir)).addr()
	runToEnd(t, onThisMachine(t, "class", "--table", "MATHS", "--data-dir", dir), "").failsWith(t, exitFailed, "open already")
}

func TestClassDismissesABotInTheLobby(t *testing.T) {
	t.Parallel()
	missing := filepath.Join(t.TempDir(), "none", "results.csv")
	room := teacherPeer{startPeer(t, onThisMachine(t, "class", "--csv", missing))}
	room.told("Cannot save the results as " + missing)
	bot := startPeer(t, onThisMachine(t, "join", room.addr(), "--bot", "easy"))
	startPeer(t, onThisMachine(t, "join", room.addr()))
	room.seats(2)
	room.send(`{"do":"dismiss"}`)
	assert.Equal(t, exitDone, bot.exit(), bot.diagnostics())

	assert.Equal(t, exitFailed, room.exit())
	assert.Contains(t, room.diagnostics(), "cannot save the results as "+missing)
	assert.FileExists(t, room.nth("saved", 0).Path, "the results are kept in the data folder instead")
}

func (p teacherPeer) finds(name, status string) standing {
	p.t.Helper()
	return p.shows(name+" "+status, func(s standings) bool { return s.of(name).Status == status }).of(name)
}
