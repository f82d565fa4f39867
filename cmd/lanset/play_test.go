package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lanset/ui"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// startLocal starts a playing command with --json, on loopback alone.
func startLocal(t *testing.T, args ...string) *peer {
	t.Helper()
	return startPeer(t, lansetCommand(t, append(args, "--json", "--listen", "127.0.0.1:0", "--no-mdns")...))
}

func TestPlayingCommandsRefuseWrongUsage(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]string{
		"--json":                           "need a command",
		"host --mode poker":                "classic, party, tactical, chain, ultra, puzzle",
		"host --snatch":                    "add --mode tactical",
		"host --mode tactical --players 9": "2 to 8 players",
		"host --mode tactical --deck mini --players 5": "2 to 4 players",
		"host --mode tactical --bots 8":                "too many",
		"host --players 2 --bots 2":                    "no room",
		"host --bots -1":                               "from 0 to 31",
		"host --bots 1 --bot-level wizard":             "easy, normal, hard or instant",
		"host --bot wizard":                            "easy, normal, hard or instant",
		"host --call-time soon":                        "--call-time",
		"host --listen 7001":                           "such as",
		"host --loss 101":                              "0 to 100",
		"host --delay 1h":                              "0s to 5s",
		"host --password=":                             "empty",
		"host --json --plain":                          "does not go with",
		"host --stay":                                  "goes with",
		"host kitchen":                                 `"kitchen"`,
		"join --watch --bot easy":                      "needs a seat",
		"solo --mode tactical":                         "against bots",
		"solo --daily=someday":                         "a date such as",
		"solo --daily 2026-12-25":                      "--daily=2026-12-25",
		"solo --daily --deck mini":                     "uses the full deck",
		"solo --daily --board 9":                       "does not apply",
		"solo --sprint --bots 1":                       "played alone",
		"solo --forgiving --mode ultra":                "only the Classic solo game",
		"list --wait 0s":                               "--wait",
	} {
		// Should a check be lost, the command still stays off the LAN.
		args := strings.Fields(command)
		if args[0] == "host" || args[0] == "join" || args[0] == "list" {
			args = append([]string{args[0], "--listen", "127.0.0.1:0"}, args[1:]...)
		}
		runLanset(t, "", args...).failsWith(t, exitUsage, want)
	}
}

func TestPlayingCommandsFailInOneLine(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"--no-mdns", "host", "join", "solo", "resume"} {
		runLanset(t, "", command, "--listen", "127.0.0.1:0").failsWith(t, exitFailed, "not a terminal")
	}
	runLanset(t, "", "resume", "--json").failsWith(t, exitFailed, "no unfinished game")
	runLanset(t, "", "join", "den", "--json", "--no-mdns").failsWith(t, exitFailed, "join by HOST:PORT")
	runLanset(t, "", "join", "127.0.0.1:70000", "--json", "--no-mdns").failsWith(t, exitFailed, "1 to 65535")

	full := startLocal(t, "host", "--mode", "tactical", "--deck", "mini", "--bots", "3", "--password", "sesame")
	full.until("four seats", func(s line) bool { return len(s.Players) == 4 })
	join := []string{"join", full.addr(), "--json", "--listen", "127.0.0.1:0", "--no-mdns"}
	runLanset(t, "", join...).failsWith(t, exitFailed, "--password")
	runLanset(t, "", append(join, "--password", "barley")...).failsWith(t, exitFailed, "wrong password")
	runLanset(t, "", append(join, "--password", "sesame")...).failsWith(t, exitFailed, "full")
	runLanset(t, "", "host", "--json", "--no-mdns", "--listen", full.addr()).failsWith(t, exitFailed, "cannot listen on "+full.addr())
}

func TestBotPlaysEverySoloGame(t *testing.T) {
	t.Parallel()
	for _, flags := range []string{
		"", "--forgiving --deck mini", "--sprint --deck mini", "--practice --deck mini", "--daily", "--mode chain --deck mini",
		"--mode tactical --deck mini --pace 0s --bots 1 --bot-level instant",
	} {
		got := runLanset(t, "", append([]string{"solo", "--bot", "instant", "--name", "p1"}, strings.Fields(flags)...)...)
		assert.Equal(t, outcome{stdout: got.stdout}, got, flags)
		assert.Regexp(t, `(?s)Final scores: p1 \d.*\nSaved .*\.lanset\n$`, got.stdout, flags)
	}
}

