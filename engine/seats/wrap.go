package seats

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"lanset/engine/game"
)

// Setup is what the opener of a wrapped game chose.
type Setup struct {
	Kind    string `cbor:"1,keyasint"`           // the game's name
	Version string `cbor:"2,keyasint,omitempty"` // of its rules
	Game    []byte `cbor:"3,keyasint,omitempty"` // for the game's Factory
}

// Encode returns a table's setup bytes.
func (s Setup) Encode() []byte { return encode(s) }

// ReadSetup reports false for a table of Set, or one from before games were wrapped.
func ReadSetup(data []byte) (Setup, bool) {
	if s, ok := decode[Setup](data); ok {
		return s, true
	}
	return Setup{Game: data}, false
}

// Wrapped shows a game its players as its roster: wherever the game speaks of a peer, it
// has a seat. Private cards go to the peer that serves the seat, and follow it to another.
type Wrapped struct {
	game.Machine // the game's own
	roster       *Roster
	news         []string
	begun        bool

	sealed game.Request   // names the sealed deck in play
	held   map[int]holder // by position in it
	open   *game.Request  // to the dealer
	redraw bool           // the game did not ask for that
}

// holder is who was dealt a private card.
type holder struct{ seat, peer int }

// Wrap returns a Factory of *Wrapped.
func Wrap(inner game.Factory) game.Factory {
	return func(data []byte) (game.Machine, error) {
		setup, ok := ReadSetup(data)
		machine, err := inner(setup.Game)
		w := &Wrapped{Machine: machine, held: map[int]holder{}}
		w.roster = New(w)
		w.roster.Legacy = !ok
		return w, err
	}
}

// Seats is who is at the table.
func (w *Wrapped) Seats() *Roster { return w.roster }

// TakeNews returns what has happened to the seats since it was last called.
func (w *Wrapped) TakeNews() (news []string) {
	news, w.news = w.news, nil
	return news
}

// Refusal leaves it to the game's Room who may sit.
func (w *Wrapped) Refusal(seat int) error {
	returner, ok := w.Machine.(game.Returner)
	free := w.roster.Legacy && seat == NoSeat || w.Machine.Room() > 0 || ok && seat != NoSeat && returner.MayReturn(seat)
	switch {
	case free:
		return nil
	case !w.begun:
		return fmt.Errorf("%w: it has no free seat", ErrFull) // so a guest who stays away gives way
	}
	return errors.New("that table has no free seat")
}

// Begun reports whether anybody has made a move of the game.
func (w *Wrapped) Begun() bool { return w.begun }

// Deadline is the game's, or when a guest gives way if that is sooner.
func (w *Wrapped) Deadline() (at time.Duration, ok bool) {
	at, ok = w.Machine.Deadline()
	if givesWay, waits := w.roster.Deadline(); waits && (!ok || givesWay < at) {
		return givesWay, true
	}
	return at, ok
}

// Keeps is always true, since a game is promised that its list of players only grows.
func (*Wrapped) Keeps(int) bool { return true }

// Roster seats the players of new peers.
func (w *Wrapped) Roster(peers []game.Peer, at time.Duration) {
	w.roster.Tick(at)
	if w.roster.SetPeers(peers); w.roster.Legacy {
		w.Machine.Roster(peers, at)
	} else {
		w.showRoster()
	}
	w.settle()
}

func (w *Wrapped) showRoster() {
	players := make([]game.Peer, len(w.roster.Seats))
	for i, p := range w.roster.Seats {
		players[i] = game.Peer{Name: p.Name, Status: p.Status()}
	}
	if len(players) > 0 {
		w.Machine.Roster(players, w.roster.now)
	}
}

// Prepare returns the body of an event for a seat's move in a race.
func (w *Wrapped) Prepare(seat int, move []byte, race int) []byte {
	p := w.roster.Seats[seat]
	if _, escaped := Decode(move); w.roster.Legacy || p.Kind == Own && !escaped {
		return move
	}
	return Move{Verb: Play, By: p.ID, Body: move, Race: race}.Encode()
}

// Unwrap returns an event as the game is shown it. With no Body it only passes time.
func (w *Wrapped) Unwrap(move game.Move) game.Move {
	if w.roster.Legacy || move.Peer < 0 || move.Peer >= len(w.roster.Peers) {
		return move
	}
	from := w.roster.Peers[move.Peer]
	p := from.Own
	if m, ok := Decode(move.Body); ok {
		if p, move.Body, move.Race = w.roster.Player(m.By), m.Body, min(move.Race, max(m.Race, 0)); m.Verb != Play {
			p = nil
		}
	}
	if p == nil || p.Peer != from || p.Status() != game.Present {
		return game.Move{Race: move.Race, At: move.At}
	}
	move.Peer = p.Seat
	move.Opened = slices.DeleteFunc(slices.Clone(move.Opened), func(o game.Opening) bool {
		h, private := w.held[o.Position]
		return private && h.seat != p.Seat
	})
	return move
}

