package clock

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestClockIsFineAndNeverGoesBack(t *testing.T) {
	c, finest := Start(), time.Hour
	for last, steps := c.Now(), 0; steps < 200; {
		now := c.Now()
		require.GreaterOrEqual(t, now, last)
		if now > last {
			finest, last, steps = min(finest, now-last), now, steps+1
		}
	}
	// A busy machine only makes some steps longer. A coarse clock has no short one.
	require.Less(t, finest, 100*time.Microsecond)
}
