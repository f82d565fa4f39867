package kit

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/cmd/internal/cli"
	"lanset/consensus/sim"
	"lanset/engine/game"
)

// giveUp only turns a hang into a failure.
const giveUp = time.Minute

// count has the players add one in turn, and whoever reaches the goal wins.
type count struct {
	game.Turns
	sum int
}

type countTo struct {
	count
	goal int // not in the hash, as a constant would not be
}

func counting(players, goal int) Game {
	return Game{Kind: "count", New: func() Rules { return &countTo{count{Turns: game.Turns{Least: players, Most: 4}}, goal} }}
}

func (c *countTo) Apply(m game.Move) {
	switch {
	case c.TimedOut(m):
		c.Next(m.At)
	case c.Start(m):
	case c.OnTurn(m.Peer) && string(m.Body) == "add" && len(c.Seated()) >= min(c.Least, 3):
		c.sum++
		if c.Over = c.sum == c.goal; !c.Over {
			c.Next(m.At)
		}
	}
}

func (c *countTo) Hash() [32]byte { return game.Digest(c.count) }

func (c *countTo) View(self int, _ game.Peek) (v View) {
	v.Show("Sum", fmt.Sprint(c.sum))
	switch {
	case c.MayStart():
		v.Offer("start")
	case c.Over:
		v.Text = c.Name() + " wins."
	case c.OnTurn(self):
		v.Offer("add")
	}
	return v
}

// process is one command line, run in this process.
type process struct {
	t    *testing.T
	dir  string
	in   io.WriteCloser
	stop context.CancelCauseFunc
	code func() int

	mu  sync.Mutex
	out bytes.Buffer
}

func (p *process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.out.Write(data)
}

func (p *process) text() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.out.String()
}

func run(t *testing.T, g Game, args ...string) *process {
	p := &process{t: t, dir: t.TempDir()}
	if slices.Contains([]string{"host", "join", "resume"}, args[0]) {
		args = slices.Insert(args, 1, "--listen", "127.0.0.1:0", "--no-mdns", "--data-dir", p.dir)
	}
	root, done := g.command(), make(chan int, 1)
	in, typing := io.Pipe()
	root.SetArgs(args)
	root.SetIn(in)
	root.SetOut(p)
	root.SetErr(p)
	ctx, stop := context.WithCancelCause(context.Background())
	go func() { done <- cli.Run(ctx, root) }()
	p.in, p.stop, p.code = typing, stop, sync.OnceValue(func() int {
		select {
		case code := <-done:
			return code
		case <-time.After(giveUp):
			t.Errorf("%v did not end:\n%s", args, p.text())
			return -1
		}
	})
	t.Cleanup(func() {
		p.die()
		_ = typing.Close()
	})
	return p
}

// die stops with no goodbye.
func (p *process) die() {
	p.stop(cli.ErrStopped)
	p.code()
}

func (p *process) send(line string) { _, _ = fmt.Fprintln(p.in, line) }

// says waits for some text, and returns the rest of its line.
func (p *process) says(text string) (rest string) {
	p.t.Helper()
	for began := time.Now(); !strings.Contains(p.text(), text); time.Sleep(5 * time.Millisecond) {
		require.Less(p.t, time.Since(began), giveUp, "no %q in:\n%s", text, p.text())
	}
	_, rest, _ = strings.Cut(p.text(), text)
	rest, _, _ = strings.Cut(rest, "\n")
	return rest
}

func (p *process) addr() string { return strings.TrimSuffix(p.says("Listening on "), ".") }

func (p *process) transcript() string {
	paths, _ := filepath.Glob(filepath.Join(p.dir, "games", "*.lanset"))
	require.Len(p.t, paths, 1)
	return paths[0]
}

