package typeset

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFitAndWrapCountCells(t *testing.T) {
	assert.Equal(t, "北の…", Fit("北の風と", 6))
	assert.Equal(t, "北の… ", Pad("北の風と", 6))
	assert.Equal(t, 2, Width("👩‍👩‍👧"))
	assert.Equal(t, 1, Width("e"+strings.Repeat("\u0301", 500)))
	assert.Equal(t, []string{"one two", "threeth", "ree", "", "four"}, Wrap("one two threethree\n\nfour", 7))
}

func TestShortenedNamesStillDiffer(t *testing.T) {
	names := []string{"easy bot", "easy bot 2", "easy bot 21", "hard bot", "northern star", "northwest star", "北の風と太陽", "北の風と月"}
	for width := 6; width < 16; width++ {
		seen := map[string]bool{}
		for _, name := range names {
			short := FitApart(name, names, width)
			assert.LessOrEqual(t, Width(short), width)
			assert.False(t, seen[short], short)
			seen[short] = true
		}
	}
	assert.Equal(t, "easy…2", FitApart("easy bot 2", names, 6))
}
