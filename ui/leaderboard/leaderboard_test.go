package leaderboard

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/shell"
	"lanset/ui/internal/uitest"
)

// fakeClass records what the teacher asked for.
type fakeClass struct {
	board Board
	asked []string
}

func (f *fakeClass) note(what string) error { f.asked = append(f.asked, what); return nil }

func (f *fakeClass) Board() Board             { return f.board }
func (f *fakeClass) Changed() <-chan struct{} { return nil }
func (f *fakeClass) Start() error             { return f.note("start") }
func (f *fakeClass) End() error               { return f.note("end") }
func (f *fakeClass) Reseat() error            { return errors.New("games are under way") }
func (f *fakeClass) Export() (string, error)  { return "results.csv", f.note("export") }
func (f *fakeClass) Dismiss()                 { _ = f.note("dismiss") }

func (f *fakeClass) SetRules(rules engine.Rules, size int) error {
	f.board.Rules, f.board.Size = rules, size
	return rules.Check()
}

func (f *fakeClass) CarryOn(table int) error         { return f.note(fmt.Sprint("carry on ", table)) }
func (f *fakeClass) Rename(pupil, name string) error { return f.note(pupil + " is " + name) }
func (f *fakeClass) Remove(pupil string) error       { return f.note("remove " + pupil) }
func (f *fakeClass) Merge(pupil, into string) error  { return f.note(pupil + " into " + into) }
func (f *fakeClass) Move(pupil string, table int) error {
	return f.note(fmt.Sprint(pupil, " to ", table))
}

func classOf(pupils int) *fakeClass {
	b := Board{Name: "year 9", Addr: "127.0.0.1:7381", ByName: true, Size: 4, Rules: engine.DefaultRules()}
	for i := range pupils {
		b.Pupils = append(b.Pupils, Row{Rank: i + 1, Name: fmt.Sprintf("p%03d", i+1), Table: i/4 + 1, Status: "seated", Score: 25 - i})
		if i%4 == 0 {
			b.Tables = append(b.Tables, Table{Number: i/4 + 1, Phase: "playing", Pupils: 4, Deck: 42})
		}
	}
	return &fakeClass{board: b}
}

func teaching(t *testing.T, class *fakeClass, test func(*testing.T, *uitest.Terminal)) {
	t.Helper()
	uitest.Run(t, settings.Load(""), func(app *shell.App) { show(app, class) }, test)
}

func TestThirtyPupilsFitTheSmallestScreen(t *testing.T) {
	class := classOf(30)
	teaching(t, class, func(t *testing.T, p *uitest.Terminal) {
		for _, row := range class.board.Pupils {
			assert.Regexp(t, fmt.Sprintf(`%d +%s +%d █* +0 +%d`, row.Rank, row.Name, row.Score, row.Table), p.Text())
		}
		p.Sees(`lanset join "year 9"   or   lanset join 127.0.0.1:7381`, "Table 8 deck 42")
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
	class := classOf(100)
	class.board.Name, class.board.Pupils[0].Name = "[:::http://a/b]c", "[red]p[]"
	teaching(t, class, func(_ *testing.T, p *uitest.Terminal) {
		p.Sees("[:::http://a/b]c", "[red]p[]")
		p.Waits(pageTime)
		p.SeesNo("p002")
	})
}

func TestKeys(t *testing.T) {
	class := classOf(4)
	teaching(t, class, func(t *testing.T, p *uitest.Terminal) {
		p.Types("Sxn")
		p.Presses(tcell.KeyEscape)
		p.Types("xye")
		assert.Equal(t, []string{"start", "end", "export"}, class.asked)
		p.Sees("Saved results.csv")
		p.Types("r")
		p.Sees("Not done: games are under way")
		p.Types("c")
		p.Sees("chat off")

		p.Types("o")
		p.Presses(tcell.KeyLeft, tcell.KeyDown, tcell.KeyRight)
		p.Sees("‹ Tactical ›")
		assert.Equal(t, engine.Classic, class.board.Rules.Mode, "not before Enter")
		p.Presses(tcell.KeyEnter)
		assert.Equal(t, engine.Tactical, class.board.Rules.Mode)
		assert.Equal(t, 3, class.board.Size)

		p.Types("q")
		assert.False(t, p.Restored())
		p.Types("d")
		p.SeesTheShell()
		assert.Contains(t, class.asked, "dismiss")
	})
}

func TestAPausedTableIsNamedAndPupilsAreManaged(t *testing.T) {
	class := classOf(8)
	class.board.Tables[1].Phase, class.board.Waiting = "paused", map[int][]string{2: {"p005", "[red]p"}}
	teaching(t, class, func(t *testing.T, p *uitest.Terminal) {
		p.Sees("Table 2 paused", "Table 2 waits for p005 and [red]p. Press m to move on.")
		p.Types("m")
		for _, action := range []string{"n!", "t", "m", "x"} {
			p.Types("p")
			p.Presses(tcell.KeyDown, tcell.KeyEnter)
			if p.Types(action); action != "x" {
				p.Presses(tcell.KeyDown, tcell.KeyEnter)
			}
		}
		assert.Equal(t, []string{"carry on 0", "p002 is p002!", "p002 to 2", "p002 into p003", "remove p002"}, class.asked)
	})
}

// readyScreen says when it has first been drawn on.
type readyScreen struct {
	tcell.SimulationScreen
	ready func()
}

func (s readyScreen) Show() { s.SimulationScreen.Show(); s.ready() }

func TestRunTakesKeysUntilTheTeacherStepsAway(t *testing.T) {
	class, sim := classOf(4), tcell.NewSimulationScreen("UTF-8")
	typist := sync.OnceFunc(func() { sim.InjectKeyBytes([]byte("sqa")) })
	require.NoError(t, Run(t.Context(), class, readyScreen{sim, typist}, false))
	assert.Equal(t, []string{"start"}, class.asked)
}

func TestCSVKeepsNamesTextAndScoresNumbers(t *testing.T) {
	path := filepath.Join(t.TempDir(), "results.csv")
	require.NoError(t, Board{Pupils: []Row{
		{Rank: 1, Name: `=SUM(1,"2")`, Table: 2, Status: "seated", Score: 7, Games: 2, Wins: 1, Fastest: 1250e6},
		{Rank: 2, Name: "-1+1", Status: "left", Score: -3, Games: 1},
	}}.SaveCSV(path))
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, `rank,name,score,games,wins,fastest_seconds,table,status
1,"'=SUM(1,""2"")",7,2,1,1.250,2,seated
2,'-1+1,-3,1,0,,,left
`, string(got))

	games := Board{Games: []Game{{Name: "@p1", Number: 2, Table: 3, Mode: "chain", Score: -1, Over: true, Source: "verified"}}}
	assert.Equal(t, `name,game,table,mode,score,won,finished,fastest_seconds,source
'@p1,2,3,chain,-1,false,true,,verified
`, string(games.GamesCSV()))
}
