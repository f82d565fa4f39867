package seats

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"unicode/utf8"

	"github.com/fxamacker/cbor/v2"

	"lanset/engine/game"
)

// Verb is a kind of Move. Verbs are stored in transcripts.
type Verb string

// What a peer says of itself and its guests.
const (
	Serve  Verb = "serve"        // Name is the IP:PORT of its page, or empty
	Sit    Verb = "add-guest"    // Name, Lock and any Secret; On asks for the seat of the player of that name
	Take   Verb = "move-guest"   // the Secret of the guest By, and their next Lock
	Report Verb = "guest-status" // the Status of the guest By
)

// What the player By does. A peer that is Hosting may do the first two with no player.
const (
	Invite Verb = "guests" // On lets guests in
	Vouch  Verb = "vouch"  // On gives the seat of Name to whoever asks for it, and off refuses
	Play   Verb = "play"   // the Body of a move in a wrapped game, made in a Race
)

// Move is a change to a Roster.
type Move struct {
	Verb   Verb        `cbor:"1,keyasint"`
	By     int         `cbor:"2,keyasint,omitempty"` // a player's ID
	Name   string      `cbor:"3,keyasint,omitempty"`
	On     bool        `cbor:"4,keyasint,omitempty"`
	Secret []byte      `cbor:"5,keyasint,omitempty"`
	Lock   []byte      `cbor:"6,keyasint,omitempty"`
	Status game.Status `cbor:"7,keyasint,omitempty"`
	Body   []byte      `cbor:"8,keyasint,omitempty"`
	Race   int         `cbor:"9,keyasint,omitempty"`
}

// escape leads an encoded Move. Neither text nor CBOR can begin with it.
const escape = 0xFF

// Encode returns the body of an event.
func (m Move) Encode() []byte { return encode(m) }

// Decode reads the body of an event. It reports false for a move of the game's own.
func Decode(body []byte) (Move, bool) { return decode[Move](body) }

func encode[T Move | Setup](value T) []byte {
	data, _ := cbor.Marshal(value) // plain data cannot fail
	return append([]byte{escape}, data...)
}

func decode[T Move | Setup](data []byte) (value T, ok bool) {
	ok = len(data) > 0 && data[0] == escape && cbor.Unmarshal(data[1:], &value) == nil
	return value, ok
}

// ErrClosed refuses a new guest at a table that invites none.
var ErrClosed = errors.New("this table does not let guests in")

// ErrLock refuses a lock that a guest has, or first sat down with.
var ErrLock = errors.New("a guest needs the SHA-256 of a new secret")

// numericAddress is a host in digits and a port, so that no page is sent off by name.
var numericAddress = regexp.MustCompile(`^(\d{1,3}(\.\d{1,3}){3}|\[[0-9a-f:.]{2,45}\]):\d{1,5}$`)

// Plan checks a peer's move and changes nothing. If there is no error, do plays it.
func (r *Roster) Plan(peer int, m Move) (do func(), err error) {
	if peer < 0 || peer >= len(r.Peers) || r.Peers[peer].Status != game.Present {
		return nil, errors.New("you are not back at the table yet")
	}
	from, p := r.Peers[peer], r.Player(m.By)
	served := p != nil && p.Peer == from
	switch m.Verb {
	case Serve:
		bad := m.Name != "" && !numericAddress.MatchString(m.Name)
		return func() { from.Serves, from.Served = m.Name, cmp.Or(m.Name, from.Served) },
			when(bad, "guests are served at an address such as 10.0.0.5:7380")
	case Sit:
		// The peer may have been behind the table, and not yet have known of this guest.
		if known := r.Locked(sha256.Sum256(m.Secret)); known != nil && len(m.Secret) > 0 {
			return r.Plan(peer, Move{Verb: Take, By: known.ID, Secret: m.Secret, Lock: m.Lock})
		}
		return r.planSit(from, m)
	case Take:
		if p == nil || p.Kind != Guest || sha256.Sum256(m.Secret) != p.Lock {
			return nil, errors.New("that is not the secret of a guest's seat")
		}
		return func() { r.move(p, &Player{Kind: Guest, Peer: from, Lock: [32]byte(m.Lock)}) },
			cmp.Or(r.checkLock(m.Lock), r.refusesReturn(p))
	case Report:
		if !served || p.Kind != Guest || m.Status > game.Left {
			return nil, errors.New("a peer can only say that its own guest is present, away or gone")
		}
		if m.Status != game.Left || p.Said == game.Out {
			err = r.refusesReturn(p)
		}
		return func() { r.setStatus(p, m.Status) }, err
	case Invite, Vouch:
		if opener := from.As == Hosting && peer == 0; opener && !served {
			p = nil
		} else if !served || p.Kind == Bot || p.Status() != game.Present {
			return nil, errors.New("only a player at the table can do that")
		}
		if m.Verb == Vouch {
			return r.planVouch(p, m)
		}
		return func() { r.invite(p, m.On) }, nil
	}
	return nil, fmt.Errorf("unknown action %.20q", m.Verb)
}