// sit has a script take a seat through the socket, and keeps its lines as a process's.
func sit(t *testing.T, url, name string, more string) *process {
	conn, _, err := websocket.Dial(t.Context(), url+"socket", nil) //nolint:bodyclose // the library does
	require.NoError(t, err)
	stream := websocket.NetConn(t.Context(), conn, websocket.MessageText)
	p := &process{t: t, in: stream}
	go io.Copy(p, stream) //nolint:errcheck // it ends with the test
	p.send(fmt.Sprintf(`{"do":"sit","name":%q,"secret":"%064x","commit":"%x"%s}`, name, 0, sha256.Sum256([]byte(name+more)), more))
	return p
}

func TestARobotAScriptAndAGuestPlayToTheEnd(t *testing.T) {
	t.Parallel()
	g := counting(2, 3)
	host := run(t, g, "host", "den", "--name", "p1", "--web", "--auto", "--players", "3")
	script := run(t, g, "join", host.addr(), "--name", "p2", "--json")
	script.says(`"you":"p2"`)
	script.send(`{"do":"move","move":"add"}`)
	script.says(`"add\" is not open to you now`)
	script.send(`[`)
	script.says("not one JSON object")
	guest := sit(t, host.says("Guests can play at "), "g1", "")
	// Whoever starts goes first, and only the host starts by itself.
	for _, p := range []*process{script, guest} {
		p.says(`"moves":["add"]`)
		p.send(`{"do":"move","move":"add"}`)
	}
	assert.Zero(t, host.code())
	assert.Zero(t, script.code())
	host.says("Sum: 3\ng1 wins.\n")
	guest.says(`"view":{"rows":[{"label":"Sum","items":["3"]}],"text":"g1 wins."},"moves":[]`)
	hash := regexp.MustCompile(`"hash":"([0-9a-f]{8})"`).FindStringSubmatch(script.says(`"type":"saved"`))
	require.NotNil(t, hash, script.text())

	verify := run(t, g, "verify", host.transcript(), script.transcript())
	assert.Zero(t, verify.code())
	assert.Equal(t, 2, strings.Count(verify.text(), "sound: "))
	assert.Equal(t, 2, strings.Count(verify.text(), "hash    "+hash[1]))
	assert.True(t, strings.HasSuffix(verify.text(), "g1 wins.\n"), verify.text())
	trace := run(t, g, "trace", "--json", host.transcript())
	assert.Zero(t, trace.code())
	assert.Equal(t, 3, strings.Count(trace.text(), `"do":"add"`), "a guest's move is shown as the others are")
	trace.says("g1 joined.")
}

func TestATurnRunsOut(t *testing.T) {
	t.Parallel()
	g := counting(2, 1)
	host := run(t, g, "host", "--name", "p1", "--players", "2", "--turn-time", "1s")
	friend := run(t, g, "join", host.addr(), "--name", "p2", "--json")
	host.says("Type one of: add (")
	friend.says(`"moves":["add"]`)
}

func TestStayWatchesAGameThatHasNoSeat(t *testing.T) {
	t.Parallel()
	g := counting(1, 1)
	host := run(t, g, "host", "--name", "p1", "--stay")
	host.send("start")
	host.says("Type one of: add")
	require.NotZero(t, run(t, g, "join", host.addr(), "--name", "p2").code())

	late := run(t, g, "join", host.addr(), "--name", "p3", "--stay")
	late.says("Sum: 0")
	host.send("add")
	late.says("p1 wins.")
}

