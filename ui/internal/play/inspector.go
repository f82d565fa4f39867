package play

import (
	"fmt"
	"slices"
	"time"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/shell"
)

// inspectEvery is how often the inspector's clocks are redrawn.
const inspectEvery = 250 * time.Millisecond

var (
	labDelays = []time.Duration{50 * time.Millisecond, 100 * time.Millisecond, 250 * time.Millisecond, 500 * time.Millisecond}
	labLosses = []int{5, 10, 20, 50}
)

// next returns the first step above now, and after the last, zero.
func next[T int | time.Duration](steps []T, now T) T {
	if i := slices.IndexFunc(steps, func(step T) bool { return step > now }); i >= 0 {
		return steps[i]
	}
	return 0
}

func (s *Screen) openInspector() {
	lab := s.snap.Lab
	offer := func(key *keys.Binding, change func()) keys.Offer {
		o := keys.Offer{Binding: key, Run: func() { change(); s.session.Do(table.Intent{Lab: new(lab)}) }}
		if s.snap.Addr == "" {
			o.Why = "This game uses no network."
		}
		return o
	}
	s.app.Push(&shell.Reader{App: s.app, Title: "Inspector", Toggle: keys.Inspect, Write: s.inspect, Offers: func() []keys.Offer {
		return []keys.Offer{
			offer(keys.Delay, func() { lab.Delay = next(labDelays, lab.Delay) }),
			offer(keys.Loss, func() { lab.Loss = next(labLosses, lab.Loss) }),
			offer(keys.Cut, func() { lab.Cut = !lab.Cut }),
		}
	}})
}

func lamport(t consensus.Time) string { return fmt.Sprintf("(%d, %.3f s)", t.Race, t.Tick.Seconds()) }

func (s *Screen) inspect(l *shell.Lines) {
	s.app.WakeIn(inspectEvery)
	snap := s.session.Snapshot()
	link := snap.Link
	state := "running"
	switch {
	case link.Halted != nil:
		state = "halted"
	case len(link.Waiting) > 0:
		state = "no majority"
	case link.Frozen:
		state = "closing"
	case !link.CaughtUp:
		state = "catching up"
	}
	l.Section("This peer")
	l.Say(fmt.Sprintf("Epoch %d, %s · step %d · state hash %x · table %x", link.Epoch, state, link.Step, link.Hash[:4], link.ID[:4]), l.Text)
	l.Say(fmt.Sprintf("Lamport time (race, tick) %s · game clock %s", lamport(link.Time), minutes(snap.Clock)), l.Text)
	faults, style := fmt.Sprintf("Added to its link: delay %v each way, loss %d%%", snap.Lab.Delay, snap.Lab.Loss), l.Text
	if snap.Lab.Cut {
		faults += ", CUT OFF"
	}
	if snap.Lab != (table.Lab{}) {
		style = l.Warn
	}
	l.Say(faults, style)

	l.Section("Peers")
	row(l, true, "Name", "Latest event", "Round trip", "Status")
	for i, peer := range link.Peers {
		status, trip := peer.Status.String(), "-"
		if peer.Voter {
			status += ", voter"
		}
		if i == link.Self {
			trip = "you"
		} else if peer.RoundTrip > 0 {
			trip = millis(peer.RoundTrip)
		}
		for _, seat := range snap.View.Seats {
			if seat.Peer == i && seat.Note != "" {
				status += ", " + seat.Note
			}
		}
		row(l, false, s.peerName(i), lamport(peer.Time), trip, status)
	}

	l.Section("Events not yet final")
	if len(link.Unfinal) == 0 {
		l.Say("None: every present peer has acknowledged all that this one holds.", l.Dim)
		return
	}
	row(l, true, "Author", "Time", "Event", "Waits for")
	for _, event := range link.Unfinal {
		waits := "earlier events"
		if len(event.WaitsFor) > 0 {
			waits = s.peerNames(event.WaitsFor, 3)
		}
		row(l, false, s.peerName(event.Peer), lamport(event.Time), event.Label, waits)
	}
}

// row adds a line of the inspector's tables, which share their columns.
func row(l *shell.Lines, title bool, name, when, what, rest string) {
	style := l.Text
	if title {
		style = l.Dim
	}
	text := paint.Pad(name, 16) + " " + paint.Pad(when, 17) + paint.Pad(what, 12) + rest
	l.Add(func(c paint.Canvas) { c.Print(0, 0, text, style) })
}
