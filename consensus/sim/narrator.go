package sim

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"lanset/consensus"
	"lanset/consensus/internal/deal"
	"lanset/consensus/internal/list"
	"lanset/consensus/internal/wire"
	"lanset/consensus/sim/internal/chart"
	"lanset/engine/game"
)

// narrator puts a run's messages and final steps into words: as lines for a scenario
// to print, and as a Recording to draw. It leaves out pings. A nil one does nothing.
type narrator struct {
	w         *world
	recording *Recording // or nil
	zero      time.Duration
	quiet     bool            // leave the packets out
	told      map[string]bool // of each message on each link, whether it was lost

	lines []string
	// The latest line's message, to which more receivers may be added.
	last      string
	receivers []string

	awaited string // words
	found   bool
}

// asks is how an ask is told: once for each link in a block.
const asks = "asks what it lacks"

func narrate(w *world, recording *Recording) *narrator {
	w.narrator = &narrator{w: w, told: map[string]bool{}}
	w.narrator.record(recording)
	return w.narrator
}

func (n *narrator) take() []string {
	lines := n.lines
	n.lines, n.last = nil, ""
	maps.DeleteFunc(n.told, func(key string, _ bool) bool { return strings.HasSuffix(key, asks) })
	return lines
}

var gaps = regexp.MustCompile(`[\s,;:]+`)

// hasWords reports whether some words stand in a line, one after the other.
func hasWords(line, words string) bool {
	plain := func(s string) string { return gaps.ReplaceAllString(" "+s+" ", " ") }
	return strings.Contains(plain(line), plain(words))
}

func (n *narrator) hear(text string) {
	n.found = n.found || n.awaited != "" && hasWords(text, n.awaited)
}

func (n *narrator) timed(text string) string {
	return fmt.Sprintf("%5dms %s", n.now().Milliseconds(), text)
}

func (n *narrator) tell(text string) {
	n.hear(text)
	n.lines, n.last = append(n.lines, n.timed("* "+text)), ""
}

func (n *narrator) step(step consensus.Step) {
	switch step.Label {
	case "epoch":
		n.tell(fmt.Sprintf("epoch %d of table %x begins: %s", step.Epoch, step.Table[:2], roster(step.Peers)))
	case "move":
		n.tell(fmt.Sprintf("%s's claim of card %d is final", step.Peers[step.Peer].Name, step.Time.Race))
	}
	for _, note := range step.Notes {
		n.tell(step.Peers[note.Peer].Name + " " + note.Text)
	}
}

// sent tells what is new to a packet's link. One with nothing new is only drawn, faintly.
func (n *narrator) sent(f *flight) {
	if n == nil {
		return
	}
	var news, repeats []string
	kind := chart.Ack
	for item := range itemsOf(f.data) {
		text := describeItem(f.from, item)
		if text == "" {
			continue
		}
		n.hear(f.from.name + " " + text)
		key := f.from.name + f.to.name + string(item.Sig) + text
		if item.Kind == wire.KindValue {
			key += string(item.Body)
		}
		if lostBefore, told := n.told[key]; told && (!lostBefore || f.lost) {
			repeats = append(repeats, text)
			continue
		}
		n.told[key], news = f.lost, append(news, text)
		kind = min(kind, kindOf(item))
	}
	switch {
	case n.quiet:
	case len(news) > 0:
		n.draw(f, chart.Event{Kind: kind}, news)
		n.print(f, news)
	case len(repeats) > 0:
		n.draw(f, chart.Event{Kind: kind, Again: true}, repeats)
	}
}

func (n *narrator) print(f *flight, news []string) {
	arrow, to := " -> ", f.to.name
	if f.gossip {
		arrow = " ~> "
	}
	if f.lost {
		to += "(lost)"
	}
	what := strings.Join(news, "; ")
	if message := n.timed(f.from.name + arrow + what); message == n.last {
		n.lines, n.receivers = n.lines[:len(n.lines)-1], append(n.receivers, to)
	} else {
		n.last, n.receivers = message, []string{to}
	}
	slices.Sort(n.receivers)
	n.lines = append(n.lines, n.timed(f.from.name+arrow+strings.Join(n.receivers, " ")+": "+what))
}

