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

	at time.Time // when it was printed
}

// The types of line that are waited for. The last two are made up here.
const (
	verdict  = "verdict"
	newCards = "new cards" // a state with another playable board
	goodbye  = "goodbye"   // the end of the output
)

// peer is one process that speaks JSON lines.
type peer struct {
	*host
	addr      string
	cmd       *exec.Cmd
	input     io.Writer
	printed   atomic.Int64 // bytes
	awayMarks atomic.Int64 // of others

	state  line
	latest map[string]line // by type
}

// table is the processes of one measurement.
type table struct {
	*lan
	patience time.Duration // bounds every wait
	changed  *sync.Cond    // its lock guards what the peers have printed
	peers    []*peer
	wins     []line // the first verdict that any peer printed of each set
	errors   atomic.Int64
}

// newTable has a host for each peer, and one to spare.
func newTable(peers int, roundTrip time.Duration) *table {
	return &table{lan: newLAN(peers+1, roundTrip), patience: time.Minute, changed: sync.NewCond(new(sync.Mutex))}
}

const tableName = "scullery"

// seat has real peers meet in a lobby, and returns the first.
func (t *table) seat(rules ...string) *peer {
	opener := t.lanset(append([]string{"host", "--table", tableName}, rules...)...)
	for range t.hosts[2:] {
		t.lanset("join", opener.addr)
	}
	t.waitForAll("are seated", t.seesAll)
	return opener
}

func (t *table) seesAll(p *peer) bool { return len(p.state.Players) == len(t.peers) }

func (t *table) lanset(args ...string) *peer {
	args = append(args, "--json", "--stay", "--data-dir", newFolder(), "--name", fmt.Sprint("p", len(t.peers)+1))
	return t.add(exec.Command(program, args...))
}

// add starts a process on the next free host, and waits until it listens.
func (t *table) add(cmd *exec.Cmd) *peer {
	p := &peer{host: t.hosts[len(t.peers)], cmd: cmd, input: must(cmd.StdinPipe()), latest: map[string]line{}}
	t.peers, cmd.Stderr = append(t.peers, p), os.Stderr
	go t.read(p, must(cmd.StdoutPipe()))
	p.start(cmd)
	t.wait("a process listens", func() bool {
		p.addr = p.latest["listening"].Addr
		return p.addr != ""
	})
	return p
}

// read notes each line that a peer prints, until its output ends.
func (t *table) read(p *peer, output io.Reader) {
	lines := bufio.NewScanner(output)
	for lines.Buffer(nil, 1<<24); lines.Scan(); {
		var l line
		_ = json.Unmarshal(lines.Bytes(), &l) // a field of another type stays empty, as does a line cut short
		p.printed.Add(int64(len(lines.Bytes()) + 1))
		t.update(func() { t.note(p, l) })
	}
	t.update(func() { t.note(p, line{Type: goodbye}) })
}

func (t *table) update(change func()) {
	t.changed.L.Lock()
	defer t.changed.L.Unlock()
	change()
	t.changed.Broadcast()
}

func (t *table) note(p *peer, l line) {
	l.at = time.Now()
	switch p.latest[l.Type] = l; l.Type {
	case verdict:
		recent := t.wins[max(len(t.wins)-10, 0):]
		if l.Result == "won" && !slices.ContainsFunc(recent, func(w line) bool { return slices.Equal(w.Cards, l.Cards) }) {
			t.wins = append(t.wins, l)
		}
	case "error":
		t.errors.Add(1)
	case "state":
		for i, before := range p.state.Players {
			if i < len(l.Players) && before.Status != "away" && l.Players[i].Status == "away" {
				p.awayMarks.Add(1)
			}
		}
		p.state = l
		if l.Phase != "dealing" && !slices.Equal(l.Board, p.latest[newCards].Board) {
			p.latest[newCards] = l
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

// last returns how long after some time the slowest peer printed a type of line.
func (t *table) last(kind string, began time.Time) (took time.Duration) {
	t.waitForAll("print "+kind, func(p *peer) bool {
		after := p.latest[kind].at.Sub(began)
		took = max(took, after)
		return after > 0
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
