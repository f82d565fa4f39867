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
	open(n *node) (program, error)
	join(n *node, id consensus.ID, via consensus.Key, watch bool) (program, error)
	resume(n *node) (program, error)
	// audit is the game's own check of a step, when the first honest peer reaches it.
	audit(machine game.Machine) error
	// verify plays a finished transcript, and holds each step to the world's checks.
	verify(transcript []byte) (consensus.Summary, error)
}

// program is what runs on a node: a driver, whatever its game.
type program interface {
	Identity() ed25519.PrivateKey
	Receive(now time.Duration, packet []byte)
	Flush(now time.Duration) (packets []consensus.Packet, wake time.Duration)
	TakeGossip() [][]byte
	Shown(now time.Duration, race int)
	Submit(now time.Duration, body []byte, open []int) error
	Leave(now time.Duration)
	Pry() bool
	Transcript(w io.Writer, saved time.Time) error

	standing() standing
	// fidget makes some move that need not be a good one.
	fidget()
	carryOn()
}

// standing is where a peer stands at its table.
type standing struct {
	consensus.Info
	ready    bool // it has caught up and, unless it watches, has a seat
	watching bool
	refused  bool // the table has no place for it
}

// installation is an installer of the driver that real nodes run.
type installation[V, A, N any] struct {
	w     *world
	game  driver.Game[V, A, N]
	check func(game.Machine) error // or nil
	// idle returns a move to make at an odd moment, or nil.
	idle func(*peer[V, A, N]) *A
	// onChange, if set, is told of each change on any screen.
	onChange func(*node, driver.Snapshot[V, A, N])
}

func (n *node) config() driver.Config {
	return driver.Config{Name: n.name, Secret: n.secret, Disk: n.disk, OnStep: n.stepped}
}

func (in *installation[V, A, N]) open(n *node) (program, error) {
	d, err := in.game.Open(n.config(), "simulation")
	return &peer[V, A, N]{Driver: d, n: n, from: in}, err
}

func (in *installation[V, A, N]) join(n *node, id consensus.ID, via consensus.Key, watch bool) (program, error) {
	d, err := in.game.Join(n.config(), id, via, watch)
	return &peer[V, A, N]{Driver: d, n: n, from: in}, err
}

func (in *installation[V, A, N]) resume(n *node) (program, error) {
	d, err := in.game.Resume(n.config())
	return &peer[V, A, N]{Driver: d, n: n, from: in}, err
}

func (in *installation[V, A, N]) audit(machine game.Machine) error {
	if in.check == nil {
		return nil
	}
	return in.check(machine)
}

func (in *installation[V, A, N]) verify(transcript []byte) (consensus.Summary, error) {
	return in.game.Verify(transcript, func(step consensus.Step, machine game.Machine) {
		in.w.checks.check("the transcript", step, machine)
	})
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

func (p *peer[V, A, N]) act(action A) { p.do(driver.Intent[A]{Action: &action}) }

func (p *peer[V, A, N]) carryOn() { p.do(driver.Intent[A]{CarryOn: true}) }

func (p *peer[V, A, N]) fidget() {
	if action := p.from.idle(p); action != nil {
		p.act(*action)
	}
}

func (p *peer[V, A, N]) standing() standing {
	s := p.Progress(p.n.clock())
	return standing{Info: p.Info(), ready: s.Ready, watching: p.Watching(), refused: s.Err != nil}
}
