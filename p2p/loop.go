package p2p

import (
	"crypto/rand"
	"math"
	"slices"
	"strings"
	"time"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/p2p/internal/store"
)

const (
	never time.Duration = math.MaxInt64
	// announceCut is how long a cut waits, so that the table hears of it first.
	announceCut = 300 * time.Millisecond
)

// loop is the one goroutine that touches a Table. It never waits for a front end.
type loop struct {
	session *Session
	table   *table.Table
	slot    *store.Slot
	network *network // nil in a game with no sockets

	snapshot table.Snapshot
	version  uint64
	stale    bool // the snapshot needs making again, whatever the version
	wake     time.Duration

	bot      bool // plays our own seat
	agreed   bool // to carry on, in this pause
	resumed  bool
	backlog  int
	warnings []string
	lab      table.Lab
	cutAt    time.Duration

	keeper
	leaver
}

// newLoop makes a table on the slot's journal, with the given function.
func newLoop(cfg Config, slot *store.Slot, begin func(table.Config) (*table.Table, error)) (*loop, error) {
	l := &loop{session: newSession(), slot: slot, bot: cfg.Bot != "", cutAt: never, leaver: leaver{askedAt: never}}
	config := table.Config{Name: cfg.Name, Disk: &store.JournalFile{File: slot.Journal}, Bot: cfg.Bot, OnFrame: l.noteFrame}
	_, _ = rand.Read(config.Secret[:]) // documented never to fail
	var err error
	l.table, err = begin(config)
	return l, err
}

func (l *loop) connect(ticket store.Ticket, lab table.Lab) (err error) {
	if !ticket.Offline {
		l.lab = lab
		l.network, err = newNetwork(l.table.Identity(), l.slot, ticket, lab)
	}
	return err
}

func (l *loop) warn(text string) {
	if text != "" && !slices.Contains(l.warnings, text) {
		l.warnings, l.stale = append(l.warnings, text), true
	}
}

// start publishes a first snapshot before anyone can ask for one.
func (l *loop) start() *Session {
	now := l.session.now()
	if l.resumed {
		l.backlog = l.table.Snapshot(now).NewsCount
	}
	l.stale = true
	l.step()
	go l.run()
	return l.session
}

func (l *loop) run() {
	var arrived <-chan struct{}
	if l.network != nil {
		arrived = l.network.mesh.Ready()
	}
	timer := time.NewTimer(0)
	defer timer.Stop()
	for !l.stopped {
		timer.Reset(l.wake - l.session.now())
		select {
		case <-timer.C:
		case <-arrived:
		case <-l.session.wake:
		}
		l.step()
	}
	l.session.finish(l.shutDown())
}

// step takes in everything that is waiting and then flushes once, so that one
// write to the disk and one round of packets cover it all.
func (l *loop) step() {
	requests, dropped, stop := l.session.takeRequests()
	for _, r := range requests {
		l.handle(r)
	}
	if dropped {
		l.warn("some moves came too fast, and were dropped")
	}
	now := l.session.now()
	if l.network != nil {
		l.network.deliver(now, l.table)
	}

	packets, wake := l.table.Flush(now)
	l.wake = wake
	if l.network != nil {
		for _, p := range packets {
			l.network.mesh.Send(p.To, p.Data)
		}
		if l.due(now, l.cutAt) {
			l.cutAt = never
			l.network.setFaults(l.lab)
		}
		l.stale = l.network.moved() || l.stale
	}
	if l.stale || l.version != l.table.Version() || l.saveErr != nil && l.due(now, l.retryAt) {
		l.refresh(now)
	}
	if stop != running {
		l.windDown(now, stop)
	}
}

// due reports whether a time has come. If not, the loop wakes then.
func (l *loop) due(now, at time.Duration) bool {
	if now < at {
		l.wake = min(l.wake, at)
	}
	return now >= at
}

func (l *loop) handle(r request) {
	switch {
	case r.intent == nil:
		l.table.Shown(r.at, r.race)
	case r.intent.Lab != nil:
		l.setLab(r.at, *r.intent.Lab)
	default:
		l.table.Do(r.at, *r.intent)
		l.stale = true
	}
}

func (l *loop) setLab(now time.Duration, lab table.Lab) {
	if l.network == nil {
		return
	}
	lab.Delay, lab.Loss = min(max(lab.Delay, 0), maxDelay), min(max(lab.Loss, 0), 100)
	l.table.Do(now, table.Intent{Lab: &lab})
	l.lab, l.stale, l.wake, l.cutAt = lab, true, now, never
	if lab.Cut && !l.network.cut {
		lab.Cut, l.cutAt = false, now+announceCut+lab.Delay
	}
	l.network.setFaults(lab)
}

// refresh publishes a new snapshot.
func (l *loop) refresh(now time.Duration) {
	l.stale, l.version = false, l.table.Version()
	s := l.table.Snapshot(now)
	if l.resumed && !s.Ready && s.View.Phase == engine.Over && s.Err != nil && s.Link.Halted == nil {
		// There is no seat to get back, but there is a result to show and to save.
		s.Ready, s.Err = true, nil
	}
	if s.Ready && !l.snapshot.Ready {
		if !l.resumed {
			l.backlog = s.NewsCount
		}
		if l.lab != (table.Lab{}) {
			l.setLab(now, l.lab)
		}
	}
	l.goAlong(now, s.Link)
	l.keepTranscript(now, s)
	s.Saved, s.Lab = l.saved, l.lab
	warnings := l.warnings
	if l.saveErr != nil {
		warnings = append(slices.Clip(warnings), l.saveErr.Error())
	}
	s.Warning = strings.Join(warnings, "; ")
	if l.network != nil {
		s.Addr, s.Locked = l.network.addr.String(), l.network.gate.Locked
		l.network.follow(s)
	}
	l.snapshot = s
	l.session.publish(now, s, l.backlog, l.outcome())
}

// goAlong has a bot agree once somebody wants to carry on without a majority. That
// takes everyone within reach, and a bot has nobody to ask.
func (l *loop) goAlong(now time.Duration, link consensus.Info) {
	if len(link.Waiting) == 0 {
		l.agreed = false
	} else if l.bot && !l.agreed && slices.ContainsFunc(link.Peers, func(p consensus.PeerInfo) bool { return p.CarriesOn }) {
		l.table.Do(now, table.Intent{CarryOn: true})
		l.agreed, l.wake = true, now
	}
}
