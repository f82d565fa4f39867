package node

import (
	"runtime"
	"slices"
	"strings"
	"time"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/p2p/internal/clock"
	"lanset/p2p/internal/latest"
	"lanset/p2p/internal/store"
)

// announceCut is how long a cut waits, so that the table hears of it first.
const announceCut = 300 * time.Millisecond

// status is what a node adds to its driver's snapshot.
type status struct {
	addr, saved, warning string
	locked, ended        bool
}

// loop is the one goroutine that touches a replica. It never waits for a front end.
type loop struct {
	node    *Node
	replica *driver.Peer
	flush   func(now time.Duration) ([]consensus.Packet, time.Duration) // the replica's, but in a test
	show    func(now time.Duration, s status)
	slot    *store.Slot
	network *network // nil in a game with no sockets
	resumed bool
	joining chan driver.Progress // holds the latest, for Join to wait on

	progress driver.Progress
	version  uint64
	stale    bool // there is news to publish, whatever the driver's version
	wake     time.Duration

	warnings    []string // for good
	linkWarning string
	cutAt       time.Duration

	transcript transcript
	ending     ending
}

func newLoop(peer *driver.Peer, slot *store.Slot, show func(time.Duration, status)) *loop {
	l := &loop{replica: peer, flush: peer.Flush, show: show, slot: slot, cutAt: driver.Never}
	l.joining = make(chan driver.Progress, 1)
	l.node = &Node{Clock: clock.Start(), loop: l, shown: -1, wake: make(chan struct{}, 1), done: make(chan struct{})}
	l.node.changed = l.node.Subscribe()
	return l
}

func (l *loop) connect(ticket store.Ticket, faults driver.Faults) (err error) {
	if !ticket.Offline {
		l.replica.Lab, l.node.gate = faults, ticket.Gate
		l.network, err = newNetwork(l.replica.Identity(), l.slot, ticket, faults)
	}
	return err
}

func (l *loop) warn(text string) {
	if text != "" && !slices.Contains(l.warnings, text) {
		l.warnings, l.stale = append(l.warnings, text), true
	}
}

// start publishes once before anyone can look.
func (l *loop) start() {
	l.stale = true
	l.step()
	go l.run()
}

func (l *loop) run() {
	var arrived, warned <-chan struct{}
	if l.network != nil {
		arrived = l.network.mesh.Ready()
		if l.network.advertiser != nil {
			warned = l.network.advertiser.Warned()
		}
	}
	timer := time.NewTimer(0)
	defer timer.Stop()
	for !l.ending.stopped {
		timer.Reset(l.wake - l.node.Now())
		select {
		case <-timer.C:
		case <-arrived:
		case <-warned:
		case <-l.node.wake:
		}
		l.step()
	}
	err := l.shutDown()
	l.publish(l.node.Now())
	l.node.finish(err)
}

// step takes in everything that is waiting and then flushes once, so that one
// write to the disk and one round of packets cover it all.
func (l *loop) step() {
	calls, dropped, stop := l.node.takeCalls()
	for _, c := range calls {
		c.do(c.at)
	}
	if dropped {
		l.warn("some moves came too fast, and were dropped")
	}
	now := l.node.Now()
	if l.network != nil {
		l.network.deliver(now, l.replica.Replica)
	}

	packets, wake := l.flush(now)
	l.wake = wake
	if l.network != nil {
		l.network.send(packets, l.replica.TakeGossip())
		if !l.waitUntil(now, l.cutAt) {
			l.cutAt = driver.Never
			l.network.setFaults(l.replica.Lab)
		}
		moved, warning := l.network.noteAddresses(), l.network.warning()
		l.stale, l.linkWarning = l.stale || moved || warning != l.linkWarning, warning
	}
	if l.stale || l.mayRetrySave(now) || l.version != l.replica.Version() {
		l.refresh(now)
	}
	if stop != running {
		l.windDown(now, stop)
	}
}

// waitUntil has the loop wake at a time. It returns false if that time has come.
func (l *loop) waitUntil(now, at time.Duration) bool {
	if now < at {
		l.wake = min(l.wake, at)
	}
	return now < at
}

func (l *loop) setFaults(now time.Duration, f driver.Faults) {
	if l.network == nil {
		return
	}
	f.Delay, f.Loss = min(max(f.Delay, 0), maxDelay), min(max(f.Loss, 0), 100)
	l.replica.Lab, l.stale, l.wake, l.cutAt = f, true, now, driver.Never
	if f.Cut && !l.network.cut {
		f.Cut, l.cutAt = false, now+announceCut+f.Delay
	}
	l.network.setFaults(f)
}

// refresh follows a change in the game, and publishes it.
func (l *loop) refresh(now time.Duration) {
	l.stale, l.version = false, l.replica.Version()
	before := l.progress
	l.progress = l.replica.Progress(now)
	if l.progress.Ready && !before.Ready && l.replica.Lab.Cut {
		l.setFaults(now, l.replica.Lab) // a cut waits for the seat
	}
	l.keepTranscript(now, before.Game != l.progress.Game)
	if l.network != nil {
		l.network.follow(l.progress)
	}
	l.publish(now)
	latest.Put(l.joining, l.progress)
}

func (l *loop) publish(now time.Duration) {
	warnings := l.warnings
	if err := l.transcript.err; err != nil {
		warnings = append(slices.Clip(warnings), err.Error())
	}
	if l.linkWarning != "" {
		warnings = append(slices.Clip(warnings), l.linkWarning)
	}
	s := status{saved: l.transcript.path, warning: strings.Join(warnings, "; "), ended: l.ending.stopped}
	if l.network != nil {
		s.addr, s.locked = l.network.addr.String(), l.network.ticket.Gate.Locked
	}
	l.show(now, s)
	l.node.signalReaders()
	runtime.Gosched() // so that a verdict is shown before the work on the next cards
}
