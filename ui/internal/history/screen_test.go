package history

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
)

// manyGames is a player who gets quicker, and is slow to see shapes differ.
func manyGames(n int) []played {
	random := rand.New(rand.NewPCG(1, 2))
	rivals := []rival{{"北の人", "", 6}, {"[red]east", "", 8}, {"hard bot", engine.Hard, 9}}
	var games []played
	for i := range n {
		g := played{Title: "Classic", Ended: time.Date(2026, 3, 1+i, 12, 0, 0, 0, time.Local), Score: 5 + i%7, Rivals: rivals[i%3:]}
		if g.Won = g.Score > 9; i%4 == 3 {
			g.Title, g.Contest, g.Rivals = "Sprint", "Sprint", nil
		}
		for range g.Score {
			differs := uint8(1 + random.IntN(15))
			reaction := time.Duration((4+8*random.Float64()+float64(differs&8))*60/float64(40+i)*1000) * time.Millisecond
			g.Finds, g.Took = append(g.Finds, find{reaction, differs}), g.Took+reaction
		}
		games = append(games, g)
	}
	return games
}

func historyOf(games []played) *History { return &History{games: games, report: sumUp(games)} }

func look(t *testing.T, s tview.Primitive, width, height int) string {
	terminal := tcell.NewSimulationScreen("UTF-8")
	require.NoError(t, terminal.Init())
	defer terminal.Fini()
	terminal.SetSize(width, height)
	s.SetRect(0, 0, width, height)
	s.Draw(terminal)
	var text strings.Builder
	for y := range height {
		for x := 0; x < width; {
			cell, _, w := terminal.Get(x, y)
			text.WriteString(cell)
			x += max(w, 1)
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func press(s tview.Primitive, keys ...tcell.Key) {
	for _, key := range keys {
		s.InputHandler()(tcell.NewEventKey(key, 0, 0), nil)
	}
}

func TestScreenLoadsInTheBackground(t *testing.T) {
	dir, _ := sample(t)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "bad.lanset"), nil, 0o600))
	loaded, left := make(chan struct{}), false
	s := NewScreen(dir, true, func() { close(loaded) }, func() { left = true })
	<-loaded
	text := look(t, s, 80, 24)
	assert.Contains(t, text, "1 file skipped")
	assert.Contains(t, text, "easy bot")
	assert.NotRegexp(t, `[^\n -~]`, text, "ASCII only")
	press(s, tcell.KeyLeft)
	assert.Contains(t, strings.Join(strings.Fields(look(t, s, 80, 24)), ""), "bad.lanset")
	press(s, tcell.KeyEscape)
	assert.True(t, left)
}

func TestScreenAtEverySize(t *testing.T) {
	s := &screen{Box: tview.NewBox()}
	assert.Contains(t, look(t, s, 80, 24), "Reading your games")
	s.history.Store(historyOf(nil))
	assert.Contains(t, look(t, s, 80, 24), noGames)

	h := historyOf(manyGames(90))
	s.history.Store(h)
	for _, size := range [][2]int{{80, 24}, {160, 50}} {
		text := look(t, s, size[0], size[1])
		for _, want := range []string{fmt.Sprint(h.report.Rating), "game by game", "shapes differ", "slow", "Sprint", "hard bot", "[red]east", "北の人"} {
			assert.Contains(t, text, want, size)
		}
	}
	s.MouseHandler()(tview.MouseLeftDown, tcell.NewEventMouse(s.tabs[1].X, 0, tcell.Button1, 0), nil)
	assert.Contains(t, look(t, s, 80, 24), "1-20 of 90")
	press(s, tcell.KeyEnd, tcell.KeyDown)
	assert.Regexp(t, `(?s) 1 Mar 2026 .*71-90 of 90`, look(t, s, 80, 24))
	for page := range pages {
		for size := 1; size < 40; size += 3 {
			s.page = page
			assert.NotPanics(t, func() { look(t, s, 2*size, size) })
		}
	}
}
