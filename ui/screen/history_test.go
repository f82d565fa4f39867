package screen

import (
	"os"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/ui"
	"lanset/ui/internal/tabletest"
)

func TestHistoryHasRecordsByModeAndOpensAReplay(t *testing.T) {
	bubble(t, func(t *testing.T) {
		var session *tabletest.Session
		var games string
		p := starts(t, ui.Options{Tables: offline(t, &session, &games)})
		games = p.opts.GamesDir
		p.Types("m")
		p.Clicks("Junior  ")
		p.playsAlone(t, session)
		p.Waits(5 * time.Second)
		path := session.Snapshot().Saved
		p.leavesTheTable()

		p.Types("h")
		p.Clicks("Modes")
		assert.Regexp(t, `Junior +1 +[01] +[1-9] `, p.Text())
		p.Presses(tcell.KeyLeft, tcell.KeyEnter)
		p.Sees("deck 18")
		p.Presses(tcell.KeyRight)
		p.Sees(" took ")
		p.Presses(tcell.KeyEscape)

		p.Types("p")
		p.Sees("Scoreboard of", "Game 1, Junior")
		p.Presses(tcell.KeyEscape)

		require.NoError(t, os.Remove(path))
		p.Presses(tcell.KeyEnter)
		p.Sees("Cannot open this game")
	})
}
