package settings

import (
	"strings"
	"testing"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type player struct {
	screen   tview.Primitive
	terminal tcell.SimulationScreen
	left     bool
}

func sitDown(t *testing.T, store *Store) *player {
	p := &player{terminal: tcell.NewSimulationScreen("UTF-8")}
	require.NoError(t, p.terminal.Init())
	t.Cleanup(p.terminal.Fini)
	p.terminal.SetSize(80, 24)
	preview := func(s tcell.Screen, x, y, _, _ int) { s.PutStr(x, y, "preview "+string(store.Get().Cards)) }
	p.screen = NewScreen(store, preview, func() { p.left = true })
	p.screen.SetRect(0, 0, 80, 24)
	return p
}

func (p *player) press(keys ...tcell.Key) {
	for _, key := range keys {
		p.screen.InputHandler()(tcell.NewEventKey(key, 0, 0), nil)
	}
}

func (p *player) write(text string) {
	for _, r := range text {
		p.screen.InputHandler()(tcell.NewEventKey(tcell.KeyRune, r, 0), nil)
	}
	p.press(tcell.KeyEnter)
}

func (p *player) sees() string {
	p.screen.Draw(p.terminal)
	var text strings.Builder
	for y := range 24 {
		for x := 0; x < 80; {
			cell, _, width := p.terminal.Get(x, y)
			text.WriteString(cell)
			x += max(width, 1)
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func TestScreenChangesAndSaves(t *testing.T) {
	path := Path(t.TempDir())
	p := sitDown(t, Load(path))
	assert.Contains(t, p.sees(), "Q  W  E  R")

	p.press(tcell.KeyEnter)
	p.write("[red]北")
	p.press(tcell.KeyDown, tcell.KeyRight)
	assert.Contains(t, p.sees(), "[red]北")
	assert.Contains(t, p.sees(), "A  Z  E  R")

	p.press(tcell.KeyDown, tcell.KeyEnter, tcell.KeyHome, tcell.KeyDelete)
	p.write("W")
	assert.Contains(t, p.sees(), "'w' is given to two cards")
	assert.Equal(t, AZERTY, Load(path).Get().Layout)
	p.press(tcell.KeyBackspace2)
	p.write("P")
	assert.Contains(t, p.sees(), "P  W  E  R")

	p.press(tcell.KeyDown, tcell.KeyLeft, tcell.KeyDown, tcell.KeyEnter)
	p.write("Orange")
	assert.Contains(t, p.sees(), "preview dark")
	p.screen.MouseHandler()(tview.MouseLeftDown, tcell.NewEventMouse(18, 9, tcell.Button1, 0), nil)
	assert.Contains(t, p.sees(), "Colour cue   ‹ on ›")

	want := Default()
	want.Name, want.Layout, want.Cards, want.Cue = "[red]北", Custom, Dark, true
	want.Custom.Board[0][0], want.Colours[0] = 'p', tcell.NewHexColor(0xffa500)
	assert.Equal(t, want, Load(path).Get())

	p.press(tcell.KeyDelete, tcell.KeyEscape)
	assert.False(t, Load(path).Get().Cue)
	assert.True(t, p.left)
}

func TestScreenShowsAMistakeInTheFile(t *testing.T) {
	p := sitDown(t, Load(fileWith(t, "\ncards = 'blue'")))
	words := func() string { return strings.Join(strings.Fields(p.sees()), " ") }
	assert.Contains(t, words(), `line 2: cards cannot be "blue": choose auto, light or dark`)
	p.press(tcell.KeyDown, tcell.KeyRight)
	assert.Contains(t, words(), "not saved, so for this run only")
}
