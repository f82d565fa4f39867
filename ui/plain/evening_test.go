package plain

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/ui/internal/coach"
	"lanset/ui/internal/lesson"
	"lanset/ui/internal/model"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/tabletest"
)

func TestBetweenGames(t *testing.T) {
	inBubble(t, "", func(t *testing.T) {
		p1, p2 := pair(t, "mini")
		assert.Contains(t, p2.types("name North"), "North")
		assert.Equal(t, "North", p1.view().Seats[1].Name)
		assert.Contains(t, p1.types("change chain"), "between games")
		playOut(t, p1)
		assert.Regexp(t, `(?s)^You win!\n.*Fastest set: you, in .*In the lead: you from .*Final hash: [0-9a-f]{8}\.`, p1.types("results"))

		p2.heard()
		p1.enters("change to ultra rounds 2 countdown 3s")
		assert.Regexp(t, `(?s)p1 .*[Uu]ltra.*New to Ultra\? Type learn`, p2.heard())
		assert.Equal(t, engine.FullDeck, p1.view().Next.PlayedDeck(), "the name of a way brings its deck")
		assert.Contains(t, p2.types("ready"), "Waiting for p1. Ready: you.")
		p2.enters("not ready")
		p1.waits(time.Minute)
		require.Equal(t, engine.Over, p1.view().Phase)
		p2.enters("ready")
		assert.Regexp(t, `Game 2: .*\. Cards in 3 seconds\.\n$`, p1.types("ready"))
		playOut(t, p2)
		assert.Regexp(t, `(?s)After round 1: North, \d+; you, 0\..*Round 2 of 2\. Cards in 3 seconds.*This evening: North: 1st, stars 3, wins 1, games 2`, p1.heard())
		assert.Regexp(t, `Game 2, .*: North won with \d+\.\nGame 1, .*: p1 won with`, p1.types("evening"))
	})
}

func TestEveryWayIsPlayedByItsName(t *testing.T) {
	for _, way := range engine.Ways() {
		inBubble(t, way.ID, func(t *testing.T) {
			p1, p2 := pair(t, way.Name)
			require.Equal(t, way.ID, p1.view().Rules.Way().ID)
			playUntil(t, func() bool { return p1.view().Seats[0].Score+p1.view().Seats[1].Score >= 2 }, p1, p2)
			assert.Contains(t, p1.types("rules"), way.Rule)
			assert.NotContains(t, p1.everything()+p2.everything(), "Nothing sent")
		})
	}
}

func TestMemoryDoesNotReadACardAgain(t *testing.T) {
	inBubble(t, "", func(t *testing.T) {
		p1, _ := pair(t, "memory")
		assert.Contains(t, p1.types("find 1"), p1.view().Board[0].Words())
		p1.waits(21 * time.Second)
		assert.Equal(t, 21, strings.Count(p1.types("board"), "face down"))
		assert.Equal(t, "No such card.\n", p1.types("red"))
	})
}

func TestAFatalCallIsConfirmedAndTheIdleAreWarned(t *testing.T) {
	inBubble(t, "", func(t *testing.T) {
		p1, p2 := pair(t, "tactical idle-time 20s")
		playUntil(t, func() bool { return model.Of(p1.session.Snapshot()).Status().Duty == model.Move }, p2, p1)
		assert.Contains(t, p1.types("call"), "you are out. Type call again")
		assert.Equal(t, "Not called.\n", p1.types("no"))
		assert.Equal(t, engine.NoSeat, p1.view().Caller)

		p1.waits(25 * time.Second)
		assert.Regexp(t, `(?s)Type anything to stay in.*Your turn is skipped`, p1.heard())
		require.True(t, p1.view().Seats[0].Skipped)
		p1.enters("")
		require.False(t, p1.view().Seats[0].Skipped)

		playUntil(t, func() bool { return model.Of(p1.session.Snapshot()).Status().Duty == model.Move }, p2)
		p1.enters("call")
		p1.enters("call")
		assert.Equal(t, 0, p1.view().Caller)
	})
}

