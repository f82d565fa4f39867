package screen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/driver"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/seats"
	"lanset/internal/nearby"
	"lanset/ui"
	"lanset/ui/internal/model"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/typeset"
)

// asked is what the home screen has asked of the world.
type asked struct {
	setups []ui.Setup
	visits []ui.Visit
}

// atHome runs a test on the home screen. Tables whose address is "locked" need
// the password "sesame".
func atHome(t *testing.T, test func(t *testing.T, p *person, n *world, a *asked), preferences ...preference) {
	t.Helper()
	bubble(t, func(t *testing.T) {
		a := &asked{}
		n := &world{lists: make(chan []nearby.Table)}
		n.open = func(setup ui.Setup) (table.Session, error) {
			a.setups = append(a.setups, setup)
			return stage(lobby()), setup.Rules.Check()
		}
		n.join = func(_ context.Context, visit ui.Visit) (table.Session, error) {
			a.visits = append(a.visits, visit)
			if (visit.Table.Locked || visit.Table.Name == "locked") && visit.Password != "sesame" {
				return nil, ui.ErrPassword
			} else if visit.Table.Name == "nowhere" {
				return nil, errors.New("nothing answers there")
			}
			return stage(lobby()), nil
		}
		test(t, starts(t, ui.Options{Tables: n}, preferences...), n, a)
	})
}

func (p *person) leavesTheTable() {
	p.Presses(tcell.KeyEscape)
	p.Clicks("Leave the table")
	if p.Shows("Scoreboard of") {
		p.Presses(tcell.KeyEscape)
	}
	p.Sees("Tables nearby")
}

// goesTo moves a form's cursor to a field.
func (p *person) goesTo(t *testing.T, label string) {
	t.Helper()
	for range 40 {
		if strings.Contains(p.Text(), "│  "+label+"  ") {
			p.Clicks(" " + label + "  ")
			return
		}
		p.Presses(tcell.KeyDown)
	}
	t.Fatalf("no field is called %q:\n%s", label, p.Text())
}

func TestEnterJoinsTheOnlyTable(t *testing.T) {
	atHome(t, func(t *testing.T, p *person, n *world, a *asked) {
		n.shows(nearby.Table{Name: "den", Addr: "192.0.2.1:7001", Seats: 2, Way: "classic"})
		p.Sees("2 players · classic")
		p.Presses(tcell.KeyEnter)
		p.Sees("lanset join")
		p.leavesTheTable()
		n.shows(nearby.Table{Name: "den"})
		p.Types("w")
		played, watched := visitTo("den"), visitTo("den")
		played.Table.Addr, played.Table.Seats, played.Table.Way, watched.Watch = "192.0.2.1:7001", 2, "classic", true
		assert.Equal(t, []ui.Visit{played, watched}, a.visits)
	})
}

func TestEnterJoinsTheOnlyTableOnAFirstRunToo(t *testing.T) {
	atHome(t, func(t *testing.T, p *person, n *world, a *asked) {
		n.shows(nearby.Table{Name: "den"})
		p.Sees("Join den now", "Teach me")
		p.Presses(tcell.KeyEnter)
		assert.Equal(t, []ui.Visit{visitTo("den")}, a.visits)
	}, preference{settings.TutorialOffered, settings.Off})
}

func TestTheCursorKeepsItsTableAsOthersCome(t *testing.T) {
	atHome(t, func(t *testing.T, p *person, n *world, a *asked) {
		old, room := nearby.Table{Name: "attic", Problem: errors.New("its players must upgrade")}, nearby.Table{Name: "maths", Room: true}
		n.shows(old, room)
		p.Presses(tcell.KeyEnter, tcell.KeyDown)
		p.Sees("must upgrade", "classroom")
		list := []nearby.Table{old}
		for i := range 20 {
			list = append(list, nearby.Table{Name: fmt.Sprint("hall ", i)})
		}
		n.shows(append(list, room)...)
		p.Sees("maths")
		p.Presses(tcell.KeyEnter)
		assert.Equal(t, []ui.Visit{{Table: room, Player: "north", As: seats.Unsure}}, a.visits)
	})
}

func TestAnEmptyListGivesAdvice(t *testing.T) {
	atHome(t, func(t *testing.T, p *person, _ *world, _ *asked) {
		p.Waits(4 * time.Second)
		p.SeesNo("lanset doctor")
		p.Waits(time.Second)
		p.Sees("lanset doctor", "type the address")
		frames := p.Frames()
		p.Waits(10 * time.Minute)
		assert.Equal(t, frames, p.Frames())
	})
}

