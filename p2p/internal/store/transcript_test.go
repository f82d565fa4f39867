package store

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus"
	"lanset/engine/game"
)

func write(text string, result error) func(consensus.Mark) (consensus.Tail, error) {
	return func(consensus.Mark) (consensus.Tail, error) { return consensus.Tail{Data: []byte(text)}, result }
}

// rounds is a game that each move finishes.
type rounds struct{ played int }

func (*rounds) Roster([]game.Peer, time.Duration) {}
func (g *rounds) Apply(game.Move)                 { g.played++ }
func (*rounds) Want() (game.Request, bool)        { return game.Request{}, false }
func (*rounds) Deal([]int, time.Duration)         {}
func (*rounds) Abandon(time.Duration)             {}
func (*rounds) Race() int                         { return 0 }
func (*rounds) Deadline() (time.Duration, bool)   { return 0, false }
func (*rounds) Room() int                         { return 0 }
func (*rounds) Expelled() []int                   { return nil }
func (g *rounds) Finished() int                   { return g.played }
func (*rounds) Hash() [32]byte                    { return [32]byte{} }

func TestEachSaveWritesOnlyTheLastTwoGamesAndNeverTouchesTheTranscript(t *testing.T) {
	slot, saved, now := started(t, t.TempDir()), time.Unix(1_800_000_000, 0), time.Duration(0)
	replica, err := consensus.Open(consensus.Config{
		Disk: slot.Journal, Game: func([]byte) (game.Machine, error) { return &rounds{}, nil },
	}, "table", nil)
	require.NoError(t, err)
	var path string
	var last []byte
	for games := 1; games <= 20; games++ {
		require.NoError(t, replica.Submit(now, []byte("end"), nil))
		for ; replica.Info().Sealed < games; now += time.Millisecond {
			require.Less(t, now, time.Minute)
			replica.Flush(now)
		}
		switch games { // whatever befalls either file, the next save mends it
		case 8:
			require.NoError(t, os.Truncate(slot.sparePath(), 10))
		case 12:
			require.NoError(t, os.Remove(path))
		}
		before, _ := os.Stat(path)
		path, err = slot.SaveTranscript(func(mark consensus.Mark) (consensus.Tail, error) {
			tail, err := replica.TranscriptAfter(mark, saved)
			if games > 14 {
				assert.Less(t, len(tail.Data), len(last)/4)
			}
			return tail, err
		})
		require.NoError(t, err)
		if spare, err := os.ReadFile(slot.sparePath()); before != nil {
			require.NoError(t, err)
			assert.Equal(t, last, spare, "the old transcript stood whole until the new one had taken its place")
		}
		var whole bytes.Buffer
		require.NoError(t, replica.Transcript(&whole, saved))
		last, err = os.ReadFile(path)
		require.NoError(t, err)
		require.Equal(t, whole.Bytes(), last)
	}
	slot.Close()
	files, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, files, 1)
}
