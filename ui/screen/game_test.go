package screen

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/sim"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/internal/evening"
	"lanset/ui"
	"lanset/ui/internal/art"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/tabletest"
)

// These tests play at real tables, on a network in memory.

// maxMoves bounds a game that has gone wrong.
const maxMoves = 2000

// keysFor returns the keys of cards in a view.
func keysFor(v engine.View, cards []engine.Card) (typed string) {
	for _, card := range cards {
		if slot := slices.Index(v.Board, card); slot >= 0 {
			layout := art.LayoutFor(12)
			if v.Rules.Mode != engine.Tactical {
				layout = art.LayoutFor(v.Rules.BoardSize())
			}
			column, row := layout.Place(slot)
			typed += string(settings.Load("").Keys()[row][column])
		} else {
			typed += strconv.Itoa(1 + max(slices.Index(v.Chain, card), slices.Index(v.Seats[v.You].Hand, card)))
		}
	}
	return typed
}

// playsAlone takes a set each second, or asks for more cards, until the game is over.
func (p *person) playsAlone(t *testing.T, session table.Session) {
	t.Helper()
	for range maxMoves {
		p.Waits(time.Second)
		v := session.Snapshot().View
		if claims := v.Claims(); v.Phase == engine.Over {
			return
		} else if len(claims) > 0 {
			p.Types(keysFor(v, claims[0]))
		} else {
			p.Types("+")
		}
	}
	t.Fatalf("the game did not end:\n%s", p.Text())
}

// offline opens real tables for a home screen, and keeps the latest in *session.
func offline(t *testing.T, session **tabletest.Session, games *string) *world {
	lan := tabletest.New(t, 1)
	return &world{open: func(setup ui.Setup) (table.Session, error) {
		*session = lan.Open(setup.Player, "den", setup.Rules, setup.Bots...)
		(*session).SaveIn(*games)
		return *session, nil
	}}
}

func TestAWholeRoundByKeysAndMouse(t *testing.T) {
	bubble(t, func(t *testing.T) {
		lan := tabletest.New(t, 1)
		host := lan.Open("north", "den", engine.DefaultRules())
		north := starts(t, ui.Options{Start: host})
		north.WaitsFor("1 player", time.Second)
		east := starts(t, ui.Options{Start: lan.Join("east", host, false)})
		east.WaitsFor("2 players", 5*time.Second)
		north.Presses(tcell.KeyEnter)
		east.WaitsFor("deck 69", 5*time.Second)

		// North types two sets for each that east clicks.
		var sets [2]int
		for move := 0; host.Snapshot().View.Phase != engine.Over; move++ {
			require.Less(t, move, maxMoves)
			v := host.Snapshot().View
			switch claims := v.Claims(); {
			case len(claims) == 0:
				north.Types("+")
				east.WaitsFor("no set 1/2", time.Second)
				east.Clicks("+ no set")
			case move%3 == 2:
				for _, key := range keysFor(v, claims[0]) {
					east.clicksCard(t, key)
				}
				sets[1]++
			default:
				north.Types(keysFor(v, claims[0]))
				sets[0]++
			}
			north.Waits(4 * time.Second)
		}

		north.Sees("You win!")
		east.Sees("north wins")
		assert.Regexp(t, fmt.Sprintf(`1  . north +%d .*\n +2  . east +%d `, sets[0], sets[1]), east.Text())
		north.Presses(tcell.KeyEnter)
		east.WaitsFor("Waiting for you. Ready: north.", time.Second)
		east.Presses(tcell.KeyEnter)
		north.WaitsFor("deck 69", 5*time.Second)
		north.Presses(tcell.KeyTab)
		assert.Regexp(t, `north +0 +1  you`, north.Text(), "the tally of wins goes on")
	})
}

func TestALostRaceSaysByHowMuch(t *testing.T) {
	bubble(t, func(t *testing.T) {
		lan, rules := tabletest.New(t, 1), engine.DefaultRules()
		rules.Players = 2
		host := lan.Open("north", "den", rules)
		north := starts(t, ui.Options{Start: host})
		guest := lan.Join("east", host, false)
		east := starts(t, ui.Options{Start: guest})
		east.WaitsFor("deck 69", 5*time.Second)
		east.Waits(time.Second)

		v := host.Snapshot().View
		guest.Cut(true) // so that neither hears of the other's claim in time
		north.Types(keysFor(v, v.Claims()[0]))
		north.Sees("sent")
		east.Waits(40 * time.Millisecond)
		east.Types(keysFor(v, v.Claims()[0]))
		guest.Cut(false)
		east.WaitsFor("north was 40 ms faster", 2*time.Second)
	})
}

