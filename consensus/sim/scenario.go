package sim

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"lanset/consensus/internal/deal"
	"lanset/consensus/internal/list"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

const (
	maxScenarioPeers = 9
	maxScenarioTime  = 10 * time.Minute
	// untilWithin is how long the command "until" waits.
	untilWithin = 30 * time.Second
)

var errNoTable = errors.New(`a scenario starts by seating its players, as in "peers 3"`)

// scenario is a world in which nothing goes wrong but on command.
type scenario struct {
	*world
	recording *Recording
	held      int             // "expect" commands
	drops     map[link]int    // packets still to be lost
	lose      map[string]bool // kinds of packet: "asks", "gossip"
}

func newScenario(cfg Config) *scenario {
	s := &scenario{world: newWorld(cfg.Seed, nil), recording: cfg.Record, drops: map[link]int{}, lose: map[string]bool{}}
	s.net.delay, s.net.jitter = 10*time.Millisecond, 0
	s.checks.onStep = narrate(s.world, nil).step
	s.net.drop = func(f flight) bool {
		for item := range itemsOf(f.data) {
			text := describeItem(f.from, item)
			if text == "" {
				continue
			}
			if s.lose["asks"] && text == asks || s.lose["gossip"] && f.gossip {
				return true
			}
			if l := (link{f.from, f.to}); s.drops[l] > 0 {
				s.drops[l]--
				return true
			}
		}
		return false
	}
	return s
}

// usages shows how each command is written.
var usages = map[string]string{
	"peers": "peers 3", "join": "join", "watch": "watch",
	"claim": "claim p1", "leave": "leave p1", "carry-on": "carry-on p1 p2",
	"crash": "crash p1", "resume": "resume p1", "withhold": "withhold p1", "lie": "lie p1",
	"delay": "delay p1 40ms", "loss": "loss 20%", "drop": "drop p1 p2", "cut": "cut p1 p2",
	"partition": "partition p1 p2", "lose": "lose gossip", "heal": "heal",
	"run": "run 50ms", "until": "until card 1 is final", "messages": "messages off",
	"spread": "spread", "show": "show", "expect": "expect p1 took 1",
}

// do runs one line.
func (s *scenario) do(line string) error {
	line, _, _ = strings.Cut(line, "#")
	words := strings.Fields(strings.ToLower(line))
	if len(words) == 0 {
		return nil
	}
	name := words[0]
	usage, ok := usages[name]
	switch {
	case !ok:
		return fmt.Errorf("there is no command %.40q; there are %s",
			name, strings.Join(slices.Sorted(maps.Keys(usages)), ", "))
	case len(s.nodes) == 0 && name != "peers":
		return errNoTable
	}
	a := &arguments{w: s.world, words: words[1:], usage: usage}
	switch name {
	case "peers":
		s.seat(a)
	case "run":
		s.pass(a, a.duration(), "")
	case "until":
		s.pass(a, untilWithin, a.text())
	case "messages":
		s.narrator.hush(a.either("on", "off") == "off")
	case "spread":
		if a.need(len(s.claims.all) > 0, "no claim has been sent yet; make one, and let some time run") {
			s.narrator.lines = append(s.narrator.lines, s.claims.spread()...)
		}
	case "show":
		for _, n := range s.nodes {
			s.narrator.lines = append(s.narrator.lines, n.name+": "+stateOf(n))
		}
	case "expect":
		n, want := a.node(), a.text()
		if a.need(hasWords(stateOf(n), want), "%s shows %q, and not %q", n.name, stateOf(n), want) {
			s.held++
		}
	default:
		s.narrator.note(strings.Join(words, " "))
		s.act(name, a)
	}
	a.need(len(a.words) == 0, "too much is given; write it as in %q", usage)
	return errors.Join(a.err, s.failure)
}

