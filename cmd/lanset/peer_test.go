package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/table"
	"lanset/engine"
)

// giveUp is how long a test waits for anything. It is no measure of speed: it only
// turns a hang into a failure.
const giveUp = 60 * time.Second

// repeat tries something until it works. Unlike require.Eventually, it stays on the test's goroutine.
func repeat(t testing.TB, what string, works func() bool) {
	t.Helper()
	for began := time.Now(); !works(); time.Sleep(10 * time.Millisecond) {
		require.Less(t, time.Since(began), giveUp, "gave up waiting for %s", what)
	}
}

// line is any line of --json output. It repeats the documented names on purpose,
// so that renaming one in the program breaks a test.
type line struct {
	Type, Phase, Hash, ID, You, Turn, Addr, Player, Result, Message, Path, Text string

	Step, Round, Deck, Game                          int
	Board, Chain, Hand, Cards, Waiting, Can, Winners []string
	Players                                          []seatLine

	Rules             map[string]string
	Event, Way        string
	Queued, Countdown bool
	Games             []struct{ Winners []string }

	raw string // as printed
}

type seatLine struct {
	Name, Status, Note, Bot               string
	Score, Penalties, Wins, Games, Points int
	Ready, Skipped                        bool
}

func (l line) seat(name string) seatLine {
	if i := slices.IndexFunc(l.Players, func(p seatLine) bool { return p.Name == name }); i >= 0 {
		return l.Players[i]
	}
	return seatLine{}
}

// aSet returns a set that lies on the board, or nil.
func (l line) aSet() []string { return l.triple(true) }

func (l line) triple(set bool) []string {
	names := slices.Concat(l.Chain, l.Board)
	cards := make([]engine.Card, len(names))
	for i, name := range names {
		cards[i], _ = engine.FullDeck.Parse(name)
	}
	for i := range cards {
		for j := range i {
			for k := range j {
				links := len(l.Chain) == 0 || k < len(l.Chain) && j >= len(l.Chain)
				if links && (engine.Third(cards[i], cards[j]) == cards[k]) == set {
					return []string{names[i], names[j], names[k]}
				}
			}
		}
	}
	return nil
}

// peer is a running lanset --json.
type peer struct {
	t     testing.TB
	cmd   *exec.Cmd
	stdin io.WriteCloser

	mu      sync.Mutex
	lines   []line
	state   line // the latest
	stderr  []string
	exited  bool
	changed chan struct{} // closed and replaced at each change
}

// startPeer starts a command that prints JSON lines.
func startPeer(t testing.TB, cmd *exec.Cmd) *peer {
	t.Helper()
	p := &peer{t: t, cmd: cmd, changed: make(chan struct{})}
	var err error
	p.stdin, err = cmd.StdinPipe()
	require.NoError(t, err)
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	stderr, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())

	var reading sync.WaitGroup
	reading.Go(func() { p.read(stdout, p.record) })
	reading.Go(func() { p.read(stderr, func(text string) { p.stderr = append(p.stderr, text) }) })
	done := make(chan struct{})
	go func() {
		defer close(done)
		reading.Wait()
		_ = cmd.Wait() // the exit code is read from ProcessState
		p.update(func() { p.exited = true })
	}()
	t.Cleanup(func() {
		<-done // the test's context has killed it by now
		assert.NotRegexp(t, "DATA RACE|panic:|not JSON", p.diagnostics())
		if t.Failed() {
			t.Log(p.describe())
		}
	})
	return p
}

func (p *peer) read(r io.Reader, take func(string)) {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(nil, 1<<20)
	for scanner.Scan() {
		p.update(func() { take(scanner.Text()) })
	}
}

func (p *peer) record(text string) {
	l := line{raw: text}
	if err := json.Unmarshal([]byte(text), &l); err != nil || strings.Contains(text, ":null") {
		p.stderr = append(p.stderr, "not JSON, or holds a null: "+text)
	}
	if p.lines = append(p.lines, l); l.Type == "state" {
		p.state = l
	}
}

func (p *peer) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	close(p.changed)
	p.changed = make(chan struct{})
}

func (p *peer) diagnostics() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return strings.Join(p.stderr, "\n")
}

func (p *peer) describe() string {
	var told []string
	for _, l := range p.all("") {
		if text := l.Text + l.Message; text != "" {
			told = append(told, text)
		}
	}
	return fmt.Sprintf("%q\n\tstate: %+v\n\ttold: %q\n\tstderr: %s",
		p.cmd.Args, p.latest(), told[max(len(told)-12, 0):], p.diagnostics())
}

// await waits for a condition, which is called with the lock held.
func (p *peer) await(what string, met func() bool) {
	p.t.Helper()
	timeout := time.After(giveUp)
	for {
		p.mu.Lock()
		ok, exited, changed := met(), p.exited, p.changed
		p.mu.Unlock()
		if ok {
			return
		}
		require.False(p.t, exited, "%q exited before %s", p.cmd.Args, what)
		select {
		case <-changed:
		case <-timeout:
			require.FailNow(p.t, "gave up", "%q never saw %s", p.cmd.Args, what)
		}
	}
}

