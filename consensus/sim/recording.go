package sim

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"lanset/consensus"
	"lanset/consensus/internal/wire"
	"lanset/consensus/sim/internal/chart"
)

// MaxLines is the largest Recording.Last.
const MaxLines = 5000

// maxEvents is enough for MaxLines sends to everyone at the largest table.
const maxEvents = MaxLines * MaxPeers

// Recording keeps the packets of a run, pings aside, with its faults and the steps
// that become final at each peer. Recording a run does not change it.
type Recording struct {
	// Last is how many lines to keep, from the end. A line is a send, a step or a fault.
	Last int
	// To, if set, is the time at which to stop.
	To time.Duration

	events chart.Chart
}

// SVG returns the run as a space-time diagram.
func (r *Recording) SVG() []byte { return r.events.Last(r.Last).SVG() }

// ShiViz returns the run as a log with vector clocks, for the tool of that name.
func (r *Recording) ShiViz() []byte { return r.events.Last(r.Last).ShiViz() }

// Lines is how many lines the run had. Of a very long run it counts only the end.
func (r *Recording) Lines() int {
	return len(slices.DeleteFunc(slices.Clone(r.events), func(e *chart.Event) bool { return e.Kind == chart.Arrival }))
}

// recorder fills a Recording from a world. A nil one does nothing.
type recorder struct {
	*Recording
	w       *world
	zero    time.Duration
	quiet   bool // leave the packets out
	carried map[signedOn]bool
}

// signedOn names a signed item on one link.
type signedOn struct {
	link
	signature string
}

// record starts a recording, if there is one, with its time counted from now.
func (w *world) record(r *Recording) {
	if r != nil {
		r.events, w.recorder = nil, &recorder{Recording: r, w: w, zero: w.now, carried: map[signedOn]bool{}}
		w.net.watchers = append(w.net.watchers, w.recorder)
	}
}

func (r *recorder) on() bool { return r != nil && (r.To == 0 || r.w.now-r.zero <= r.To) }

func (r *recorder) add(e chart.Event) *chart.Event {
	if len(r.events) == 2*maxEvents {
		r.events = slices.Clone(r.events[maxEvents:])
		clear(r.carried)
	}
	e.At = r.w.now - r.zero
	r.events = append(r.events, &e)
	return &e
}

func (r *recorder) lane(n *node) int { return slices.Index(r.w.nodes, n) }

func (r *recorder) note(text string) {
	if r.on() {
		first, _, _ := strings.Cut(text, "\n")
		r.add(chart.Event{Kind: chart.Note, Text: first})
	}
}

// hush leaves the packets out from now on, or puts them back.
func (r *recorder) hush(quiet bool) {
	if r == nil {
		return
	}
	if quiet && !r.quiet && len(r.events) > 0 {
		r.note("later packets are not drawn")
	}
	r.quiet = quiet
}

func (r *recorder) mark(n *node, text string) {
	if r.on() {
		r.add(chart.Event{Kind: chart.Mark, Peer: r.lane(n), Text: text})
	}
}

// stepped marks a final step, but none that a node replays from its journal. In
// Snap it leaves out the steps of a deal.
func (r *recorder) stepped(n *node, step consensus.Step, race int) {
	if !r.on() || n.program == nil {
		return
	}
	switch {
	case step.Peer < 0:
		r.mark(n, fmt.Sprintf("begins epoch %d: %s", step.Epoch, roster(step.Peers)))
	case !r.w.playsSnap():
		r.mark(n, fmt.Sprintf("step %d is final: %s's %s %d; state %x", step.Number, step.Peers[step.Peer].Name, step.Label, step.Seq, step.Hash[:2]))
	case step.Label == "move":
		r.mark(n, fmt.Sprintf("holds %s's claim of card %d as final", step.Peers[step.Peer].Name, step.Time.Race))
	}
	if race != n.race && r.w.playsSnap() {
		r.mark(n, fmt.Sprintf("turns up card %d", race))
	}
}

// part is one item of a packet.
type part struct {
	text string
	kind chart.Kind
}

func sumUp(parts []part) (string, chart.Kind) {
	var texts []string
	kind := len(chart.Sends) - 1
	for _, p := range slices.Compact(parts) {
		texts, kind = append(texts, p.text), min(kind, slices.Index(chart.Sends, p.kind))
	}
	return strings.Join(texts, "; "), chart.Sends[kind]
}

// sent describes a packet by what is new to its link, if anything is.
func (r *recorder) sent(f *flight) {
	if !r.on() || r.quiet {
		return
	}
	var news, repeats []part
	for item, text := range describe(*f) {
		if key := (signedOn{link{f.from, f.to}, string(item.Sig)}); len(item.Sig) > 0 && r.carried[key] {
			repeats = append(repeats, part{text, kindOf(item)})
		} else {
			r.carried[key], news = !f.lost, append(news, part{text, kindOf(item)})
		}
	}
	e := chart.Event{Peer: r.lane(f.from), Gossip: f.gossip, Again: len(news) == 0}
	if e.Again {
		news = repeats
	}
	if len(news) == 0 {
		return
	}
	e.Text, e.Kind = sumUp(news)
	f.drawn = r.send(e)
	if f.drawn.To = append(f.drawn.To, r.lane(f.to)); f.lost {
		f.drawn.Lost = append(f.drawn.Lost, r.lane(f.to))
	}
}

// send returns the line for a message, which it shares with its copies for other peers.
func (r *recorder) send(e chart.Event) *chart.Event {
	for _, earlier := range slices.Backward(r.events) {
		if earlier.At != r.w.now-r.zero || earlier.Peer != e.Peer || len(earlier.To) == 0 {
			break
		}
		if earlier.Text == e.Text && earlier.Gossip == e.Gossip && earlier.Again == e.Again {
			return earlier
		}
	}
	return r.add(e)
}

func (r *recorder) arrived(f flight) {
	switch {
	case f.drawn == nil || !r.on():
	case f.lost:
		f.drawn.Lost = append(f.drawn.Lost, r.lane(f.to))
	default:
		r.add(chart.Event{Kind: chart.Arrival, Peer: r.lane(f.to), Send: f.drawn})
	}
}

func kindOf(item wire.Item) chart.Kind {
	var (
		event  wire.Event
		status wire.Status
	)
	switch {
	case item.Open(&event) == nil && !event.Deal:
		return chart.Move
	case item.Kind == wire.KindEvent || item.Kind == wire.KindFragment:
		return chart.Deal
	case item.Kind == wire.KindAsk:
		return chart.Ask
	case item.Open(&status) == nil && status.Promised == 0 && !status.Carry:
		return chart.Ack
	}
	return chart.Ballot
}