func TestATableOfTwoSaysWhomItWaitsForAndCarriesOn(t *testing.T) {
	t.Parallel()
	g := counting(1, 2)
	host := run(t, g, "host", "--name", "p1")
	friend := run(t, g, "join", host.addr(), "--name", "p2")
	host.says("p2 joined.")
	host.send("START")
	host.says("Type one of: add")
	friend.die()
	host.says("Paused, waiting for p2.\nType carry-on")
	host.send("carry-on")
	host.says("p2 is away.")
	host.send("add")
	host.send("add")
	host.says("p1 wins.")
	require.Zero(t, host.code())
	run(t, g, "verify", host.transcript()).says("split: ")

	// The friend comes back alone, and writes another ending.
	friend = run(t, g, "resume", "--data-dir", friend.dir, "--json", "--auto")
	friend.says(`"waiting":["p1"]`)
	friend.send(`{"do":"carry-on"}`)
	var saved struct{ Path string }
	require.NoError(t, json.Unmarshal([]byte("{"+friend.says(`{"type":"saved",`)), &saved))
	both := run(t, g, "verify", host.transcript(), saved.Path)
	assert.Equal(t, cli.ExitFailed, both.code())
	assert.Contains(t, both.text(), "tell different stories")
}

func TestAScriptThatLeavesIsToldOfItsTranscript(t *testing.T) {
	t.Parallel()
	host := run(t, counting(1, 9), "host", "--name", "p1", "--json")
	host.send(`{"do":"move","move":"start"}` + "\n" + `{"do":"move","move":"add"}` + "\n" + `{"do":"leave"}`)
	require.Zero(t, host.code())
	assert.Contains(t, host.text(), `"items":["1"]`)
	assert.Contains(t, host.text(), `{"type":"saved","path":`)
	assert.NotContains(t, host.text(), `"hash"`, "the game is unfinished")
}

func TestAResumedLaptopServesOnItsOldPortAndVouches(t *testing.T) {
	t.Parallel()
	g := counting(2, 9)
	g.Page = fstest.MapFS{"page/draw.js": {Data: []byte("// its own")}}
	run(t, g, "host", "--web").says("Guests can play") // so that the usual port is taken
	host := run(t, g, "host", "--name", "p1", "--web", "--players", "2")
	url := host.says("Guests can play at ")
	guest := sit(t, url, "g1", "")
	host.says("Type one of: add")
	host.send("add")
	guest.says(`"moves":["add"]`)
	host.die()

	host = run(t, g, "resume", "--data-dir", host.dir)
	require.Equal(t, url, host.says("Guests can play at "))
	guest = sit(t, url, "g1", `,"reclaim":true`)
	host.says("Somebody asks for g1's seat: type vouch g1")
	host.says("g1 is away.")
	host.send("vouch g1")
	guest.says(`"type":"seated"`)
	guest.says(`"items":["1"]`)

	for path, want := range map[string]string{"": `name="name"`, "draw.js": "// its own", "seat.js": "export function sit"} {
		answer, err := http.Get(url + path)
		require.NoError(t, err)
		body, _ := io.ReadAll(answer.Body)
		require.NoError(t, answer.Body.Close())
		assert.Contains(t, string(body), want)
	}
}

func TestAFriendWithOtherRulesIsToldSoAtTheDoor(t *testing.T) {
	t.Parallel()
	host := run(t, counting(2, 30), "host", "--name", "p1")
	friend := run(t, counting(2, 20), "join", host.addr(), "--name", "p2")
	assert.Equal(t, cli.ExitFailed, friend.code())
	assert.Contains(t, friend.text(), "other rules")
	run(t, counting(2, 30), "join", host.addr(), "--name", "p3")
	host.says("p3 joined.")
	assert.NotContains(t, host.text(), "p2")
}

type stuckClock struct{ countTo }

func (*stuckClock) Deadline() (time.Duration, bool) { return time.Second, true }

type pointerHash struct{ countTo }

var keep sync.Map // so that no address is used twice

func (p *pointerHash) Hash() [32]byte {
	keep.Store(p, nil)
	return game.Digest(struct{ *pointerHash }{p})
}

func TestMistakesInTheRulesAreNamedBeforeAnythingIsWritten(t *testing.T) {
	base := func() countTo { return *counting(2, 3).New().(*countTo) }
	for want, build := range map[string]func() Rules{
		"Deadline stays at 1s":      func() Rules { return &stuckClock{base()} },
		"keep pointers out of Hash": func() Rules { return &pointerHash{base()} },
		"no Room":                   func() Rules { return &countTo{} },
	} {
		p := run(t, Game{Kind: "count", New: build}, "host")
		assert.Equal(t, cli.ExitFailed, p.code())
		assert.Contains(t, p.text(), want)
		files, _ := os.ReadDir(p.dir)
		assert.Empty(t, files)
	}
}

