package classroom

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/table"
	"lanset/engine/seats"
	"lanset/p2p"
)

func TestAnInterruptedResumeCanBeTriedAgain(t *testing.T) {
	room := openRoom(t)
	cfg := p2p.Config{Name: "p1", DataDir: t.TempDir(), Listen: "127.0.0.1:0", NoMDNS: true}
	found, err := p2p.Find(t.Context(), cfg, room.Standings().Door.Addr)
	require.NoError(t, err)
	pupil, err := Join(t.Context(), cfg, found)
	require.NoError(t, err)
	browse(t, room, "p2", 2)
	awaitPlayers(t, pupil.Snapshot, 2)
	require.Eventually(t, func() bool { return room.Standings().Pupils[0].Status == "seated" }, 30*time.Second, 10*time.Millisecond)
	require.NoError(t, pupil.Suspend())

	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Resume(interrupted, cfg)
	require.ErrorIs(t, err, context.Canceled)

	pupil, err = Resume(t.Context(), cfg)
	require.NoError(t, err)
	assert.NoError(t, pupil.Close())
	pupil.Do(table.Intent{Seats: &seats.Move{}}) // a refusal must not signal on the closed channel
	<-pupil.Changed()
	_, open := <-pupil.Changed()
	assert.False(t, open)
}