func TestCarryingOnWithoutAVanishedPlayer(t *testing.T) {
	bubble(t, func(t *testing.T) {
		lan, rules := tabletest.New(t, 1), engine.DefaultRules()
		rules.Players, rules.Mini = 2, true
		host := lan.Open("north", "den", rules)
		north := starts(t, ui.Options{Start: host})
		guest := lan.Join("east", host, false)
		north.WaitsFor("deck 15", 5*time.Second)
		guest.Cut(true)
		north.WaitsFor("Paused: no majority", 10*time.Second)
		north.Waits(time.Second)
		north.Types("+")
		north.playsAlone(t, host)
		north.Sees("You win!")
	})
}

func TestFromFirstRunThroughTheTutorialToAWin(t *testing.T) {
	bubble(t, func(t *testing.T) {
		var session *tabletest.Session
		games := t.TempDir()
		opts := ui.Options{Tables: offline(t, &session, &games), SettingsFile: filepath.Join(t.TempDir(), "settings.toml"), GamesDir: games}
		p := launches(t, opts, (*front).begin)
		p.Sees("a minute to learn")
		p.Presses(tcell.KeyEnter)

		p.Types("qwe")
		p.Sees("all different", "that is a set")
		p.Presses(tcell.KeyEnter)
		p.Types("f")
		assert.Regexp(t, `number +two +two +three +two and one`, p.Text())
		assert.Regexp(t, `colour +red +green +purple +all different`, p.Text())
		p.Presses(tcell.KeyEnter)
		p.Sees("2 of 4", "Not a set")
		p.clicksCard(t, 'd')
		p.Presses(tcell.KeyEnter)
		p.Types("s")
		p.Presses(tcell.KeyEnter)
		p.Types("eaf")
		p.Presses(tcell.KeyEnter)
		p.Clicks("Play an easy bot")

		p.WaitsFor("easy bot 0", 5*time.Second)
		p.playsAlone(t, session)
		p.Sees("You win!")
		p.leavesTheTable()
		p.Sees("1 game")

		launches(t, opts, (*front).begin).SeesNo("Welcome")
	})
}

func TestEveryModeCanBePlayedOut(t *testing.T) {
	for way, ending := range map[string]string{
		"Sprint": "personal best", "Daily puzzle": "Finished in", "Chain": "Game 1 · chain", "Ultra": "Game 1 · ultra", "Junior": "You win!",
	} {
		t.Run(way, func(t *testing.T) {
			bubble(t, func(t *testing.T) {
				var session *tabletest.Session
				var games string
				p := starts(t, ui.Options{Tables: offline(t, &session, &games)})
				games = p.opts.GamesDir
				p.Types("m")
				p.Clicks(way + "  ")
				p.playsAlone(t, session)
				p.WaitsFor(ending, 5*time.Second)
			})
		})
	}
}

func TestAGameOfTactical(t *testing.T) {
	bubble(t, func(t *testing.T) {
		rules := engine.DefaultRules()
		rules.Mode, rules.Mini, rules.Players = engine.Tactical, true, 2
		session := tabletest.New(t, 1).Open("north", "den", rules, engine.Easy)
		p := starts(t, ui.Options{Start: session})
		p.WaitsFor("FREE FOR ALL", 5*time.Second)
		sets, turns := 0, 0
		for move := 0; session.Snapshot().View.Phase != engine.Over; move++ {
			require.Less(t, move, maxMoves)
			v := session.Snapshot().View
			switch claims := v.Claims(); {
			case len(claims) > 0 && slices.Contains(v.Can, engine.DoClaim):
				p.Types(keysFor(v, claims[0]))
				p.Presses(tcell.KeyEnter)
				sets++
			case slices.Contains(v.Can, engine.DoDiscard):
				p.Sees("YOUR TURN")
				p.Types("-1")
				turns++
			case slices.Contains(v.Can, engine.DoPass):
				p.Types("+")
				turns++
			}
			p.Waits(time.Second)
		}
		require.Positive(t, sets)
		assert.Regexp(t, fmt.Sprintf(`north +%d `, sets), p.Text())
		assert.InDelta(t, turns, p.Bells(), 1, "a bell for each turn; the last may end on a set")
	})
}

func TestReplayStepsForwardAndBack(t *testing.T) {
	rules := engine.DefaultRules()
	rules.Mini = true
	transcript, err := sim.Sample(1, 2, rules)
	require.NoError(t, err)
	replay, err := evening.Moments(transcript, 0)
	require.NoError(t, err)
	bubble(t, func(t *testing.T) {
		p := launches(t, ui.Options{}, func(f *front) { f.replay(replay) })
		p.Sees("deck 15")
		first := p.Text()
		p.Presses(tcell.KeyRight)
		p.Sees(" took ", "deck 12")
		p.Presses(tcell.KeyLeft)
		assert.Equal(t, first, p.Text())
		p.Presses(tcell.KeyEnd, tcell.KeyRight)
		p.Sees("Game 1 · classic")
		p.Presses(tcell.KeyHome, tcell.KeyLeft)
		p.Sees(" 1/", "player")
	})
}
