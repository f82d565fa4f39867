package mesh

import (
	"math/rand/v2"
	"time"

	"lanset/consensus/driver"
	"lanset/p2p/internal/clock"
)

// maxDelayed is how many packets a delay holds in each direction.
const maxDelayed = 4096

// Faults are troubles that a student puts on their own link, each way.
type Faults = driver.Faults

// SetFaults applies from the next packet on.
func (m *Mesh) SetFaults(f Faults) { m.faults.Store(&f) }

type delayed struct {
	due     time.Time
	deliver func()
}

// pass calls deliver now, later or never. A line is one direction of the link.
func (m *Mesh) pass(line chan<- delayed, deliver func()) {
	switch f := m.faults.Load(); {
	case f.Cut || f.Loss > 0 && rand.IntN(100) < f.Loss:
	case f.Delay > 0:
		select {
		case line <- delayed{time.Now().Add(f.Delay), deliver}:
		default:
		}
	default:
		deliver()
	}
}

// release delivers a line's delayed packets, in their order.
func (m *Mesh) release(line <-chan delayed) {
	for {
		select {
		case <-m.ctx.Done():
			return
		case next := <-line:
			if clock.Sleep(m.ctx, time.Until(next.due)) {
				next.deliver()
			}
		}
	}
}
