package terminal

import (
	"bytes"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gdamore/tcell/v2"
)

const (
	windows = runtime.GOOS == "windows"
	esc     = 0x1b
	// A terminal sends the bytes of one key together. After a pause they are another's.
	pause = 50 * time.Millisecond
	// longPause allows for a slow link, once a key is surely more than Esc.
	longPause = 300 * time.Millisecond
)

// keyboard mends the bytes that tcell would misread. Alt sends Esc and then the
// key, and for some keys that starts a sequence whose end tcell awaits for ever.
type keyboard struct {
	tcell.Tty
	muted atomic.Bool

	mended bytes.Buffer
	last   [2]byte // the latest two
	lastAt time.Time
}

func (k *keyboard) Read(into []byte) (int, error) {
	if k.mended.Len() == 0 {
		if windows {
			into = into[:1] // or tcell holds the key for 10 ms, to see if more will come
		}
		n, err := k.Tty.Read(into)
		if n == 0 || k.muted.Load() {
			return 0, err
		}
		k.mend(into[:n], time.Now())
	}
	return k.mended.Read(into)
}

func (k *keyboard) mend(typed []byte, now time.Time) {
	waited := now.Sub(k.lastAt)
	if unfinished := k.last == [2]byte{esc, '['} || k.last == [2]byte{esc, 'O'}; unfinished && waited > longPause {
		k.mended.WriteByte(0x18) // CAN, which cancels a sequence
	}
	if waited > pause && k.last[1] == esc {
		k.last[1] = 0
	}
	for i, b := range typed {
		rest := typed[i+1:]
		switch alt := k.last[1] == esc; {
		case b == esc && string(rest) == "\x1b":
			k.mended.WriteString("\x1b[27u") // Esc twice: spell the first out
			k.last = [2]byte{}
			continue
		case alt && b >= 0x80:
			k.mended.WriteByte(esc) // tcell sees Alt on such a letter only after two
		case alt && strings.IndexByte("]X^_N", b) >= 0 && !bytes.Contains(rest, []byte("\x1b\\")) &&
			!bytes.Contains(rest, []byte("\a")):
			b = 'x' // a key, not a whole reply from the terminal; Alt-X does nothing
		}
		k.mended.WriteByte(b)
		k.last = [2]byte{k.last[1], b}
	}
	k.lastAt = now
}
