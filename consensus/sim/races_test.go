package sim

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyTheReactionClockIsFairToAFarRacer(t *testing.T) {
	near, err := Races(t.Context(), Config{Seed: 1}, 20, 0)
	require.NoError(t, err)
	assert.Equal(t, 20, near.Reaction)
	assert.GreaterOrEqual(t, near.Arrival, 19)

	// No margin makes up for 200 ms, so a host gives the near racer every card.
	far, err := Races(t.Context(), Config{Seed: 1}, racesPerTable+10, 100*time.Millisecond)
	require.NoError(t, err)
	assert.Equal(t, Standings{Races: 60, Reaction: 60, Counter: far.Counter, Arrival: 30}, far)
	assert.Less(t, far.Counter, 60)
	assert.Greater(t, far.Counter, 20)
}

func TestRacesStopWhenAskedTo(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Races(ctx, Config{}, 10, 0)
	assert.ErrorContains(t, err, "stopped after 0 of 10 races")
}
