package classroom

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/p2p"
)

func openRoom(t *testing.T) *Room {
	room, err := Open(Config{Name: "maths", Peer: p2p.Config{DataDir: t.TempDir(), Listen: "127.0.0.1:0", NoMDNS: true}})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, room.Close()) })
	return room
}

func awaitPlayers(t *testing.T, p *Pupil, players int) {
	t.Helper()
	require.Eventually(t, func() bool { return countPresent(p.Snapshot().View) == players }, 30*time.Second, 10*time.Millisecond)
}

func TestARemovedBrowserLeavesItsTableAndMayJoinAgain(t *testing.T) {
	room := openRoom(t)
	stays, err := room.Admit(t.Context(), "p1", "first")
	require.NoError(t, err)
	removed, err := room.Admit(t.Context(), "p2", "second")
	require.NoError(t, err)
	awaitPlayers(t, stays, 2)
	awaitPlayers(t, removed, 2)

	require.NoError(t, room.Remove("p2"))
	awaitPlayers(t, stays, 1)
	assert.ErrorContains(t, removed.Snapshot().Err, "taken you out")

	back, err := room.Admit(t.Context(), "p2", "second")
	require.NoError(t, err)
	assert.Equal(t, removed.pass.Seed, back.pass.Seed, "the earlier run has let go of the pass")
	awaitPlayers(t, stays, 2)
}

func TestABrowserThatNeverGotInMustGiveItsNameAgain(t *testing.T) {
	room := openRoom(t)
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := room.Admit(gone, "p1", "first")
	require.Error(t, err)

	// The first try may have got as far as a pass, which has the name.
	if p, err := room.Admit(t.Context(), "", "first"); err == nil {
		assert.Equal(t, "p1", p.cfg.Name)
	} else {
		assert.ErrorContains(t, err, "give your name")
	}
}

func TestAFullClassFreesThePlacesOfBrowsersThatHaveGone(t *testing.T) {
	room := openRoom(t)
	admit := func(name string) *Pupil {
		p, err := room.Admit(t.Context(), name, name)
		require.NoError(t, err)
		return p
	}
	stays, left, removed := admit("p1"), admit("p2"), admit("p3")
	require.NoError(t, left.Close())
	require.NoError(t, room.Remove("p3"))
	require.Eventually(t, removed.ended, 30*time.Second, 10*time.Millisecond)
	for n := range maxPupils - 3 { // these are still joining
		_, err := room.hosted.take(fmt.Sprint(n), "")
		require.NoError(t, err)
	}

	admit("p4")
	admit("p5")
	_, err := room.Admit(t.Context(), "p6", "p6")
	require.ErrorContains(t, err, "no more pupils")
	room.hosted.putBack(room.hosted.places["0"]) // it never got in
	admit("p6")

	assert.Same(t, stays, admit("p1"))
	assert.NoDirExists(t, left.cfg.DataDir)
	_, err = room.Admit(t.Context(), "", "p3")
	assert.ErrorIs(t, err, errStranger, "a page that is still open does not undo its removal")
}
