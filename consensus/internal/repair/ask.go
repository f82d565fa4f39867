// Package repair gets each peer what it lacks. Nothing is resent blindly: a peer that is
// waiting says what it holds, in an ask, and is answered with the rest, whoever wrote it.
// Moves also spread by gossip, and at a big table a hub passes on everything else.
package repair

import (
	"cmp"
	"slices"
	"time"

	"lanset/consensus/internal/epoch"
	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/list"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

const (
	// maxAsked peers are asked in one round, besides one relay.
	maxAsked = 4
	// askAllAfter is how long an epoch may take to close before everyone is asked, which
	// also tells us who can be reached.
	askAllAfter = 250 * time.Millisecond
	// hubWait is how long we ask only the hub, unless it has just missed a whole wave.
	hubWait = 600 * time.Millisecond
)

// Asker asks the peers that we are waiting for, once things go quiet. It serves one epoch.
type Asker struct {
	closer *epoch.Closer

	learnt   bool  // something new has come since we last asked
	ahead    []int // peers seen in a later epoch
	bypassed int   // how much more has come by other ways than from the hub

	stage          stage
	began, askedAt timing.Timer // since this stage began or the hub last had news; since we last asked
	rounds         int          // of asks at this stage
	deadline       time.Duration
}

// stage is how far the epoch has got. A change starts the wait afresh.
type stage struct {
	finals           int
	frozen, doubting bool
}

// NewAsker starts on the epoch of a closer.
func NewAsker(closer *epoch.Closer) *Asker {
	return &Asker{closer: closer, learnt: true}
}

// Learn notes that something new has come from a peer. Set passedOn if it is another's,
// and of a kind that a hub passes on. When most of that comes from elsewhere, the hub is
// not doing its work, and the next epoch will have another.
func (a *Asker) Learn(now time.Duration, from int, passedOn bool) {
	a.learnt = true
	a.closer.Live.News(now)
	switch hub := a.hub(); {
	case hub < 0 || !passedOn:
	case from == hub:
		a.bypassed, a.began.Since = max(a.bypassed-1, 0), now
	default:
		if a.bypassed++; a.bypassed > 4*len(a.closer.Ledger.Present) {
			a.closer.Live.Complain()
		}
	}
}

// NextDeadline is when Run next has something to do.
func (a *Asker) NextDeadline() time.Duration { return a.deadline }

// Run sends the asks that are due.
func (a *Asker) Run(now time.Duration) {
	l, doubted := a.closer.Ledger, a.closer.Doubted(now)
	awaited, at := a.awaited(now), stage{l.Log.Finals, a.closer.Clock.Frozen().Running, len(doubted) > 0}
	if at != a.stage || len(awaited) == 0 {
		a.stage, a.began, a.askedAt, a.rounds, a.deadline = at, timing.Timer{}, timing.Timer{}, 0, timing.Never
	}
	if len(awaited) == 0 {
		return
	}
	a.began.Start(now)
	a.askedAt.Start(now)
	if a.deadline = a.dueAt(now); now < a.deadline {
		return
	}
	asked := a.choose(now, awaited, doubted)
	a.askedAt.Since, a.ahead = now, nil
	a.rounds++
	a.deadline = a.dueAt(now)
	for _, peer := range asked {
		a.offer(peer)
	}
	a.check(now, awaited, asked)
	a.ask(now, l.Keys(asked...))
}

// check has a peer that we wait for pinged at once, so that a death holds play up for little more
// than one patience. Each peer sees to its neighbour, and the hub to all, the quietest first.
func (a *Asker) check(now time.Duration, awaited, asked []int) {
	live := a.closer.Live
	if a.closer.Reporter.Hub() == a.closer.Ledger.Self {
		quietest := slices.MinFunc(awaited, func(p, q int) int { return cmp.Compare(live.LastHeard(p), live.LastHeard(q)) })
		live.Check(now, append(asked, quietest)...)
	} else if slices.Contains(asked, live.Neighbour()) {
		live.Check(now, live.Neighbour())
	}
}

// hub is the peer whose bundles we wait for, or -1.
func (a *Asker) hub() int {
	if hub := a.closer.Reporter.Hub(); hub != a.closer.Ledger.Self && len(a.ahead) == 0 {
		return hub
	}
	return -1
}

// choose picks whom to ask in one round.
func (a *Asker) choose(now time.Duration, awaited, doubted []int) []int {
	l, hub := a.closer.Ledger, a.hub()
	switch {
	case len(doubted) > 0:
		return a.pick(doubted, maxAsked)
	case hub < 0 || a.stage.frozen && !a.closer.Led(now+hubWait):
		asked := a.pick(awaited, maxAsked)
		relays := list.Where(l.Others(l.Present), func(peer int) bool { return !slices.Contains(asked, peer) })
		return append(asked, a.pick(relays, 1)...)
	case a.stage.frozen || now < a.began.After(hubWait) && a.bypassed < len(l.Present):
		return []int{hub}
	case len(awaited) > maxAsked && a.rounds%4 > 0:
		// All who miss the hub turn to the next one, and offer it their own. So it soon has all.
		return []int{hub, l.Present[(l.Log.Slot(hub)+1)%len(l.Present)]}
	}
	return append(a.pick(awaited, 1), hub)
}

// dueAt is when to ask, if nothing new comes before.
func (a *Asker) dueAt(now time.Duration) time.Duration {
	l, live := a.closer.Ledger, a.closer.Live
	if hub := a.hub(); hub >= 0 && !a.stage.doubting {
		// All ask at much the same time, on one channel. So we wait out the longest that it
		// has lately taken to clear, up to the time of a whole wave of bundles. Only the hub's news
		// puts that off: a peer that has fallen behind gets a trickle of it from all who wait for it.
		clearing := min(2*live.Slowest(now, hub), 2*live.RoundTrip(hub)+live.Crowd()/2)
		return max(a.askedAt.Since, a.began.Since) + min(live.AnswerTime()+clearing, liveness.Patience/2)
	}
	longest := live.AskGap() + live.Crowd()/2
	gap := min(live.AnswerTime()<<min(a.rounds/4, 5), longest)
	// A status that counts an event that we lack had a longer way to come than the
	// event, so there is no use in waiting for that.
	missed := slices.ContainsFunc(l.Log.Statuses, unmatched) && a.closer.Reporter.Hub() < 0
	switch {
	case a.rounds == 0 && (missed || a.stage.doubting):
		gap = 0
	case l.Dealer.Slow() && l.Log.First(nil) == nil && !a.stage.frozen:
		gap = longest
	}
	return max(a.askedAt.After(gap), min(live.NewsAt()+live.Lull(), a.askedAt.After(longest+live.Crowd())))
}

// unmatched reports whether a status acknowledges events that we lack.
func unmatched(s *eventlog.Status) bool { return !s.Matched && s.Promised == 0 && len(s.Counts) > 0 }

// pick shuffles some peers, and returns at most so many.
func (a *Asker) pick(peers []int, most int) []int {
	a.closer.Random.Shuffle(len(peers), func(i, j int) { peers[i], peers[j] = peers[j], peers[i] })
	return peers[:min(len(peers), most)]
}

// awaited lists the peers from which something is due.
func (a *Asker) awaited(now time.Duration) []int {
	l, frozen := a.closer.Ledger, a.closer.Clock.Frozen()
	var peers []int
	if frozen.Running {
		if peers = a.closer.Awaited(now); len(peers) == 0 || now > frozen.After(askAllAfter+2*a.closer.Live.Crowd()) {
			peers = l.Active
		}
	} else {
		peers = l.Debtors()
		if e := l.Log.First(nil); e != nil {
			peers = append(peers, l.Log.WaitsFor(e)...)
		}
		for _, c := range l.Log.Chains {
			if s := l.Log.Status(c.Peer); s != nil && !s.Matched || len(c.Loose) > 0 {
				peers = append(peers, c.Peer)
			}
		}
	}
	return l.Others(slices.Compact(slices.Sorted(slices.Values(slices.Concat(peers, a.ahead)))))
}

// offer sends a peer our status and the small events of ours that it has not
// acknowledged, in case it is we who were not heard.
func (a *Asker) offer(peer int) {
	l := a.closer.Ledger
	var items [][]byte
	if a.closer.Clock.Playing() {
		own, slot := l.Own(), l.Log.Slot(l.Self)
		from := own.Final
		if s := l.Log.Status(peer); s != nil && slot < len(s.Counts) {
			from = min(s.Counts[slot], len(own.Events))
		}
		for _, e := range own.Events[from:min(from+maxAsked, len(own.Events))] {
			if eventlog.Weight(&e.Event) == 1 {
				items = append(items, e.Encoded)
			}
		}
	}
	if own := l.Log.Status(l.Self); own != nil {
		items = append(items, own.Encoded)
	}
	a.closer.Send([]int{peer}, items...)
}

// ask tells some peers what we hold.
func (a *Asker) ask(now time.Duration, to []wire.Key) {
	l := a.closer.Ledger
	ask := wire.Ask{Sent: int64(now), Epoch: l.Epoch, Genesis: l.Machine == nil}
	// Waiting long may mean a fork, which the heads bring to light. We may then
	// need the other branch, so every second ask starts from before it.
	suspicious := a.rounds > 2 || l.Own() == nil
	for _, c := range l.Log.Chains {
		count := len(c.Events)
		if c.Fork != nil && a.closer.Random.IntN(2) == 0 {
			count = min(count, c.Fork[0].Seq-1)
		}
		ask.Counts = append(ask.Counts, count)
		if head := c.Head(count); suspicious {
			ask.Heads = append(ask.Heads, wire.Prefix(head.Hash[:]))
		}
	}
	for _, s := range l.Log.Statuses {
		ask.Statuses = append(ask.Statuses, wire.Held{Peer: s.Author, Version: s.Version})
		for _, hash := range [][]byte{s.Value, s.Split} {
			lacking := len(hash) > 0 && a.closer.Value(hash) == nil
			if lacking && len(ask.Values) < maxAsked && !slices.Contains(ask.Values, wire.Hash(hash)) {
				ask.Values = append(ask.Values, wire.Hash(hash))
			}
		}
	}
	a.learnt = false
	a.closer.Outbox.Send(to, wire.Wrap(&ask).Encode())
}