// checkLock refuses one that is in use: the other guest would show its secret for this seat.
func (r *Roster) checkLock(lock []byte) error {
	if len(lock) != sha256.Size || !r.Legacy && r.Locked([32]byte(lock)) != nil {
		return ErrLock
	}
	return nil
}

// refusesReturn lets a guest queue for a table that is full.
func (r *Roster) refusesReturn(p *Player) error {
	if r.Legacy || p.Said == game.Out {
		return r.refusesBack(p)
	}
	return nil
}

func (r *Roster) planSit(from *Peer, m Move) (do func(), err error) {
	var wanted *Player
	if m.On {
		wanted = r.Named(m.Name)
	}
	// A laptop may deliver a request after its guest has sat down elsewhere, and moved on. A
	// teacher's has one lock for each pupil, and is the only one to ask.
	repeats := func(p *Player) bool { return p.firstLock == [32]byte(m.Lock) && from.As != Hosting && !r.Legacy }
	switch {
	case len(m.Lock) != sha256.Size || r.Locked([32]byte(m.Lock)) != nil || r.find(repeats) != nil:
		err = ErrLock
	case wanted != nil:
		err = when(r.asker(wanted) != nil, "somebody else is asking for that seat")
	case !r.Invites && from.As != Hosting:
		err = ErrClosed
	case r.Legacy:
		err = r.rules.Refusal(NoSeat)
	}
	stale := longest(r.Queue, awayInQueue)
	if err == nil && len(r.Queue) >= maxQueue && stale == nil {
		err = errors.New("too many are waiting for a seat")
	}
	return func() {
		if len(r.Queue) >= maxQueue {
			r.setStatus(stale, game.Left)
		}
		p := r.arrive(&Player{Kind: Guest, Peer: from, Lock: [32]byte(m.Lock)}, m.Name, m.On)
		p.firstLock = p.Lock
		if r.Legacy {
			r.seat(p)
		}
	}, err
}

func awayInQueue(p *Player) bool { return p.Kind == Guest && p.Presence() == game.Away }

// setStatus has a leaver who comes back queue.
func (r *Roster) setStatus(p *Player, status game.Status) {
	if gone := p.Seat == NoSeat || p.was == game.Left; gone && status <= game.Away && !r.Legacy {
		r.enqueue(p)
	}
	p.Said = status
	r.follow()
}

// move has a player served in the way that another is.
func (r *Roster) move(p, as *Player) {
	if p.Peer.Own == p {
		p.Peer.Own = nil
		p.Peer.retire()
	}
	if p.Peer != as.Peer && p.Seat != NoSeat {
		r.tell(p, Moved, "")
	}
	if p.Kind, p.Peer, p.Lock = as.Kind, as.Peer, as.Lock; p.Kind == Own {
		p.Peer.Own = p
	}
	r.setStatus(p, game.Present)
}

func (r *Roster) invite(by *Player, on bool) {
	if r.Invites == on {
		return
	}
	text := " lets no more guests in."
	if r.Invites = on; on {
		text = " lets guests in from a browser."
	}
	r.tell(by, Notice, r.nameOf(by)+text)
}

// nameOf takes nil for the peer that opened the table.
func (r *Roster) nameOf(p *Player) string {
	if p == nil {
		return r.Peers[0].Name
	}
	return p.Name
}

func (r *Roster) planVouch(by *Player, m Move) (do func(), err error) {
	wanted := r.Named(m.Name)
	asker := r.asker(wanted)
	switch {
	case wanted == nil || asker == nil:
		return nil, errors.New("nobody is asking for that seat")
	case !m.On:
		return func() {
			r.tell(wanted, Notice, r.nameOf(by)+" does not vouch for whoever asked for "+wanted.Name+"'s seat.")
			r.setStatus(asker, game.Out)
		}, nil
	case !wanted.absent() && by != wanted:
		return nil, fmt.Errorf("%s is here, and nobody else can give that seat away", wanted.Name)
	}
	return func() {
		r.tell(wanted, Notice, r.nameOf(by)+" vouches for "+wanted.Name+", who now plays from another device.")
		r.setStatus(asker, game.Out)
		r.move(wanted, asker)
	}, nil
}

// PlanRename is Plan for a change of name, which a game offers in its own way.
func (r *Roster) PlanRename(p *Player, text string) (do func(), err error) {
	name, err := Name(text)
	if r.Legacy {
		name, err = text, nil
	}
	switch {
	case err != nil:
	case utf8.RuneCountInString(Clean(text, MaxName+2)) > MaxName:
		err = fmt.Errorf("that is too long: a name holds %d characters", MaxName)
	case r.nameFor(p, name) != name:
		err = fmt.Errorf("another player is called %s: choose a different name", name)
	case name == p.Name:
		err = errors.New("that is your name already")
	}
	return func() { r.name(p, name) }, err
}

// when refuses with a reason if a condition holds.
func when(refused bool, reason string) error {
	if refused {
		return errors.New(reason)
	}
	return nil
}