func TestALockedTableAsksForItsPassword(t *testing.T) {
	atHome(t, func(_ *testing.T, p *person, n *world, _ *asked) {
		n.shows(nearby.Table{Name: "vault", Addr: "locked", Locked: true})
		p.Sees("locked")
		p.Clicks("vault")
		p.Types("guess?")
		p.SeesNo("guess")
		p.Presses(tcell.KeyEnter)
		p.Sees("Wrong password")
		p.Types("sesame")
		p.Presses(tcell.KeyEnter)
		p.Sees("2 players")
	})
}

func TestJoiningByAddress(t *testing.T) {
	atHome(t, func(t *testing.T, p *person, _ *world, a *asked) {
		p.Types("jnowhere")
		p.Presses(tcell.KeyEnter)
		p.Sees("nothing answers there", "nowhere")
		p.Presses(tcell.KeyCtrlU)
		p.Pastes("lanset join locked")
		p.Presses(tcell.KeyEnter)
		p.Types("sesame")
		p.Presses(tcell.KeyEnter)
		want := visitTo("locked")
		want.Password = "sesame"
		assert.Equal(t, want, a.visits[2])
		p.leavesTheTable()
		p.SeesNo("Password")
	})
}

func TestACancelledJoinGivesUpItsSeat(t *testing.T) {
	atHome(t, func(t *testing.T, p *person, n *world, _ *asked) {
		late := stage(lobby())
		n.join = func(ctx context.Context, _ ui.Visit) (table.Session, error) { <-ctx.Done(); return late, nil }
		n.shows(nearby.Table{Name: "den"})
		p.Presses(tcell.KeyEnter)
		p.Sees("Joining den")
		p.Presses(tcell.KeyEscape)
		p.Sees("Tables nearby")
		assert.True(t, late.closed)
	})
}

func TestResume(t *testing.T) {
	bubble(t, func(t *testing.T) {
		n := &world{lists: make(chan []nearby.Table), unfinished: "den", resume: func() (table.Session, error) {
			return stage(classic()), nil
		}}
		p := starts(t, ui.Options{Tables: n})
		p.Sees("Resume den")
		n.shows(nearby.Table{Name: "den"})
		p.Presses(tcell.KeyEnter)
		p.Sees("deck 69")
	})
}

func TestOpeningATable(t *testing.T) {
	atHome(t, func(t *testing.T, p *person, _ *world, a *asked) {
		p.Types("oparty")
		p.Presses(tcell.KeyDown, tcell.KeyCtrlU)
		p.Types("west")
		p.goesTo(t, "Bots")
		p.Presses(tcell.KeyRight)
		p.goesTo(t, "Game")
		p.Presses(tcell.KeyRight, tcell.KeyRight)
		p.SeesNo("Snatch")
		p.goesTo(t, "More")
		p.Presses(tcell.KeyRight)
		for _, label := range []string{"Snatch", "Fines: miss", "Fines: gift"} {
			p.goesTo(t, label)
			p.Types(" ")
		}
		p.Presses(tcell.KeyEnter)

		rules := model.UsualRules()
		rules.Mode, rules.Snatch, rules.Fines = engine.Tactical, true, []string{"miss", "gift"}
		assert.Equal(t, []ui.Setup{{Player: "west", Table: "party", Rules: rules, Bots: []engine.Level{engine.Easy}}}, a.setups)
		assert.Equal(t, "west", settings.Load(p.opts.SettingsFile).Get(settings.Name))
	})
}

func TestEveryRuleIsOfferedWithItsExplanation(t *testing.T) {
	atHome(t, func(t *testing.T, p *person, _ *world, _ *asked) {
		var seen strings.Builder
		p.Types("o")
		p.goesTo(t, "More")
		p.Presses(tcell.KeyRight)
		for range 3 { // Classic, Tactical and Party, in some order
			for range 40 {
				p.Presses(tcell.KeyDown)
				seen.WriteString(strings.Join(strings.Fields(strings.ReplaceAll(p.Text(), "│", "")), " "))
			}
			p.goesTo(t, "Game")
			p.Presses(tcell.KeyRight)
		}
		reworded := map[string]string{"mode": "the printed game",
			"players": "start by itself once enough seats", "no-chat": "can write to each other"}
		for _, option := range engine.DefaultRules().Options() {
			help := cmp.Or(reworded[option.Name], strings.ToLower(option.Help))
			assert.True(t, strings.Contains(strings.ToLower(seen.String()), help), option.Name)
		}
	})
}

