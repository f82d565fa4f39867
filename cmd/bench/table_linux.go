package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"lanset/engine"
)

// line is as much of a JSON line as the measurements need. The baselines print
// the same lines as lanset.
type line struct {
	Type    string   `json:"type"`
	Addr    string   `json:"addr"`
	Path    string   `json:"path"`
	Phase   string   `json:"phase"`
	Step    int      `json:"step"`
	Round   int      `json:"round"`
	Deck    int      `json:"deck"`
	Board   []string `json:"board"`
	Hand    []string `json:"hand"`
	You     string   `json:"you"`
	Player  string   `json:"player"`
	Result  string   `json:"result"`
	Cards   []string `json:"cards"`
	Players []struct {
		Status string `json:"status"`
	} `json:"players"`
}

// peer is one process that speaks JSON lines.
type peer struct {
	cmd   *exec.Cmd
	input io.Writer

	addr, saved string
	state       line
	boardAt     time.Time // when its board last became a new, playable one
	handAt      time.Time // when it first saw a whole hand
	verdicts    []time.Time
	shown       []string
	awayMarks   int // how often it has seen a player go away
}

// table is the processes of one measurement.
type table struct {
	*lan
	mu      sync.Mutex
	changed *sync.Cond
	peers   []*peer
	wins    []win
	raced   []string // the board of the latest race
	errors  int
}

// win is the first verdict that any peer printed of a set.
type win struct {
	by    string
	cards []string
	at    time.Time
}

func newTable(hosts int, roundTrip time.Duration) (*table, error) {
	l, err := newLAN(hosts, roundTrip)
	t := &table{lan: l}
	t.changed = sync.NewCond(&t.mu)
	return t, err
}

// add starts a process on the next free host, and waits until it listens.
func (t *table) add(cmd *exec.Cmd) (*peer, error) {
	input, inErr := cmd.StdinPipe()
	output, outErr := cmd.StdoutPipe()
	cmd.Stderr = os.Stderr
	if err := errors.Join(inErr, outErr, t.hosts[len(t.peers)].start(cmd)); err != nil {
		return nil, err
	}
	p := &peer{cmd: cmd, input: input}
	t.peers = append(t.peers, p)
	go func() {
		for lines := bufio.NewScanner(output); lines.Scan(); {
			var l line
			if now := time.Now(); json.Unmarshal(lines.Bytes(), &l) == nil {
				t.note(p, l, now)
			}
		}
	}()
	return p, t.wait("a process listens", func() bool { return p.addr != "" })
}

func (t *table) note(p *peer, l line, now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer t.changed.Broadcast()
	switch l.Type {
	case "listening":
		p.addr = l.Addr
	case "saved":
		p.saved = l.Path
	case "verdict":
		p.verdicts = append(p.verdicts, now)
		recent := t.wins[max(len(t.wins)-10, 0):]
		if l.Result == "won" && !slices.ContainsFunc(recent, func(w win) bool { return slices.Equal(w.cards, l.Cards) }) {
			t.wins = append(t.wins, win{l.Player, l.Cards, now})
		}
	case "error":
		t.errors++
	case "state":
		for i, before := range p.state.Players {
			if i < len(l.Players) && before.Status != "away" && l.Players[i].Status == "away" {
				p.awayMarks++
			}
		}
		p.state = l
		if l.Phase != "dealing" && !slices.Equal(l.Board, p.shown) {
			p.shown, p.boardAt = l.Board, now
		}
		if p.handAt.IsZero() && len(l.Hand) >= 4 && !slices.Contains(l.Hand, engine.NoCard.String()) {
			p.handAt = now
		}
	}
}

// patience bounds every wait.
const patience = time.Minute

var errTimeout = errors.New("gave up waiting")

func (t *table) wait(what string, done func() bool) error { return t.waitFor(patience, what, done) }

func (t *table) waitFor(limit time.Duration, what string, done func() bool) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	late := false
	timer := time.AfterFunc(limit, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		late = true
		t.changed.Broadcast()
	})
	defer timer.Stop()
	for !done() {
		if late {
			var states []string
			for _, p := range t.peers {
				states = append(states, fmt.Sprintf("%+v", p.state))
			}
			return fmt.Errorf("%w until %s:\n%s", errTimeout, what, strings.Join(slices.Compact(states), "\n"))
		}
		t.changed.Wait()
	}
	return nil
}

