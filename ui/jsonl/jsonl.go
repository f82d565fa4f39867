// Package jsonl plays any game with no screen, for scripts and bots: one JSON object a
// line, each way. A Game adds its own lines and orders, as Set does. docs/json.md has the format.
package jsonl

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"log"
	"time"

	"lanset/consensus/driver"
	"lanset/ui/internal/outlet"
)

const (
	// maxHeld orders are read ahead; further input waits in its pipe.
	maxHeld = 256
	// holdLeave is how long a leave waits behind orders that cannot yet be given.
	holdLeave = 5 * time.Second
	// sealWithin is how long a finished game may take to be proved and saved.
	sealWithin = 10 * time.Second
	// explainAfter is how long a missing table is waited for before that is said.
	explainAfter = 5 * time.Second
)

// Game is a game's part in the lines. V, A and N are its view, action and news.
type Game[V, A, N any] struct {
	// Tell prints what only the game can word: the news, and then the state if it has changed.
	Tell func(f *Feed, s driver.Snapshot[V, A, N], news []N)
	// Parse reads a line as an intent, or as the wish to leave.
	Parse func(line string, s driver.Snapshot[V, A, N]) (intent driver.Intent[A], leave bool, err error)
	Over  func(V) bool
	// Busy says that an order would come too soon, such as before the cards.
	Busy func(driver.Snapshot[V, A, N]) bool
	// Explain, if set, speaks for a peer that has waited long for its table.
	Explain func(*Feed, driver.Snapshot[V, A, N])
	// Unasked, if set, makes the moves that need no order.
	Unasked func(driver.Snapshot[V, A, N])
}

// Options configure Run.
type Options struct {
	In          io.Reader
	Out, ErrOut io.Writer
	Program     string // begins each line of ErrOut
	Style       Style
	// Stay goes on when the game is over.
	Stay bool
	// Bot says that a bot plays the seat, so the end of input is not the player leaving.
	// Beside a bot, input is read only as JSON.
	Bot bool
	// CheckLab says why the session would not take a link's faults.
	CheckLab func(driver.Faults) error
}

// runner is one call of Run.
type runner[V, A, N any] struct {
	Options
	game    Game[V, A, N]
	session driver.Session[V, A, N]
	feed    *Feed
	out     *bufio.Writer // under feed

	held    []Line // an empty one is the end of input
	leaveBy <-chan time.Time
	failure error
	// closing is set once there is no more to print.
	closing bool
}

// Run plays until the game is over, the input says to leave, or ctx ends. It then
// closes the session.
func (g Game[V, A, N]) Run(ctx context.Context, s driver.Session[V, A, N], opts Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	meanwhile := func() { s.Shown(s.Snapshot().Race) }
	out := bufio.NewWriter(outlet.New(ctx, opts.Out, meanwhile))
	r := &runner[V, A, N]{Options: opts, game: g, session: s, out: out, feed: NewFeed(out)}
	r.feed.style, r.feed.aside = opts.Style, log.New(outlet.New(ctx, opts.ErrOut, meanwhile), opts.Program+": ", 0)
	r.play(ctx)

	// Leaving takes a moment, in which the last moves get their verdicts.
	r.closing = r.closing || r.Style == Terminal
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
func (r *runner[V, A, N]) play(ctx context.Context) {
	var lines <-chan Line
	if r.Style == JSON || !r.Bot {
		lines = ReadLines(ctx, r.In)
	}
	var sealedBy, explainAt <-chan time.Time // each is set, and fires once, for each wait
	for {
		s := r.print()
		if r.failure != nil || r.closing || r.giveOrders(s) {
			return
		}
		if r.game.Unasked != nil {
			r.game.Unasked(s)
		}
		if !r.game.Over(s.View) || r.Stay || s.Stays {
			sealedBy = nil
		} else if sealedBy == nil {
			sealedBy = time.After(sealWithin)
		}
		if s.Ready && len(s.Link.Waiting) == 0 || sealedBy != nil {
			explainAt = nil
		} else if explainAt == nil && r.game.Explain != nil {
			explainAt = time.After(explainAfter)
		}
		input := lines
		if len(r.held) >= maxHeld {
			input = nil
		}
		select {
		case line, ok := <-input:
			if !ok {
				lines = nil
			}
			if ok || !r.Bot {
				r.hold(line, s)
			}
		case _, open := <-r.session.Changed():
			if !open {
				return
			}
		case <-explainAt:
			r.game.Explain(r.feed, s)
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
func (r *runner[V, A, N]) print() driver.Snapshot[V, A, N] {
	s := r.session.Snapshot()
	if r.closing || r.failure != nil {
		return s
	}
	stays := r.Stay || s.Stays
	if s.Outcome != nil && !stays { // every peer ends on the same state
		s = *s.Outcome
	}
	r.game.Print(r.feed, s)
	r.closing, r.failure = s.Saved != "" && !stays, cmp.Or(s.Link.Halted, s.Err)
	if err := r.out.Flush(); err != nil {
		r.failure = fmt.Errorf("cannot print: %w", err)
	}
	if s.Ready {
		r.session.Shown(s.Race)
	}
	return s
}

func (r *runner[V, A, N]) parse(line Line, s driver.Snapshot[V, A, N]) (intent driver.Intent[A], leave bool, _ error) {
	if line.Text == "" {
		return intent, line.Err == nil, line.Err
	}
	return r.game.Parse(line.Text, s)
}

func (r *runner[V, A, N]) hold(line Line, s driver.Snapshot[V, A, N]) {
	r.held = append(r.held, line)
	if _, leave, _ := r.parse(line, s); leave && r.leaveBy == nil {
		r.leaveBy = time.After(holdLeave)
	}
}

// giveOrders passes on the orders whose time has come, and reports whether one was to leave.
// So a script can be piped in whole: nothing is lost for coming before the seat or the cards.
func (r *runner[V, A, N]) giveOrders(s driver.Snapshot[V, A, N]) bool {
	for len(r.held) > 0 && s.Ready {
		intent, leave, err := r.parse(r.held[0], s)
		urgent := intent.Lab != nil || intent.CarryOn || intent.EndHere
		stuck := len(s.Link.Waiting) > 0 || s.Link.Stalled != nil
		if !urgent && !stuck && r.game.Busy(s) {
			return false
		}
		if r.held = r.held[1:]; leave {
			return true
		}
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
