package main

import (
	"cmp"
	"fmt"
	"strings"

	"lanset/consensus/table"
	"lanset/engine"
)

// report is the output of a front end with no screen.
type report interface {
	listening(addr string)
	news(engine.News)
	state(table.Snapshot)
	problem(message string)
	saved(path string)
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

// explainWait speaks for a peer that would otherwise seem to hang. It cannot tell a
// table that is gone from one whose machines are about to resume, so it waits on.
func (h *headless) explainWait(s table.Snapshot) {
	whom := cmp.Or(strings.Join(waitingFor(s), ", "), "the table")
	ways := "Ctrl-C leaves"
	if _, takesOrders := h.report.(*jsonReport); takesOrders && s.Ready && !s.Watching {
		ways = `do "carry-on", "end-here" or "leave"`
	}
	fmt.Fprintf(h.errOut, "lanset: still waiting for %s, with no time limit; if nobody is coming back, %s\n", whom, ways)
}
