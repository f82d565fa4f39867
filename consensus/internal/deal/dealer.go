package deal

import (
	"errors"
	"fmt"
	"slices"

	"lanset/consensus/internal/sealed"
	"lanset/engine/game"
)

// maxDeck bounds a face-up deck. A sealed one is smaller, since a shuffle must
// fit in one event.
const maxDeck = 1 << 12

// Dealer is one peer's side of both dealing protocols. All that it reports in
// public is a function of the calls to Begin, Request and Apply, so it is the
// same on every peer and for a spectator. It is not safe for concurrent use.
type Dealer struct {
	seat     *seat
	beacon   *beacon
	shape    game.Request // the latest request of the deck in play, for its number, size and kind
	deck     deck         // the deck in play
	sealed   *sealedDeck  // deck again, if it is a sealed one
	asked    deck         // whom the latest request went to: deck, or dice beside it
	serial   uint64       // counts new decks, and the times that cards were taken back
	replaced int          // the number of the last deck that private dice replaced
	waiting  bool         // the latest request's outcome has not been taken
	quiet    bool         // nothing has changed since Due last looked
}

// deck is a deck, face up or sealed.
type deck interface {
	// request starts on a request that has been checked.
	request(r game.Request)
	// outcome answers the latest request, once it can.
	outcome() (Outcome, bool)
	// owing lists the peers that the latest request is waiting for.
	owing() []int
}

// New returns a Dealer that is ready for its first Begin. All its contributions derive
// from the peer's journaled secret, so a restarted peer that replays the log has its hand back.
func New(secret [32]byte) *Dealer {
	s := &seat{secret: secret, Epoch: Epoch{Self: -1}}
	return &Dealer{seat: s, beacon: &beacon{seat: s}}
}

// Begin starts an epoch, after the old epoch's cut has been applied. It names
// the peers whose link was missing from a deal that is now rolled again.
func (d *Dealer) Begin(e Epoch) []int {
	d.quiet = false
	caught := d.seat.caught
	d.seat.begin(e)
	if d.sealed != nil {
		d.sealed.begin()
	}
	return slices.DeleteFunc(d.beacon.begin(), func(peer int) bool { return caught[peer] }) // named for worse
}

// Request asks for cards. It stays outstanding, across epochs, until Take
// answers it. An error means that the request is malformed; nothing changes.
func (d *Dealer) Request(r game.Request) error {
	if err := d.checkRequest(r); err != nil {
		return err
	}
	switch {
	case r.Aside && !r.Sealed && d.seat.keepsDeckBesideDice():
		d.serial++
		d.asked = newOpenDeck(d.beacon, r.Size, r.Seed)
	case r.Deck != d.shape.Deck:
		d.replaceDeck(r)
	default:
		d.asked = d.deck
		if d.sealed != nil && d.sealed.takesBack(r) {
			// Every event that is on its way goes stale. An honest mask or share for a
			// card that has been taken back would otherwise look false.
			d.serial++
			d.sealed.serial = d.serial
			d.sealed.forget()
		}
	}
	d.asked.request(r)
	d.waiting, d.quiet = true, false
	return nil
}

func (d *Dealer) replaceDeck(r game.Request) {
	if r.Aside && !d.shape.Aside && d.seat.keepsDeckBesideDice() {
		d.replaced = d.shape.Deck
	}
	d.serial++
	if r.Sealed {
		d.sealed = newSealedDeck(d.seat, d.serial, r, d.sealed)
		d.deck = d.sealed
	} else {
		d.deck, d.sealed = newOpenDeck(d.beacon, r.Size, r.Seed), nil
	}
	d.shape, d.asked = r, d.deck
}

