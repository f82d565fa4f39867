package coach

import (
	"math/bits"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/internal/pattern"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func load(t *testing.T, dir string) *Coach { return Load(t.Context(), filepath.Join(dir, "games")) }

func setsOn(board []engine.Card) (sets [][]engine.Card) {
	for i, a := range board {
		for j, b := range board[:i] {
			for _, c := range board[:j] {
				if set := []engine.Card{a, b, c}; engine.DefaultRules().Why(set) == "" {
					sets = append(sets, set)
				}
			}
		}
	}
	return sets
}

// play finds a set at every interval until the time is up.
func play(t *testing.T, c *Coach, every time.Duration) (summary []string, err error) {
	synctest.Test(t, func(t *testing.T) {
		d := c.Drill(1)
		for time.Sleep(every); d.Left() > 0; time.Sleep(every) {
			require.Empty(t, d.Pick(setsOn(d.Step.Board)[0]))
		}
		assert.Equal(t, "Time is up.", d.Pick(setsOn(d.Step.Board)[0]))
		summary, err = c.Finish(d)
	})
	return summary, err
}

func TestEachBoardHoldsOneSetOfAWeakKind(t *testing.T) {
	c := load(t, t.TempDir())
	require.Len(t, c.Kinds, 15)
	assert.GreaterOrEqual(t, bits.OnesCount8(pattern.Differs(c.Drill(1).Skip())), 3, "with no history")
	for _, kind := range c.Kinds {
		assert.Equal(t, kind.Differs, pattern.Differs(Example(kind)))
		kind.Weak = true
		d := (&Coach{Kinds: []pattern.Pattern{kind, {Differs: 15}}}).Drill(uint64(kind.Differs))
		for range 20 {
			sets := setsOn(d.Step.Board)
			require.Len(t, d.Step.Board, boardSize)
			require.Len(t, sets, 1)
			assert.Equal(t, kind.Differs, pattern.Differs(sets[0]))
			assert.ElementsMatch(t, sets[0], d.Skip())
		}
	}
}

func TestProgressIsKept(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	_, err := play(t, load(t, dir), 20*time.Second)
	require.NoError(t, err)
	summary, err := play(t, load(t, dir), 10*time.Second)
	require.NoError(t, err)
	assert.Equal(t, "You found 11 sets, with 0 wrong and 0 skipped. Median time: 10.0 s. A new best!", summary[0])

	c := load(t, dir)
	synctest.Test(t, func(t *testing.T) {
		stopped := c.Drill(1)
		time.Sleep(time.Minute)
		_, err = c.Finish(stopped)
		require.NoError(t, err)
	})
	progress := load(t, dir).Progress()
	assert.Equal(t, "2 drills so far. Sets found, oldest first: 5, 11. Your best is 11.", progress[0])
	assert.Contains(t, progress[1], "20.0 s at first, 10.0 s now")
}

func TestVersion1Opens(t *testing.T) {
	drills, err := readDrills(filepath.Join("testdata", "drills-v1.json"))
	require.NoError(t, err)
	assert.Equal(t, []Record{{noon, 5, 1, 2, 20 * time.Second, map[uint8]time.Duration{15: 20 * time.Second}}}, drills)
}

func TestAFileThatCannotBeReadIsNamedAndKept(t *testing.T) {
	for content, want := range map[string]string{"{": "damaged", `{"version":2}`: "upgrade", string(make([]byte, maxFile+1)): "too large"} {
		path := filepath.Join(t.TempDir(), "drills.json")
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		_, err := play(t, load(t, filepath.Dir(path)), time.Minute)
		assert.ErrorContains(t, err, want)
		kept, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.True(t, content == string(kept))
	}
}
