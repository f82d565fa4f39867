package consensus

import (
	"errors"
	"time"

	"lanset/consensus/internal/ledger"
	"lanset/consensus/internal/wire"
)

// maxQueued moves of our own may wait to be written.
const maxQueued = 64

// Shown says that the state with this race number is on the screen, which
// starts the player's reaction clock.
func (r *Replica) Shown(now time.Duration, race int) {
	r.setTime(now)
	r.clock.Shown(r.now, race)
}

// Stamp is the time that a move made now would bear.
func (r *Replica) Stamp(now time.Duration) Time {
	r.setTime(now)
	return ledger.TimeOf(r.clock.Stamp(r.now))
}

// Clock reads the game clock, and says which race has been shown.
func (r *Replica) Clock(now time.Duration) (at time.Duration, race int) {
	r.setTime(now)
	return max(r.ledger.At, r.ledger.GameTime(r.clock.Read(r.now))), r.clock.Race()
}

// Submit makes a move, which shows the private cards at the positions in open.
// It reaches every peer's game once it is final, or else comes out of TakeVoid.
func (r *Replica) Submit(now time.Duration, body []byte, open []int) error {
	return r.SubmitAt(now, body, open, r.Stamp(now))
}

// SubmitAt is Submit for a move that was timed on another screen. Its stamp is raised
// past all that this peer has written or acknowledged: see [Config].MayPass.
func (r *Replica) SubmitAt(now time.Duration, body []byte, open []int, at Time) error {
	r.setTime(now)
	switch queued, _ := r.writer.Queued(); {
	case r.halted != nil:
		return r.halted
	case r.stalled != nil:
		return r.stalled
	case r.pause.forKey:
		return errors.New("the table is paused until enough players are back to open the deck")
	case r.paused():
		return errors.New("the table is paused until more than half of its machines can be reached")
	case r.ledger.Own() == nil || r.applicant.leaving.Running:
		return errors.New("you are not at the table just now; try again in a moment")
	case queued >= maxQueued:
		return errors.New("too many moves at once; wait a moment")
	}
	proof, err := r.ledger.Dealer.Prove(open)
	if err != nil {
		return err
	}
	if len(body) == 0 || len(body)+len(proof) > wire.MaxBody {
		return errors.New("a move must be 1 byte to 24 KiB long")
	}
	made := wire.Time{Race: min(max(at.Race, 0), r.ledger.Race), Tick: max(at.Tick.Microseconds(), 0)}
	r.writer.Submit(r.now, body, proof, made)
	r.version++
	return nil
}

// Pending returns the bodies of our moves that are not yet final, oldest first.
func (r *Replica) Pending() [][]byte { return r.writer.Pending() }

// TakeVoid returns, once, the bodies of our moves that never reached the table.
func (r *Replica) TakeVoid() [][]byte { return r.writer.TakeVoid() }
