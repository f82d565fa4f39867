package consensus

import (
	"slices"
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/paxos"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

// asker repairs loss. Nothing is resent blindly: a peer that is waiting says what
// it holds, and is answered with what it lacks, whoever wrote it.
type asker struct {
	*local
	closer *closer

	learnt  bool  // something new has come since we last asked
	bundled bool  // some of a bundle has come at this stage
	ahead   []int // peers seen in a later epoch

	stage    askStage
	timer    timing.Timer // since we began to wait, or last asked
	rounds   int          // of asks at this stage
	deadline time.Duration
}

// askStage is how far the epoch has got. A change starts the wait afresh.
type askStage struct {
	finals int
	frozen bool
}

func (a *asker) begin() { *a = asker{local: a.local, closer: a.closer, learnt: true} }

func (a *asker) NextDeadline() time.Duration { return a.deadline }

// run asks the peers that we are waiting for, once things go quiet.
func (a *asker) run() {
	l, awaited := a.ledger, a.awaited()
	if stage := (askStage{l.log.Finals, a.frozen()}); stage != a.stage || len(awaited) == 0 {
		a.stage, a.timer, a.rounds, a.deadline, a.bundled = stage, timing.Timer{}, 0, timing.Never, false
	}
	if len(awaited) == 0 {
		return
	}
	a.timer.Start(a.now)
	if a.deadline = a.dueAt(); a.now < a.deadline {
		return
	}
	var asked []int
	if hub := a.hub(); hub < 0 {
		asked = a.pick(awaited, maxAsked)
		if relay := a.live.Relay(asked...); relay >= 0 {
			asked = append(asked, relay)
		}
	} else if asked = []int{hub}; a.rounds > 0 {
		asked = append(asked, a.pick(awaited, 1)...)
	}
	a.timer.Since, a.ahead, a.bundled = a.now, nil, false
	a.rounds++
	a.deadline = a.dueAt()
	for _, peer := range asked {
		a.offer(peer)
	}
	a.ask(l.roster.keys(asked)...)
}

// hub is the peer whose bundles we wait for, or -1.
func (a *asker) hub() int {
	if hub := a.ledger.hub(); hub != a.ledger.self && a.playing() && len(a.ahead) == 0 {
		return hub
	}
	return -1
}

// dueAt is when to ask, if nothing new comes before.
func (a *asker) dueAt() time.Duration {
	l, longest := a.ledger, a.live.AskGap()
	gap := min(a.live.AnswerTime()<<min(a.rounds/4, 5), longest)
	// A status that counts an event that we lack had a longer way to come than the
	// event, so there is no use in waiting for that.
	missed := slices.ContainsFunc(l.log.Statuses, func(s *eventlog.Status) bool { return !s.Matched && len(s.Counts) > 0 })
	switch {
	case a.hub() >= 0 && a.bundled, a.hub() < 0 && a.rounds == 0 && missed:
		gap = 0
	case a.hub() >= 0:
		gap = 2*a.live.AnswerTime() + a.live.Crowd()/2
	case l.dealer.Slow() && l.log.First(nil) == nil && a.playing():
		gap = longest
	}
	return max(a.timer.After(gap), min(a.newsAt+a.live.Lull(), a.timer.After(longest+a.live.Crowd())))
}

// pick shuffles some peers, and returns at most so many.
func (a *asker) pick(peers []int, most int) []int {
	a.random.Shuffle(len(peers), func(i, j int) { peers[i], peers[j] = peers[j], peers[i] })
	return peers[:min(len(peers), most)]
}

// awaited lists the peers from which something is due.
func (a *asker) awaited() []int {
	l := a.ledger
	if a.frozen() {
		return l.others(slices.Concat(a.ahead, a.slowVoters()))
	}
	peers := slices.Concat(a.ahead, l.debtors())
	if e := l.log.First(nil); e != nil {
		peers = append(peers, l.log.WaitsFor(e)...)
	}
	for _, c := range l.log.Chains {
		if s := l.log.Status(c.Peer); s != nil && !s.Matched || len(c.Loose) > 0 {
			peers = append(peers, c.Peer)
		}
	}
	slices.Sort(peers)
	return l.others(slices.Compact(peers))
}

// slowVoters lists who is behind in closing the epoch. If that drags on, it is
// everyone, which also tells us who can be reached.
func (a *asker) slowVoters() []int {
	l, own := a.ledger, a.closer.voter.Vote
	slow := filter(l.others(l.present), func(peer int) bool {
		s := l.log.Status(peer)
		return peer == paxos.Owner(own.Promised) || s == nil || s.Promised < own.Promised || s.Accepted < own.Accepted
	})
	if len(slow) == 0 || a.now > a.clock.Frozen.After(pauseAfter) {
		return l.active
	}
	return slow
}

// offer sends a peer our status and the small events of ours that it has not
// acknowledged, in case it is we who were not heard.
func (a *asker) offer(peer int) {
	l := a.ledger
	if a.playing() {
		own, slot := l.own(), l.log.Slot(l.self)
		from := own.Final
		if s := l.log.Status(peer); s != nil && slot < len(s.Counts) {
			from = min(s.Counts[slot], len(own.Events))
		}
		for _, e := range own.Events[from:min(from+maxAsked, len(own.Events))] {
			if eventlog.Weight(&e.Event) == 1 {
				a.send([]int{peer}, e.Encoded)
			}
		}
	}
	if own := l.log.Status(l.self); own != nil {
		a.send([]int{peer}, own.Encoded)
	}
}

func (a *asker) ask(keys ...Key) {
	ask := wire.Ask{Sent: int64(a.now), Genesis: a.ledger == nil}
	if !ask.Genesis {
		a.describeHeld(&ask)
	}
	a.learnt = false
	encoded := wire.Wrap(&ask).Encode()
	for _, key := range keys {
		if key != (Key{}) && key != a.key {
			a.outbox.post(key, a.table, encoded)
		}
	}
}

func (a *asker) describeHeld(ask *wire.Ask) {
	l := a.ledger
	ask.Epoch = l.epoch
	// Waiting long may mean a fork, which the heads bring to light. We may then
	// need the other branch, so every second ask starts from before it.
	suspicious := a.rounds > 2 || !a.present()
	for _, c := range l.log.Chains {
		count := len(c.Events)
		if c.Fork != nil && a.random.IntN(2) == 0 {
			count = min(count, c.Fork[0].Seq-1)
		}
		ask.Counts = append(ask.Counts, count)
		if head := c.Head(count); suspicious {
			ask.Heads = append(ask.Heads, wire.Prefix(head.Hash[:]))
		}
	}
	for _, s := range l.log.Statuses {
		ask.Statuses = append(ask.Statuses, wire.Held{Peer: s.Author, Version: s.Version})
		for _, hash := range [][]byte{s.Value, s.Split} {
			lacking := len(hash) > 0 && a.closer.valueBy(hash) == nil
			if lacking && len(ask.Values) < maxAsked && !slices.Contains(ask.Values, wire.Hash(hash)) {
				ask.Values = append(ask.Values, wire.Hash(hash))
			}
		}
	}
}
