package engine_test

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"time"

	"lanset/engine"
	"lanset/engine/game"
)

// network stands in for the peers: it runs a Match in one process, with a seeded
// shuffle and a clock that jumps.
type network struct {
	*engine.Match
	Now   time.Duration
	Peers []game.Peer
	// Stack lists the cards on top of every deck. The rest are shuffled.
	Stack []engine.Card
	// Slow leaves requests for cards open until Answer is called.
	Slow bool
	// Mute has no screen answer for a call that ran out.
	Mute bool

	seed    uint64
	deck    int
	faces   []int
	holders map[int]int // the peer that was dealt each private position
}

// newNetwork opens a table with nobody at it.
func newNetwork(rules engine.Rules, seed uint64) (*network, error) {
	m, err := engine.New(rules)
	return &network{Match: m, seed: seed}, err
}

// Join adds one peer for each name.
func (t *network) Join(names ...string) {
	for _, name := range names {
		t.Peers = append(t.Peers, game.Peer{Name: name})
	}
	t.Roster(t.Peers, t.Now)
	t.serve()
}

// Mark changes a peer's status.
func (t *network) Mark(peer int, status game.Status) {
	t.Peers[peer].Status = status
	t.Join()
}

// Peek opens the cards that were dealt to a peer, and no others.
func (t *network) Peek(peer int) game.Peek {
	return func(position int) (int, bool) {
		if holder, ok := t.holders[position]; ok && holder == peer {
			return t.faces[position], true
		}
		return 0, false
	}
}

// peerOf gives the first peer for no seat.
func (t *network) peerOf(seat int) int {
	if seats := t.Players().Seats; seat >= 0 && seat < len(seats) {
		return seats[seat].Peer.Number
	}
	return 0
}

// See returns a seat's view.
func (t *network) See(seat int) engine.View { return t.View(seat, t.Peek(t.peerOf(seat))) }

// Move prepares an action as of now, to be played later.
func (t *network) Move(seat int, a engine.Action) (game.Move, error) {
	peer := t.peerOf(seat)
	body, open, err := t.Prepare(seat, a, t.Peek(peer))
	mv := game.Move{Peer: peer, Body: body, Race: t.Race(), At: t.Now}
	for _, position := range open {
		mv.Opened = append(mv.Opened, game.Opening{Position: position, Face: t.faces[position]})
	}
	return mv, err
}

// Play applies a move, and deals what it calls for.
func (t *network) Play(mv game.Move) {
	t.Apply(mv)
	t.serve()
}

// Do prepares an action and plays it.
func (t *network) Do(seat int, a engine.Action) error {
	mv, err := t.Move(seat, a)
	if err == nil {
		t.Play(mv)
	}
	return err
}

// Wait lets time pass, with an empty move at each deadline and at no other time.
func (t *network) Wait(d time.Duration) {
	until := t.Now + d
	for at, ok := t.Deadline(); ok && at <= until; at, ok = t.Deadline() {
		t.Now = max(t.Now, at)
		t.Play(game.Move{At: t.Now})
		for i, s := range t.View(engine.NoSeat, nil).Seats {
			if s.Lapsed && !t.Mute {
				_ = t.Do(i, engine.Action{Verb: engine.DoLapse, On: true}) // which a lapsed seat always may
			}
		}
	}
	t.Now = until
}

func (t *network) serve() {
	for !t.Slow && t.Answer() {
		continue
	}
}

// Answer deals the open request, and reports whether there was one.
func (t *network) Answer() bool {
	want, ok := t.Want()
	if !ok {
		return false
	}
	if want.Deck != t.deck {
		t.shuffle(want)
	}
	faces := make([]int, len(want.Draws))
	for i, d := range want.Draws {
		faces[i] = t.faces[d.Position]
		if d.Holder != game.Everyone {
			faces[i], t.holders[d.Position] = game.Hidden, d.Holder
		}
	}
	t.Deal(faces, t.Now)
	return true
}

func (t *network) shuffle(want game.Request) {
	source := rand.NewPCG(t.seed, uint64(want.Deck))
	if want.Seed != "" {
		h := fnv.New64()
		h.Write([]byte(want.Seed))
		source = rand.NewPCG(h.Sum64(), 0)
	}
	t.deck, t.faces, t.holders = want.Deck, nil, map[int]int{}
	for _, card := range t.Stack {
		face := int(card)
		if want.Size == 27 {
			face = face/9*3 + face%3
		}
		t.faces = append(t.faces, face)
	}
	for _, face := range rand.New(source).Perm(want.Size) {
		if !slices.Contains(t.faces, face) {
			t.faces = append(t.faces, face)
		}
	}
}

// thinker decides one seat's actions, as a bot does.
type thinker interface {
	Think(v engine.View, now time.Duration) (a *engine.Action, wake time.Duration)
}

// maxSteps is far more moves and waits than any game takes.
const maxSteps = 200_000

// Run lets the players, by seat, play until the game is over. It fails on a
// refused action, a lost card, or a table that waits for nothing.
func (t *network) Run(players ...thinker) error {
	first := 0
	for finished, step := t.Finished(), 0; t.Finished() == finished; step++ {
		if err := t.Audit(); err != nil {
			return err
		}
		if step == maxSteps {
			return fmt.Errorf("no end after %d steps", step)
		}
		next, waiting := t.Deadline()
		acted := false
		for i := 0; i < len(players) && !acted; i++ {
			seat := (first + i) % len(players)
			a, wake := players[seat].Think(t.See(seat), t.Now)
			if a != nil {
				if err := t.Do(seat, *a); err != nil {
					return fmt.Errorf("seat %d may not %s: %w", seat, a.Verb, err)
				}
				acted, first = true, seat+1
			} else if wake != 0 && (!waiting || wake < next) {
				next, waiting = wake, true
			}
		}
		if !acted && !waiting {
			return fmt.Errorf("stuck at %v", t.Now)
		}
		if !acted {
			t.Wait(next - t.Now)
		}
	}
	return t.Audit()
}
