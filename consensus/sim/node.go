package sim

import (
	"crypto/ed25519"
	"encoding/binary"
	"fmt"
	"time"

	"lanset/consensus"
	"lanset/consensus/sim/internal/referee"
	"lanset/engine/game"
)

const (
	// turnaround is how long a node takes to get round to what has arrived.
	turnaround = 50 * time.Microsecond
	// maxInbox packets wait in the socket of a process that is stopped.
	maxInbox = 100
)

// node is one machine.
type node struct {
	w       *world
	name    string
	key     consensus.Key
	disk    *disk
	secret  [32]byte
	program program // nil while it is down

	distance time.Duration // added to each of its packets, each way
	lag      time.Duration // by which its screen is late
	offset   time.Duration // of its clock
	drift    float64
	hurt     referee.Spans // when faults touched it

	paused bool
	asleep bool // paused with its clock and its network stopped
	inbox  [][]byte
	flushN uint64 // names the one Flush that is scheduled
	flushT time.Duration

	step, race, shown int
	epochs            []consensus.Step // the first step of each
	onShown           func()
	forger            *forger // set if its program is changed
	voted             vote    // its latest, as seen on the wire
	leaving, gone     bool
	comesBack         bool          // once it has left
	bornAt            time.Duration // on its own clock
	pausedSince       time.Duration // when its table was last seen not to be paused
}

// counts reports whether a node has to see the game end.
func (n *node) counts() bool { return !n.gone && !n.leaving && n.forger == nil }

func (n *node) running() bool { return n.program != nil && !n.paused }

func (n *node) clock() time.Duration {
	return n.offset + n.w.now + time.Duration(float64(n.w.now)*n.drift)
}

// stepped takes a final step from the node's program.
func (n *node) stepped(step consensus.Step, machine game.Machine) {
	n.w.narrator.stepped(n, step, machine.Race())
	n.step, n.race = step.Number, machine.Race()
	if step.Peer < 0 {
		n.epochs = append(n.epochs[:step.Epoch], step)
	}
	if n.forger == nil {
		n.w.checks.check(n.name, step, machine)
	}
}

// add starts a new machine.
func (w *world) add(start func(*node) (program, error)) (*node, error) {
	n := &node{
		w: w, name: fmt.Sprintf("p%d", len(w.nodes)+1), disk: &disk{}, pausedSince: w.now,
		offset: w.between(0, time.Hour),
	}
	n.bornAt = n.clock()
	for i := 0; i < len(n.secret); i += 8 {
		binary.BigEndian.PutUint64(n.secret[i:], w.random.Uint64())
	}
	var err error
	if n.program, err = start(n); err != nil {
		return nil, err
	}
	n.key = consensus.Key(n.program.Identity().Public().(ed25519.PublicKey))
	w.nodes, w.byKey[n.key] = append(w.nodes, n), n
	n.flushIn(0)
	return n, nil
}

func (w *world) seat(peers int) error {
	opener, err := w.add(w.game.open)
	for i := 1; i < peers && err == nil; i++ {
		_, err = w.join(opener, false)
	}
	return err
}

func (w *world) join(via *node, watch bool) (*node, error) {
	id := via.program.standing().ID
	return w.add(func(n *node) (program, error) { return w.game.join(n, id, via.key, watch) })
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
		n.inbox = append(n.inbox, packet)
	}
}

func (n *node) leave() {
	n.leaving = true
	n.program.Leave(n.clock())
	n.flushIn(0)
}

// flushIn schedules a Flush, unless an earlier one is coming.
func (n *node) flushIn(wait time.Duration) {
	w := n.w
	if n.flushN != 0 && n.flushT <= w.now+wait {
		return
	}
	id := w.queued + 1
	n.flushN, n.flushT = id, w.now+wait
	w.after(wait, func() {
		if n.flushN == id {
			n.flushN = 0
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
		n.shown = n.race
		n.show(n.race)
	}
	if w.storm.on && w.storm.ambush > 0 && len(packets) > 0 {
		w.storm.lieInWait(n, packets[0].Data)
	}
}

// show draws a race on the screen, which takes a while.
func (n *node) show(race int) {
	n.w.after(n.lag+n.w.between(0, 2*time.Millisecond), func() {
		if !n.running() {
			return
		}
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
	n.disk.dying = false
	resumed, err := n.w.game.resume(n)
	if err != nil {
		n.w.fail(survival, "%s cannot resume: %w", n.name, err)
		return
	}
	n.w.say(n.name + " resumes")
	n.program, n.leaving, n.shown = resumed, false, n.race
	n.flushIn(0)
}

// pause stops a node, and returns how to let it go on.
func (n *node) pause(asleep bool) (wake func()) {
	paused, at := n.program, n.w.now
	n.paused, n.asleep = true, asleep
	return func() {
		if n.program != paused || !n.paused {
			return
		}
		if asleep {
			n.offset -= n.w.now - at + time.Duration(float64(n.w.now-at)*n.drift)
		}
		n.paused, n.asleep = false, false
		for _, packet := range n.inbox {
			n.receive(packet)
		}
		n.inbox = nil
		n.flushIn(0)
	}
}