func TestEveryWayToPlayAloneHasSoundRules(t *testing.T) {
	atHome(t, func(t *testing.T, p *person, _ *world, a *asked) {
		ways := model.Games(time.Now())
		require.Len(t, ways, len(engine.Ways())+4)
		for row, way := range ways {
			p.Types("m")
			p.Presses(slices.Repeat([]tcell.Key{tcell.KeyDown}, row)...)
			rule := typeset.Wrap(way.Rule, 78)
			p.Sees(way.Line, rule[0][:20])
			assert.LessOrEqual(t, len(rule), 4, way.Name)
			p.Presses(tcell.KeyEnter)
			p.leavesTheTable()
			assert.Equal(t, way.ID, a.setups[row].Rules.Way().ID)
			assert.Equal(t, way.Name == "Daily puzzle", a.setups[row].Rules.Daily == time.Now().Format(time.DateOnly))
		}
		p.Types("s")
		p.leavesTheTable()
		p.Types("b")
		p.Presses(tcell.KeyEnter)
		p.leavesTheTable()

		require.Len(t, a.setups, len(ways)+2)
		for _, setup := range a.setups {
			assert.True(t, setup.Offline)
			assert.Equal(t, 1+len(setup.Bots), setup.Rules.Players)
		}
	})
}

func TestHistoryAndSettingsOpenFromHome(t *testing.T) {
	atHome(t, func(t *testing.T, p *person, _ *world, _ *asked) {
		p.Types("h")
		p.SeesNo("Tables nearby")
		p.Presses(tcell.KeyEscape)
		p.Types("t")
		p.Sees("Settings")
		p.Presses(tcell.KeyEscape)
		p.Types("q")
		require.NoError(t, <-p.done)
	})
}

func TestAMistakeInTheSettingsIsShown(t *testing.T) {
	bubble(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "settings.toml")
		require.NoError(t, os.WriteFile(path, []byte("cards = \"plaid\"\n"), 0o600))
		p := launches(t, ui.Options{Tables: &world{}, SettingsFile: path, GamesDir: t.TempDir()}, (*front).begin)
		p.Sees("has a mistake", "plaid")
	})
}

func TestHelpOpensWhereverNothingIsBeingTyped(t *testing.T) {
	atHome(t, func(_ *testing.T, p *person, _ *world, _ *asked) {
		for _, page := range "thmlc" {
			p.Types(string(page) + "?")
			p.Sees("Keys and rules")
			p.Presses(tcell.KeyEscape)
			p.Clicks("? help")
			p.Sees("Keys and rules")
			p.Presses(tcell.KeyEscape, tcell.KeyEscape)
		}
		p.Types("t")
		p.Presses(tcell.KeyEnter)
		p.Types("who?")
		p.Pastes(" me")
		p.Sees("who? me")
		p.Presses(tcell.KeyF1)
		p.Sees("Keys and rules")
	})
}

func TestEveryPageIsASCIIWhenAsked(t *testing.T) {
	bubble(t, func(t *testing.T) {
		p := starts(t, ui.Options{Tables: &world{}, ASCII: true})
		for _, page := range "thmlobjc?" {
			p.Types(string(page))
			p.Presses(tcell.KeyDown)
			assert.NotRegexp(t, `[^\n -~]`, p.Text())
			p.Presses(tcell.KeyEscape)
		}
	})
}

func TestTheFormWordsItsStartAndChatPlainly(t *testing.T) {
	bubble(t, func(t *testing.T) {
		var rules engine.Rules
		p := starts(t, ui.Options{Tables: &world{open: func(setup ui.Setup) (table.Session, error) {
			rules = setup.Rules
			return stage(lobby()), nil
		}}})
		p.Types("o")
		p.Clicks("hidden")
		p.Clicks("when somebody says")
		p.Sees("at 2 players")
		p.goesTo(t, "Chat")
		assert.Regexp(t, `Chat +‹ on`, p.Text())
		p.Presses(tcell.KeyRight, tcell.KeyEnter)
		assert.Equal(t, 2, rules.Players)
		assert.True(t, rules.NoChat)
	})
}

func TestAClassIsOpenedFromHome(t *testing.T) {
	atHome(t, func(t *testing.T, p *person, _ *world, _ *asked) {
		p.Types("kmaths")
		p.goesTo(t, "Table size")
		p.Presses(tcell.KeyRight, tcell.KeyEnter)
		require.NoError(t, <-p.done)
		want := Class{Setup: ui.Setup{Table: "maths", Rules: model.UsualRules()}, Size: 5, Phones: true}
		assert.Equal(t, &want, p.ending.Class)
	})
}

func TestANamesakeIsAskedWhoTheyAre(t *testing.T) {
	for answer, want := range map[string]seats.Arrival{"Yes, ask": seats.Reclaiming, "No, give": seats.Newcomer} {
		atHome(t, func(t *testing.T, p *person, n *world, a *asked) {
			n.join = func(_ context.Context, visit ui.Visit) (table.Session, error) {
				if a.visits = append(a.visits, visit); visit.As == seats.Unsure {
					return nil, driver.ErrNamesake
				}
				return stage(classic()), nil
			}
			n.shows(nearby.Table{Name: "den"})
			p.Presses(tcell.KeyEnter)
			p.Sees("north has a seat at this table. Is that you?")
			p.Clicks(answer)
			p.Sees("deck 69")
			assert.Equal(t, want, a.visits[1].As)
		})
	}
}