func TestBadFlagsAreRefused(t *testing.T) {
	for args, want := range map[string]string{
		"host --players 5": "1 to 4", "host --turn-time 1ms": "--turn-time must be", "host --loss 101": "percentage",
		"sim --games 0": "at least 1", "resume now": "unknown command",
	} {
		p := run(t, counting(2, 3), strings.Fields(args)...)
		assert.Equal(t, cli.ExitUsage, p.code(), args)
		assert.Contains(t, p.text(), want)
	}
}

func TestAGameForThreePassesTheSimulator(t *testing.T) {
	t.Parallel()
	p := run(t, counting(3, 12), "sim", "--games", "6")
	assert.Zero(t, p.code())
	assert.Contains(t, p.text(), "6 games agreed at every step and ended; 0 failed")
	_, err := counting(3, 12).Simulate(sim.Config{Peers: 2})
	assert.ErrorContains(t, err, "with 3 to 4 players")
}

func TestOnlyAFileOfTheseRulesCanBeAtFault(t *testing.T) {
	t.Parallel()
	g, other := counting(2, 3), counting(2, 4)
	other.Kind = "tally"
	save := func(data []byte) string {
		path := filepath.Join(t.TempDir(), "game.lanset")
		require.NoError(t, os.WriteFile(path, data, 0o600))
		return path
	}
	saved := func(report sim.Report, err error) []byte {
		require.NoError(t, err)
		return report.Transcript
	}
	calm := sim.Config{Seed: 1, Peers: 2, Calm: true}
	own, foreign := saved(g.Simulate(calm)), save(saved(other.Simulate(calm)))
	broken := bytes.Clone(own)
	broken[len(broken)/2] ^= 1
	for path, want := range map[string][2]string{
		save(own): {"sound", ""}, save(broken): {"fault", ""},
		foreign:                    {"other-game", "not of this count"},
		save(saved(sim.Run(calm))): {"other-game", "not of this count"},
		save(saved(counting(2, 4).Simulate(calm))): {"other-game", "other rules"},
	} {
		p := run(t, g, "verify", "--json", path)
		assert.Equal(t, want[0] == "sound", p.code() == 0)
		var found struct{ Verdict, Fault string }
		require.NoError(t, json.NewDecoder(strings.NewReader(p.text())).Decode(&found), p.text())
		assert.Equal(t, want[0], found.Verdict)
		assert.Contains(t, found.Fault, want[1])
	}

	run(t, g, "trace", foreign).says("not of this count")
	page := run(t, g, "trace", "-o", "-", save(own))
	require.Zero(t, page.code())
	assert.Contains(t, page.text(), "race to answer")
	assert.NotContains(t, page.text(), "boards shown")
}

// A table's version of the rules must outlast a change to this package.
func TestTheRehearsalStaysTheSame(t *testing.T) {
	p, err := counting(2, 30).prepare()
	require.NoError(t, err)
	assert.Equal(t, "9bfc563bf6c6", p.node.Version)
}

func TestVersion1OfTheSetupOpens(t *testing.T) {
	sample, err := os.ReadFile("testdata/setup-v1.json")
	require.NoError(t, err)
	rules, err := counting(2, 3).build(sample)
	require.NoError(t, err)
	assert.Equal(t, game.Turns{Least: 3, Most: 4, Limit: 5 * time.Second}, rules.(*countTo).Turns)
	_, err = counting(2, 3).build(bytes.Replace(sample, []byte(":1,"), []byte(":2,"), 1))
	assert.ErrorContains(t, err, "this version of count")
}
