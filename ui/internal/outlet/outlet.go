// Package outlet writes to a stream whose reader may stop reading, such as a
// full pipe or a terminal on hold, without holding up the table or a signal.
package outlet

import (
	"bytes"
	"context"
	"io"
	"time"
)

const (
	// tick is how often the table is attended to during a write that is stuck.
	tick = 10 * time.Millisecond
	// grace is how long a write may be stuck once the program is to stop.
	grace = time.Second
)

type writer struct {
	ctx       context.Context
	out       io.Writer
	meanwhile func()
	abandoned bool
}

// New returns a writer, for one goroutine, that calls meanwhile again and again
// while a write to out is stuck. A write that stays stuck after ctx has ended is
// dropped, with all that follow it.
func New(ctx context.Context, out io.Writer, meanwhile func()) io.Writer {
	return &writer{ctx: ctx, out: out, meanwhile: meanwhile}
}

func (w *writer) Write(p []byte) (int, error) {
	if w.abandoned {
		return len(p), nil
	}
	done, data := make(chan error, 1), bytes.Clone(p)
	go func() {
		_, err := w.out.Write(data)
		done <- err
	}()
	for overdue := time.Duration(0); overdue < grace; {
		select {
		case err := <-done:
			if err != nil {
				return 0, err
			}
			return len(p), nil
		case <-time.After(tick):
			if w.meanwhile(); w.ctx.Err() != nil {
				overdue += tick
			}
		}
	}
	w.abandoned = true
	return len(p), nil
}
