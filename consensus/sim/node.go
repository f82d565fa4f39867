package sim

import (
	"crypto/ed25519"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/consensus/sim/internal/referee"
	"lanset/engine/game"
	"lanset/engine/seats"
)

const (
	// turnaround is how long a node takes to get round to what has arrived.
	turnaround = 50 * time.Microsecond
	// maxInbox packets wait in the socket of a process that is stopped.
	maxInbox = 100
)

// node is one machine.
type node struct {
	w      *world
	number int // its place in the world's nodes
	name   string
	player string // the name that it joins under
	as     seats.Arrival
	key    consensus.Key
	disk   *disk
	secret [32]byte

	program  *driver.Peer           // nil while it is down
	controls interface{ carryOn() } // of its latest program
	version  uint64                 // the last that its screen was told of

	distance time.Duration // added to each of its packets, each way
	lag      time.Duration // by which its screen is late
	offset   time.Duration // of its clock
	drift    float64
	hurt     referee.Spans // when faults touched it

	paused bool
	asleep bool           // paused with its clock and its network stopped
	inbox  []func()       // what has come for it meanwhile
	due    *time.Duration // the time of the one Flush that is scheduled, or nil

	last          consensus.Step // the latest that it took
	race, shown   int
	epochs        []consensus.Step // the first step of each
	onShown       func()
	forger        *forger // set if its program is changed
	voted         vote    // its latest, as seen on the wire
	leaving, gone bool
	comesBack     bool          // once it has left
	bornAt        time.Duration // on its own clock
	pausedSince   time.Duration // when its table was last seen not to be paused
}

// counts reports whether a node has to see the game end.
func (n *node) counts() bool { return !n.gone && !n.leaving && n.forger == nil }

func (n *node) running() bool { return n.program != nil && !n.paused }

func (n *node) clock() time.Duration {
	return n.offset + n.w.now + time.Duration(float64(n.w.now)*n.drift)
}

func (n *node) skew(by time.Duration) {
	n.offset += by
	n.w.storm.skews = append(n.w.storm.skews, n.w.span(0))
}

// stepped takes a final step from the node's program.
func (n *node) stepped(step consensus.Step, machine game.Machine) {
	n.w.narrator.stepped(n, step, machine.Race())
	n.w.checks.before = n.last.Hash
	n.last, n.race = step, machine.Race()
	if step.Peer < 0 {
		n.epochs = append(n.epochs[:step.Epoch], step)
	}
	if n.forger == nil {
		n.w.checks.check(n.name, step, machine)
	}
}

// machine returns a new one, which is yet to start.
func (w *world) machine() *node {
	name := fmt.Sprint("p", len(w.nodes)+1)
	n := &node{
		w: w, number: len(w.nodes), name: name, player: name, disk: &disk{},
		pausedSince: w.now, offset: w.between(0, time.Hour),
	}
	n.bornAt, n.secret = n.clock(), sha256.Sum256(fmt.Append(nil, w.random.Uint64()))
	return n
}

// join starts a new machine at the table of another, or with none at a table of its own.
func (n *node) join(via *node, watch bool) *node {
	w := n.w
	if err := w.start(n, via, watch); err != nil {
		w.fail(survival, "%s cannot start: %w", n.name, err)
		return n
	}
	n.key = consensus.Key(n.program.Identity()[ed25519.SeedSize:])
	w.nodes, w.byKey[n.key], n.hurt = append(w.nodes, n), n, slices.Clone(w.storm.trouble)
	n.flushIn(0)
	return n
}

func (w *world) seat(peers int) error {
	opener := w.machine().join(nil, false)
	for len(w.nodes) < peers && w.failure == nil {
		w.machine().join(opener, false)
	}
	return w.failure
}

// progress is where a node that is not down stands at its table.
func (n *node) progress() driver.Progress { return n.program.Progress(n.clock()) }

// seated reports whether a node is running and honest, was let in for a player of its own, and means to stay.
func (n *node) seated() bool {
	return n.counts() && n.running() && n.as == seats.Newcomer && n.progress().Link.Self >= 0
}

