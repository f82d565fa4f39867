package consensus

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"lanset/consensus/internal/eventlog"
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
	if len(r.archive.entries) == 0 {
		return errors.New("nothing has been decided at this table yet")
	}
	digest := sha256.New()
	// A bufio.Writer keeps its first error for Flush.
	out := bufio.NewWriter(io.MultiWriter(w, digest))
	write := func(data []byte) { _, _ = out.Write(data) }
	write(transcriptLine(r.ledger.protocol))
	write(r.ledger.genesis.Encode())
	for number := range r.ledger.epoch {
		epoch, err := r.archive.load(number)
		if err != nil {
			return err
		}
		for _, e := range epoch.log.Trim(epoch.cut).Drain() {
			write(e.Encoded)
		}
		write(epoch.decision)
	}
	if err := out.Flush(); err != nil {
		return err
	}
	signature := wire.Signature{Keeper: r.key, Saved: saved.Unix(), Digest: wire.Hash(digest.Sum(nil))}
	_, err := w.Write(wire.Sign(&signature, r.ledger.id, r.private).Encode())
	return err
}

// Verify checks a transcript offline, by playing it: every signature, chain,
// decision and proof, the order, and the state hashes that the peers signed. It
// calls onStep, if given one, after each step. An error names the first fault.
func Verify(transcript []byte, newGame game.Factory, onStep func(Step)) (Summary, error) {
	rest, ok := bytes.CutPrefix(transcript, transcriptLine(Protocol))
	if !ok {
		rest, ok = bytes.CutPrefix(transcript, transcriptLine(Version))
	}
	if !ok {
		if bytes.HasPrefix(transcript, []byte(transcriptFamily)) && len(transcript) > len(transcriptFamily)+1 {
			return Summary{}, errors.New("the transcript is of a version that this lanset does not know: upgrade to read it")
		}
		return Summary{}, errors.New("this is not a lanset transcript")
	}
	v := verifier{cfg: Config{Game: newGame, OnStep: onStep}}
	for len(rest) > 0 {
		offset := len(transcript) - len(rest)
		item, after, err := wire.Next(rest)
		switch {
		case err != nil:
			return Summary{}, fmt.Errorf("byte %d: the record there is damaged or cut short", offset)
		case item.Kind == wire.KindSignature && v.ledger != nil:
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
	cfg    Config
	ledger *ledger
	listed []*eventlog.Event // the open epoch's, in the order of the file
}

func (v *verifier) take(item wire.Item) (err error) {
	if v.ledger == nil {
		if v.ledger, err = newLedger(item, v.cfg, Key{}); err != nil {
			return fmt.Errorf("the table's opening: %w", err)
		}
		return nil
	}
	epoch := v.ledger.epoch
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
	e, err := eventlog.OpenEvent(item, l.id)
	if err != nil {
		return errors.New("an event is malformed")
	}
	c := l.log.Of(e.Author)
	switch {
	case e.Epoch != l.epoch || c == nil:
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
	return fmt.Sprintf("event %d by %q", e.Seq, v.ledger.roster[e.Author].Name)
}

func (v *verifier) decision(item wire.Item) error {
	l := v.ledger
	d, err := l.openDecision(item)
	if err != nil {
		return fmt.Errorf("its decision is not valid: %w", err)
	}
	for slot, c := range l.log.Chains {
		if c.Head(len(c.Events)) != d.value.Cut[slot] {
			return fmt.Errorf("the events by %q are not those that were decided", l.roster[c.Peer].Name)
		}
	}
	for i, e := range l.log.Trim(d.value.Cut).Drain() {
		if e != v.listed[i] {
			return fmt.Errorf("%s is out of order", v.describe(v.listed[i]))
		}
	}
	v.listed = nil
	if err := l.close(d.value); err != nil {
		return errors.New("playing its events does not lead to the state that the peers signed")
	}
	return l.broken
}

func (v *verifier) signature(item wire.Item, before, encoded []byte) (Summary, error) {
	l := v.ledger
	var signature wire.Signature
	switch {
	case len(v.listed) > 0:
		return Summary{}, fmt.Errorf("epoch %d has events but no decision", l.epoch)
	case item.Open(&signature) != nil || !slices.Equal(item.Encode(), encoded) || !item.SignedBy(signature.Keeper, item.Hash(l.id)):
		return Summary{}, fmt.Errorf("byte %d: the signature is damaged, or something follows it", len(before))
	case signature.Digest != sha256.Sum256(before):
		return Summary{}, errors.New("the signature does not match: the file was changed after it was saved")
	}
	return Summary{
		ID: l.id, Name: l.name, Saved: time.Unix(signature.Saved, 0), Keeper: l.roster.find(signature.Keeper), KeeperKey: signature.Keeper,
		Protocol: l.protocol, Steps: l.step, Epochs: int(l.epoch), Finished: l.machine.Finished(),
	}, nil
}
