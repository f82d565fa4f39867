package history_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/ui/internal/history"
	"lanset/ui/internal/history/screen"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/shell"
	"lanset/ui/internal/uitest"
)

func showing(h *history.History) func(*shell.App) {
	return func(app *shell.App) { screen.Show(app, func(context.Context) *history.History { return h }, nil) }
}

func TestScreenNamesSkippedFiles(t *testing.T) {
	dir, _ := history.Sample(t)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "bad.lanset"), nil, 0o600))
	store := settings.Load("")
	store.Override(settings.ASCII, settings.On)
	uitest.Run(t, store, showing(history.Load(t.Context(), dir)), func(t *testing.T, p *uitest.Terminal) {
		p.Sees("1 file skipped", "easy bot")
		assert.NotRegexp(t, `[^\n -~]`, p.Text(), "ASCII only")
		p.Presses(tcell.KeyLeft)
		assert.Contains(t, strings.Join(strings.Fields(p.Text()), ""), "bad.lanset")
		p.Presses(tcell.KeyEscape)
		p.SeesTheShell()
	})
}

func TestScreenLoadsInTheBackground(t *testing.T) {
	var loaded chan *history.History
	uitest.Run(t, settings.Load(""), func(app *shell.App) {
		loaded = make(chan *history.History)
		screen.Show(app, func(context.Context) *history.History { return <-loaded }, nil)
	}, func(_ *testing.T, p *uitest.Terminal) {
		p.Sees("Reading your games")
		p.Presses(tcell.KeyRight, tcell.KeyDown)
		loaded <- history.OfGames(0)
		p.Sees(history.NoGames)
	})
}

func TestScreenAtEverySize(t *testing.T) {
	h := history.OfGames(90)
	uitest.Run(t, settings.Load(""), showing(h), func(t *testing.T, p *uitest.Terminal) {
		for _, size := range [][2]int{{160, 50}, {80, 24}} {
			p.Resizes(size[0], size[1])
			p.Sees(fmt.Sprint(h.Rating), "game by game", "shapes differ", "slow", "Sprint", "hard bot", "[red]east", "北の人")
		}
		p.Clicks("Games")
		p.Sees("1-20 of 90")
		p.Presses(tcell.KeyEnd)
		assert.Regexp(t, `(?s) 1 Mar 2026 .*71-90 of 90`, p.Text())
	})
}
