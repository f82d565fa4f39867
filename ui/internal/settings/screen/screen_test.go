package screen

import (
	"os"
	"strings"
	"testing"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/ui/internal/paint"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/shell"
	"lanset/ui/internal/uitest"
)

func show(app *shell.App) {
	Show(app, (func(c paint.Canvas) { c.Print(0, 0, "preview "+string(app.Settings.Get().Cards), c.Text) }))
}

func TestScreenChangesAndSaves(t *testing.T) {
	path := settings.Path(t.TempDir())
	uitest.Run(t, settings.Load(path), show, func(t *testing.T, p *uitest.Terminal) {
		enters := func(text string) { p.Types(text); p.Presses(tcell.KeyEnter) }
		p.Sees("Q  W  E  R")
		p.Presses(tcell.KeyEnter)
		enters("[red]北")
		p.Presses(tcell.KeyDown, tcell.KeyRight)
		p.Sees("[red]北", "A  Z  E  R")

		p.Presses(tcell.KeyDown, tcell.KeyEnter, tcell.KeyHome, tcell.KeyDelete)
		enters("W")
		p.Sees("'w' is given to two cards")
		assert.Equal(t, settings.AZERTY, settings.Load(path).Get().Layout)
		p.Presses(tcell.KeyBackspace2)
		enters("P")
		p.Sees("P  W  E  R")

		p.Presses(tcell.KeyDown, tcell.KeyLeft, tcell.KeyDown, tcell.KeyEnter)
		enters("Orange")
		p.Sees("preview dark")
		p.Clicks("off")
		p.Sees("Colour cue   ‹ on ›")

		want := settings.Default()
		want.Name, want.Layout, want.Cards, want.Cue = "[red]北", settings.Custom, settings.Dark, true
		want.Custom.Board[0][0], want.Colours[0] = 'p', tcell.NewHexColor(0xffa500)
		assert.Equal(t, want, settings.Load(path).Get())

		p.Presses(tcell.KeyDelete, tcell.KeyEscape)
		assert.False(t, settings.Load(path).Get().Cue)
		p.SeesTheShell()
	})
}

func TestScreenShowsAMistakeInTheFile(t *testing.T) {
	path := settings.Path(t.TempDir())
	require.NoError(t, os.WriteFile(path, []byte("\ncards = 'blue'"), 0o600))
	uitest.Run(t, settings.Load(path), show, func(t *testing.T, p *uitest.Terminal) {
		words := func() string { return strings.Join(strings.Fields(p.Text()), " ") }
		assert.Contains(t, words(), `line 2: cards cannot be "blue": choose auto, light or dark`)
		p.Presses(tcell.KeyDown, tcell.KeyRight)
		assert.Contains(t, words(), "not saved, so for this run only")
	})
}
