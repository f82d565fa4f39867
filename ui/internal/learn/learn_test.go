package learn

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/ui/internal/coach"
	"lanset/ui/internal/lesson"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/shell"
	"lanset/ui/internal/typeset"
	"lanset/ui/internal/uitest"
)

// answer returns the keys that complete picks, from the cards that are left.
func answer(right func([]engine.Card) bool, n int, picks, left []engine.Card, keys string) string {
	for i, card := range left {
		with := append(slices.Clip(picks), card)
		if card == engine.NoCard {
			continue
		} else if len(with) == n && right(with) {
			return keys[i : i+1]
		} else if len(with) < n {
			if rest := answer(right, n, with, left[i+1:], keys[i+1:]); rest != "" {
				return keys[i:i+1] + rest
			}
		}
	}
	return ""
}

func TestEveryLessonCanBePlayedByItsKeys(t *testing.T) {
	for _, l := range lesson.All() {
		uitest.Run(t, settings.Load(""), func(app *shell.App) {
			app.Tell("", "below")
			Show(app, l, shell.Item{Name: "Go on"})
		}, func(t *testing.T, p *uitest.Terminal) {
			for _, step := range l.Steps {
				text := typeset.Wrap(step.Text, 78)
				p.Sees("Learn "+l.Title, text[len(text)-1])
				cards, keys := slices.Concat(step.Board, step.Hand, step.Chain), "qwerasdf"[:len(step.Board)]+"123"
				if wrong := answer(func(picks []engine.Card) bool { return step.Judge(picks) != "" }, step.Pick, cards[:step.Given], cards[step.Given:], keys[step.Given:]); wrong != "" {
					p.Types(wrong)
					assert.Regexp(t, `Try\s+again`, p.Text())
				}
				p.Types(answer(func(picks []engine.Card) bool { return step.Judge(picks) == "" }, step.Pick, cards[:step.Given], cards[step.Given:], keys[step.Given:]))
				p.Sees(step.Praise)
				p.Presses(tcell.KeyEnter)
			}
			p.Sees("That is the whole game", "Go on")
		})
	}
}

func TestADrillRunsForTwoMinutesAndIsRemembered(t *testing.T) {
	games := filepath.Join(t.TempDir(), "games")
	uitest.Run(t, settings.Load(""), func(app *shell.App) { ShowCoach(app, coach.Load(t.Context(), games)) }, func(_ *testing.T, p *uitest.Terminal) {
		p.Sees("Kinds of set", "only the number differs")
		p.Presses(tcell.KeyEnter)
		p.Sees("2:00", "0 found")
		p.Types("+")
		p.Sees("It was")
		const keys = "qweasdzxc"
		for triple := 0; triple < 9*9*9; triple++ { // the one set is among them
			if a, b, c := triple/81, triple/9%9, triple%9; a < b && b < c && !p.Shows("1 found") {
				p.Types(string([]byte{keys[a], keys[b], keys[c]}))
			}
		}
		p.Waits(time.Second)
		p.Sees("1 found", "1:59")
		p.Waits(coach.Length)
		p.Sees("The drill is over")
		p.Presses(tcell.KeyEnter)
		p.Sees("Kinds of set")
		p.SeesNo("not done a drill")
	})
	drills := coach.Load(t.Context(), games).Drills
	require.Len(t, drills, 1)
	assert.Equal(t, []int{1, 1}, []int{drills[0].Found, drills[0].Skipped})
}
