package consensus

import (
	"fmt"
	"slices"
	"time"

	"lanset/consensus/internal/deal"
	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// What leaves no evidence takes two witnesses, so that one cheat can have nobody
// named. A promise lists whom its author saw at fault, and a value may blame only
// those.

// idleEpochs is for how many whole epochs a peer may owe one part of a deal. It
// catches one that closes each epoch before anybody's patience can run out.
const idleEpochs = 3

// blamed returns what we would send a peer away for, or 0.
func (w *witness) blamed(peer int) wire.Offence {
	switch {
	case slices.Contains(w.backdaters, peer):
		return wire.Backdating
	case w.ledger.idle[peer] >= idleEpochs:
		return wire.Withholding
	}
	return w.live.Blamed(peer)
}

// testify puts what we have seen into our first promise.
func (w *witness) testify() {
	l := w.ledger
	if l.protocol < 2 || !w.playing() {
		return
	}
	overdue := w.live.Overdue(w.now, l.eventWait(), l.dealWait())
	for _, peer := range overdue.For {
		w.accuse(peer, overdue.Offence)
	}
	for _, chain := range l.log.Chains {
		w.presentAt[chain.Peer] = w.now
		w.accuse(chain.Peer, w.blamed(chain.Peer))
		w.accuse(chain.Peer, w.refusing(chain))
	}
}

// refusing returns why we have long refused to acknowledge a chain's next event.
func (w *witness) refusing(chain *eventlog.Chain) wire.Offence {
	if chain.Acked == len(chain.Events) {
		return 0
	}
	switch e := chain.Events[chain.Acked]; {
	case w.now < e.Arrived+w.live.Nearly():
	case w.badClock(chain, e):
		return wire.BadClock
	case len(chain.Events)-chain.Acked > maxUnacked || eventlog.Weight(&e.Event) > 1:
		return wire.Flooding
	}
	return 0
}

// accuse puts a blame into our status. One that is proved replaces any other.
func (w *witness) accuse(peer int, offence wire.Offence) {
	more := &w.reporter.next.More
	if offence == 0 || !w.present() || peer == w.ledger.self || offence != wire.Backdating && blames(more.Blames, peer) {
		return
	}
	more.Blames = append(filter(more.Blames, func(b wire.Blame) bool { return b.Peer != peer }), wire.Blame{Peer: peer, Offence: offence})
	w.reporter.change(false)
}

func blames(list []wire.Blame, peer int) bool {
	return slices.ContainsFunc(list, func(b wire.Blame) bool { return b.Peer == peer })
}

// seconded reports whether one of a value's promises blames a peer.
func (v *value) seconded(peer int) bool {
	return slices.ContainsFunc(v.promises, func(s *eventlog.Status) bool { return blames(s.More.Blames, peer) })
}

// countIdle notes, as an epoch begins, who has owed the same part of a deal all
// through the last one.
func (l *ledger) countIdle() {
	progress, idle := l.dealer.Progress(), map[int]int{}
	for _, peer := range l.dealer.Owing() {
		idle[peer] = 0
		if epochs, owed := l.idle[peer]; owed && l.protocol >= 2 && !l.dealt[peer] && progress == l.progress {
			idle[peer] = epochs + 1
		}
	}
	l.idle, l.progress = idle, progress
	clear(l.dealt)
}

// reroll says why a roll was discarded, and on whose word.
func (l *ledger) reroll(v *value, peer int) Note {
	why := "did not reveal in time"
	switch {
	case l.protocol < 2 || blames(v.Blames, peer):
	case l.roster[peer].Status == game.Left:
		why = "left before its reveal was final"
	case v.More.Proposer == peer:
		why = "called itself away before its reveal was final"
	default:
		why = fmt.Sprintf("was called away by %.24q before its reveal was final", l.roster[v.More.Proposer].Name)
	}
	return Note{peer, why + deal.Rerolled}
}

// play applies a move, and keeps track of who could last have taken a claim's deal away.
func (l *ledger) play(move game.Move) {
	foreseer, foresees := l.machine.(game.Foreseer)
	open := foresees && foreseer.Open()
	l.machine.Apply(move)
	if open && len(move.Body) > 0 && (!foreseer.Open() || l.machine.Race() != l.race) {
		l.crosser = move.Peer
	}
}

// noteExposed follows a reveal for which no deal is due. Once one peer could know the
// roll, which will be discarded, it names who crossed the claim.
func (l *ledger) noteExposed() []Note {
	crosser := l.crosser
	if crosser < 0 || len(l.dealer.Exposed()) < len(l.present)-1 {
		return nil
	}
	l.crosser = -1
	return []Note{{crosser, "made a move that crossed a claim, so the cards to come were shuffled afresh"}}
}

// lateAfter is later than an honest move arrives from the latest screen, but for a bad link.
const lateAfter = 1500 * time.Millisecond

// late returns a remark on a move that has overtaken another long after its stamp,
// or nil. A copy of a rival's claim looks like that, and so does a slow link.
func (p *local) late(e *eventlog.Event) *wire.Late {
	// A move that waited for this epoch is not late, nor is one that our clock jumped past.
	l, by := p.ledger, e.Arrived-max(p.clock.Reaches(e.Time)+p.clock.Jumped, p.began)
	overtaken := func(rival *eventlog.Event) bool {
		return rival.IsMove() && rival.Author != e.Author && rival.Arrived < e.Arrived && e.Time.Before(rival.Time)
	}
	if l.protocol < 2 || !e.IsMove() || e.Time.Race != p.clock.Race || by < lateAfter || !l.pending(overtaken) {
		return nil
	}
	return &wire.Late{Peer: e.Author, Seq: e.Seq, Millis: int(min(by, time.Hour).Milliseconds())}
}

// remark is the first witness's word on a late move.
type remark struct {
	witness, millis int
	told            bool
}

// hear takes a final remark, and tells of the late move at its second witness.
func (l *ledger) hear(witness int, late *wire.Late) []Note {
	move := [2]int{late.Peer, late.Seq}
	first, known := l.remarks[move]
	if !known {
		l.remarks[move] = remark{witness: witness, millis: late.Millis}
	}
	if !known || first.told || first.witness == witness || l.log.Of(late.Peer) == nil {
		return nil
	}
	l.remarks[move] = remark{told: true}
	return []Note{{late.Peer, fmt.Sprintf("made a move that arrived %.1f s after its stamp", float64(min(first.millis, late.Millis))/1000)}}
}
