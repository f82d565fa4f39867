package screen

import (
	"cmp"
	"context"
	"fmt"
	"testing"

	"lanset/engine/seats"
	"lanset/internal/nearby"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui"
	"lanset/ui/internal/settings"
)

var firstRun = preference{settings.TutorialOffered, settings.Off}

var metNothing = preference{settings.Met, ""}

func TestAFirstRunAsksForAName(t *testing.T) {
	for typed, want := range map[string]string{"": "north", " west q ": "west q"} {
		atHome(t, func(t *testing.T, p *person, n *world, a *asked) {
			assert.Regexp(t, `Your name +north`, p.Text())
			p.Types(typed)
			n.shows(nearby.Table{Name: "den"})
			p.Presses(tcell.KeyEnter)
			assert.Equal(t, []ui.Visit{{Table: nearby.Table{Name: "den"}, Player: want, As: seats.Unsure}}, a.visits)
			assert.Equal(t, want, settings.Load(p.opts.SettingsFile).Get(settings.Name))
		}, firstRun)
	}
	for _, saved := range []string{"", "east"} {
		atHome(t, func(t *testing.T, p *person, n *world, _ *asked) {
			assert.Equal(t, saved == "", p.Shows("Your name  "))
			p.Presses(tcell.KeyDown)
			n.shows(nearby.Table{Name: "den"}) // the cursor keeps its line
			p.Presses(tcell.KeyEnter)
			p.SeesNo("Welcome")
			p.Sees("as "+cmp.Or(saved, "north"), "Tables nearby")
		}, firstRun, preference{settings.Name, saved})
	}
}

func TestALatecomerIsOfferedTheNextGame(t *testing.T) {
	atHome(t, func(t *testing.T, p *person, n *world, a *asked) {
		n.join = func(_ context.Context, visit ui.Visit) (table.Session, error) {
			if a.visits = append(a.visits, visit); visit.Stay {
				return stage(classic()), nil
			}
			return nil, fmt.Errorf("den: %w", engine.ErrUnderWay)
		}
		n.shows(nearby.Table{Name: "den"})
		p.Presses(tcell.KeyEnter)
		p.Clicks("Watch, and seat me next game")
		p.Sees("deck 69")
		stays := visitTo("den")
		stays.Stay = true
		assert.Equal(t, []ui.Visit{visitTo("den"), stays}, a.visits)
	})
}

func TestAModeIsIntroducedOnceAtATable(t *testing.T) {
	at(t, lobby(), func(_ *testing.T, p *person, s *staged) {
		next := func(mode engine.Mode) {
			s.becomes(func(snap *table.Snapshot) { snap.View.Rules.Mode, snap.View.Next = mode, engine.Rules{Mode: mode} })
		}
		p.SeesNo("New to you")
		next(engine.Ultra)
		p.Sees("New to you: Ultra")
		p.Clicks("Teach me")
		p.Sees("Learn Ultra: 1 of")
		p.Presses(tcell.KeyEscape)
		next(engine.Memory)
		p.Sees("New to you: Memory")
		p.SeesNo("Teach me")
		p.Presses(tcell.KeyEnter)
		next(engine.Ultra)
		p.SeesNo("New to you")
	}, metNothing)
}

func TestAnIntroductionNeverCoversAPlayersGame(t *testing.T) {
	const line, box = "New to you: Tactical. Press ? for its rule.", "Back to the table"
	running := tactical()
	running.View.Next = running.View.Rules
	waiting := lobby()
	waiting.View.Rules, waiting.View.Next = running.View.Rules, running.View.Rules
	begin := func(s *staged) { s.becomes(func(snap *table.Snapshot) { *snap = running }) }
	opensByItsKey := func(p *person) {
		p.Sees(line)
		p.SeesNo(box)
		p.Types("?")
		p.Sees(box, "Teach me")
		p.Presses(tcell.KeyEnter)
		p.SeesNo("New to you")
		p.Types("?")
		p.Sees("Keys and rules")
	}

	at(t, running, func(_ *testing.T, p *person, _ *staged) { opensByItsKey(p) }, metNothing)
	at(t, waiting, func(_ *testing.T, p *person, s *staged) { // the game starts while it is being read
		p.Sees(box)
		begin(s)
		opensByItsKey(p)
	}, metNothing)
	at(t, waiting, func(_ *testing.T, p *person, s *staged) { // it has been read
		p.Presses(tcell.KeyEnter)
		begin(s)
		p.SeesNo("New to you")
	}, metNothing)
}

func TestALessonIsOfferedBeforeAGameAlone(t *testing.T) {
	atHome(t, func(t *testing.T, p *person, _ *world, a *asked) {
		p.Types("m")
		p.Clicks(" Chain  ")
		p.Sees("Teach me")
		require.Empty(t, a.setups, "the clock waits")
		p.Presses(tcell.KeyEnter)
		p.leavesTheTable()
		p.Types("m")
		p.Clicks(" Chain  ")
		assert.Len(t, a.setups, 2)
	}, metNothing)
}

func TestCardKeysGoByPosition(t *testing.T) {
	for layout, keys := range map[string]string{"qwerty": "йЦу", "azerty": "йцу", "colemak": ";ςε"} {
		at(t, classic(), func(t *testing.T, p *person, s *staged) {
			p.Types("ñ")
			p.Sees("ñ is not a card key")
			p.Types(keys)
			intents := s.asked()
			require.Len(t, intents, 1)
			assert.Equal(t, []engine.Card{face("1RFO"), face("2RFO"), face("3RFO")}, intents[0].Action.Cards)
			p.Types("/")
			p.Pastes("да 👩‍👩‍👧 e\u0301")
			p.Presses(tcell.KeyEnter)
			intents = s.asked()
			assert.Equal(t, "да 👩‍👩‍👧 e\u0301", intents[len(intents)-1].Action.Text)
		}, preference{settings.Layout, layout})
	}
}

func face(text string) engine.Card {
	card, _ := engine.FullDeck.Parse(text) // a mistake fails the comparison
	return card
}
