package ui

import (
	"context"
	"io"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/require"
)

// wire is a terminal at the far end of a pipe, so that the benchmark counts
// tcell's parsing of the key and its encoding of the frame.
type wire struct {
	*io.PipeReader
	size    tcell.WindowSize
	bytes   atomic.Int64
	written chan struct{}
}

func (w *wire) Start() error                          { return nil }
func (w *wire) Stop() error                           { return nil }
func (w *wire) Drain() error                          { return w.Close() }
func (w *wire) NotifyResize(func())                   {}
func (w *wire) WindowSize() (tcell.WindowSize, error) { return w.size, nil }

func (w *wire) Write(frame []byte) (int, error) {
	w.bytes.Add(int64(len(frame)))
	select {
	case w.written <- struct{}{}:
	default:
	}
	return len(frame), nil
}

// BenchmarkKeyToScreen times a card key from its byte arriving to the frame
// that shows the pick being written.
func BenchmarkKeyToScreen(b *testing.B) {
	b.Run("80x24", func(b *testing.B) { keyToScreen(b, 80, 24) })
	b.Run("160x50", func(b *testing.B) { keyToScreen(b, 160, 50) })
}

func keyToScreen(b *testing.B, w, h int) {
	for name, value := range map[string]string{"TERM": "xterm-256color", "COLORTERM": "truecolor", "LC_ALL": "C.UTF-8", "NO_COLOR": ""} {
		b.Setenv(name, value)
	}
	typed, keyboard := io.Pipe()
	tty := &wire{PipeReader: typed, size: tcell.WindowSize{Width: w, Height: h}, written: make(chan struct{}, 1)}
	screen, err := tcell.NewTerminfoScreenFromTty(tty)
	require.NoError(b, err)
	ctx, stop := context.WithCancel(b.Context())
	done := make(chan error)
	go func() { done <- Run(ctx, Options{Start: stage(classic()), Screen: screen}) }()
	for quiet := false; !quiet; { // the first frames must not be taken for answers
		select {
		case <-tty.written:
		case <-time.After(500 * time.Millisecond):
			quiet = true
		}
	}

	var times []time.Duration
	tty.bytes.Store(0)
	for b.Loop() {
		// Each card is picked and then put back, so that no claim is made.
		key := boardKeys[len(times)/2%12]
		pressed := time.Now()
		_, err := keyboard.Write([]byte{key})
		require.NoError(b, err)
		<-tty.written
		times = append(times, time.Since(pressed))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
	b.ReportMetric(float64(tty.bytes.Load())/float64(len(times)), "bytes/key")
	stop()
	require.NoError(b, <-done)
}