// Apply plays a move of the game, or one of the seats.
func (w *Wrapped) Apply(move game.Move) {
	w.roster.Tick(move.At)
	if len(w.roster.Seats) > 0 {
		own := w.Unwrap(move)
		w.begun = w.begun || len(own.Body) > 0
		w.Machine.Apply(own)
	}
	if m, ok := Decode(move.Body); ok && !w.roster.Legacy {
		if do, err := w.roster.Plan(move.Peer, m); err == nil {
			do()
		}
	}
	w.settle()
}

// settle brings the game and the seats into step, and asks for the cards that are due.
func (w *Wrapped) settle() {
	for changed := true; changed; {
		for _, seat := range w.Machine.Expelled() {
			if seat >= 0 && seat < len(w.roster.Seats) && w.roster.Seats[seat].Status() != game.Out {
				w.roster.PutOut(w.roster.Seats[seat])
			}
		}
		changed = w.roster.Admit()
		changes := w.roster.TakeChanges()
		for _, change := range changes {
			if change.Text != "" {
				w.news = append(w.news, change.Text)
			}
		}
		if len(changes) > 0 && !w.roster.Legacy {
			w.showRoster()
			changed = true
		}
	}
	if w.open == nil {
		w.ask()
	}
}

func (w *Wrapped) ask() {
	request := w.sealed
	for _, position := range slices.Sorted(maps.Keys(w.held)) {
		if h := w.held[position]; h.peer != w.roster.Seats[h.seat].Peer.Number {
			request.Draws = append(request.Draws, game.Draw{Position: position, Holder: h.seat})
		}
	}
	if w.redraw = len(request.Draws) > 0; !w.redraw {
		var wanted bool
		if request, wanted = w.Machine.Want(); !wanted {
			return
		}
	}
	if replaces := request.Sealed || !request.Aside; replaces && request.Deck != w.sealed.Deck {
		w.sealed = game.Request{Deck: request.Deck, Size: request.Size, Sealed: true, Aside: request.Aside}
		clear(w.held)
	}
	for _, position := range request.Shuffle {
		delete(w.held, position)
	}
	request.Draws, w.open = slices.Clone(request.Draws), &request
	for i, draw := range request.Draws {
		if seat := draw.Holder; seat >= 0 && seat < len(w.roster.Seats) {
			peer := w.roster.Seats[seat].Peer.Number
			w.held[draw.Position], request.Draws[i].Holder = holder{seat, peer}, peer
		} else if request.Sealed {
			delete(w.held, draw.Position)
		}
	}
}

// Want asks for the game's cards, or for those of a seat that has moved.
func (w *Wrapped) Want() (game.Request, bool) {
	return *cmp.Or(w.open, new(game.Request)), w.open != nil
}

// Deal answers Want.
func (w *Wrapped) Deal(faces []int, at time.Duration) {
	if w.open = nil; !w.redraw {
		w.Machine.Deal(faces, at)
	}
	w.settle()
}

// Abandon answers Want.
func (w *Wrapped) Abandon(at time.Duration) {
	clear(w.held)
	if w.open = nil; !w.redraw {
		w.Machine.Abandon(at)
	}
	w.settle()
}

// Peek narrows a peer's view of its private cards to those of one seat.
func (w *Wrapped) Peek(seat int, peek game.Peek) game.Peek {
	return func(position int) (int, bool) {
		if h, ok := w.held[position]; ok && h.seat == seat {
			return peek(position)
		}
		return game.Hidden, false
	}
}

// Room also lets in a peer that may ask for an absent player's seat.
func (w *Wrapped) Room() int { return max(w.Machine.Room(), 0) + w.roster.Absent() }

// MayReturn reports whether a peer that left needs no new seat.
func (w *Wrapped) MayReturn(peer int) bool { return w.roster.MayReturn(peer) }

// Expelled lists peers.
func (w *Wrapped) Expelled() []int { return w.roster.Expelled() }

// WouldDeal passes the question on to a game that can answer it.
func (w *Wrapped) WouldDeal(move game.Move) bool {
	return w.Open() && w.Machine.(game.Foreseer).WouldDeal(w.Unwrap(move))
}

// Open passes the question on to a game that can answer it.
func (w *Wrapped) Open() bool {
	foreseer, ok := w.Machine.(game.Foreseer)
	return ok && foreseer.Open()
}

// Hash digests the game and its seats.
func (w *Wrapped) Hash() [32]byte {
	own := w.Machine.Hash()
	if w.roster.Legacy {
		return own
	}
	seats := w.roster.Hash()
	return sha256.Sum256(append(own[:], seats[:]...))
}
