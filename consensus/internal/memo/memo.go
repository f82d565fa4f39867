// Package memo remembers the results of pure functions, such as whether a
// signature is good. Simulated peers share one process and check the same
// messages, so the simulator turns it on. It can change no result: a key holds
// all of a function's input, and what is not remembered is worked out.
package memo

import (
	"sync"
	"sync/atomic"
)

var enabled atomic.Bool

// Enable starts every Table remembering, for the rest of the process.
func Enable() { enabled.Store(true) }

// Table holds the latest results of one function. It is safe for concurrent use.
type Table[K comparable, V any] struct {
	// Size is how many results are sure to be kept. Up to twice as many are.
	Size int

	mu         sync.Mutex
	young, old map[K]V
}

// Get returns the result that is remembered for key, or else that of compute.
func (t *Table[K, V]) Get(key K, compute func() V) V {
	if !enabled.Load() {
		return compute()
	}
	t.mu.Lock()
	value, ok := t.young[key]
	if !ok {
		value, ok = t.old[key]
	}
	t.mu.Unlock()
	if !ok {
		value = compute()
		t.Put(key, value)
	}
	return value
}

// Put remembers a result that is known without working it out.
func (t *Table[K, V]) Put(key K, value V) {
	if !enabled.Load() {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.young == nil || len(t.young) >= t.Size {
		t.old, t.young = t.young, make(map[K]V, t.Size)
	}
	t.young[key] = value
}
