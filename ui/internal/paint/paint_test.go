package paint

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFitAndWrapCountCells(t *testing.T) {
	assert.Equal(t, "北の…", Fit("北の風と", 6))
	assert.Equal(t, "北の… ", Pad("北の風と", 6))
	assert.Equal(t, "…/c.lanset", FitEnd("/a/b/c.lanset", 10))
	assert.Equal(t, 2, Width("👩‍👩‍👧"))
	assert.Equal(t, 1, Width("e"+strings.Repeat("\u0301", 500)))
	assert.Equal(t, []string{"one two", "threeth", "ree", "", "four"}, Wrap("one two threethree\n\nfour", 7))
}
