package leaderboard

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/internal/class"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/shell"
	"lanset/ui/internal/uitest"
)

// fakeClass records what the teacher asked for.
type fakeClass struct {
	board class.Standings
	asked []class.Command
}

func (f *fakeClass) Standings() class.Standings    { return f.board }
func (f *fakeClass) Changed() <-chan struct{}      { return nil }
func (f *fakeClass) Export(string) (string, error) { return "results.csv", nil }

func (f *fakeClass) Do(c class.Command) error {
	switch c.Do {
	case class.Reseat:
		return errors.New("games are under way")
	case class.SetRules:
		f.board.Rules, f.board.Size, f.board.Chat = c.Rules, c.Size, !c.Rules.NoChat
		return c.Rules.Check()
	case class.Pause:
		f.board.Paused = c.On
	case class.Lock:
		f.board.Locked = c.On
	case class.Vouch:
		f.board.Reclaims = f.board.Reclaims[min(1, len(f.board.Reclaims)):]
	}
	f.asked = append(f.asked, c)
	return nil
}

func classOf(pupils int) *fakeClass {
	b := class.Standings{Name: "year 9", Door: class.Door{Addr: "127.0.0.1:7381", ByName: true}, Chat: true, Size: 4, Rules: engine.DefaultRules()}
	for i := range pupils {
		b.Pupils = append(b.Pupils, class.Row{Rank: i + 1, Name: fmt.Sprintf("p%03d", i+1), Table: i/4 + 1, Status: "seated", Tally: class.Tally{Score: 25 - i}})
		if i%4 == 0 {
			b.Tables = append(b.Tables, class.Table{Number: i/4 + 1, Phase: "playing", Pupils: 4, Percent: 42})
		}
	}
	return &fakeClass{board: b}
}

func teaching(t *testing.T, room *fakeClass, test func(*testing.T, *uitest.Terminal)) {
	t.Helper()
	uitest.Run(t, settings.Load(""), func(app *shell.App) { show(app, room) }, test)
}

func TestThirtyPupilsFitTheSmallestScreen(t *testing.T) {
	room := classOf(30)
	teaching(t, room, func(t *testing.T, p *uitest.Terminal) {
		for _, row := range room.board.Pupils {
			assert.Regexp(t, fmt.Sprintf(`%d +%s +%d █* +0 +%d`, row.Rank, row.Name, row.Score, row.Table), p.Text())
		}
		p.Sees(`lanset join "year 9"   or   lanset join 127.0.0.1:7381`, "Table 8 42%")
	})
}

func TestEveryPupilIsOnSomePageAtEverySize(t *testing.T) {
	for _, pupils := range []int{1, 7, 31, 100} {
		teaching(t, classOf(pupils), func(t *testing.T, p *uitest.Terminal) {
			for _, size := range [][2]int{{leastWidth, leastHeight}, {80, 24}, {160, 50}} {
				p.Resizes(size[0], size[1])
				var seen strings.Builder
				for range 1 + pupils/5 {
					seen.WriteString(p.Text())
					p.Types(" ")
				}
				for n := 1; n <= pupils; n++ {
					require.Contains(t, seen.String(), fmt.Sprintf("p%03d", n), "%d pupils at %v", pupils, size)
				}
			}
			p.Resizes(44, 8)
			p.Sees("60x14")
		})
	}
}

func TestPagesTurnByThemselvesAndNamesStayText(t *testing.T) {
	room := classOf(100)
	room.board.Name, room.board.Pupils[0].Name = "[:::http://a/b]c", "[red]p[]"
	teaching(t, room, func(_ *testing.T, p *uitest.Terminal) {
		p.Sees("[:::http://a/b]c", "[red]p[]")
		p.Waits(pageTime)
		p.SeesNo("p002")
	})
}

func TestKeys(t *testing.T) {
	room := classOf(4)
	teaching(t, room, func(t *testing.T, p *uitest.Terminal) {
		p.Types("Sxn")
		p.Presses(tcell.KeyEscape)
		p.Types("xye")
		assert.Equal(t, []class.Command{{Do: class.Start}, {Do: class.End}}, room.asked)
		p.Sees("Saved results.csv")
		p.Types("r")
		p.Sees("Not done: games are under way")
		p.Types("c")
		p.Sees("chat off")

		p.Types("o")
		p.Presses(tcell.KeyLeft, tcell.KeyDown, tcell.KeyRight)
		p.Sees("‹ Party ›")
		assert.Equal(t, engine.Classic, room.board.Rules.Mode, "not before Enter")
		p.Presses(tcell.KeyEnter)
		assert.Equal(t, engine.Party, room.board.Rules.Mode)
		assert.Equal(t, 3, room.board.Size)

		p.Types("q")
		assert.False(t, p.Restored())
		p.Types("d")
		p.SeesTheShell()
		assert.Contains(t, room.asked, class.Command{Do: class.Dismiss})
	})
}

