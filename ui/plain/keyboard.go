package plain

import (
	"bufio"
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"
)

// maxLine, in bytes, is more than the longest chat message takes.
const maxLine = 4096

// A keyboard reads a line only when one is wanted. Reading ahead would have the
// terminal echo a password before it was known to be one.
type keyboard struct {
	reader   *bufio.Reader
	terminal *os.File // nil if the input is not one

	mu    sync.Mutex
	busy  bool        // a read is under way, or the input has ended
	lines chan string // closed at the end of input
}

func newKeyboard(in io.Reader) *keyboard {
	k := &keyboard{reader: bufio.NewReaderSize(in, maxLine), lines: make(chan string, 1)}
	if file, ok := in.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		k.terminal = file
	}
	return k
}

// next returns the channel that the next line comes on. Call it again for each.
func (k *keyboard) next() <-chan string { return k.start(k.readLine) }

// secret is next with no echo. restore brings the echo back, which matters when
// the line never comes.
func (k *keyboard) secret() (line <-chan string, restore func()) {
	if k.terminal != nil {
		fd := int(k.terminal.Fd())
		if state, err := term.GetState(fd); err == nil {
			return k.start(func() (string, error) {
				password, err := term.ReadPassword(fd)
				return string(password), err
			}), func() { _ = term.Restore(fd, state) } // a terminal that has gone needs none
		}
	}
	return k.next(), func() {}
}

func (k *keyboard) start(read func() (string, error)) <-chan string {
	k.mu.Lock()
	defer k.mu.Unlock()
	if !k.busy && len(k.lines) == 0 {
		k.busy = true
		go func() {
			line, err := read()
			k.mu.Lock()
			defer k.mu.Unlock()
			if k.busy = err != nil; k.busy {
				close(k.lines)
			} else {
				k.lines <- line
			}
		}()
	}
	return k.lines
}

// readLine cuts an overlong line short, so that its tail is never taken for a
// command of its own.
func (k *keyboard) readLine() (string, error) {
	start, more, err := k.reader.ReadLine()
	line := strings.TrimPrefix(string(start), "\ufeff")
	for more {
		_, more, _ = k.reader.ReadLine() // an error comes again with the next read
	}
	return line, err
}
