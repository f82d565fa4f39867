package terminal

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/ui/internal/paint"
)

// device is a terminal at the far end of a pipe.
type device struct {
	*io.PipeReader
	keys    *io.PipeWriter
	written bytes.Buffer
}

func (d *device) Start() error                { return nil }
func (d *device) Stop() error                 { return nil }
func (d *device) Drain() error                { return d.Close() }
func (d *device) NotifyResize(func())         {}
func (d *device) Write(b []byte) (int, error) { return d.written.Write(b) }

func (d *device) WindowSize() (tcell.WindowSize, error) {
	return tcell.WindowSize{Width: 80, Height: 24}, nil
}

func plugIn(t *testing.T, locale string, test func(*Terminal, *device)) {
	t.Helper()
	if windows && locale != "C.UTF-8" {
		t.Skip("Windows has no such locales")
	}
	t.Setenv("TERM", "xterm-256color")
	t.Setenv("NO_COLOR", "")
	t.Setenv("LC_ALL", locale)
	synctest.Test(t, func(t *testing.T) {
		d := &device{}
		d.PipeReader, d.keys = io.Pipe()
		screen, err := NewScreen(d)
		require.NoError(t, err)
		term, err := Open(screen)
		require.NoError(t, err)
		defer term.Close()
		test(term, d)
	})
}

// heard types each burst after a pause, and names the keys that arrive.
func heard(t *testing.T, term *Terminal, d *device, bursts ...string) string {
	var names []string
	go func() {
		for ev := range term.Events {
			switch key := ev.(type) {
			case *Pasted:
				names = append(names, "<"+string(key.Text)+">")
			case *tcell.EventKey:
				names = append(names, strings.NewReplacer("Rune[", "", "]", "").Replace(key.Name()))
			}
		}
	}()
	for _, burst := range bursts {
		_, err := io.WriteString(d.keys, burst)
		require.NoError(t, err)
		time.Sleep(time.Second)
	}
	synctest.Wait()
	return strings.ReplaceAll(strings.Join(names, " "), "> <", "")
}

func TestNoKeyDeadensTheKeyboard(t *testing.T) {
	for want, bursts := range map[string][]string{
		"Alt+x q Ctrl+C":            {"\x1b]", "q\x03"},
		"Alt+x Alt+x Alt+x Alt+x q": {"\x1bX\x1b^\x1b_\x1bNq"},
		"q w":                       {"\x1b[", "q", "\x1bO", "w"},
		"Alt+й й":                   {"\x1bй", "й"},
		"Esc Esc q Esc X":           {"\x1b\x1b", "q", "\x1b", "X"},
		"Up F1 q":                   {"\x1b[A\x1bOP\x1b]11;rgb:0/0/0\aq"},
	} {
		if windows && strings.Contains(bursts[0], "rgb") {
			continue // read a byte at a time, a reply cannot be told from a key
		}
		plugIn(t, "C.UTF-8", func(term *Terminal, d *device) { assert.Equal(t, want, heard(t, term, d, bursts...)) })
	}
}

func TestPastedTextArrivesAsItReads(t *testing.T) {
	const start, end = "\x1b[200~", "\x1b[201~"
	for want, bursts := range map[string][]string{
		"<one two three 北👩‍👩‍👧> Enter": {start + "\none\r\ntwo\tthree 北👩‍👩‍👧\r" + end + "\r"},
		"<never ends> q": {start + "never ends", "q"},
		"Ctrl+C":         {start + "\x03"},
		"<" + strings.Repeat("a", maxPaste) + ">": {start + strings.Repeat("a", 5*maxPaste) + end},
	} {
		plugIn(t, "C.UTF-8", func(term *Terminal, d *device) { assert.Equal(t, want, heard(t, term, d, bursts...)) })
	}
}

func TestEndlessKeysCannotHoldUpTheEnd(t *testing.T) {
	plugIn(t, "C.UTF-8", func(term *Terminal, d *device) {
		go func() {
			for err := error(nil); err == nil; time.Sleep(5 * time.Millisecond) {
				_, err = io.WriteString(d.keys, strings.Repeat("q", 100))
			}
		}()
		began := time.Now()
		term.Close()
		assert.Less(t, time.Since(began), 2*time.Second, "on the simulated clock")
		time.Sleep(time.Second)
	})
}

func TestEveryLocalePlays(t *testing.T) {
	for _, c := range []struct {
		locale, bytes, letter string
		pictures              bool
	}{
		{"en_GB.utf8", "ü", "ü", true}, {"en_US.UTF_8@euro", "ü", "ü", true}, {"de_DE.ISO-8859-1", "\xfc", "ü", false},
		{"fr_FR.iso885915@euro", "\xa4", "€", false}, {"ru_RU.koi8r", "\xca", "й", false}, {"ru_RU.CP1251", "\xe9", "й", false},
		{"ja_JP.eucJP", "q", "q", false}, {"C", "q", "q", false}, {"xx.", "q", "q", false},
	} {
		t.Run(c.locale, func(t *testing.T) {
			plugIn(t, c.locale, func(term *Terminal, d *device) {
				assert.Equal(t, c.pictures, !paint.Detect(term, false).ASCII)
				assert.Equal(t, c.letter, heard(t, term, d, c.bytes))
				d.written.Reset()
				term.Clear()
				term.Put(0, 0, c.letter, tcell.StyleDefault)
				term.Show()
				assert.Contains(t, d.written.String(), c.bytes)
			})
		})
	}
}
