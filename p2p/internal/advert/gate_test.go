package advert

import (
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestManyPasswordsAtOnceTakeTheMemoryOfOne(t *testing.T) {
	const guesses = 3
	refused := make(chan error, guesses)
	for range guesses {
		go func() {
			_, err := Gate{Locked: true}.Unlock("barley")
			refused <- err
		}()
	}
	var peak uint64
	for stats := new(runtime.MemStats); len(refused) < guesses; time.Sleep(5 * time.Millisecond) {
		runtime.ReadMemStats(stats)
		peak = max(peak, stats.HeapAlloc)
	}
	assert.ErrorIs(t, <-refused, ErrWrongPassword)
	assert.Less(t, peak, uint64(2*argonKiB<<10))
}
