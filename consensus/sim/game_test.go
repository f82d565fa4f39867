package sim

import (
	"errors"
	"testing"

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
