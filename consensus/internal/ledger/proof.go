package ledger

import (
	"bytes"
	"errors"
	"slices"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/wire"
)

const falseState = "was ejected for signing a false state hash"

// Proof is what a peer has signed against itself. It ejects the peer once a value that
// carries it is decided.
type Proof struct {
	Peer  int
	Items []wire.Item
	// State is set if the proof is one status. Whether its hash is false is known only
	// to those who have applied its step.
	State *eventlog.Status

	text string
}

// OpenProof checks that one peer signed some items that no honest peer would have: two
// versions of an event, two statuses whose votes contradict each other, a status and a
// later event that is stamped before it, or a status alone.
func (l *Ledger) OpenProof(items ...wire.Item) (*Proof, error) {
	none := errors.New("its proof against a peer is forged, or proves nothing")
	var (
		events   []wire.Event
		statuses []*eventlog.Status
		authors  []int
	)
	for _, item := range items {
		var e wire.Event
		if s, _ := l.OpenStatus(item); s != nil {
			statuses, e.Author = append(statuses, s), s.Author
		} else if item.Open(&e) == nil {
			events = append(events, e)
		} else {
			return nil, none
		}
		if e.Author >= len(l.Roster) || !item.SignedBy(l.Roster[e.Author].Key, item.Hash(l.ID)) {
			return nil, none
		}
		authors = append(authors, e.Author)
	}
	p := &Proof{Peer: authors[0], Items: items}
	switch {
	case len(items) == 1 && len(statuses) == 1 && l.ofEpoch(statuses[0]):
		p.State, p.text = statuses[0], falseState
	case len(items) != 2 || authors[1] != p.Peer || bytes.Equal(items[0].Body, items[1].Body):
	case len(events) == 2 && events[0].Epoch == events[1].Epoch && events[0].Seq == events[1].Seq:
		p.text = "was ejected for signing two versions of one event"
	case len(statuses) == 2 && Contradict(statuses[0], statuses[1]):
		p.text = "was ejected for casting votes that contradict each other"
	case len(events) == 1 && l.Betrays(&events[0], statuses[0]):
		p.text = "was ejected for backdating a move"
	}
	if p.text == "" {
		return nil, none
	}
	return p, nil
}

// Contradict reports whether no honest peer could have signed two statuses: a vote
// never goes back, and a ballot has one value.
func Contradict(a, b *eventlog.Status) bool {
	if a.Version > b.Version {
		a, b = b, a
	}
	if a.Author != b.Author || a.Epoch != b.Epoch || !bytes.Equal(a.More.Origin, b.More.Origin) {
		return false
	}
	twoValues := a.Accepted == b.Accepted && !bytes.Equal(a.Value, b.Value)
	return b.Promised < a.Promised || b.Accepted < a.Accepted || twoValues
}

// Betrays reports whether an event of this epoch breaks the duty that finality rests on:
// its author wrote it after a status, and stamped it no later than that status's time.
func (l *Ledger) Betrays(e *wire.Event, s *eventlog.Status) bool {
	slot := l.Log.Slot(s.Author)
	acknowledges := l.ofEpoch(s) && s.Promised == 0 && slot >= 0 && slot < len(s.Counts)
	return acknowledges && e.Epoch == s.Epoch && e.Seq > s.Counts[slot] && !s.More.Time().Before(e.Time)
}

func (l *Ledger) openProofs(v *Value) error {
	for _, items := range [][]wire.Item{v.More.Proof, v.Fork} {
		if len(items) == 0 {
			continue
		}
		proof, err := l.OpenProof(items...)
		if err != nil {
			return err
		}
		if v.proofs = append(v.proofs, proof); proof.State == nil {
			v.Culprit = proof.Peer
		}
	}
	return nil
}

// convict names those whom a value proves to be cheats, once its cut is applied. A
// false hash in the value convicts its proposer, if a promise bears out ours.
func (l *Ledger) convict(v *Value) (notes []Note, err error) {
	if hash, ok := l.hashAt(v.Step); !ok || hash != v.State {
		if !slices.ContainsFunc(v.promises, func(s *eventlog.Status) bool { return s.Step <= l.Step && !l.Differs(s) }) {
			return nil, ErrDiverged
		}
		notes = append(notes, Note{Peer: v.More.Proposer, Text: falseState})
	}
	for _, proof := range v.proofs {
		if proof.State == nil || l.Differs(proof.State) {
			notes = append(notes, Note{Peer: proof.Peer, Text: proof.text})
		}
	}
	return slices.Compact(notes), nil
}
