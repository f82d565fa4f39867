package sim

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"lanset/consensus"
	"lanset/consensus/internal/list"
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
	return len(list.Where(r.events, func(e *chart.Event) bool { return e.Kind != chart.Arrival }))
}

// record starts a recording, if there is one, and counts the time from now.
func (r *narrator) record(recording *Recording) {
	if r.recording, r.zero = recording, r.w.now; recording != nil {
		recording.events = nil
	}
}

func (r *narrator) now() time.Duration { return r.w.now - r.zero }

func (r *narrator) on() bool {
	return r != nil && r.recording != nil && (r.recording.To == 0 || r.now() <= r.recording.To)
}

func (r *narrator) add(e chart.Event) *chart.Event {
	events := r.recording.events
	if len(events) == 2*maxEvents {
		events = slices.Clone(events[maxEvents:])
	}
	e.At, r.recording.events = r.now(), append(events, &e)
	return &e
}

func (r *narrator) note(text string) {
	if r.on() {
		first, _, _ := strings.Cut(text, "\n")
		r.add(chart.Event{Kind: chart.Note, Text: first})
	}
}

// hush leaves the packets out from now on, or puts them back.
func (r *narrator) hush(quiet bool) {
	if quiet && !r.quiet && r.on() && len(r.recording.events) > 0 {
		r.note("later packets are not drawn")
	}
	r.quiet = quiet
}

func (r *narrator) mark(n *node, text string) {
	if r.on() {
		r.add(chart.Event{Kind: chart.Mark, Peer: n.number, Text: text})
	}
}

// stepped marks a final step, but none that a node replays from its journal. In
// Snap it leaves out the steps of a deal.
func (r *narrator) stepped(n *node, step consensus.Step, race int) {
	if !r.on() || n.program == nil {
		return
	}
	switch {
	case step.Peer < 0:
		r.mark(n, fmt.Sprintf("begins epoch %d: %s", step.Epoch, roster(step.Peers)))
	case !r.w.snap:
		r.mark(n, fmt.Sprintf("step %d is final: %s's %s %d; state %x",
			step.Number, step.Peers[step.Peer].Name, step.Label, step.Seq, step.Hash[:2]))
	case step.Label == "move":
		r.mark(n, fmt.Sprintf("holds %s's claim of card %d as final", step.Peers[step.Peer].Name, step.Time.Race))
	}
	if race != n.race && r.w.snap {
		r.mark(n, fmt.Sprintf("turns up card %d", race))
	}
}

func (r *narrator) draw(f *flight, e chart.Event, texts []string) {
	if !r.on() {
		return
	}
	e.Peer, e.Gossip, e.Text = f.from.number, f.gossip, strings.Join(slices.Compact(slices.Clone(texts)), "; ")
	f.drawn = r.send(e)
	if f.drawn.To = append(f.drawn.To, f.to.number); f.lost {
		f.drawn.Lost = append(f.drawn.Lost, f.to.number)
	}
}

// send returns the line for a message, which it shares with its copies for other peers.
func (r *narrator) send(e chart.Event) *chart.Event {
	for _, earlier := range slices.Backward(r.recording.events) {
		if earlier.At != r.now() || earlier.Peer != e.Peer || len(earlier.To) == 0 {
			break
		}
		if earlier.Text == e.Text && earlier.Gossip == e.Gossip && earlier.Again == e.Again {
			return earlier
		}
	}
	return r.add(e)
}

func (r *narrator) arrived(f flight) {
	switch {
	case f.drawn == nil || !r.on():
	case f.lost:
		f.drawn.Lost = append(f.drawn.Lost, f.to.number)
	default:
		r.add(chart.Event{Kind: chart.Arrival, Peer: f.to.number, Send: f.drawn})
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
