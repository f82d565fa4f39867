package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui"
)

const (
	// maxHeld orders are read ahead; further input waits in its pipe.
	maxHeld = 256
	// maxInFlight actions may be on their way at once.
	maxInFlight = 16
	// holdLeave is how long a leave waits behind orders that cannot yet be given.
	holdLeave = 5 * time.Second
	// sealWithin is how long a finished game may take to be proved and saved.
	sealWithin = 10 * time.Second
)

// report is the output of a front end with no screen.
type report interface {
	listening(addr string)
	news(engine.News)
	state(table.Snapshot)
	problem(message string)
	saved(path string)
}

// headless runs a session for --json and --bot.
type headless struct {
	session session
	report  report
	out     *bufio.Writer // under report
	errOut  io.Writer
	stay    bool
	botSeat bool // a bot plays, so the end of input is not the player leaving

	held              []order
	leaveBy, sealedBy <-chan time.Time
	failure           error
	// closing is set once the last state and the transcript have been printed.
	closing bool

	// What has been printed.
	addr, savedAs, warning, stalled string
	newsCount, refusalCount         int
}

func (f *playFlags) playHeadless(cmd *cobra.Command, s session) error {
	// A reader that goes away should make us leave the table, not vanish from it.
	signal.Ignore(syscall.SIGPIPE)
	if _, problem := ui.SavedName(f.settingsFile()); problem != nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "lanset: warning: %v\n", problem)
	}
	h := &headless{session: s, out: bufio.NewWriter(cmd.OutOrStdout()), errOut: cmd.ErrOrStderr(), stay: f.stay, botSeat: f.bot != ""}
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	var lines <-chan inputLine
	if h.report = (&botReport{out: h.out}); f.json {
		h.report, lines = &jsonReport{out: h.out}, readLines(ctx, cmd.InOrStdin())
	}
	h.play(ctx, lines)

	// Leaving takes a moment, in which the last moves get their verdicts.
	ended := make(chan error, 1)
	go func() { ended <- end(ctx, s) }()
	for range s.Changed() {
		h.print()
	}
	err := <-ended
	h.print()
	return cmp.Or(h.failure, err)
}

// play returns when it is time to leave.
func (h *headless) play(ctx context.Context, lines <-chan inputLine) {
	for {
		s := h.print()
		if h.failure != nil || h.closing || h.giveOrders(s) {
			return
		}
		if s.View.Phase != engine.Over || h.stays() {
			h.sealedBy = nil
		} else if h.sealedBy == nil {
			h.sealedBy = time.After(sealWithin)
		}
		input := lines
		if len(h.held) >= maxHeld {
			input = nil
		}
		select {
		case line, ok := <-input:
			if ok {
				h.hold(parseOrder(line))
			} else if lines = nil; !h.botSeat {
				h.hold(order{leave: true})
			}
		case _, open := <-h.session.Changed():
			if !open {
				return
			}
		case <-h.leaveBy:
			return
		case <-h.sealedBy:
			return
		case <-ctx.Done():
			return
		}
	}
}

func (h *headless) stays() bool {
	pupil, ok := h.session.(interface{ Stays() bool })
	return h.stay || ok && pupil.Stays()
}

func (h *headless) hold(o order) {
	if h.held = append(h.held, o); o.leave && h.leaveBy == nil {
		h.leaveBy = time.After(holdLeave)
	}
}

// giveOrders passes on the orders whose time has come, and reports whether one was to leave.
func (h *headless) giveOrders(s table.Snapshot) (leave bool) {
	for len(h.held) > 0 && !mustWait(h.held[0], s) {
		o := h.held[0]
		h.held = h.held[1:]
		if o.leave {
			return true
		}
		if err := cmp.Or(o.err, o.aim(s.View)); err != nil {
			h.report.problem(err.Error())
		} else {
			h.session.Do(o.intent)
		}
		if h.leaveBy != nil {
			h.leaveBy = time.After(holdLeave)
		}
		if s = h.print(); h.failure != nil || h.closing {
			return true
		}
	}
	return false
}

// mustWait lets a script be piped in whole: nothing is lost for coming before the
// seat or the first cards.
func mustWait(o order, s table.Snapshot) bool {
	if o.intent.Lab != nil || o.intent.CarryOn || o.intent.EndHere {
		return !s.Ready
	}
	offline, v := s.Addr == "", s.View
	starting := slices.ContainsFunc(s.Pending, func(a engine.Action) bool { return a.Verb == engine.DoStart }) ||
		offline && v.Phase == engine.Lobby || v.Phase == engine.Dealing && (offline || len(cardNames(v.Board)) == 0)
	// With no network a move is final at once, so each can wait for the last.
	busy := len(s.Pending) >= maxInFlight || offline && len(s.Pending) > 0
	return !s.Ready || len(s.Link.Waiting) == 0 && s.Link.Stalled == nil && (starting || busy)
}

// print reports what is new in the latest snapshot, and returns that.
func (h *headless) print() table.Snapshot {
	s := h.session.Snapshot()
	if h.closing || h.failure != nil {
		return s
	}
	if played, ok := h.session.(interface{ Outcome() (table.Snapshot, bool) }); ok && !h.stays() {
		// Every peer ends on the same state.
		if outcome, ok := played.Outcome(); ok {
			s = outcome
		}
	}
	if changed(&h.warning, s.Warning) {
		fmt.Fprintf(h.errOut, "lanset: warning: %s\n", s.Warning)
	}
	if s.Link.Stalled == nil {
		h.stalled = ""
	} else if changed(&h.stalled, s.Link.Stalled.Error()) {
		fmt.Fprintf(h.errOut, "lanset: %s\n", h.stalled)
		h.report.problem(h.stalled)
	}
	if changed(&h.addr, s.Addr) {
		h.report.listening(s.Addr)
	}
	for _, reason := range unread(s.Refusals, s.RefusalCount, &h.refusalCount) {
		h.report.problem(reason)
	}
	if s.Ready {
		h.printTable(s)
	}
	// A transcript is also saved on leaving, when there may have been no seat yet.
	if changed(&h.savedAs, s.Saved) {
		h.report.saved(s.Saved)
	}
	h.closing = s.Saved != "" && !h.stays()
	if h.failure = cmp.Or(s.Err, s.Link.Halted); h.failure != nil {
		h.report.problem(h.failure.Error())
	}
	if err := h.out.Flush(); err != nil {
		h.failure = fmt.Errorf("cannot print: %w", err)
	}
	if s.Ready {
		h.session.Shown(s.View.Race)
	}
	return s
}

func (h *headless) printTable(s table.Snapshot) {
	if joined, ok := h.session.(interface{ Backlog() int }); ok {
		h.newsCount = max(h.newsCount, joined.Backlog())
	}
	if lost := s.NewsCount - h.newsCount - len(s.News); lost > 0 {
		fmt.Fprintf(h.errOut, "lanset: warning: %d verdicts and notices went by too fast to print; the transcript has them\n", lost)
	}
	for _, n := range unread(s.News, s.NewsCount, &h.newsCount) {
		h.report.news(n)
	}
	h.report.state(s)
}

// changed notes a value, and reports whether it is new and worth printing.
func changed(last *string, value string) bool {
	isNew := value != *last && value != ""
	*last = value
	return isNew
}

// unread returns the entries of a bounded log that read has not counted yet.
func unread[T engine.News | string](latest []T, total int, read *int) []T {
	fresh := min(max(total-*read, 0), len(latest))
	*read = max(*read, total)
	return latest[len(latest)-fresh:]
}