func TestALostSoloGameSaysSoAndSetsNoRecord(t *testing.T) {
	inBubble(t, "", func(t *testing.T) {
		p := sitAt(t, tabletest.New(t, 1).Open("p1", "", rules(t, alone, "mini")))
		for range 8 {
			p.enters(p.spell(p.noSet()...))
			p.waits(2 * time.Second)
		}
		playOut(t, p)
		assert.Regexp(t, `lost, so no record\.\nYou lost, with \d+ penalties left`, p.everything())
		assert.NotContains(t, p.everything(), "personal best")
	})
}

func TestTheNameIsAskedForOnce(t *testing.T) {
	inBubble(t, "", func(t *testing.T) {
		dir := t.TempDir()
		p, _ := atHome(t, dir)
		assert.Equal(t, "lanset. What is your name? Type it, or press Enter to be p1.\n", p.heard())
		assert.Contains(t, p.types(" North "), "You are North.")
		p, _ = atHome(t, dir)
		assert.True(t, strings.HasPrefix(p.heard(), "lanset. You are North.\n"))
	})
}

// solves tries every choice of cards, in a lesson or a drill, until one is praised.
func (p *player) solves(cards, pick int, praise string) {
	var try func(line string, from, left int) bool
	try = func(line string, from, left int) bool {
		if left == 0 {
			return strings.Contains(p.types(line), praise)
		}
		for n := from; n <= cards; n++ {
			if try(fmt.Sprint(line, " ", n), n+1, left-1) {
				return true
			}
		}
		return false
	}
	require.True(p.t, try("", 1, pick), p.everything())
}

func TestLessonsDrillAndReplayAtHome(t *testing.T) {
	inBubble(t, "", func(t *testing.T) {
		p, w := atHome(t, t.TempDir())
		for _, l := range lesson.All() {
			p.enters("learn " + l.ID)
			for _, step := range l.Steps {
				p.solves(len(model.FaceUp(step.Board))+len(step.Hand)+len(step.Chain), step.Pick, step.Praise)
			}
			assert.Contains(t, p.everything(), l.Ending)
		}

		p.enters("drill")
		p.solves(9, 3, "Yes.")
		assert.Regexp(t, `^It was \d, \d, \d\.\nFind the one set: `, p.types("skip"))
		p.waits(coach.Length)
		assert.Contains(t, p.types(""), "You found 1 set")
		assert.Contains(t, p.types("coach"), "1 drill so far")

		p.enters("solo mini countdown 0s")
		p.session = w.latest
		playOut(t, p)
		p.enters("leave")
		assert.Contains(t, p.types("replay"), "Game 1: Solo")
		assert.Contains(t, p.types("replay 1"), "Replay of Solo, mini deck")
		assert.Contains(t, p.types("b"), "Board, ")
		assert.Regexp(t, `^Step 2:\np1 takes \w+ \w+ filled`, p.types(""))
		assert.Equal(t, "Home.\n", p.types("back"))
	})
}

func TestABadLinkIsExplained(t *testing.T) {
	inBubble(t, "", func(t *testing.T) {
		lan := tabletest.New(t, 1)
		p1 := lan.Open("p1", "kitchen", rules(t, hosted, "players 3"))
		p2, p3 := sitAt(t, lan.Join("p2", p1, false)), sitAt(t, lan.Join("p3", p1, false))
		p3.heard()
		p3.session.Cut(true)
		p3.waits(4 * time.Second)
		assert.Contains(t, p3.heard(), "No other machine can be heard.")
		p3.session.Cut(false)
		p3.waits(4 * time.Second)
		assert.Regexp(t, `(?s)`+model.LinkIsBack+`.*You are back`, p3.heard())
		assert.NotContains(t, p2.everything(), "No other machine")
	})
}

func TestAnIdleWarningGivesTheTurnNoTimeOfItsOwn(t *testing.T) {
	v := engine.View{Rules: engine.DefaultRules(), Phase: engine.Playing, Seats: make([]engine.Seat, 2), TurnUntil: time.Minute, Can: []engine.Verb{engine.DoDiscard}}
	v.Rules.Mode = engine.Tactical
	var said strings.Builder
	s := announcer{describer: *seenAs(v), said: map[string]string{"deck": "The deck is empty."}}
	s.console, s.now.Ready = &console{out: &said, settings: settings.Load("")}, true
	s.announceAsides()
	assert.Equal(t, "\aYour turn.\n", said.String())
}
