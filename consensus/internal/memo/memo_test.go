package memo

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestATableRemembersOnlyOnceEnabledAndOnlySoMuch(t *testing.T) {
	t.Cleanup(func() { enabled.Store(false) })
	table, calls := Table[int, int]{Size: 2}, 0
	square := func(numbers ...int) int {
		calls = 0
		for _, n := range numbers {
			assert.Equal(t, n*n, table.Get(n, func() int { calls++; return n * n }))
		}
		return calls
	}
	assert.Equal(t, 2, square(3, 3))
	Enable()
	assert.Equal(t, 2, square(3, 4, 3, 4))
	assert.Equal(t, 4, square(5, 6, 7, 3))
}
