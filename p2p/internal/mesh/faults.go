package mesh

import (
	"math/rand/v2"
	"sync/atomic"
	"time"
)

// maxDelayed is how many packets a delay holds in each direction.
const maxDelayed = 4096

// Faults are troubles that a student puts on their own link, each way.
type Faults struct {
	Delay time.Duration
	Loss  int // percent
	Cut   bool
}

// SetFaults applies from the next packet on.
func (m *Mesh) SetFaults(f Faults) { m.faults.Store(&f) }

// faultLine is one direction of the link.
type faultLine struct {
	faults *atomic.Pointer[Faults]
	held   chan delayed
}

type delayed struct {
	due     time.Time
	deliver func()
}

func newFaultLine(faults *atomic.Pointer[Faults]) faultLine {
	return faultLine{faults, make(chan delayed, maxDelayed)}
}

// pass calls deliver now, later or never.
func (l faultLine) pass(deliver func()) {
	switch f := l.faults.Load(); {
	case f.Cut || f.Loss > 0 && rand.IntN(100) < f.Loss:
	case f.Delay > 0:
		select {
		case l.held <- delayed{time.Now().Add(f.Delay), deliver}:
		default:
		}
	default:
		deliver()
	}
}

func (l faultLine) run(stop <-chan struct{}) {
	for {
		select {
		case <-stop:
			return
		case next := <-l.held:
			select {
			case <-stop:
				return
			case <-time.After(time.Until(next.due)):
				next.deliver()
			}
		}
	}
}
