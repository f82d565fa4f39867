// Package uitest is a person at a simulated terminal, for tests that run in a
// testing/synctest bubble. Each action returns once the program has settled.
package uitest

import (
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/require"

	"lanset/ui/internal/paint"
	"lanset/ui/internal/typeset"
)

// Terminal is a simulated screen.
type Terminal struct {
	tcell.SimulationScreen
	t        testing.TB
	restored atomic.Bool
}

// New returns a terminal of 80x24 in true colour, to be given to the program.
func New(t testing.TB) *Terminal {
	return &Terminal{SimulationScreen: tcell.NewSimulationScreen("UTF-8"), t: t}
}

// Init also sets the size, which the simulation would reset.
func (s *Terminal) Init() error {
	defer s.SetSize(80, 24)
	return s.SimulationScreen.Init()
}

// Colors says that it shows any.
func (s *Terminal) Colors() int { return paint.TrueColour }

// Fini notes that the terminal was restored.
func (s *Terminal) Fini() {
	s.restored.Store(true)
	s.SimulationScreen.Fini()
}

// SeesTheShell fails the test unless the program ends.
func (s *Terminal) SeesTheShell() {
	s.t.Helper()
	s.Waits(time.Second)
	require.True(s.t, s.Restored())
}

// Restored reports whether the program has given the terminal back.
func (s *Terminal) Restored() bool { return s.restored.Load() }

// Types presses a key for each character.
func (s *Terminal) Types(text string) {
	for _, r := range text {
		s.InjectKey(tcell.KeyRune, r, 0)
		synctest.Wait()
	}
}

// Presses presses keys that type nothing.
func (s *Terminal) Presses(keys ...tcell.Key) {
	for _, key := range keys {
		s.InjectKey(key, 0, 0)
		synctest.Wait()
	}
}

// Pastes pastes text.
func (s *Terminal) Pastes(text string) {
	require.NoError(s.t, s.PostEvent(tcell.NewEventPaste(true)))
	s.Types(text)
	require.NoError(s.t, s.PostEvent(tcell.NewEventPaste(false)))
	synctest.Wait()
}

// ClicksAt presses and releases the left button.
func (s *Terminal) ClicksAt(x, y int) {
	s.InjectMouse(x, y, tcell.Button1, 0)
	s.InjectMouse(x, y, tcell.ButtonNone, 0)
	synctest.Wait()
}

// Clicks clicks on some text.
func (s *Terminal) Clicks(text string) {
	s.t.Helper()
	s.ClicksAt(s.Finds(text))
}

// Resizes drags the window to a new size.
func (s *Terminal) Resizes(w, h int) {
	s.SetSize(w, h)
	require.NoError(s.t, s.PostEvent(tcell.NewEventResize(w, h)))
	synctest.Wait()
}

// Waits lets time pass.
func (s *Terminal) Waits(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// Lines returns the screen as text.
func (s *Terminal) Lines() []string {
	synctest.Wait()
	w, h := s.Size()
	lines := make([]string, h)
	for y := range lines {
		var line strings.Builder
		for x := 0; x < w; {
			glyph, _, width := s.Get(x, y)
			line.WriteString(glyph)
			x += width
		}
		lines[y] = line.String()
	}
	return lines
}

// Text returns the whole screen.
func (s *Terminal) Text() string { return strings.Join(s.Lines(), "\n") }

// Shows reports whether text is on the screen.
func (s *Terminal) Shows(text string) bool { return strings.Contains(s.Text(), text) }

// Finds returns the cell where text starts, and fails the test if it is not shown.
func (s *Terminal) Finds(text string) (x, y int) {
	s.t.Helper()
	for y, line := range s.Lines() {
		if before, _, ok := strings.Cut(line, text); ok {
			return typeset.Width(before), y
		}
	}
	s.t.Fatalf("%q is not on the screen:\n%s", text, s.Text())
	return 0, 0
}

// Sees fails the test unless each text is shown.
func (s *Terminal) Sees(texts ...string) {
	s.t.Helper()
	for _, text := range texts {
		s.Finds(text)
	}
}

// SeesNo fails the test if text is shown.
func (s *Terminal) SeesNo(text string) {
	s.t.Helper()
	require.False(s.t, s.Shows(text), "%q is on the screen:\n%s", text, s.Text())
}