// goHome switches a node off.
func (n *node) goHome() {
	n.w.say(n.name + " goes home")
	n.gone, n.program = true, nil
}

func (n *node) receive(packet []byte) {
	switch {
	case n.running():
		if n.forger != nil {
			n.forger.hear(packet)
		}
		n.program.Receive(n.clock(), packet)
		n.flushIn(turnaround)
	case n.program != nil && !n.asleep && len(n.inbox) < maxInbox:
		n.whenAwake(func() { n.receive(packet) })
	}
}

// whenAwake does something at once, or when the node's pause ends.
func (n *node) whenAwake(do func()) {
	if n.paused {
		n.inbox = append(n.inbox, do)
	} else {
		do()
	}
}

func (n *node) leave() {
	n.leaving = true
	n.program.Leave(n.clock())
	n.flushIn(0)
}

// flushIn schedules a Flush, unless an earlier one is coming.
func (n *node) flushIn(wait time.Duration) {
	if n.due != nil && *n.due <= n.w.now+wait {
		return
	}
	due := new(n.w.now + wait)
	n.due = due
	n.w.after(wait, func() {
		if n.due == due { // or else another has taken its place
			n.due = nil
			n.flush()
		}
	})
}

func (n *node) flush() {
	if !n.running() {
		return
	}
	w, now := n.w, n.clock()
	packets, wake := n.program.Flush(now)
	if w.onChange != nil && n.version != n.program.Version() {
		n.version = n.program.Version()
		w.onChange(n)
	}
	for _, packet := range packets {
		// What is new goes to everyone, so it is enough to read what one peer gets.
		if n.forger == nil && len(n.epochs) > 0 && packet.To == packets[0].To {
			w.checks.checkReveals(n, packet.Data)
		}
		w.transmit(flight{from: n, to: w.byKey[packet.To], data: packet.Data})
	}
	for _, packet := range n.program.TakeGossip() {
		w.gossip(n, packet)
	}
	if n.disk.dead {
		w.crash(n, w.between(0, time.Second))
		return
	}
	n.flushIn(max(wake-now, turnaround))
	if n.shown != n.race {
		n.show(n.race)
	}
	if w.storm.on && w.storm.ambush > 0 && len(packets) > 0 {
		w.storm.lieInWait(n, packets[0].Data)
	}
}

// draw has the screen do something, which takes a while, unless the program stops first.
func (n *node) draw(wait time.Duration, do func()) {
	program := n.program
	n.w.after(n.lag+wait, func() {
		if n.program == program {
			n.whenAwake(do)
		}
	})
}

func (n *node) show(race int) {
	n.shown = race
	n.draw(n.w.between(0, 2*time.Millisecond), func() {
		n.program.Shown(n.clock(), race)
		n.flushIn(0)
		if n.onShown != nil {
			n.onShown()
		}
	})
}

func (n *node) kill() {
	n.program, n.inbox, n.paused, n.asleep = nil, nil, false, false
	if damage := n.disk.crash(n.w.random); damage != "" {
		n.w.storm.struck[damage]++
	}
}

func (n *node) restart() {
	if n.program != nil || n.gone {
		return
	}
	n.disk.dying, n.disk.full = false, false
	if err := n.w.start(n, nil, false); err != nil {
		n.w.fail(survival, "%s cannot resume: %w", n.name, err)
		return
	}
	n.w.say(n.name + " resumes")
	if n.shown = n.race; n.leaving {
		n.leave()
	}
	n.flushIn(0)
}

// pause stops a node, and returns how to let it go on.
func (n *node) pause(asleep bool) (wake func()) {
	paused, at := n.program, n.clock()
	n.paused, n.asleep = true, asleep
	return func() {
		if n.program != paused || !n.paused {
			return
		}
		if asleep {
			n.skew(at - n.clock())
		}
		n.paused, n.asleep = false, false
		for _, take := range n.inbox {
			take()
		}
		n.inbox = nil
		n.flushIn(0)
	}
}