func TestDailyPuzzleGoesByItsDate(t *testing.T) {
	t.Parallel()
	board := func(date string) []string { return startLocal(t, "solo", "--daily="+date).inPhase("playing").Board }
	assert.Equal(t, board("2026-12-25"), board("2026-12-25"))
	assert.NotEqual(t, board("2026-12-25"), board("2026-12-26"))
}

func TestNameComesFromTheSettings(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(ui.SettingsFile(dir), []byte("name = \"north\"\n"), 0o600))
	assert.Equal(t, "north", startLocal(t, "solo", "--data-dir", dir).inPhase("playing").You)
	assert.Equal(t, "south", startLocal(t, "solo", "--data-dir", dir, "--name", "south").inPhase("playing").You)
}

func TestUnwritableDataFolderIsNoObstacle(t *testing.T) {
	t.Parallel()
	file, temporary := filepath.Join(t.TempDir(), "file"), t.TempDir()
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	cmd := lansetCommand(t, "solo", "--deck", "mini", "--bot", "instant", "--data-dir", file)
	cmd.Env = append(cmd.Env, "TMPDIR="+temporary, "TMP="+temporary)
	got := runToEnd(t, cmd, "")
	assert.Equal(t, exitDone, got.code)
	assert.Contains(t, got.stderr, "warning: cannot write to the data folder")
	assert.Contains(t, got.stdout, "Saved "+temporary)
}

func TestPlainNeedsNoTerminal(t *testing.T) {
	t.Parallel()
	got := runLanset(t, "board\n", "solo", "--plain")
	assert.Equal(t, exitDone, got.code, got.stderr)
	assert.Regexp(t, `(red|green|purple) (filled|striped|outline)`, got.stdout)
}

func TestTempoFlagsSuitEveryMode(t *testing.T) {
	t.Parallel()
	got := runLanset(t, "", "solo", "--json", "--mode", "tactical", "--deck", "mini", "--bots", "1", "--auto-deal", "0s", "--pace", "0s")
	got.failsWith(t, exitDone, "warning: --auto-deal has no effect")
	runLanset(t, "", "solo", "--json", "--pace", "0s").failsWith(t, exitDone, "warning: --pace has no effect")
}

func TestResumedBotSaysThatItsTableIsMissing(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out the wait")
	}
	t.Parallel()
	host, dir := startLocal(t, "host", "--players", "2", "--name", "p1"), t.TempDir()
	guest := startLocal(t, "join", host.addr(), "--data-dir", dir)
	guest.inPhase("playing")
	guest.kill()
	host.kill()
	back := startLocal(t, "resume", "--bot", "easy", "--data-dir", dir)
	back.await("an explanation", func() bool { return len(back.stderr) > 0 })
	assert.Contains(t, back.diagnostics(), "still waiting for p1")
}

// The script is a plain one: it looks at turn, hand and board, and never at phase.
func TestScriptPlaysTacticalByTurnAlone(t *testing.T) {
	t.Parallel()
	host := startLocal(t, "host", "--mode", "tactical", "--deck", "mini", "--pace", "0s", "--players", "2", "--name", "p1")
	guest := startLocal(t, "join", host.addr(), "--name", "p2")
	players := map[string]*peer{"p1": host, "p2": guest}
	took := false
	for step := 0; ; {
		s := host.until("a turn", func(s line) bool { return s.Phase == "over" || s.Turn != "" && s.Step >= step })
		if s.Phase == "over" {
			break
		}
		p, name := players[s.Turn], s.Turn
		s = p.until("its turn", func(now line) bool { return now.Step >= s.Step })
		if s.Deck > 0 && !took {
			require.Len(t, s.Hand, 5)
		}
		refusals := len(p.all("error"))
		set := line{Board: slices.Concat(s.Hand, s.Board)}.aSet()
		switch {
		case set != nil && !took:
			p.claim(set)
		case len(s.Hand) > 0:
			p.send(`{"do":"discard","card":"` + s.Hand[0] + `"}`)
		default:
			p.send(`{"do":"pass"}`)
		}
		p.await("its move", func() bool {
			scored := p.state.seat(name).Score > s.seat(name).Score
			step, took = p.state.Step, (took || scored) && p.state.Turn == name
			return scored || p.state.Turn != name || len(ofType(p.lines, "error")) > refusals
		})
		// On a busy machine a hiccup at the table can void a move, which is then made again.
		for _, refusal := range p.all("error") {
			require.Regexp(t, "does not count|paused", refusal.Message)
		}
	}
	finish(t, host, guest)
}