// until waits for the latest state to meet a condition.
func (p *peer) until(what string, met func(line) bool) (state line) {
	p.t.Helper()
	p.await(what, func() bool {
		state = p.state
		return state.Type != "" && met(state)
	})
	return state
}

func (p *peer) inPhase(phase string) line {
	p.t.Helper()
	return p.until("phase "+phase, func(s line) bool { return s.Phase == phase })
}

func (p *peer) sees(name, status string) line {
	p.t.Helper()
	return p.until(name+" "+status, func(s line) bool { return s.seat(name).Status == status })
}

// nth waits for a line of a type, counting from 0.
func (p *peer) nth(kind string, n int) line {
	p.t.Helper()
	p.await(fmt.Sprintf("%s line %d", kind, n), func() bool { return len(ofType(p.lines, kind)) > n })
	return p.all(kind)[n]
}

func (p *peer) addr() string {
	p.t.Helper()
	return p.nth("listening", 0).Addr
}

// all returns the lines of a type so far, or every line.
func (p *peer) all(kind string) []line {
	p.mu.Lock()
	defer p.mu.Unlock()
	return ofType(p.lines, kind)
}

func ofType(lines []line, kind string) []line {
	return slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return kind != "" && l.Type != kind })
}

func (p *peer) latest() line {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.state
}

func (p *peer) send(text string) {
	p.t.Helper()
	_, err := io.WriteString(p.stdin, text+"\n")
	require.NoError(p.t, err)
}

func (p *peer) claim(cards []string) {
	p.t.Helper()
	p.send(`{"do":"claim","cards":["` + strings.Join(cards, `","`) + `"]}`)
}

// score takes one set, claiming again if a change at the table voids the claim.
// The table must deal unasked. It returns at once if the game is over.
func (p *peer) score() line {
	p.t.Helper()
	before := p.until("a seat", func(line) bool { return true })
	done := func(s line) bool { return s.Phase == "over" || s.seat(s.You).Score > before.seat(s.You).Score }
	for end := time.Now().Add(giveUp); ; {
		require.True(p.t, time.Now().Before(end), "no claim of %q counts", p.cmd.Args)
		s := p.until("a set", func(s line) bool {
			return done(s) || s.Phase == "playing" && s.seat(s.You).Status == "present" && s.aSet() != nil
		})
		if done(s) {
			return s
		}
		seen := len(p.all(""))
		p.claim(s.aSet())
		p.await("a verdict", func() bool {
			return done(p.state) || slices.ContainsFunc(p.lines[seen:], func(l line) bool {
				return l.Type == "error" || l.Type == "verdict" && l.Player == s.You && l.Result != "won"
			})
		})
	}
}

// playOut takes every set that is left.
func (p *peer) playOut() {
	p.t.Helper()
	for p.score().Phase != "over" {
		continue
	}
}

// exit waits for the process to end, and returns its exit code.
func (p *peer) exit() int {
	p.t.Helper()
	p.await("its exit", func() bool { return p.exited })
	return p.cmd.ProcessState.ExitCode()
}

func (p *peer) kill() {
	p.t.Helper()
	require.NoError(p.t, p.cmd.Process.Kill())
	p.exit()
}

// agree checks that a step has one hash, wherever it was printed.
func agree(t testing.TB, peers ...*peer) {
	t.Helper()
	hashes := make(map[string]string)
	for _, p := range peers {
		for _, s := range p.all("state") {
			step := fmt.Sprint(s.ID, "/", s.Step)
			if known, ok := hashes[step]; ok {
				require.Equal(t, known, s.Hash, "step %s", step)
			}
			hashes[step] = s.Hash
		}
	}
}

// finish waits for peers to end one game in good order, and checks that their
// transcripts are sound and tell of the same state at every step.
func finish(t testing.TB, peers ...*peer) {
	t.Helper()
	var first []string
	for i, p := range peers {
		require.Equal(t, exitDone, p.exit(), p.diagnostics())
		lines := p.all("")
		last := lines[len(lines)-1]
		require.Equal(t, "saved", last.Type)
		require.Equal(t, "over", p.latest().Phase)

		transcript, err := os.ReadFile(last.Path)
		require.NoError(t, err)
		var hashes []string
		summary, err := table.Replay(transcript, func(f table.Frame) {
			hashes = append(hashes, fmt.Sprintf("%d %x", f.Step.Number, f.Step.Hash))
		})
		require.NoError(t, err)
		require.Equal(t, 1, summary.Finished)
		require.Contains(t, hashes, fmt.Sprint(p.latest().Step, " ", p.latest().Hash))
		if i == 0 {
			first = hashes
		}
		// One that is slow to learn of the end may also have heard of somebody's leaving.
		shared := min(len(first), len(hashes))
		require.Equal(t, first[:shared], hashes[:shared])
		require.Equal(t, peers[0].latest().Hash, p.latest().Hash)
	}
	agree(t, peers...)
}
