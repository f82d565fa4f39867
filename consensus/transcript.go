package consensus

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"slices"
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/ledger"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// A transcript is a line with its table's protocol, the genesis, each closed epoch's
// events in their final order followed by its decision, and the signature of the peer
// that saved it.
const transcriptFamily = "lanset transcript "

func transcriptLine(protocol int) []byte {
	return fmt.Appendf(nil, "%s%d\n", transcriptFamily, protocol)
}

// Transcript writes all that the closed epochs prove. It holds no secret.
func (r *Replica) Transcript(w io.Writer, saved time.Time) error {
	tail, err := r.TranscriptAfter(Mark{}, saved)
	if err == nil {
		_, err = w.Write(tail.Data)
	}
	return err
}

// Mark says how much of the table a saved transcript holds. The zero Mark is nothing.
type Mark struct {
	protocol int
	epochs   uint64
	size     int64       // without the signature
	digest   hash.Cloner // of that much
}

// Tail is the end of a transcript, from an offset on.
type Tail struct {
	At   int64
	Data []byte
	Mark Mark // of the transcript with this end
}

// TranscriptAfter returns what to write over the end of a saved transcript to bring it up
// to date. The work is that of the new epochs alone.
func (r *Replica) TranscriptAfter(mark Mark, saved time.Time) (Tail, error) {
	l := r.ledger
	if l.Epoch == 0 {
		return Tail{}, errors.New("nothing has been decided at this table yet")
	}
	var data []byte
	if mark.protocol != l.Protocol {
		mark = Mark{digest: sha256.New().(hash.Cloner)}
		data = append(transcriptLine(l.Protocol), l.Genesis.Encode()...)
	}
	for number := mark.epochs; number < l.Epoch; number++ {
		log, decision, err := r.archive.Load(number)
		if err != nil {
			return Tail{}, err
		}
		for _, e := range log.Ordered() {
			data = append(data, e.Encoded...)
		}
		data = append(data, decision...)
	}
	digest, _ := mark.digest.Clone() // SHA-256 always can
	digest.Write(data)
	signature := wire.Signature{Keeper: r.key, Saved: saved.Unix(), Digest: wire.Hash(digest.Sum(nil))}
	next := Mark{l.Protocol, l.Epoch, mark.size + int64(len(data)), digest}
	return Tail{mark.size, append(data, wire.Sign(&signature, l.ID, r.private).Encode()...), next}, nil
}

// Verify checks a transcript offline, by playing it: every signature, chain,
// decision and proof, the order, and the state hashes that the peers signed. It
// calls onStep, if given one, after each step. An error names the first fault.
func Verify(transcript []byte, newGame game.Factory, onStep func(Step)) (Summary, error) {
	rest, ok := transcript, false
	for protocol := 1; protocol <= Protocol && !ok; protocol++ {
		rest, ok = bytes.CutPrefix(transcript, transcriptLine(protocol))
	}
	if !ok {
		if bytes.HasPrefix(transcript, []byte(transcriptFamily)) && len(transcript) > len(transcriptFamily)+1 {
			return Summary{}, errors.New("the transcript is of a version that this lanset does not know: upgrade to read it")
		}
		return Summary{}, errors.New("this is not a lanset transcript")
	}
	v := verifier{ledger: ledger.New(ledger.Config{Game: newGame, OnStep: onStep})}
	for len(rest) > 0 {
		offset := len(transcript) - len(rest)
		item, after, err := wire.Next(rest)
		switch {
		case err != nil:
			return Summary{}, fmt.Errorf("byte %d: the record there is damaged or cut short", offset)
		case item.Kind == wire.KindSignature && v.ledger.Machine != nil:
			return v.signature(item, transcript[:offset], transcript[offset:])
		}
		if err := v.take(item); err != nil {
			return Summary{}, fmt.Errorf("byte %d: %w", offset, err)
		}
		rest = after
	}
	return Summary{}, errors.New("the transcript is cut short: it is not signed")
}

type verifier struct {
	ledger *ledger.Ledger
	listed []*eventlog.Event // the open epoch's, in the order of the file
}

func (v *verifier) take(item wire.Item) (err error) {
	if v.ledger.Machine == nil {
		if err := v.ledger.Found(item); err != nil {
			return fmt.Errorf("the table's opening: %w", err)
		}
		return nil
	}
	epoch := v.ledger.Epoch
	if item.Kind == wire.KindEvent {
		err = v.event(item)
	} else {
		err = v.decision(item)
	}
	if err != nil {
		return fmt.Errorf("epoch %d: %w", epoch, err)
	}
	return nil
}

func (v *verifier) event(item wire.Item) error {
	l := v.ledger
	e, err := eventlog.OpenEvent(item, l.ID)
	if err != nil {
		return errors.New("an event is malformed")
	}
	c := l.Log.Of(e.Author)
	switch {
	case e.Epoch != l.Epoch || c == nil:
		return fmt.Errorf("an event by peer %d does not belong to it", e.Author)
	case !item.SignedBy(c.Key, e.Hash):
		return fmt.Errorf("%s has a bad signature", v.describe(e))
	case !c.Continues(e):
		return fmt.Errorf("%s does not follow its author's previous event", v.describe(e))
	}
	c.Add(e)
	v.listed = append(v.listed, e)
	return nil
}

func (v *verifier) describe(e *eventlog.Event) string {
	return fmt.Sprintf("event %d by %q", e.Seq, v.ledger.Roster[e.Author].Name)
}

func (v *verifier) decision(item wire.Item) error {
	l := v.ledger
	d, err := l.OpenDecision(item)
	if err != nil {
		return fmt.Errorf("its decision is not valid: %w", err)
	}
	for slot, c := range l.Log.Chains {
		if c.Head(len(c.Events)) != d.Value.Cut[slot] {
			return fmt.Errorf("the events by %q are not those that were decided", l.Roster[c.Peer].Name)
		}
	}
	for i, e := range l.Log.Trim(d.Value.Cut).Ordered() {
		if e != v.listed[i] {
			return fmt.Errorf("%s is out of order", v.describe(v.listed[i]))
		}
	}
	v.listed = nil
	if err := l.Close(d.Value); err != nil {
		return errors.New("playing its events does not lead to the state that the peers signed")
	}
	return l.Broken
}

func (v *verifier) signature(item wire.Item, before, encoded []byte) (Summary, error) {
	l := v.ledger
	var signature wire.Signature
	whole := item.Open(&signature) == nil && slices.Equal(item.Encode(), encoded)
	switch {
	case len(v.listed) > 0:
		return Summary{}, fmt.Errorf("epoch %d has events but no decision", l.Epoch)
	case !whole || !item.SignedBy(signature.Keeper, item.Hash(l.ID)):
		return Summary{}, fmt.Errorf("byte %d: the signature is damaged, or something follows it", len(before))
	case signature.Digest != sha256.Sum256(before):
		return Summary{}, errors.New("the signature does not match: the file was changed after it was saved")
	}
	return Summary{
		ID: l.ID, Name: l.Name, Saved: time.Unix(signature.Saved, 0),
		Keeper: l.Find(signature.Keeper), KeeperKey: signature.Keeper,
		Protocol: l.Protocol, Steps: l.Step, Epochs: int(l.Epoch), Finished: l.Machine.Finished(),
	}, nil
}