func (t *table) all(test func(*peer) bool) func() bool {
	return func() bool { return !slices.ContainsFunc(t.peers, func(p *peer) bool { return !test(p) }) }
}

func (t *table) awayMarks() int {
	return slices.MaxFunc(t.peers, func(a, b *peer) int { return a.awayMarks - b.awayMarks }).awayMarks
}

func (t *table) anyoneAway() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.awayMarks() > 0 {
		return "SOMEONE WAS MARKED AWAY"
	}
	return "nobody marked away"
}

func (b *bench) lanset(args ...string) *exec.Cmd {
	dir := b.folder()
	return exec.Command(b.program, append(args, "--json", "--data-dir", dir, "--name", "p"+strconv.Itoa(b.folders))...)
}

// seat opens a table of real peers in its lobby, with one host to spare.
func (b *bench) seat(peers int, roundTrip time.Duration, rules ...string) (*table, error) {
	t, err := newTable(peers+1, roundTrip)
	if err != nil {
		return nil, err
	}
	for _, h := range t.hosts {
		if b.sync > 0 && err == nil {
			err = h.do(func() error { return slowSyncs(b.sync) })
		}
	}
	if err == nil {
		_, err = t.add(b.lanset(append([]string{"host", "--table", "bench"}, rules...)...))
	}
	for err == nil && len(t.peers) < peers {
		_, err = t.add(b.lanset("join", t.peers[0].addr))
	}
	if err == nil {
		err = t.wait("all are seated", t.all(func(p *peer) bool { return len(p.state.Players) == peers }))
	}
	if err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

func (p *peer) say(text string) error {
	_, err := io.WriteString(p.input, text+"\n")
	return err
}

func (p *peer) claim(cards []string) error {
	return p.say(`{"do":"claim","cards":["` + strings.Join(cards, `","`) + `"]}`)
}

// timing is one claim, until the slowest peer had its verdict and its new cards.
type timing struct {
	verdict, cards time.Duration
	dealt          bool
	packets        int64
}

// claim has one peer take a set, after a rest that lets the table go quiet. It
// returns false if the game is over instead.
func (t *table) claim(by int, rest time.Duration) (timing, bool, error) {
	var set []string
	var before line
	if err := t.wait("a set is on the board", func() bool {
		before, set = t.peers[0].state, findSet(t.peers[0].state.Board)
		return before.Phase == "over" || set != nil &&
			t.all(func(p *peer) bool { return p.state.Phase == "playing" && slices.Equal(p.state.Board, before.Board) })()
	}); err != nil || before.Phase == "over" {
		return timing{}, false, err
	}
	time.Sleep(rest)
	packets, began := t.packets.Load(), time.Now()
	result := timing{dealt: len(before.Board) == 12 && before.Deck > 0}
	var err error
	if result.verdict, err = t.verdict(by, set, patience); err != nil || !result.dealt {
		return result, true, err
	}
	err = t.wait("all have new cards", t.all(func(p *peer) bool {
		result.cards = max(result.cards, p.boardAt.Sub(began))
		return p.boardAt.After(began)
	}))
	result.packets = t.packets.Load() - packets
	return result, true, err
}

// verdict sends a claim, and times it until every peer has printed a verdict.
func (t *table) verdict(by int, cards []string, limit time.Duration) (took time.Duration, err error) {
	began := time.Now()
	if err := t.peers[by%len(t.peers)].claim(cards); err != nil {
		return 0, err
	}
	err = t.waitFor(limit, "all have the verdict", t.all(func(p *peer) bool {
		if len(p.verdicts) == 0 || p.verdicts[len(p.verdicts)-1].Before(began) {
			return false
		}
		took = max(took, p.verdicts[len(p.verdicts)-1].Sub(began))
		return true
	}))
	return took, err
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

// usage reads a process's CPU time, over all its threads, and resident bytes.
func (p *peer) usage() (cpu time.Duration, resident int64, err error) {
	var clock unix.Timespec
	// The kernel's ID for the CPU clock of a process.
	if err := unix.ClockGettime(int32(^p.cmd.Process.Pid<<3|2), &clock); err != nil {
		return 0, 0, err
	}
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", p.cmd.Process.Pid))
	if err != nil {
		return 0, 0, err
	}
	var size int64
	_, err = fmt.Sscan(string(statm), &size, &resident)
	return time.Duration(clock.Nano()), resident * int64(os.Getpagesize()), err
}