// describeItem returns no words for an item that is not worth telling.
func describeItem(from *node, item wire.Item) string {
	var (
		event  wire.Event
		status wire.Status
		value  wire.Value
		wish   wire.MemberRequest
	)
	// by marks what is passed on for another.
	by := func(epoch uint64, author int, text string) string {
		if name := nameIn(from.rosterOf(epoch), author); name != from.name {
			return "(" + name + " " + text + ")"
		}
		return text
	}
	switch {
	case item.Open(&event) == nil:
		return by(event.Epoch, event.Author, describeEvent(&event, from.w.snap))
	case item.Open(&status) == nil:
		return by(status.Epoch, status.Author, describeStatus(&status, from.rosterOf(status.Epoch)))
	case item.Open(&value) == nil:
		text := "value with"
		for _, promise := range value.More.Promises {
			if s := new(wire.Status); promise.Open(s) == nil {
				value.Present = append(value.Present, s.Author)
			}
		}
		for _, peer := range slices.Compact(slices.Sorted(slices.Values(value.Present))) {
			text += " " + nameIn(from.rosterOf(value.Epoch), peer)
		}
		return text + " present"
	case item.Open(&wish) == nil && wish.Leave:
		return "asks to leave"
	case item.Kind == wire.KindMemberRequest:
		return "asks for a place"
	}
	return map[wire.Kind]string{
		wire.KindGenesis: "genesis", wire.KindDecision: "decision", wire.KindAsk: asks,
		wire.KindFragment: "part of a long message", wire.KindBundle: "a bundle", wire.KindGoodbye: "says goodbye",
	}[item.Kind]
}

func describeEvent(e *wire.Event, snap bool) string {
	switch {
	case e.Deal && snap:
		return deal.Label(e.Body) + "s"
	case e.Deal:
		return fmt.Sprintf("writes %s %d", deal.Label(e.Body), e.Seq)
	case e.More.Late != nil:
		return "remarks on a late move"
	case len(e.Body) == 0:
		return fmt.Sprintf("writes timer %d", e.Seq)
	case snap:
		return fmt.Sprintf("claims card %d after %dms", e.Time.Race, e.Time.Tick/1000)
	}
	return fmt.Sprintf("writes move %d, %dms into race %d", e.Seq, e.Time.Tick/1000, e.Time.Race)
}

// rosterOf is nil for an epoch that the node has not begun.
func (n *node) rosterOf(epoch uint64) []consensus.PeerInfo {
	if epoch >= uint64(len(n.epochs)) {
		return nil
	}
	return n.epochs[epoch].Peers
}

// nameIn copes with the made-up numbers of a changed program.
func nameIn(peers []consensus.PeerInfo, peer int) string {
	if peer < 0 || peer >= len(peers) {
		return "?"
	}
	return peers[peer].Name
}

// describeStatus reads a ballot without package paxos, which may be a student's faulty one.
func describeStatus(s *wire.Status, peers []consensus.PeerInfo) string {
	ballot := func(b uint64) string {
		return fmt.Sprintf("ballot %d.%s", b/wire.MaxPeers, nameIn(peers, int(b%wire.MaxPeers)))
	}
	own := int(s.Promised%wire.MaxPeers) == s.Author
	switch {
	case len(s.Split) > 0:
		return "signs the split"
	case s.Carry:
		return "would carry on"
	case s.Accepted > 0 && s.Accepted < s.Promised:
		return "promises " + ballot(s.Promised) + ", having accepted " + ballot(s.Accepted)
	case s.Accepted > 0 && own:
		return "proposes in " + ballot(s.Accepted)
	case s.Accepted > 0:
		return "accepts " + ballot(s.Accepted)
	case s.Promised > 0 && own:
		return "starts " + ballot(s.Promised)
	case s.Promised > 0:
		return "promises " + ballot(s.Promised)
	}
	text := "acks"
	present := list.Where(peers, func(p consensus.PeerInfo) bool { return p.Status == game.Present })
	for slot, count := range s.Counts {
		text += fmt.Sprintf(" %s=%d", nameIn(present, slot), count)
	}
	return text
}