// act runs a command that does something to the peers or their network. Only these are drawn.
func (s *scenario) act(command string, a *arguments) {
	switch command {
	case "join", "watch":
		s.admit(a, command == "watch")
	case "claim":
		a.eachRunning(func(n *node) {
			n.program.Shown(n.clock(), n.race) // in case the card is only just being drawn
			if refusal := n.claim(); refusal != "" {
				s.narrator.tell(n.name + " cannot claim: " + refusal)
			}
		})
	case "leave":
		a.eachRunning((*node).leave)
	case "carry-on":
		a.eachRunning(func(n *node) { n.controls.carryOn() })
	case "crash":
		a.eachRunning((*node).kill)
	case "resume":
		for _, n := range a.nodes() {
			a.need(n.program == nil, "%s is running; only a peer that has crashed can resume", n.name)
			n.restart()
		}
	case "withhold":
		cheat(a, withhold("reveal"))
	case "lie":
		cheat(a, falseLink)
	case "delay":
		n := a.node()
		n.distance = a.duration()
	case "loss":
		s.net.loss = float64(a.number(0, 100)) / 100
	case "drop":
		s.drops[a.link()]++
	case "cut":
		l := a.link()
		l.from.partFrom(l.to)
	case "partition":
		side := a.nodes()
		rest := list.Where(s.nodes, func(n *node) bool { return !slices.Contains(side, n) })
		a.need(len(rest) > 0, "name the peers of one side only; the rest are the other side")
		s.part(side, rest)
	case "lose":
		s.lose[a.either("asks", "gossip")] = true
	case "heal":
		clear(s.net.cuts)
		clear(s.drops)
		clear(s.lose)
		s.net.loss = 0
	}
}

// seat stops just as the first card is on every screen.
func (s *scenario) seat(a *arguments) {
	peers := a.number(1, maxScenarioPeers)
	if !a.need(len(s.nodes) == 0, `the peers are seated already; add one with "join"`) {
		return
	}
	s.playSnap(peers)
	a.err = s.world.seat(1)
	for a.err == nil && len(s.nodes) < peers {
		s.admit(a, false)
		s.runUntil(s.now+untilWithin, func() bool { return s.nodes[len(s.nodes)-1].progress().Ready })
	}
	s.runUntil(s.now+untilWithin, func() bool {
		return !slices.ContainsFunc(s.nodes, func(n *node) bool { return n.shown == 0 })
	})
	s.narrator.take()
	s.narrator.record(s.recording)
}

func (s *scenario) admit(a *arguments, watch bool) {
	via := list.Find(s.nodes, func(n *node) bool { return n.running() && n.counts() })
	a.need(len(s.nodes) < maxScenarioPeers, "a scenario has at most %d peers", maxScenarioPeers)
	if a.need(via != nil, "nobody is there to join") {
		s.machine().join(via, watch)
	}
}

// cheat changes a peer's program for good, so that it edits its own events.
func cheat(a *arguments, edit func(*wire.Event) bool) {
	a.eachRunning(func(n *node) {
		if a.need(n.program.Info().Self >= 0, "%s has no seat", n.name) {
			n.change(trick{event: edit})
		}
	})
}

// falseLink reveals another link than the one that was committed to.
func falseLink(event *wire.Event) bool {
	if link, _ := deal.Links(event.Body); event.Deal && link != nil {
		link[0] ^= 1
	}
	return true
}

// pass lets time go by, until a line with some words in it if they are given.
func (s *scenario) pass(a *arguments, most time.Duration, words string) {
	if !a.need(s.narrator.now()+most <= maxScenarioTime, "a scenario lasts at most %v", maxScenarioTime) {
		return
	}
	s.narrator.awaited, s.narrator.found = words, false
	s.runUntil(s.now+most, func() bool { return s.narrator.found })
	a.need(words == "" || s.narrator.found || s.failure != nil, "no line had %q in it within %v", words, most)
}

// stateOf is a peer's line in "show".
func stateOf(n *node) string {
	if n.program == nil {
		return "down"
	}
	s := n.program.Info()
	cards := n.cards()
	if cards == nil {
		return "joining"
	}
	parts := []string{fmt.Sprintf("table %x, epoch %d, card %d", s.ID[:2], s.Epoch, cards.Race())}
	for peer, p := range s.Peers {
		if took := len(list.Where(cards.takers, func(taker int) bool { return taker == peer })); took > 0 {
			parts = append(parts, fmt.Sprintf("%s took %d", p.Name, took))
		}
		if p.Status != game.Present {
			parts = append(parts, p.Name+" "+p.Status.String())
		}
		if slices.Contains(s.Waiting, peer) {
			parts = append(parts, "waiting for "+p.Name)
		}
	}
	if s.Halted != nil {
		parts = append(parts, "stopped: "+s.Halted.Error())
	}
	return strings.Join(parts, ", ")
}
