package sim

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine/game"
)

func snapGame() Game {
	return Game{
		New: func([]byte) (game.Machine, error) { return &snap{wanted: 1}, nil },
		Play: func(turn Turn) ([]byte, []int) {
			if turn.Machine.(*snap).onShow() {
				return []byte("claim"), nil
			}
			return nil, nil
		},
	}
}

func TestAnyGamePlaysUnderFaults(t *testing.T) {
	for seed := range uint64(6) {
		report, err := RunGame(Config{Seed: seed, Peers: 3}, snapGame())
		require.NoError(t, err, "seed %d", seed)
		assert.Greater(t, report.Steps, snapDeck)
	}
}

// unruly is a game whose state is not the same on every peer.
type unruly struct {
	snap
	serial byte
}

func (u *unruly) Hash() [32]byte { return [32]byte{u.serial} }

func TestAGamesOwnMistakesFailTheirChecks(t *testing.T) {
	var serial byte
	for check, spoil := range map[string]func(*Game){
		agreement: func(g *Game) {
			g.Play, g.New = nil, func([]byte) (game.Machine, error) { serial++; return &unruly{serial: serial}, nil }
		},
		invariant: func(g *Game) { g.Check = func(game.Machine) error { return errors.New("a card is lost") } },
		liveness:  func(g *Game) { g.Play = nil },
	} {
		g := snapGame()
		spoil(&g)
		_, err := RunGame(Config{Peers: 2, Calm: true}, g)
		var failed failure
		require.ErrorAs(t, err, &failed)
		assert.Equal(t, check, failed.check)
	}
}

// liars needs three players. It throws private dice for them, shows those, and throws again.
type liars struct {
	game.Base
	dice                  game.Dice
	peers, present, deals int
}

func (l *liars) Roster(peers []game.Peer, _ time.Duration) {
	if l.peers < 3 && len(peers) == 3 {
		l.dice.Roll(6, 0, 1, 2)
	}
	l.peers = len(peers)
	l.present = len(slices.DeleteFunc(slices.Clone(peers), func(p game.Peer) bool { return p.Status != game.Present }))
}

func (l *liars) Deal(faces []int, _ time.Duration) {
	l.dice.Deal(faces)
	if l.deals++; l.deals == 1 {
		l.dice.Reveal(0, 1, 2)
	} else if l.deals == 2 {
		l.dice.Roll(6, 0, 1, 2)
	}
}

func (l *liars) Apply(move game.Move) {
	if len(move.Body) > 0 && l.deals == 3 && l.present == 3 {
		l.deals++
	}
}

func (l *liars) Want() (game.Request, bool) { return l.dice.Want() }
func (l *liars) Room() int                  { return 3 - l.peers }
func (l *liars) Finished() int              { return l.deals / 4 }
func (l *liars) Hash() [32]byte             { return sha256.Sum256(fmt.Append(nil, l.peers, l.deals)) }

func TestAGameForThreeWithPrivateDicePasses(t *testing.T) {
	g := Game{
		New: func([]byte) (game.Machine, error) { return &liars{}, nil }, MinPeers: 3,
		Play: func(turn Turn) ([]byte, []int) {
			if turn.Machine.(*liars).deals == 3 {
				return []byte("doubt"), nil
			}
			return nil, nil
		},
	}
	for seed := range uint64(10) {
		_, err := RunGame(Config{Seed: seed, Peers: 3, Calm: seed < 2}, g)
		require.NoError(t, err, "seed %d", seed)
	}
}
