package ledger

import (
	"bytes"
	"errors"
	"slices"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/list"
	"lanset/consensus/internal/paxos"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// Value is a way to close the epoch. It is a function of the signed messages that it
// carries: promises, membership requests and at most one proof. So anyone can check it at
// once, and all that its proposer can do is to leave one of those out.
type Value struct {
	wire.Value
	Item wire.Item
	Hash wire.Hash

	Culprit int   // the peer that its proof convicts whatever the cut holds, or -1
	HeldUp  []int // those who promised, and whom most of the others would do without

	paused   bool // the clocks had stopped
	promises []*eventlog.Status
	requests []*Request
	proofs   []*Proof
}

// Is reports whether a status that names a value by some bytes names this one.
func (v *Value) Is(hash []byte) bool { return bytes.Equal(v.Hash[:], hash) }

// Promise returns a peer's promise, or nil if the value does not carry it.
func (v *Value) Promise(peer int) *eventlog.Status {
	return list.Find(v.promises, func(s *eventlog.Status) bool { return s.Author == peer })
}

// Request returns a peer's membership request, or nil if the value does not carry one.
func (v *Value) Request(key wire.Key) *Request {
	return list.Find(v.requests, func(q *Request) bool { return q.Key == key })
}

// OpenValue checks all that can be checked of a value without its events.
func (l *Ledger) OpenValue(item wire.Item) (*Value, error) {
	v := &Value{Item: item, Hash: item.Hash(l.ID), Culprit: -1}
	if err := item.Open(&v.Value); err != nil {
		return nil, err
	}
	if v.Epoch != l.Epoch || len(v.Cut) != len(l.Present) {
		return nil, errors.New("it is for another epoch")
	}
	if err := errors.Join(l.openRequests(v), l.openProofs(v), l.openPromises(v)); err != nil {
		return nil, err
	}
	switch {
	case v.More.Protocol == 0 && l.Old():
		return v, l.checkOld(v)
	case v.More.Protocol != wire.Protocol || len(v.Blames)+len(v.Fork) > 0 || !l.signedByProposer(v):
		return nil, errors.New("its proposer has not signed it under this protocol")
	case v.Split:
		return v, l.checkSplit(v)
	}
	return v, l.derive(v)
}

func (l *Ledger) signedByProposer(v *Value) bool {
	return l.IsActive(v.More.Proposer) && v.SignedBy(l.Roster[v.More.Proposer].Key, l.ID)
}

func (l *Ledger) openPromises(v *Value) error {
	for _, item := range v.More.Promises {
		s, err := l.OpenStatus(item)
		if err != nil || s.Promised == 0 || !l.IsVoter(s.Author) || v.Promise(s.Author) != nil || !l.Signed(s) {
			return errors.New("one of its promises is forged, or counted twice")
		}
		v.promises = append(v.promises, s)
	}
	return nil
}

// checkSplit takes the word of those who carry on, since every one of them signs it.
func (l *Ledger) checkSplit(v *Value) error {
	stayers := list.Where(l.Active, func(peer int) bool { return slices.Contains(v.Present, peer) })
	if len(stayers) == 0 || len(stayers) < len(v.Present) || len(v.promises)+len(v.Blames) > 0 {
		return errors.New("it is no way to carry on")
	}
	return nil
}

// derive works out from a value's promises what the next epoch starts with.
func (l *Ledger) derive(v *Value) error {
	holders := holders(l.Present, v.promises, v.Culprit)
	own := v.Promise(v.More.Proposer)
	if !l.Majority(len(v.promises)) || !slices.Contains(holders, own) {
		return errors.New("its proposer had no right to make it")
	}
	for slot, count := range Cut(l.Present, v.promises, v.Culprit) {
		if v.Cut[slot].Count != count {
			return errors.New("its cut is not the one that its promises give")
		}
	}

	// The witnesses have watched the whole epoch. It takes two of them to do anything to
	// a peer, so one cheat cannot. To give up a sealed deck takes them all.
	witnesses := list.Where(holders, func(s *eventlog.Status) bool { return !s.More.Lost })
	most := func(says func(*eventlog.Status) bool) bool {
		count := len(list.Where(witnesses, says))
		return count > 1 && paxos.Majority(count, len(witnesses))
	}
	carriers := len(list.Where(witnesses, func(s *eventlog.Status) bool { return s.Carry }))
	v.Present, v.Retire = nil, nil
	for _, peer := range l.Voters {
		q := v.Request(l.Roster[peer].Key)
		unwanted := most(func(s *eventlog.Status) bool { return slices.Contains(s.More.Without, peer) })
		retired := most(func(s *eventlog.Status) bool { return slices.Contains(s.More.Retire, peer) })
		switch {
		case q != nil && q.Leave, peer == v.Culprit:
		case v.Promise(peer) == nil:
			if retired && !l.IsPresent(peer) && (carriers == 0 || carriers == len(witnesses)) {
				v.Retire = append(v.Retire, peer)
			}
		case unwanted && l.Majority(len(v.promises)-len(v.HeldUp)-1):
			v.HeldUp = append(v.HeldUp, peer)
		default:
			v.Present = append(v.Present, peer)
		}
	}
	v.Time, v.paused = medianTime(witnesses, own.More.Time())
	return nil
}

// holders returns the promises that say what their authors hold: those of present peers.
func holders(present []int, promises []*eventlog.Status, culprit int) []*eventlog.Status {
	return list.Where(promises, func(s *eventlog.Status) bool {
		return len(s.Counts) == len(present) && s.Author != culprit && slices.Contains(present, s.Author)
	})
}

// Cut returns how many events of each present peer an epoch ends with: as many as any
// promise counts. Every honest promise counts all that is final anywhere, so none is lost.
//
// Where two others can speak for a chain, its author's own count is left aside, so a wild
// event gets in only if another peer found it sound. Of a proven cheat's chain, only what
// all the others count gets in.
func Cut(present []int, promises []*eventlog.Status, culprit int) (cut []int) {
	holders := holders(present, promises, culprit)
	for slot, author := range present {
		var counts []int
		for _, s := range holders {
			if s.Author != author || len(holders) <= 2 {
				counts = append(counts, s.Counts[slot])
			}
		}
		if author == culprit {
			cut = append(cut, slices.Min(counts))
		} else {
			cut = append(cut, slices.Max(counts))
		}
	}
	return cut
}

// medianTime is the middle one of some promises' clocks, which no single cheat can move.
// The proposer read its own last, so that may bring the time forward by up to MaxAhead.
func medianTime(promises []*eventlog.Status, proposers wire.Time) (t wire.Time, paused bool) {
	if len(promises) == 0 {
		return wire.Time{}, true
	}
	slices.SortStableFunc(promises, func(a, b *eventlog.Status) int { return a.More.Time().Compare(b.More.Time()) })
	median := promises[(len(promises)-1)/2].More
	t = median.Time()
	if !median.Stopped && proposers.Race == t.Race {
		t.Tick += min(max(proposers.Tick-t.Tick, 0), MaxAhead.Microseconds())
	}
	return t, median.Stopped
}

// trims reports whether a value may leave out events of a peer that promised.
func (l *Ledger) trims(v *Value) bool {
	return slices.ContainsFunc(v.promises, func(s *eventlog.Status) bool {
		slot := l.Log.Slot(s.Author)
		return slot >= 0 && (len(s.Counts) != len(v.Cut) || s.Counts[slot] > v.Cut[slot].Count)
	})
}

// Request is a signed request to join, come back or leave. It is granted by being put
// into the value that closes the epoch.
type Request struct {
	wire.MemberRequest
	Item wire.Item
}

// OpenRequest checks a membership request.
func (l *Ledger) OpenRequest(item wire.Item) (Request, error) {
	q := Request{Item: item}
	if err := item.Open(&q.MemberRequest); err != nil {
		return q, err
	}
	switch peer := l.Find(q.Key); {
	case q.Epoch != l.Epoch:
		return q, errors.New("a membership request is for another epoch")
	case peer >= 0 && l.Roster[peer].Status == game.Out, q.Leave && !l.IsActive(peer):
		return q, errors.New("a membership request is from a peer that may not make it")
	case !item.SignedBy(q.Key, item.Hash(l.ID)):
		return q, errors.New("a membership request has a bad signature")
	}
	return q, nil
}

func (l *Ledger) openRequests(v *Value) error {
	active, known := len(l.Active), len(l.Roster)
	for _, item := range v.Requests {
		q, err := l.OpenRequest(item)
		if err != nil {
			return err
		}
		if v.Request(q.Key) != nil {
			return errors.New("a peer has two membership requests")
		}
		peer := l.Find(q.Key)
		if peer < 0 {
			known++
		}
		if !l.IsActive(peer) {
			active++
		}
		v.requests = append(v.requests, &q)
	}
	if active > wire.MaxActive || known > wire.MaxPeers {
		return errors.New("it admits too many peers")
	}
	return nil
}
