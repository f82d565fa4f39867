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
	"lanset/ui/internal/paint"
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

func render(t *testing.T, s *screen, width, height int) string {
	t.Helper()
	sim, theme := tcell.NewSimulationScreen("UTF-8"), paint.NewTheme(256, false)
	require.NoError(t, sim.Init())
	defer sim.Fini()
	sim.SetSize(width, height)
	s.board = s.class.Board()
	s.draw(paint.New(sim, &theme))
	var text strings.Builder
	for y := range height {
		for x := range width {
			glyph, _, _ := sim.Get(x, y)
			text.WriteString(glyph)
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func press(s *screen, keys ...tcell.Key) {
	for _, k := range keys {
		s.board = s.class.Board()
		if k >= ' ' && k <= '~' {
			s.press(tcell.NewEventKey(tcell.KeyRune, rune(k), 0))
		} else {
			s.press(tcell.NewEventKey(k, 0, 0))
		}
	}
}

func TestThirtyPupilsFitTheSmallestScreen(t *testing.T) {
	class := classOf(30)
	text := render(t, &screen{class: class}, 80, 24)
	for _, row := range class.board.Pupils {
		assert.Regexp(t, fmt.Sprintf(`%d +%s +%d █* +0 +%d`, row.Rank, row.Name, row.Score, row.Table), text)
	}
	assert.Contains(t, text, `lanset join "year 9"   or   lanset join 127.0.0.1:7381`)
	assert.Contains(t, text, "Table 8 deck 42")
}

func TestEveryPupilIsOnSomePageAtEverySize(t *testing.T) {
	for _, size := range [][2]int{{leastWidth, leastHeight}, {80, 24}, {160, 50}} {
		for _, pupils := range []int{1, 7, 31, 100} {
			s, seen := &screen{class: classOf(pupils)}, ""
			for !strings.Contains(seen, fmt.Sprintf("p%03d", pupils)) {
				require.Less(t, s.page, pupils)
				seen += render(t, s, size[0], size[1])
				press(s, ' ')
			}
			for n := 1; n <= pupils; n++ {
				require.Contains(t, seen, fmt.Sprintf("p%03d", n), "%d pupils at %v", pupils, size)
			}
		}
	}
	assert.Contains(t, render(t, &screen{class: classOf(3)}, 40, 5), "at least 60x14")
}

func TestKeys(t *testing.T) {
	class := classOf(4)
	s := &screen{class: class}
	press(s, 'S', 'x', 'n', tcell.KeyEscape, 'x', 'y', 'e')
	assert.Equal(t, []string{"start", "end", "export"}, class.asked)
	assert.Contains(t, render(t, s, 80, 24), "Saved results.csv")

	press(s, 'r')
	assert.Contains(t, render(t, s, 80, 24), "Not done: games are under way")
	press(s, 'c')
	assert.Contains(t, render(t, s, 80, 24), "chat off")

	press(s, 'o', tcell.KeyLeft, tcell.KeyDown, tcell.KeyRight)
	assert.Contains(t, render(t, s, 80, 24), "‹ tactical ›")
	assert.Equal(t, engine.Classic, class.board.Rules.Mode, "not before Enter")
	press(s, tcell.KeyEnter)
	assert.Equal(t, engine.Tactical, class.board.Rules.Mode)
	assert.Equal(t, 3, class.board.Size)

	press(s, 'q')
	assert.False(t, s.done)
	press(s, 'd')
	assert.True(t, s.done)
	assert.Contains(t, class.asked, "dismiss")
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
}
