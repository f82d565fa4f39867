package repair

import (
	"slices"
	"time"

	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

// pollEvery is how often a peer that is not present asks.
const pollEvery = 50 * time.Millisecond

// Follower keeps a spectator, a joiner or an away peer up to date. Nobody sends to
// those unasked, so they poll.
type Follower struct {
	asker *Asker

	source wire.Key // the peer that last had something to say
	// What the source said in its latest echo.
	epoch        uint64
	more, echoed bool
	level        bool // a peer that is playing has just said that it is in our epoch
	current      bool // we are in the source's epoch

	heard, playingAt, polledAt time.Duration
	polls                      int
}

// NewFollower returns a Follower that is ready for its first Begin.
func NewFollower() *Follower { return &Follower{playingAt: timing.LongAgo, polledAt: timing.LongAgo} }

// Follow has it ask one member first.
func (f *Follower) Follow(via wire.Key) { f.source = via }

// Begin starts an epoch, in which it asks through an asker.
func (f *Follower) Begin(asker *Asker) { f.asker = asker }

// Current reports whether we are in the same epoch as our source.
func (f *Follower) Current() bool { return f.current }

// Heard is when our source last answered, and playing when any peer last said that it plays.
func (f *Follower) Heard() (source, playing time.Duration) { return f.heard, f.playingAt }

// SawEpoch notes the epoch that a peer's message bears.
func (f *Follower) SawEpoch(from wire.Key, epoch uint64) {
	a, l := f.asker, f.asker.closer.Ledger
	if epoch <= l.Epoch || l.Find(from) < 0 || slices.Contains(a.ahead, l.Find(from)) {
		return
	}
	if len(a.ahead) == 0 {
		f.polledAt = timing.LongAgo // the new epoch may have us in it, and its clocks are running
	}
	a.ahead = append(a.ahead, l.Find(from))
}

// HandleEcho takes the end of an answer.
func (f *Follower) HandleEcho(now time.Duration, from wire.Key, echo *wire.Echo) {
	l := f.asker.closer.Ledger
	if echo.Epoch < l.Epoch {
		return
	}
	if echo.Playing {
		f.playingAt = now
		f.level = f.level || echo.Epoch == l.Epoch && !echo.More
	}
	// A source that is stuck must not hold us when another is playing or ahead.
	better := echo.Epoch > f.epoch || echo.Playing && echo.Epoch == f.epoch
	if from == f.source || better || now-f.heard > liveness.PingEvery {
		f.source, f.epoch, f.more, f.echoed, f.heard = from, echo.Epoch, echo.More, true, now
	}
	f.SawEpoch(from, echo.Epoch)
}

// NextDeadline is the next poll.
func (f *Follower) NextDeadline() time.Duration {
	return f.polledAt + pollEvery + f.asker.closer.Live.Crowd()/4
}

// Run works out whether we have caught up, and polls.
func (f *Follower) Run(now time.Duration) {
	a, l := f.asker, f.asker.closer.Ledger
	if f.level || a.closer.Clock.Playing() {
		f.current = true
	} else if f.echoed {
		f.current = f.epoch <= l.Epoch && !f.more
	}
	if f.echoed && !f.current && a.learnt {
		a.ask(now, []wire.Key{f.source})
		f.polledAt = now
	}
	f.level, f.echoed = false, false
	if l.Own() != nil || now < f.NextDeadline() {
		return
	}
	f.polledAt = now
	others := 0
	if f.polls++; now-f.playingAt > liveness.PingEvery+a.closer.Live.Crowd() {
		others = maxAsked
	} else if f.polls%10 == 0 {
		others = 1
	}
	to := l.Keys(a.pick(l.Others(l.Active), others)...)
	if !slices.Contains(to, f.source) {
		to = append(to, f.source)
	}
	a.ask(now, to)
}
