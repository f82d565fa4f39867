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
	Show(app, (func(c paint.Canvas) { c.Print(0, 0, "preview "+app.Settings.Get(settings.Cards), c.Text) }))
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
		assert.Equal(t, "azerty", settings.Load(path).Get(settings.Layout))
		p.Presses(tcell.KeyBackspace2)
		enters("P")
		p.Sees("P  W  E  R")

		p.Presses(tcell.KeyDown, tcell.KeyLeft, tcell.KeyDown, tcell.KeyEnter)
		enters("Orange")
		p.Sees("preview dark")
		p.Clicks("off")
		p.Sees("Colour cue   ‹ on ›")

		var saved []string
		for _, setting := range settings.Shown {
			saved = append(saved, settings.Load(path).Get(setting))
		}
		assert.Equal(t, []string{"[red]北", "custom", "pwertyu asdfghj zxcvbnm 12345", "dark", "#ffa500", "default", "default", "on", "off", "on"}, saved)

		p.Presses(tcell.KeyDelete, tcell.KeyEscape)
		assert.False(t, settings.Load(path).On(settings.Cue))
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
