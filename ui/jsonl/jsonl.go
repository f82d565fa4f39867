// Package jsonl is lanset with no screen, for scripts and bots: one JSON object a
// line, each way. docs/json.md has the format.
package jsonl

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"lanset/consensus/driver"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/internal/outlet"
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

// Options configure Run.
type Options struct {
	In          io.Reader
	Out, ErrOut io.Writer
	// Log prints sentences in place of JSON, and reads no input.
	Log bool
	// Stay goes on when the game is over.
	Stay bool
	// Bot says that a bot plays the seat, so the end of input is not the player leaving.
	Bot bool
	// CheckLab says why the session would not take a link's faults.
	CheckLab func(driver.Faults) error
}

// runner is one call of Run.
type runner struct {
	Options
	session table.Session
	feed    *Feed
	out     *bufio.Writer // under feed

	held    []order
	leaveBy <-chan time.Time
	failure error
	// closing is set once the last state and the transcript have been printed.
	closing bool
}

// Run plays until the game is over, the input says to leave, or ctx ends. It then
// closes the session.
func Run(ctx context.Context, s table.Session, opts Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	meanwhile := func() { s.Shown(s.Snapshot().View.Race) }
	out := bufio.NewWriter(outlet.New(ctx, opts.Out, meanwhile))
	r := &runner{Options: opts, session: s, out: out, feed: NewFeed(out)}
	r.feed.log, r.feed.errOut = opts.Log, outlet.New(ctx, opts.ErrOut, meanwhile)
	r.play(ctx)

	// Leaving takes a moment, in which the last moves get their verdicts.
	ended := make(chan error, 1)
	go func() { ended <- s.Close() }()
	for range s.Changed() {
		r.print()
	}
	err := <-ended
	r.print()
	return cmp.Or(r.failure, err)
}

// play returns when it is time to leave.
func (r *runner) play(ctx context.Context) {
	var lines <-chan Line
	if !r.Log {
		lines = ReadLines(ctx, r.In)
	}
	var sealedBy, explainAt <-chan time.Time // each is set, and fires once, for each wait
	for {
		s := r.print()
		if r.failure != nil || r.closing || r.giveOrders(s) {
			return
		}
		if !s.Over() || r.Stay || s.Stays {
			sealedBy = nil
		} else if sealedBy == nil {
			sealedBy = time.After(sealWithin)
		}
		if s.Ready && !s.Stuck() || sealedBy != nil {
			explainAt = nil
		} else if explainAt == nil {
			explainAt = time.After(explainAfter)
		}
		input := lines
		if len(r.held) >= maxHeld {
			input = nil
		}
		select {
		case line, ok := <-input:
			if ok {
				r.hold(parseOrder(line))
			} else if lines = nil; !r.Bot {
				r.hold(order{Do: doLeave})
			}
		case _, open := <-r.session.Changed():
			if !open {
				return
			}
		case <-explainAt:
			r.explainWait(s)
		case <-r.leaveBy:
			return
		case <-sealedBy:
			return
		case <-ctx.Done():
			return
		}
	}
}

// print prints what is new in the latest snapshot, and returns that.
func (r *runner) print() model.Table {
	s := model.Of(r.session.Snapshot())
	if r.closing || r.failure != nil {
		return s
	}
	stays := r.Stay || s.Stays
	if s.Outcome != nil && !stays { // every peer ends on the same state
		s = model.Of(*s.Outcome)
	}
	if s.Ready {
		r.feed.read.News = max(r.feed.read.News, s.Backlog)
	}
	r.feed.Print(s.Snapshot)
	r.closing, r.failure = s.Saved != "" && !stays, s.Failure()
	if err := r.out.Flush(); err != nil {
		r.failure = fmt.Errorf("cannot print: %w", err)
	}
	if s.Ready {
		r.session.Shown(s.View.Race)
	}
	return s
}

// explainWait speaks for a peer that would otherwise seem to hang. It cannot tell a
// table that is gone from one whose machines are about to resume, so it waits on.
func (r *runner) explainWait(s model.Table) {
	whom := cmp.Or(strings.Join(s.WaitingFor(), ", "), "the table")
	if s.Link.NeedsKey {
		whom += ", without whom the deck cannot be opened"
	}
	ways := "Ctrl-C leaves"
	if !r.Log && s.Ready && !s.Watching {
		ways = `do "carry-on", "end-here" or "leave"`
	}
	fmt.Fprintf(r.feed.errOut, "lanset: still waiting for %s, with no time limit; if nobody is coming back, %s\n",
		whom, ways)
}

func (r *runner) hold(o order) {
	if r.held = append(r.held, o); o.Do == doLeave && r.leaveBy == nil {
		r.leaveBy = time.After(holdLeave)
	}
}

// giveOrders passes on the orders whose time has come, and reports whether one was to leave.
func (r *runner) giveOrders(s model.Table) (leave bool) {
	for len(r.held) > 0 && !mustWait(r.held[0], s) {
		o := r.held[0]
		r.held = r.held[1:]
		if o.Do == doLeave {
			return true
		}
		intent, err := o.intent(s)
		if intent.Lab != nil {
			err = r.CheckLab(*intent.Lab)
		}
		if err != nil {
			r.feed.Problem(err.Error())
		} else {
			r.session.Do(intent)
		}
		if r.leaveBy != nil {
			r.leaveBy = time.After(holdLeave)
		}
		if s = r.print(); r.failure != nil || r.closing {
			return true
		}
	}
	return false
}

// mustWait lets a script be piped in whole: nothing is lost for coming before the
// seat, the first cards, or the cards that refill a hand.
func mustWait(o order, s model.Table) bool {
	if o.Do == doLab || o.Do == model.CarryOn || o.Do == model.EndHere {
		return !s.Ready
	}
	offline, v := s.Addr == "", s.View
	begins := func(a engine.Action) bool { return a.Verb == engine.DoStart || a.Verb == engine.DoRules }
	dealing := v.Phase == engine.Dealing && (offline || len(model.FaceUp(v.Board)) == 0)
	starting := slices.ContainsFunc(s.Pending, begins) || offline && v.Phase == engine.Lobby || dealing
	refilling := v.Phase == engine.Dealing && v.Took && v.Turn == v.You
	// With no network a move is final at once, so each can wait for the last.
	busy := len(s.Pending) >= maxInFlight || offline && len(s.Pending) > 0
	return !s.Ready || !s.Stuck() && s.Link.Stalled == nil && (starting || refilling || busy)
}
