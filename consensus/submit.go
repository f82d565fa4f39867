package consensus

import (
	"errors"
	"time"

	"lanset/consensus/internal/wire"
)

// Submit makes a move, which shows the private cards at the positions in open.
// It reaches every peer's game once it is final, or else comes out of TakeVoid.
func (r *Replica) Submit(now time.Duration, body []byte, open []int) error {
	return r.SubmitAt(now, body, open, r.Stamp(now))
}

// SubmitAt is Submit for a move that was timed on another screen. Its stamp is raised
// past all that this peer has written or acknowledged: see [Config].MayPass.
func (r *Replica) SubmitAt(now time.Duration, body []byte, open []int, at Time) error {
	r.setTime(now)
	switch {
	case r.halted != nil:
		return r.halted
	case r.stalled != nil:
		return r.stalled
	case r.needsKey:
		return errors.New("the table is paused until enough players are back to open the deck")
	case len(r.waiting) > 0:
		return errors.New("the table is paused until more than half of its machines can be reached")
	case !r.present() || r.applicant.leaving.Running:
		return errors.New("you are not at the table just now; try again in a moment")
	case len(r.writer.queue) >= maxQueued:
		return errors.New("too many moves at once; wait a moment")
	}
	proof, err := r.ledger.dealer.Prove(open)
	if err != nil {
		return err
	}
	if len(body) == 0 || len(body)+len(proof) > wire.MaxBody {
		return errors.New("a move must be 1 byte to 24 KiB long")
	}
	stamp := wire.Time{Race: min(max(at.Race, 0), r.ledger.race), Tick: max(at.Tick.Microseconds(), 0)}
	r.writer.queue = append(r.writer.queue, draft{body: body, proof: proof, held: &stamp})
	r.writer.writeQueue()
	r.version++
	return nil
}

// Pending returns the bodies of our moves that are not yet final, oldest first.
func (r *Replica) Pending() [][]byte {
	if !r.present() {
		return bodies(r.writer.queue)
	}
	return bodies(append(drafts(r.ledger.own()), r.writer.queue...))
}

// TakeVoid returns, once, the bodies of our moves that never reached the table.
func (r *Replica) TakeVoid() [][]byte {
	void := r.writer.void
	r.writer.void = nil
	return void
}
