package ledger

import (
	"fmt"
	"time"

	"lanset/consensus/internal/deal"
	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// Only signed evidence makes a peer a cheat. What a bad link could explain as well, such
// as a new roll or a late move, is put on record as a plain fact.

const (
	// quietFacts about one peer stay off the screens.
	quietFacts = 2
	// idleEpochs is for how many whole epochs a peer may owe one part of a deal. It
	// catches one that closes each epoch before anybody's patience can run out.
	idleEpochs = 3
)

// record is what the ledger remembers of the peers' conduct.
type record struct {
	facts map[int]int // how many there have been about each peer

	// These last for one epoch.
	cheats   []int             // whom the dealer has proved to be
	remarks  map[[2]int]remark // by the late move's author and seq
	mover    int               // who last closed or changed the board since a deal, or -1
	idle     map[int]int       // for how many whole epochs each peer has owed its part
	dealt    map[int]bool      // who has written a part
	progress deal.Progress     // when the epoch began
}

// beginRecord also counts who has owed the same part of a deal all through the last epoch.
func (l *Ledger) beginRecord() {
	last := l.record
	l.record = record{
		facts: last.facts, remarks: map[[2]int]remark{}, mover: -1,
		idle: map[int]int{}, dealt: map[int]bool{}, progress: l.Dealer.Progress(),
	}
	for _, peer := range l.Dealer.Owing() {
		l.record.idle[peer] = 0
		if epochs, owed := last.idle[peer]; owed && !last.dealt[peer] && last.progress == l.record.progress {
			l.record.idle[peer] = epochs + 1
		}
	}
}

// Idle reports whether a peer has owed one part of a deal for epoch after epoch.
func (l *Ledger) Idle(peer int) bool { return l.record.idle[peer] >= idleEpochs }

// fact is a note that is shown only if its peer keeps giving cause for one.
func (l *Ledger) fact(peer int, text string) Note {
	l.record.facts[peer]++
	return Note{peer, text, l.record.facts[peer] <= quietFacts}
}

// reroll says whose link was missing from a roll. If the value lacks that peer's promise,
// the note names the proposer too, which may have left it out.
func (l *Ledger) reroll(v *Value, peer int) Note {
	why := "did not reveal in time"
	switch {
	case l.Roster[peer].Status == game.Left:
		why = "left before its reveal was final"
	case l.Roster[peer].Status == game.Out:
		why = "was put out before its reveal was final"
	case v.Promise(peer) == nil && len(v.promises) > 0:
		why = fmt.Sprintf("was called away by %.24q before its reveal was final", l.Roster[v.More.Proposer].Name)
	}
	return l.fact(peer, why+", so the deal was rolled again")
}

// play applies a move, and keeps track of who could last have taken a claim's deal away:
// one who closed or changed the board, or else the claimant itself.
func (l *Ledger) play(move game.Move) {
	foreseer, foresees := l.Machine.(game.Foreseer)
	open := foresees && len(move.Body) > 0 && foreseer.Open()
	claims := open && foreseer.WouldDeal(move)
	l.Machine.Apply(move)
	if claims || open && (!foreseer.Open() || l.Machine.Race() != l.Race) {
		l.record.mover = move.Peer
	} else if len(move.Body) == 0 && foresees && foreseer.Open() {
		l.record.mover = -1
	}
}

// applyDeal gives the dealer an event. A reveal for which no deal is due spoils the roll.
// Once one peer could know that roll, a note says whose move it followed.
func (l *Ledger) applyDeal(e *eventlog.Event) (notes []Note) {
	r, before := &l.record, len(l.Dealer.Exposed())
	if fault := l.Dealer.Apply(e.Author, e.Body); fault != nil {
		notes, r.cheats = []Note{{Peer: fault.Peer, Text: fault.Reason}}, append(r.cheats, fault.Peer)
	}
	r.dealt[e.Author] = true
	if exposed := len(l.Dealer.Exposed()); exposed > before && exposed >= len(l.Present)-1 && r.mover >= 0 {
		notes = append(notes, l.fact(r.mover, "made a move that crossed a claim, so the cards to come were shuffled afresh"))
		r.mover = -1
	}
	return notes
}

// remark is the first witness's word on a late move.
type remark struct {
	witness, millis int
	told            bool
}

// hear takes a final remark, and tells of the late move at its second witness.
func (l *Ledger) hear(witness int, late *wire.Late) []Note {
	move := [2]int{late.Peer, late.Seq}
	first, known := l.record.remarks[move]
	if !known {
		l.record.remarks[move] = remark{witness: witness, millis: late.Millis}
	}
	if !known || first.told || first.witness == witness || !l.IsPresent(late.Peer) {
		return nil
	}
	l.record.remarks[move] = remark{told: true}
	by := time.Duration(min(first.millis, late.Millis)) * time.Millisecond
	note := l.fact(late.Peer, fmt.Sprintf("made a move that arrived %.1f s after its stamp", by.Seconds()))
	note.Quiet = note.Quiet && by < liveness.Patience
	return []Note{note}
}
