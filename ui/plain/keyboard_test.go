package plain

import (
	"context"
	"errors"
	"io"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"lanset/internal/nearby"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/term"

	"lanset/consensus/table"
	"lanset/ui"
)

// doorman refuses everyone, and repeats the length of each password.
type doorman struct{}

func (doorman) Browse(context.Context) (<-chan []nearby.Table, error) { return nil, nil }
func (doorman) Unfinished() (string, bool)                            { return "", false }

func (doorman) Open(setup ui.Setup) (table.Session, error) { return refuse(setup.Password) }
func (doorman) Join(_ context.Context, visit ui.Visit) (table.Session, error) {
	return refuse(visit.Password)
}
func (doorman) Resume(context.Context) (table.Session, error) { return refuse("") }

func refuse(password string) (table.Session, error) {
	if password == "" {
		return nil, ui.ErrPassword
	}
	return nil, errors.New("heard " + strings.Repeat("*", len(password)))
}

// display is all that a terminal has shown.
type display struct {
	mu   sync.Mutex
	text strings.Builder
}

func (d *display) Write(text []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.text.Write(text)
}

func (d *display) String() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.text.String()
}

func TestAPasswordIsNotEchoed(t *testing.T) {
	outside, terminal, err := pty.Open()
	if errors.Is(err, pty.ErrUnsupported) {
		t.Skip("this system has no pseudo-terminals")
	}
	require.NoError(t, err)
	defer outside.Close()
	defer terminal.Close()
	fd := int(terminal.Fd())
	usual, err := term.GetState(fd)
	require.NoError(t, err)
	hushed := func() bool {
		now, err := term.GetState(fd)
		return err == nil && !reflect.DeepEqual(usual, now)
	}

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	display, ended := &display{}, make(chan error, 1)
	go func() { _, _ = io.Copy(display, outside) }()
	go func() { ended <- Run(ctx, terminal, terminal, ui.Options{Tables: doorman{}}) }()
	types := func(line string, until func() bool) {
		_, err := outside.WriteString(line + "\n")
		require.NoError(t, err)
		require.Eventually(t, until, time.Minute, time.Millisecond, line)
	}
	for i, command := range []string{"join 192.0.2.1:7001", "host password"} {
		types(command, hushed)
		types("open sesame", func() bool { return strings.Count(display.String(), "Heard ***********.") > i })
		assert.Contains(t, display.String(), command, "commands are still echoed")
	}
	assert.NotContains(t, display.String(), "sesame")

	types("host password", hushed)
	interrupt()
	require.NoError(t, <-ended)
	assert.False(t, hushed(), "Ctrl-C at the question gives the echo back")
}