func (d *Dealer) checkRequest(r game.Request) error {
	switch old := d.shape; {
	case d.waiting:
		return errors.New("the last request has not been answered")
	case len(d.seat.present) == 0:
		return errors.New("no peer is present to deal")
	case r.Deck < 1:
		return fmt.Errorf("deck %d: decks count from 1", r.Deck)
	case r.Size < 1 || r.Size > maxDeck:
		return fmt.Errorf("a deck holds 1 to %d cards, not %d", maxDeck, r.Size)
	case r.Sealed && r.Size > sealed.MaxCards:
		return fmt.Errorf("a sealed deck holds at most %d cards, not %d", sealed.MaxCards, r.Size)
	case r.Sealed && r.Seed != "":
		return errors.New("a deck with a public seed cannot be sealed")
	case r.Deck == old.Deck && (r.Size != old.Size || r.Sealed != old.Sealed || r.Seed != old.Seed):
		return fmt.Errorf("deck %d has changed its size, seal or seed", r.Deck)
	case r.Deck == d.replaced:
		return fmt.Errorf("private dice have replaced deck %d: shuffle a new one, or throw them in public", r.Deck)
	case len(r.Shuffle) > 0 && !r.Sealed:
		return errors.New("only a sealed deck can be shuffled again")
	}
	seen := make([]bool, r.Size)
	for _, position := range r.Shuffle {
		if position < 0 || position >= r.Size || seen[position] {
			return fmt.Errorf("position %d is shuffled twice, or is not in a deck of %d", position, r.Size)
		}
		seen[position] = true
	}
	clear(seen)
	for _, draw := range r.Draws {
		switch {
		case draw.Position < 0 || draw.Position >= r.Size:
			return fmt.Errorf("a deck of %d has no position %d", r.Size, draw.Position)
		case seen[draw.Position]:
			return fmt.Errorf("position %d is drawn twice", draw.Position)
		case draw.Holder < game.Everyone || draw.Holder >= len(d.seat.Peers):
			return fmt.Errorf("there is no peer %d to deal to", draw.Holder)
		case draw.Holder != game.Everyone && !r.Sealed:
			return errors.New("only a sealed deck can deal in private: set Sealed in the request")
		}
		seen[draw.Position] = true
	}
	return nil
}

// Apply takes one final dealing event, whose body is untrusted. A contribution
// that is stale or repeated is ignored. So is all that follows, in this epoch,
// from a peer that has been caught cheating.
func (d *Dealer) Apply(author int, body []byte) *Fault {
	if !d.seat.isPresent(author) || d.seat.caught[author] {
		return nil
	}
	d.quiet = false
	var fault *Fault
	switch m, ok := parse(body); {
	case !ok || !d.seat.knows(m.kind):
		fault = cheat(author, malformed)
	case m.kind == kindCommit || m.kind == kindReveal:
		fault = d.beacon.apply(author, m)
	case d.sealed != nil:
		fault = d.sealed.apply(author, m)
	}
	if fault == nil || d.seat.caught[fault.Peer] {
		return nil
	}
	d.seat.caught[fault.Peer] = true
	return fault
}

// Take returns the outstanding request's answer, once.
func (d *Dealer) Take() (Outcome, bool) {
	if !d.waiting {
		return Outcome{}, false
	}
	out, ok := d.asked.outcome()
	d.waiting = !ok
	return out, ok
}

// Due returns the bodies of the events that this peer should now write: those
// that the final state makes due, and that Due has not returned in this epoch.
func (d *Dealer) Due() [][]byte {
	if d.quiet || !d.seat.isPresent(d.seat.Self) {
		return nil
	}
	d.quiet = true
	bodies := d.beacon.due()
	if d.sealed != nil {
		bodies = append(bodies, d.sealed.due()...)
	}
	return bodies
}

// Owing lists, in order, the present peers whose contribution the outstanding
// request is waiting for.
func (d *Dealer) Owing() []int {
	if !d.waiting {
		return nil
	}
	return d.asked.owing()
}

// Slow reports whether the wait involves proof work, so that a silent peer
// deserves more time.
func (d *Dealer) Slow() bool { return d.awaitsSealed() && d.sealed.mix != nil }

func (d *Dealer) awaitsSealed() bool { return d.waiting && d.asked == deck(d.sealed) }

// Progress describes the wait, if it is a long one.
func (d *Dealer) Progress() Progress {
	if !d.awaitsSealed() {
		return Progress{}
	}
	return d.sealed.progress()
}
