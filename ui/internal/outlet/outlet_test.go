package outlet_test

import (
	"context"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/ui/internal/outlet"
)

func TestAStuckWriteLosesNothingUntilTheProgramStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, pipe := io.Pipe()
		defer r.Close()
		ctx, stop := context.WithCancel(t.Context())
		attended := 0
		w := outlet.New(ctx, pipe, func() { attended++ })

		read := make(chan string, 1)
		time.AfterFunc(time.Minute, func() {
			text, _ := io.ReadAll(io.LimitReader(r, 5))
			read <- string(text)
		})
		_, err := io.WriteString(w, "first")
		require.NoError(t, err)
		assert.Equal(t, "first", <-read)
		assert.Greater(t, attended, 1000)

		stop()
		began := time.Now()
		for range 100 {
			_, err = io.WriteString(w, "unread")
			require.NoError(t, err)
		}
		assert.Equal(t, time.Second, time.Since(began))
	})
}
