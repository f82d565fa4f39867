package sim

import (
	"crypto/ed25519"
	"io"
	"time"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/engine/game"
)

// installer puts one game's program on the world's nodes.
type installer interface {
	// start resumes a node that has run before. A new one joins through another, or else opens a table.
	start(n, via *node, watch bool) (program, error)
	Verify(transcript []byte, onStep func(consensus.Step, game.Machine)) (consensus.Summary, error)
}

// program is what runs on a node: a driver, whatever its game.
type program interface {
	Identity() ed25519.PrivateKey
	Info() consensus.Info
	Progress(now time.Duration) driver.Progress
	Watching() bool
	Receive(now time.Duration, packet []byte)
	Flush(now time.Duration) (packets []consensus.Packet, wake time.Duration)
	TakeGossip() [][]byte
	Shown(now time.Duration, race int)
	Submit(now time.Duration, body []byte, open []int) error
	Leave(now time.Duration)
	Pry() bool
	Transcript(w io.Writer, saved time.Time) error

	// fidget makes some move that need not be a good one.
	fidget()
	carryOn()
}

// installation is an installer of the driver that real nodes run.
type installation[V, A, N any] struct {
	driver.Game[V, A, N]
	// idle returns a move to make at an odd moment, or nil.
	idle func(*peer[V, A, N]) *A
	// onChange, if set, is told of each change on any screen.
	onChange func(*node, driver.Snapshot[V, A, N])
}

func (in *installation[V, A, N]) start(n, via *node, watch bool) (_ program, err error) {
	p := &peer[V, A, N]{n: n, from: in}
	cfg := driver.Config{Name: n.player, As: n.as, Secret: n.secret, Disk: n.disk, MustSit: true, OnStep: n.stepped}
	switch {
	case n.key != consensus.Key{}:
		p.Driver, err = in.Resume(cfg)
	case via != nil:
		p.Driver, err = in.Join(cfg, via.program.Info().ID, via.key, watch)
	default:
		p.Driver, err = in.Open(cfg, "simulation")
	}
	return p, err
}

// peer is a program.
type peer[V, A, N any] struct {
	*driver.Driver[V, A, N]
	n     *node
	from  *installation[V, A, N]
	shown uint64 // the version
}

func (p *peer[V, A, N]) Flush(now time.Duration) ([]consensus.Packet, time.Duration) {
	packets, wake := p.Driver.Flush(now)
	if p.from.onChange != nil && p.shown != p.Version() {
		p.shown = p.Version()
		p.from.onChange(p.n, p.snapshot())
	}
	return packets, wake
}

func (p *peer[V, A, N]) snapshot() driver.Snapshot[V, A, N] { return p.Snapshot(p.n.clock()) }

func (p *peer[V, A, N]) do(intent driver.Intent[A]) {
	p.Do(p.n.clock(), intent)
	p.n.flushIn(0)
}

func (p *peer[V, A, N]) carryOn() { p.do(driver.Intent[A]{CarryOn: true}) }

func (p *peer[V, A, N]) fidget() {
	if action := p.from.idle(p); action != nil {
		p.do(driver.Intent[A]{Action: action})
	}
}
