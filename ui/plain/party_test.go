package plain

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/ui/internal/tabletest"
)

func TestAPartyIsPlayedAndRevealedInWords(t *testing.T) {
	inBubble(t, "", func(t *testing.T) {
		p1, p2 := pair(t, "party 2 boards")
		set := p1.view().Claims()[0]
		assert.Regexp(t, `25 seconds left\.\nBoard, 12 cards:(?s:.*)\d sets to find`, p2.heard())
		assert.Regexp(t, `^You find \d+, \d+, \d+, in .*: \+10\. Score 10\.`, p1.types(p1.spell(set...)))
		assert.Empty(t, p2.heard(), "nobody hears which")
		assert.Contains(t, p2.types("who"), "p1, found 1")
		p2.waits(25 * time.Second)
		assert.Regexp(t, `(?s)Set [\d, ]+\. p1: .*Set [\d, ]+\. Missed: nobody saw this one.*p1: 1st, score 10, gain \+10\. p2: 2nd, score 0`, p2.heard())
		p2.waits(time.Minute)
		assert.Contains(t, p2.heard(), "Final scores: p1, 10; you, 0.")
		assert.Contains(t, p2.types("leave"), "after 1 game:\np1: 1st, stars 2")
	})
}

func TestTeamsAGentleSeatAndSittingOut(t *testing.T) {
	inBubble(t, "", func(t *testing.T) {
		lan := tabletest.New(t, 1)
		p1 := sitAt(t, lan.Open("p1", "den", rules(t, hosted, "mini 2 teams time limit 30s")))
		p2, p3 := sitAt(t, lan.Join("p2", p1.session, false)), sitAt(t, lan.Join("p3", p1.session, false))
		for _, line := range []string{"team me 1", "team p2 2", "gentle 2"} {
			p1.enters(line)
		}
		assert.Equal(t, "Type team, and then name number.\n", p1.types("team p2"))
		p3.enters("sit out")
		assert.Regexp(t, `p1, you, team 1\.\n.*p2, team 2, gentle\.\n.*p3, .*sitting out`, p1.types("who"))

		p2.enters("learn")
		assert.Contains(t, p1.types("start"), "Waiting for p2 to finish reading.")
		p1.waits(20 * time.Second)
		require.Equal(t, engine.Lobby, p1.view().Phase)
		p2.enters("back")
		p2.enters("start")
		p1.heard()
		assert.Contains(t, p2.types(p2.spell(p2.noSet()...)), "Score 0.")
		assert.Empty(t, p1.heard(), "a gentle seat's slip is its own")
		p1.enters(p1.spell(p1.view().Claims()[0]...))
		assert.Regexp(t, `Team 1: 1, team 2: 0, .*\nTime: \d+ seconds left`, p1.types("score"))
		p1.waits(30 * time.Second)
		assert.Contains(t, p1.heard(), "team 1: 1, team 2: 0, time is up")
		assert.Contains(t, p2.types("results"), "Team 1 wins: p1")
	})
}

func TestAGentleSeatHearsItsHintAtAParty(t *testing.T) {
	inBubble(t, "", func(t *testing.T) {
		p := sitAt(t, tabletest.New(t, 1).Open("p1", "den", rules(t, hosted, "party"), engine.Easy))
		p.enters("gentle")
		p.enters("start")
		assert.Contains(t, p.types("hint"), "Hint: "+p.spell(p.view().Claims()[0][0])+".\n")
	})
}

func TestALessonBegunDuringAGameHoldsTheNext(t *testing.T) {
	inBubble(t, "", func(t *testing.T) {
		p1, p2 := pair(t, "mini time limit 5s")
		p2.enters("learn")
		p1.waits(6 * time.Second)
		assert.Contains(t, p1.types("ready"), "Waiting for p2 to finish reading.")
		p1.waits(2 * time.Minute)
		assert.Equal(t, 1, p1.view().Game)
	})
}
