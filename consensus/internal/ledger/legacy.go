package ledger

import (
	"errors"
	"slices"
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/list"
	"lanset/consensus/internal/wire"
)

// This file replays the epochs of protocols 1 and 2, in stored files. Nobody plays in one:
// a resumed table closes it at once, and the first value made for that switches it over.

// Old reports whether this epoch is of an earlier protocol.
func (l *Ledger) Old() bool { return l.Protocol < wire.Protocol }

// first reports whether it is of protocol 1.
func (l *Ledger) first() bool { return l.Protocol == 1 }

// reopen carries the race into a new epoch. Protocol 1 began it afresh.
func (l *Ledger) reopen() {
	l.opened = map[int]time.Duration{l.Race: l.Opened()}
	if l.first() {
		l.opened[l.Race], l.reached = l.At, wire.Time{}
	}
}

// Origin tells this epoch from another of the same number, should two values ever
// have been decided. Protocol 1 had none.
func (l *Ledger) Origin() []byte {
	if l.first() {
		return nil
	}
	return l.hashes[0][:wire.OriginSize]
}

// checkOld checks a value that names its own roster and cut.
func (l *Ledger) checkOld(v *Value) error {
	if !l.first() && !l.signedByProposer(v) {
		return errors.New("its proposer has not signed it")
	}
	if v.Split {
		return l.checkSplit(v)
	}
	kept := list.Where(l.Voters, func(peer int) bool { return slices.Contains(v.Present, peer) })
	accounted := len(list.Where(l.Voters, func(peer int) bool {
		q := v.Request(l.Roster[peer].Key)
		return q != nil && q.Leave || peer == v.Culprit || slices.Contains(kept, peer)
	}))
	enough := l.Majority(accounted) || l.first() && 2*accounted == len(l.Voters)
	blamesStranger := slices.ContainsFunc(v.Blames, func(b wire.Blame) bool { return !l.IsPresent(b.Peer) })
	if !enough || len(kept) < len(v.Present) || blamesStranger || slices.ContainsFunc(v.Retire, l.IsPresent) {
		return errors.New("it sends away, or keeps, peers that it may not")
	}
	if l.first() {
		return nil
	}
	return l.checkOldPromises(v)
}

// checkOldPromises holds a value of protocol 2 against the promises of the other peers.
func (l *Ledger) checkOldPromises(v *Value) error {
	proposer := v.More.Proposer
	var blames []wire.Blame
	for _, s := range v.promises {
		blames = append(blames, s.More.Blames...)
	}
	sound := l.IsPresent(proposer) && v.Promise(proposer) == nil && l.Majority(len(v.promises)+1)
	for _, peer := range v.Present {
		sound = sound && (peer == proposer || v.Promise(peer) != nil)
	}
	for _, blame := range v.Blames {
		sound = sound && slices.ContainsFunc(blames, func(b wire.Blame) bool { return b.Peer == blame.Peer })
	}
	for slot, author := range l.Present {
		// The cut had to reach what every promise counts, unless the author was a cheat.
		counters := list.Where(v.promises, func(s *eventlog.Status) bool {
			return len(s.Counts) == len(l.Present) && (s.Author != author || len(l.Present) > 2)
		})
		reached := func(s *eventlog.Status) bool { return s.Counts[slot] <= v.Cut[slot].Count }
		cheat := author == v.Culprit || slices.Contains(blames, wire.Blame{Peer: author, Offence: wire.Backdating})
		sound = sound && (cheat || counters == nil || slices.ContainsFunc(counters, reached))
	}
	if !sound {
		return errors.New("its promises do not bear it out")
	}
	return nil
}

func oldBlames(v *Value) (notes []Note) {
	for _, blame := range v.Blames {
		notes = append(notes, Note{Peer: blame.Peer, Text: "was sent away" + [...]string{
			": its clock cannot be right", " for flooding the table", " for withholding its part of a deal",
			" for holding up the table", " for backdating a move",
		}[blame.Offence-1]})
	}
	return notes
}