func TestAPausedTableIsNamedAndPupilsAreManaged(t *testing.T) {
	room := classOf(8)
	room.board.Tables[1].Phase, room.board.Tables[1].Waiting = "paused", []string{"p005", "[red]p"}
	teaching(t, room, func(t *testing.T, p *uitest.Terminal) {
		p.Sees("Table 2 paused", "Table 2 waits for p005 and [red]p. Press m to move on.")
		p.Types("m")
		for _, action := range []string{"n!", "t", "m", "x"} {
			p.Types("p")
			p.Presses(tcell.KeyDown, tcell.KeyEnter)
			if p.Types(action); action != "x" {
				p.Presses(tcell.KeyDown, tcell.KeyEnter)
			}
		}
		assert.Equal(t, []class.Command{
			{Do: class.CarryOn}, {Do: class.Rename, Pupil: "p002", Name: "p002!"}, {Do: class.Move, Pupil: "p002", Table: 2},
			{Do: class.Merge, Pupil: "p002", Into: "p003"}, {Do: class.Remove, Pupil: "p002"},
		}, room.asked)
	})
}

// readyScreen says when it has first been drawn on.
type readyScreen struct {
	tcell.SimulationScreen
	ready func()
}

func (s readyScreen) Show() { s.SimulationScreen.Show(); s.ready() }

func TestRunTakesKeysUntilTheTeacherStepsAway(t *testing.T) {
	room, sim := classOf(4), tcell.NewSimulationScreen("UTF-8")
	typist := sync.OnceFunc(func() { sim.InjectKeyBytes([]byte("sqa")) })
	require.NoError(t, Run(t.Context(), room, readyScreen{sim, typist}, false))
	assert.Equal(t, []class.Command{{Do: class.Start}}, room.asked)
}

func TestTheTeacherLocksPausesAndVouchesWithOneKey(t *testing.T) {
	room := classOf(4)
	room.board.Reclaims, room.board.Removed = []string{"p002", "[red]p"}, []string{"p009"}
	room.board.Hard, room.board.Tables[0].Phase = []string{"only the shape differs"}, class.Over
	room.board.Warning = "Cannot save the results as " + strings.Repeat("deep/", 20) + "marks.csv. Make that folder."
	teaching(t, room, func(t *testing.T, p *uitest.Terminal) {
		p.Sees("says they are p002", "sets where only the shape differs", "Make that folder")
		p.Types("v")
		p.Sees("says they are [red]p")
		p.Types("nlz")
		p.Sees("locked", "Every table is paused")
		p.Types("zp")
		p.Presses(tcell.KeyDown, tcell.KeyDown, tcell.KeyDown, tcell.KeyDown, tcell.KeyEnter)
		assert.Equal(t, []class.Command{
			{Do: class.Vouch, Pupil: "p002", On: true}, {Do: class.Vouch, Pupil: "[red]p"}, {Do: class.Lock, On: true},
			{Do: class.Pause, On: true}, {Do: class.Pause}, {Do: class.Vouch, Pupil: "p009", On: true},
		}, room.asked)
	})
}

func TestALongWarningOnTheSmallestScreenLeavesItStanding(t *testing.T) {
	room := classOf(40)
	room.board.Warning = strings.Repeat("Cannot save the results. ", 20)
	teaching(t, room, func(_ *testing.T, p *uitest.Terminal) {
		p.Resizes(leastWidth, leastHeight)
		p.Sees("lanset join", "Cannot save")
	})
}

func TestNamesThatAreCutStillDiffer(t *testing.T) {
	room := classOf(30)
	room.board.Pupils[0].Name, room.board.Pupils[1].Name = "the pupil by the door A", "the pupil by the door B"
	teaching(t, room, func(_ *testing.T, p *uitest.Terminal) { p.Sees("…A", "…B") })
}
