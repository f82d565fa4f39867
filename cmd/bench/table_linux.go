package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"lanset/engine"
)

// line is as much of a JSON line as the measurements need. The baselines print
// the same lines as lanset.
type line struct {
	Type, Addr, Path, Phase, You, Player, Result string
	Step, Round, Deck                            int
	Board, Hand, Cards                           []string
	Players                                      []struct{ Status string }
}

// peer is one process that speaks JSON lines.
type peer struct {
	cmd     *exec.Cmd
	input   io.Writer
	printed atomic.Int64 // bytes

	addr, saved string
	state       line
	shown       []string // its latest playable board
	// When that came, when it last printed a verdict, and when its output ended.
	boardAt, verdictAt, endedAt time.Time
}

func verdictAt(p *peer) time.Time { return p.verdictAt }

// table is the processes of one measurement.
type table struct {
	*lan
	patience time.Duration // bounds every wait
	changed  *sync.Cond    // its lock guards what the peers have printed
	peers    []*peer
	wins     []win

	awayMarks, errors atomic.Int64 // as the first peer saw them; of all peers
}

// win is the first verdict that any peer printed of a set.
type win struct {
	line
	at time.Time
}

func newTable(hosts int, roundTrip time.Duration) *table {
	return &table{lan: newLAN(hosts, roundTrip), patience: time.Minute, changed: sync.NewCond(new(sync.Mutex))}
}

// seat opens a table of real peers in its lobby, with one host to spare.
func (b *bench) seat(peers int, roundTrip time.Duration, rules ...string) *table {
	t := newTable(peers+1, roundTrip)
	for _, h := range t.hosts {
		if b.sync > 0 {
			check(h.do(func() error { return slowSyncs(b.sync) }))
		}
	}
	opener := t.add(b.lanset(append([]string{"host", "--table", tableName}, rules...)...))
	for len(t.peers) < peers {
		t.add(b.lanset("join", opener.addr))
	}
	t.waitForAll("are seated", func(p *peer) bool { return len(p.state.Players) == peers })
	return t
}

const tableName = "scullery"

func (b *bench) lanset(args ...string) *exec.Cmd {
	args = append(args, "--json", "--stay", "--data-dir", b.folder())
	return exec.Command(b.program, append(args, "--name", fmt.Sprint("p", b.folders))...)
}

// add starts a process on the next free host, and waits until it listens.
func (t *table) add(cmd *exec.Cmd) *peer {
	p, lines := &peer{cmd: cmd, input: must(cmd.StdinPipe())}, json.NewDecoder(must(cmd.StdoutPipe()))
	cmd.Stderr = os.Stderr
	t.hosts[len(t.peers)].start(cmd)
	t.peers = append(t.peers, p)
	go func(first bool) {
		for lines.More() {
			var l line
			_ = lines.Decode(&l) // a field of another type stays empty
			p.printed.Store(lines.InputOffset())
			t.update(func() { t.note(p, l, first) })
		}
		t.update(func() { p.endedAt = time.Now() })
	}(len(t.peers) == 1)
	t.wait("a process listens", func() bool { return p.addr != "" })
	return p
}

func (t *table) update(change func()) {
	t.changed.L.Lock()
	defer t.changed.L.Unlock()
	change()
	t.changed.Broadcast()
}

func (t *table) note(p *peer, l line, first bool) {
	switch now := time.Now(); l.Type {
	case "listening":
		p.addr = l.Addr
	case "saved":
		p.saved = l.Path
	case "verdict":
		p.verdictAt = now
		recent := t.wins[max(len(t.wins)-10, 0):]
		if l.Result == "won" && !slices.ContainsFunc(recent, func(w win) bool { return slices.Equal(w.Cards, l.Cards) }) {
			t.wins = append(t.wins, win{l, now})
		}
	case "error":
		t.errors.Add(1)
	case "state":
		for i, before := range p.state.Players {
			if first && i < len(l.Players) && before.Status != "away" && l.Players[i].Status == "away" {
				t.awayMarks.Add(1)
			}
		}
		p.state = l
		if l.Phase != "dealing" && !slices.Equal(l.Board, p.shown) {
			p.shown, p.boardAt = l.Board, now
		}
	}
}

// wait ends the measure if it runs out of patience.
func (t *table) wait(what string, done func() bool) {
	late := false
	defer time.AfterFunc(t.patience, func() { t.update(func() { late = true }) }).Stop()
	t.changed.L.Lock()
	defer t.changed.L.Unlock()
	for !done() {
		if late {
			panic(fmt.Errorf("waited %v until %s", t.patience, what))
		}
		t.changed.Wait()
	}
}

func (t *table) waitForAll(what string, done func(*peer) bool) {
	t.wait("all "+what, func() bool { return !slices.ContainsFunc(t.peers, func(p *peer) bool { return !done(p) }) })
}

// last returns how long after some time the slowest peer had something.
func (t *table) last(what string, began time.Time, at func(*peer) time.Time) (took time.Duration) {
	t.waitForAll("have "+what, func(p *peer) bool {
		took = max(took, at(p).Sub(began))
		return at(p).After(began)
	})
	return took
}

// nextSet waits until every peer shows the same board with a set on it, or the game is over.
func (t *table) nextSet() (set []string, state line) {
	t.waitForAll("see a set", func(p *peer) bool {
		if p == t.peers[0] {
			state, set = p.state, findSet(p.state.Board)
		}
		ready := state.Phase == "over" || state.Phase == "playing" && set != nil
		return ready && p.state.Phase == state.Phase && slices.Equal(p.state.Board, state.Board)
	})
	return set, state
}

func (p *peer) say(text string) { must(fmt.Fprintln(p.input, text)) }

func (p *peer) claim(cards []string) {
	p.say(`{"do":"claim","cards":["` + strings.Join(cards, `","`) + `"]}`)
}

func findSet(board []string) []string {
	for i, a := range board {
		for _, b := range board[:i] {
			x, _ := engine.FullDeck.Parse(a) // lanset printed them
			y, _ := engine.FullDeck.Parse(b)
			if third := engine.Third(x, y).String(); slices.Contains(board, third) {
				return []string{a, b, third}
			}
		}
	}
	return nil
}

// cpu is the time that a process has used, over all its threads.
func (p *peer) cpu() time.Duration {
	var clock unix.Timespec
	check(unix.ClockGettime(int32(^p.cmd.Process.Pid<<3|2), &clock)) // the kernel's ID for that clock
	return time.Duration(clock.Nano())
}

// resident and written are in megabytes. The second is all that it has written but for its
// output and its datagrams.
func (p *peer) resident() float64 { return p.stat("status", "VmRSS:") * 1024 / 1e6 }
func (p *peer) written() float64  { return (p.stat("io", "wchar:") - float64(p.printed.Load())) / 1e6 }

func (p *peer) stat(file, name string) (value float64) {
	_, rest, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/%s", p.cmd.Process.Pid, file)))), name)
	must(fmt.Sscan(rest, &value))
	return value
}
