package consensus

import (
	"errors"
	"time"

	"lanset/consensus/internal/wire"
)

// follower paces the asks of a peer that nobody sends to unasked.
type follower struct {
	source Key // the peer that last had something to say
	// What the source said in its latest echo.
	epoch  uint64
	more   bool
	echoed bool
	level  bool // a peer that is playing has just said that it is in our epoch

	learnt   bool // something new has come since we last asked
	current  bool // we are in the source's epoch
	caughtUp bool // that has been so at least once

	heard, playingAt   time.Duration
	polledAt, wishedAt time.Duration
	polls              int
}

func newFollower(via Key) follower {
	return follower{source: via, playingAt: never, polledAt: never, wishedAt: never}
}

func (r *Replica) handleEcho(from Key, echo *wire.Echo) {
	l, f := r.ledger, &r.follower
	peer := l.roster.find(from)
	if peer < 0 && from != r.me.Via || r.ep.split.gone[peer] {
		return
	}
	if peer >= 0 {
		r.measure(peer, echo.Sent)
	}
	if echo.Epoch < l.epoch {
		return
	}
	if echo.Playing {
		f.playingAt = r.now
		f.level = f.level || echo.Epoch == l.epoch && !echo.More
	}
	// A source that is stuck must not hold us when another is playing or ahead.
	if from == f.source || echo.Epoch > f.epoch || echo.Playing && echo.Epoch == f.epoch || r.now-f.heard > pingEvery {
		f.source, f.epoch, f.more, f.echoed, f.heard = from, echo.Epoch, echo.More, true, r.now
	}
	if echo.Epoch > l.epoch {
		r.noteAhead(from)
	}
}

func (r *Replica) noteProgress() {
	l, f := r.ledger, &r.follower
	if f.echoed || f.level || r.playing() {
		f.current = f.level || r.playing() || f.epoch <= l.epoch && !f.more
	}
	if f.level {
		// The source may be lying about a later epoch, and will soon do so again.
		r.wish()
		f.level = false
	}
	if f.current && !f.caughtUp {
		if l.id != r.table {
			r.halt(errors.New("that machine is at another table than the one it advertises; join again"))
			return
		}
		f.caughtUp = true
		r.version++
		r.due(r.now + time.Microsecond)
	}
}

// poll keeps a spectator, a joiner or an away peer up to date.
func (r *Replica) poll() {
	l, f := r.ledger, &r.follower
	if !f.caughtUp && (l == nil || l.self < 0) && r.due(f.heard+joinWithin) {
		r.halt(errors.New("the table does not answer; check that it is still open, or run lanset doctor"))
		return
	}
	if !r.due(f.polledAt + pollEvery) {
		return
	}
	f.polledAt = r.now
	f.polls++
	r.due(r.now + pollEvery)
	keys := []Key{f.source}
	if l != nil {
		others := r.others(l.active)
		r.random.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
		extra := 0
		if r.now-f.playingAt > pingEvery {
			extra = maxAsked
		} else if f.polls%10 == 0 {
			extra = 1
		}
		for _, peer := range others[:min(extra, len(others))] {
			if key := l.roster[peer].key; key != f.source {
				keys = append(keys, key)
			}
		}
	}
	r.ask(keys...)
}
