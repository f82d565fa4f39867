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
	// explainAfter is how long a missing table is waited for before that is said.
	explainAfter = 5 * time.Second
)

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
	explainAt         <-chan time.Time // set, and fires once, for each wait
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
		if s.Ready && len(s.Link.Waiting) == 0 || h.sealedBy != nil {
			h.explainAt = nil
		} else if h.explainAt == nil {
			h.explainAt = time.After(explainAfter)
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
		case <-h.explainAt:
			h.explainWait(s)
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
// seat, the first cards, or the cards that refill a hand.
func mustWait(o order, s table.Snapshot) bool {
	if o.intent.Lab != nil || o.intent.CarryOn || o.intent.EndHere {
		return !s.Ready
	}
	offline, v := s.Addr == "", s.View
	starting := slices.ContainsFunc(s.Pending, func(a engine.Action) bool { return a.Verb == engine.DoStart }) ||
		offline && v.Phase == engine.Lobby || v.Phase == engine.Dealing && (offline || len(cardNames(v.Board)) == 0)
	refilling := v.Phase == engine.Dealing && v.Took && v.Turn == v.You
	// With no network a move is final at once, so each can wait for the last.
	busy := len(s.Pending) >= maxInFlight || offline && len(s.Pending) > 0
	return !s.Ready || len(s.Link.Waiting) == 0 && s.Link.Stalled == nil && (starting || refilling || busy)
}
