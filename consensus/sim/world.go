package sim

import (
	"container/heap"
	"fmt"
	"io"
	"math/rand/v2"
	"time"

	"lanset/consensus"
	"lanset/consensus/internal/memo"
)

// world is the simulated clock, and everything that runs on it.
type world struct {
	random *rand.Rand
	log    io.Writer
	now    time.Duration
	agenda agenda
	queued uint64

	nodes []*node
	byKey map[consensus.Key]*node
	net   network

	game     installer
	expected int // players that the game should start with
	storming bool
	quiet    bool          // no machine or link fails in this game
	trick    string        // that a changed program has played
	calmAt   time.Duration // when the storm ends
	ambush   float64       // the chance that a fault strikes just as a peer votes

	hashes    map[stepOf][32]byte
	tables    map[consensus.ID]*history
	paused    map[int]bool  // the races whose clocks may have been stopped
	movedAt   time.Duration // when a new step was last seen
	playingAt time.Duration // when someone had last not seen the game end
	failure   error
	finished  bool
	packets   int
	faults    map[string]int

	snap     bool // the game is Snap, whose every move is a claim
	watchers []watcher
	recorder *recorder

	onSend func(flight)         // of every packet
	onStep func(consensus.Step) // when the first honest peer reaches it
}

func newWorld(seed uint64, log io.Writer) *world {
	memo.Enable()
	return &world{
		random: rand.New(rand.NewPCG(seed, 0)), log: log,
		byKey: map[consensus.Key]*node{}, hashes: map[stepOf][32]byte{}, faults: map[string]int{},
		tables: map[consensus.ID]*history{}, paused: map[int]bool{},
		net: network{delay: time.Millisecond, jitter: time.Millisecond, cuts: map[link]int{}},
	}
}

// happening is one thing on the agenda. Those at one time run in the order in
// which they were put there.
type happening struct {
	at    time.Duration
	order uint64
	run   func()
}

type agenda []happening

func (a agenda) Len() int      { return len(a) }
func (a agenda) Swap(i, j int) { a[i], a[j] = a[j], a[i] }
func (a agenda) Less(i, j int) bool {
	return a[i].at < a[j].at || a[i].at == a[j].at && a[i].order < a[j].order
}
func (a *agenda) Push(h any) { *a = append(*a, h.(happening)) }
func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}

func (w *world) after(wait time.Duration, run func()) {
	w.queued++
	heap.Push(&w.agenda, happening{at: w.now + wait, order: w.queued, run: run})
}

// runUntil stops at a deadline, at a failure, or when done says so.
func (w *world) runUntil(deadline time.Duration, done func() bool) {
	for w.failure == nil && !done() {
		if len(w.agenda) == 0 || w.agenda[0].at > deadline {
			w.now = deadline
			return
		}
		next := heap.Pop(&w.agenda).(happening)
		w.now = next.at
		next.run()
	}
}

func (w *world) chance(p float64) bool { return p > 0 && w.random.Float64() < p }

func (w *world) between(low, high time.Duration) time.Duration {
	return low + time.Duration(w.random.Int64N(int64(high-low)+1))
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (w *world) say(text string) {
	w.recorder.note(text)
	if w.log != nil {
		_, _ = fmt.Fprintf(w.log, "%9.3fs %s\n", w.now.Seconds(), text)
	}
}
