package driver

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"lanset/consensus"
	"lanset/engine/game"
	"lanset/engine/seats"
)

// Move is an action in a Toolkit game. It shows the private cards at the positions in Open.
type Move struct {
	Body []byte
	Open []int
}

// ErrOtherRules is wrapped by the error for a table or a transcript that this program cannot play.
var ErrOtherRules = errors.New("everyone needs the same program")

// Toolkit makes a Game of any Machine, which is shown its players as its roster. Its news is sentences.
func Toolkit[V any](
	own seats.Setup, factory game.Factory, view func(game.Machine, int, game.Peek) V,
) Game[V, Move, string] {
	return Game[V, Move, string]{
		Setup: own.Encode,
		Clone: func(m Move) Move { return Move{slices.Clone(m.Body), slices.Clone(m.Open)} },
		New: func(peer *Peer, data []byte) (Match[V, Move, string], error) {
			switch setup, wrapped := seats.ReadSetup(data); {
			case !wrapped || setup.Kind == "": // the simulator need not name its game
			case setup.Kind != own.Kind:
				return nil, fmt.Errorf("that is a game of %.32q, not %q: %w", setup.Kind, own.Kind, ErrOtherRules)
			case setup.Version != own.Version:
				return nil, fmt.Errorf("that game has other rules (version %.16q, and yours is %.16q): %w",
					setup.Version, own.Version, ErrOtherRules)
			}
			machine, err := seats.Wrap(factory)(data)
			return &toolkit[V]{Wrapped: machine.(*seats.Wrapped), peer: peer, view: view}, err
		},
	}
}

type toolkit[V any] struct {
	*seats.Wrapped
	peer *Peer
	view func(game.Machine, int, game.Peek) V
}

func (t *toolkit[V]) Own() game.Machine               { return t.Machine }
func (t *toolkit[V]) Act(time.Duration) time.Duration { return Never }
func (t *toolkit[V]) Resend([]byte) bool              { return false }

func (t *toolkit[V]) View(seat int, peek game.Peek) V {
	return t.view(t.Machine, seat, t.Peek(seat, peek))
}

func (t *toolkit[V]) Stage() Stage {
	switch {
	case t.Finished() > 0:
		return Stage{Phase: Over}
	case t.Begun():
		return Stage{Phase: Playing}
	}
	return Stage{Phase: Lobby}
}

func (t *toolkit[V]) Do(now time.Duration, by Actor, move Move) error {
	if by.Seat == seats.NoSeat || len(move.Body) == 0 {
		return errors.New("a move needs a seat, and at least one byte")
	}
	for _, position := range move.Open {
		if _, ok := t.Peek(by.Seat, t.peer.Peek)(position); !ok {
			return fmt.Errorf("the card at position %d is not in this hand", position)
		}
	}
	return t.peer.Write(now, by, t.Prepare(by.Seat, move.Body, by.Race), move.Open)
}

func (t *toolkit[V]) Pending(seat int, bodies [][]byte) (moves []Move) {
	for _, body := range bodies {
		if m := t.Unwrap(game.Move{Peer: t.peer.Link.Self, Body: body}); len(m.Body) > 0 && m.Peer == seat {
			moves = append(moves, Move{Body: m.Body})
		}
	}
	return moves
}

func (t *toolkit[V]) Lost(body []byte) (seat int, name string) {
	m, ok := seats.Decode(body)
	switch {
	case !ok:
		return t.peer.Seat(), "move"
	case m.Verb == seats.Play:
		return seatOf(t.Seats().Player(m.By)), "move"
	}
	return seats.NoSeat, ""
}

func (t *toolkit[V]) News(step consensus.Step) []string {
	news := t.TakeNews()
	for _, note := range step.Notes {
		news = append(news, cmp.Or(t.Seats().Peers[note.Peer].Name, "player")+" "+note.Text)
	}
	return news
}
