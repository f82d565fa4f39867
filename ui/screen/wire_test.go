package screen

import (
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/require"

	"lanset/ui"
	"lanset/ui/internal/terminal"
)

// wire is a terminal at the far end of a pipe, so that tcell's own parsing of
// keys and encoding of frames take part.
type wire struct {
	*io.PipeReader
	keyboard *io.PipeWriter
	size     tcell.WindowSize
	bytes    atomic.Int64
}

func (w *wire) Start() error                          { return nil }
func (w *wire) Stop() error                           { return nil }
func (w *wire) Drain() error                          { return w.Close() }
func (w *wire) NotifyResize(func())                   {}
func (w *wire) WindowSize() (tcell.WindowSize, error) { return w.size, nil }

func (w *wire) Write(frame []byte) (int, error) {
	w.bytes.Add(int64(len(frame)))
	return len(frame), nil
}

// watched signals each frame that has been written.
type watched struct {
	*staged
	frames chan struct{}
}

func (w watched) Shown(int) {
	select {
	case w.frames <- struct{}{}:
	default:
	}
}

// overWire runs a game on a wire, and returns once its first frame is written.
func overWire(t testing.TB, w, h int) (tty *wire, frames <-chan struct{}, done <-chan error) {
	for name, value := range map[string]string{"TERM": "xterm-256color", "COLORTERM": "truecolor", "LC_ALL": "C.UTF-8", "NO_COLOR": ""} {
		t.Setenv(name, value)
	}
	tty = &wire{size: tcell.WindowSize{Width: w, Height: h}}
	tty.PipeReader, tty.keyboard = io.Pipe()
	screen, err := terminal.NewScreen(tty)
	require.NoError(t, err)
	session, result := watched{stage(classic()), make(chan struct{}, 1)}, make(chan error, 1)
	go func() {
		_, err := run(t.Context(), ui.Options{Start: session}, screen, (*front).begin)
		result <- err
	}()
	<-session.frames
	return tty, session.frames, result
}

func TestQuittingWhileKeysPourIn(t *testing.T) {
	tty, _, done := overWire(t, 80, 24)
	// The write ends early, when the program lets go of the terminal.
	_, _ = io.WriteString(tty.keyboard, "\x03"+strings.Repeat("q", 4000))
	select {
	case err := <-done:
		require.NoError(t, err)
	case <-time.After(30 * time.Second):
		t.Fatal("Ctrl-C did not end the program")
	}
}

// BenchmarkKeyToScreen times a card key from its byte arriving to the frame
// that shows the pick being written.
func BenchmarkKeyToScreen(b *testing.B) {
	b.Run("80x24", func(b *testing.B) { keyToScreen(b, 80, 24) })
	b.Run("160x50", func(b *testing.B) { keyToScreen(b, 160, 50) })
}

func keyToScreen(b *testing.B, w, h int) {
	tty, frames, done := overWire(b, w, h)
	for quiet := false; !quiet; { // the frames of starting up must not be taken for answers
		select {
		case <-frames:
		case <-time.After(500 * time.Millisecond):
			quiet = true
		}
	}
	press := func(key byte) {
		_, err := tty.keyboard.Write([]byte{key})
		require.NoError(b, err)
	}

	var times []time.Duration
	tty.bytes.Store(0)
	for b.Loop() {
		pressed := time.Now()
		press(boardKeys[len(times)/2%12]) // each card is picked and put back, so no claim is made
		<-frames
		times = append(times, time.Since(pressed))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
	b.ReportMetric(float64(tty.bytes.Load())/float64(len(times)), "bytes/key")
	press(0x03) // Ctrl-C
	require.NoError(b, <-done)
}
