package play

import (
	"fmt"
	"time"

	"github.com/gdamore/tcell/v2"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/consensus/table"
	seats "lanset/engine/game"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
	"lanset/ui/internal/typeset"
)

// inspectEvery is how often the inspector's clocks are redrawn.
const inspectEvery = 250 * time.Millisecond

// next returns the first step above now, and after the last, zero.
func next[T int | time.Duration](now T, steps ...T) T {
	for _, step := range steps {
		if step > now {
			return step
		}
	}
	return 0
}

// openInspector shows the protocol's state, with keys that spoil this peer's link.
func openInspector(t *client) {
	lab := t.Lab
	offer := func(key *keys.Binding, change func()) keys.Offer {
		run := func() { change(); t.session.Do(table.Intent{Lab: new(lab)}) }
		return keys.Offer{Binding: key, Run: run, Why: phrase.If(t.Addr == "", "This game uses no network.")}
	}
	t.app.Read(shell.Document{
		Title: "Inspector", Toggle: keys.Inspect,
		Write: func(l *shell.Lines) {
			t.app.WakeIn(inspectEvery)
			inspect(l, model.Of(t.session.Snapshot()))
		},
		Offers: []keys.Offer{
			offer(keys.Delay, func() { lab.Delay = next(lab.Delay/time.Millisecond, 50, 100, 250, 500) * time.Millisecond }),
			offer(keys.Loss, func() { lab.Loss = next(lab.Loss, 5, 10, 20, 50) }),
			offer(keys.Cut, func() { lab.Cut = !lab.Cut }),
		},
	})
}

func lamport(t consensus.Time) string { return fmt.Sprintf("(%d, %.3f s)", t.Race, t.Tick.Seconds()) }

func inspect(l *shell.Lines, t model.Table) {
	link, state := t.Link, "running"
	switch {
	case link.Halted != nil:
		state = "halted"
	case t.Stuck():
		state = "no majority"
	case link.Frozen:
		state = "closing"
	case !link.CaughtUp:
		state = "catching up"
	}
	l.Section("This peer")
	l.Say(fmt.Sprintf("Epoch %d, %s · step %d · state hash %x · table %x", link.Epoch, state, link.Step, link.Hash[:4],
		link.ID[:4]), l.Text)
	l.Say(fmt.Sprintf("Lamport time (race, tick) %s · game clock %s", lamport(link.Time), phrase.Minutes(t.Clock)), l.Text)
	faults, style := fmt.Sprintf("Added to its link: delay %v each way, loss %d%%", t.Lab.Delay, t.Lab.Loss), l.Text
	if t.Lab.Cut {
		faults += ", CUT OFF"
	}
	if t.Lab != (driver.Faults{}) {
		style = l.Warn
	}
	l.Say(faults, style)

	row := func(style tcell.Style, name, when, what, rest string) {
		line := typeset.Pad(name, 16) + " " + typeset.Pad(when, 17) + typeset.Pad(what, 12) + rest
		l.Markup(paint.Styled(typeset.Fit(line, l.W), style))
	}
	l.Section("Peers")
	row(l.Dim, "Name", "Latest event", "Round trip", "Status")
	for i, peer := range link.Peers {
		status, trip := peer.Status.String(), "-"
		// Only an epoch's change marks a peer away, and that needs a majority.
		if peer.Silent > 0 && peer.Status == seats.Present {
			status = "not heard lately"
		}
		if peer.Voter {
			status += ", voter"
		}
		if i == link.Self {
			trip = "you"
		} else if peer.RoundTrip > 0 && peer.Silent == 0 {
			trip = phrase.Millis(peer.RoundTrip)
		}
		for _, seat := range t.View.Seats {
			if seat.Peer == i {
				status = phrase.Join(", ", status, seat.Note)
			}
		}
		row(l.Text, t.PeerName(i), lamport(peer.Time), trip, status)
	}

	l.Section("Events not yet final")
	if len(link.Unfinal) == 0 {
		l.Say("None: every present peer has acknowledged all that this one holds.", l.Dim)
		return
	}
	row(l.Dim, "Author", "Time", "Event", "Waits for")
	for _, event := range link.Unfinal {
		waits := "earlier events"
		if len(event.WaitsFor) > 0 {
			waits = phrase.Some(t.PeerNames(event.WaitsFor), 3)
		}
		row(l.Text, t.PeerName(event.Peer), lamport(event.Time), event.Label, waits)
	}
}
