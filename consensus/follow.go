package consensus

import (
	"errors"
	"slices"
	"time"

	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

// follower keeps a spectator, a joiner or an away peer up to date. Nobody sends to
// those unasked, so they poll.
type follower struct {
	*local
	asker *asker

	source Key // the peer that last had something to say
	// What the source said in its latest echo.
	epoch        uint64
	more, echoed bool
	level        bool // a peer that is playing has just said that it is in our epoch

	current  bool // we are in the source's epoch
	caughtUp bool // that has been so at least once

	heard, playingAt, polledAt, caughtUpAt time.Duration
	polls                                  int
}

// sawEpoch notes the epoch that a peer's message bears.
func (f *follower) sawEpoch(from Key, epoch uint64) {
	if epoch <= f.ledger.epoch {
		return
	}
	if peer := f.ledger.roster.find(from); peer >= 0 && !slices.Contains(f.asker.ahead, peer) {
		if len(f.asker.ahead) == 0 {
			f.polledAt = timing.LongAgo // the new epoch may have us in it, and its clocks are running
		}
		f.asker.ahead = append(f.asker.ahead, peer)
	}
}

func (f *follower) handleEcho(from Key, echo *wire.Echo) {
	l := f.ledger
	switch peer := l.roster.find(from); {
	case peer < 0 && from != f.me.Via, peer >= 0 && f.live.Departed(peer):
		return
	case peer >= 0:
		f.live.Measure(f.now, peer, time.Duration(echo.Sent))
	}
	if echo.Epoch < l.epoch {
		return
	}
	if echo.Playing {
		f.playingAt = f.now
		f.level = f.level || echo.Epoch == l.epoch && !echo.More
	}
	// A source that is stuck must not hold us when another is playing or ahead.
	better := echo.Epoch > f.epoch || echo.Playing && echo.Epoch == f.epoch
	if from == f.source || better || f.now-f.heard > liveness.PingEvery {
		f.source, f.epoch, f.more, f.echoed, f.heard = from, echo.Epoch, echo.More, true, f.now
	}
	f.sawEpoch(from, echo.Epoch)
}

// noteProgress works out whether we have caught up. It reports whether a peer that
// is playing has just said so.
func (f *follower) noteProgress() (level bool) {
	level, f.level = f.level, false
	if level || f.playing() {
		f.current = true
	} else if f.echoed {
		f.current = f.epoch <= f.ledger.epoch && !f.more
	}
	if f.current && !f.caughtUp {
		if f.ledger.id != f.table {
			f.halt(errors.New("that machine is at another table than the one it advertises; join again"))
			return false
		}
		f.caughtUp, f.caughtUpAt = true, f.now
		f.version++
	}
	return level
}

// NextDeadline is the next poll, or a moment after catching up, to ask for a seat.
func (f *follower) NextDeadline() time.Duration {
	return timing.Next(f.now, f.polledAt+pollEvery, f.caughtUpAt+time.Microsecond)
}

func (f *follower) run() {
	l := f.ledger
	if f.echoed && !f.current && f.asker.learnt {
		f.asker.ask(f.source)
		f.polledAt = f.now
	}
	f.echoed = false
	joining := !f.caughtUp && (l == nil || l.self < 0)
	if joining && f.now >= f.heard+joinWithin {
		f.halt(errors.New("the table does not answer; check that it is still open, or run lanset doctor"))
		return
	}
	if f.present() || f.now < f.polledAt+pollEvery {
		return
	}
	f.polledAt = f.now
	f.polls++
	var others []Key
	switch {
	case l == nil:
	case f.now-f.playingAt > liveness.PingEvery:
		others = l.roster.keys(f.asker.pick(l.others(l.active), maxAsked))
	case f.polls%10 == 0:
		others = l.roster.keys(f.asker.pick(l.others(l.active), 1))
	}
	f.asker.ask(append([]Key{f.source}, filter(others, func(key Key) bool { return key != f.source })...)...)
}
