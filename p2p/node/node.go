package node

import (
	"sync"
	"sync/atomic"
	"time"

	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/clock"
)

// maxCalls may wait for the loop, which is far more than a person or a bot makes
// during one write to the disk.
const maxCalls = 256

// Node is the part of a Session that is the same for all games.
type Node struct {
	clock.Clock
	loop    *loop // for calls on its goroutine only
	gate    advert.Gate
	changed <-chan struct{}
	calls   chan func()
	dropped atomic.Bool // a call found the queue full
	done    chan struct{}
	err     error // set before done closes

	mu      sync.Mutex
	readers []chan struct{}
	shown   int
	ended   bool
}

// do runs a function on the node's goroutine. It never blocks, and returns false if too many
// calls wait. The function is given the time of this call, so that a loop busy with the disk
// adds as little as it can to a player's reaction.
func (n *Node) do(do func(now time.Duration)) bool {
	now := n.Now()
	select {
	case n.calls <- func() { do(now) }:
		return true
	default:
		n.dropped.Store(true)
		return false
	}
}

// Shown says that a Snapshot with this Race is in front of the player, which starts their
// reaction clock. Without it, the clock starts after about a second, and at once for later
// races until it is called again. A game with no races need not call it.
func (n *Node) Shown(race int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if race != n.shown && n.do(func(now time.Duration) { n.loop.replica.Shown(now, race) }) {
		n.shown = race
	}
}

// Changed signals one reader that there is a new Snapshot. Changes that come faster than
// they are read merge into one. It closes when the node has ended.
func (n *Node) Changed() <-chan struct{} { return n.changed }

// Subscribe returns a channel like Changed, for one more reader.
func (n *Node) Subscribe() <-chan struct{} {
	n.mu.Lock()
	defer n.mu.Unlock()
	c := make(chan struct{}, 1)
	if n.readers = append(n.readers, c); n.ended {
		close(c)
	}
	return c
}

// Admits reports whether a password opens the table, as any does an open one. At a
// locked table each call takes 64 MiB and a good part of a second.
func (n *Node) Admits(password string) bool {
	_, err := n.gate.Unlock(password)
	return err == nil
}

// Close leaves the table, once the moves already made are final, and saves the
// transcript. It takes a few seconds at worst. Join gives the seat back.
func (n *Node) Close() error { return n.end(false) }

// Suspend stops at once and keeps the seat for Resume: the others see this player
// as away. If there is no game to come back to, it is Close.
func (n *Node) Suspend() error { return n.end(true) }

func (n *Node) end(keepSeat bool) error {
	select {
	case n.calls <- func() { n.loop.askToStop(keepSeat) }:
	case <-n.done:
	}
	<-n.done
	return n.err
}

func (n *Node) finish(err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.err, n.ended = err, true
	for _, c := range n.readers {
		close(c)
	}
	close(n.done)
}
