package rulesform

import (
	"testing"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/shell"
	"lanset/ui/internal/uitest"
)

func TestTheFormReachesEveryModeAndSendsOnlyChanges(t *testing.T) {
	now := engine.DefaultRules()
	for _, presses := range []int{1, len(engine.Ways()) - 1} {
		way := engine.Ways()[presses]
		var sent map[string]string
		uitest.Run(t, settings.Load(""), func(app *shell.App) {
			Ask(app, model.Of(table.Snapshot{View: engine.View{Next: now}}), func(changes map[string]string) { sent = changes })
		}, func(t *testing.T, p *uitest.Terminal) {
			p.SeesNo("Call time")
			p.Presses(tcell.KeyUp, tcell.KeyRight, tcell.KeyPgUp) // More
			p.Sees("Call time")
			for _, passed := range engine.Ways()[1 : presses+1] {
				p.Presses(tcell.KeyRight)
				p.Sees("‹ " + passed.Name + " ›")
			}
			p.Presses(tcell.KeyEnter)
			p.SeesTheShell()
			next, err := now.With(sent)
			require.NoError(t, err)
			assert.Equal(t, way.ID, next.Way().ID)
			assert.NotContains(t, sent, "rounds")
		})
	}
}

func TestANewNameIsSentAndKept(t *testing.T) {
	store, sent := settings.Load(""), ""
	uitest.Run(t, store, func(app *shell.App) { AskName(app, "p1", func(name string) { sent = name }) }, func(t *testing.T, p *uitest.Terminal) {
		p.Presses(tcell.KeyCtrlU, tcell.KeyEnter)
		p.Sees("type a name")
		p.Types(" p2")
		p.Presses(tcell.KeyEnter)
		p.SeesTheShell()
		assert.Equal(t, []string{"p2", "p2"}, []string{sent, store.Get(settings.Name)})
	})
}
