package classroom

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
)

// underWay is one table of four, in whose game pupil n has n points.
func underWay(t *testing.T) *lesson {
	l := newLesson(4)
	l.arrive(1, 4)
	require.NoError(t, l.start())
	l.followOrders(1, sheet(1, 9, false, 1, 2, 3, 4))
	return l
}

// pass lets time go by, in which only some pupils report.
func (l *lesson) pass(heartbeats int, pupils ...int) {
	for range heartbeats {
		l.now = l.now.Add(heartbeat)
		for _, n := range pupils {
			l.followOrders(n)
		}
	}
}

func TestAPupilWhoCrashedGetsTheSameSeat(t *testing.T) {
	l := underWay(t)
	back := report{Name: "p3", Pass: keyOf(3)}
	l.say(13, back)
	assert.Nil(t, l.find(keyOf(13)), "it may be a clone")
	l.pass(3, 1, 2, 4)
	l.say(13, back)
	assert.Equal(t, map[string]int{"p1": 1, "p2": 2, "p3": 3, "p4": 4}, l.scores())
	assert.True(t, l.order(13).HasSeat)
	assert.Equal(t, l.order(1).Serial, l.order(13).Serial)
}

func TestACloneIsAnotherPupil(t *testing.T) {
	l := underWay(t)
	clone := report{Name: "p3", Pass: keyOf(3)}
	l.say(13, clone)
	l.pass(1, 3)
	l.say(13, clone)
	assert.Equal(t, "p3 2", l.order(13).Name)
	assert.False(t, l.order(13).HasSeat)
	assert.Equal(t, 3, l.scores()["p3"])
}

func TestAPupilOnAnotherMachineKeepsOneRowAndOneGame(t *testing.T) {
	l := underWay(t)
	l.pass(3, 1, 2, 4)
	l.say(13, report{Name: "p3"})
	assert.False(t, l.order(13).HasSeat)
	l.followOrders(13, sheet(1, 30, true, 1, 2, 3, 4, 10))
	assert.Equal(t, Row{Rank: 1, Name: "p3", Table: 1, Status: "seated", Score: 13, Games: 1}, l.standings().Pupils[0])
}

func TestAPausedTableSaysForWhomAndIsMovedOn(t *testing.T) {
	l := underWay(t)
	require.ErrorContains(t, l.carryOn(1), "not waiting")
	l.waiting = []int{2, 3}
	l.pass(1, 1)
	assert.Empty(t, l.standings().Waiting, "p1 alone may be cut off")
	l.pass(5, 1, 2)
	assert.Equal(t, map[int][]string{1: {"p3", "p4"}}, l.standings().Waiting)
	assert.Equal(t, "paused", l.standings().Tables[0].Phase)

	require.NoError(t, l.carryOn(0))
	assert.True(t, l.order(1).CarryOn && l.order(2).CarryOn)
	l.waiting = nil
	l.pass(1, 1, 2)
	assert.False(t, l.order(1).CarryOn, "the next pause is the teacher's to end again")
}

func TestTheTeacherManagesPupils(t *testing.T) {
	l := underWay(t)
	require.ErrorContains(t, l.rename("p9", "x"), "no pupil is called")
	require.ErrorContains(t, l.rename("p1", "P2"), "taken")
	require.ErrorContains(t, l.rename("p1", " "), "give the new name")
	require.NoError(t, l.rename("P1", "first\x1b"))
	assert.Equal(t, "first", l.order(1).Name)

	require.ErrorContains(t, l.move("p2", 1), "already")
	require.NoError(t, l.move("p2", 5))
	assert.True(t, l.order(2).Open)
	assert.Equal(t, 5, l.order(2).Number)

	require.ErrorContains(t, l.merge("p3", "p4"), "both playing")
	l.pass(5, 1, 2, 3)
	require.NoError(t, l.merge("p3", "p4"))
	assert.Equal(t, "p4", l.order(3).Name, "the program that runs goes on under the name that is kept")

	require.NoError(t, l.remove("first"))
	assert.True(t, l.order(1).Removed)
	assert.Equal(t, map[string]int{"p2": 2, "p4": 7}, l.scores())
	assert.Equal(t, "first", l.games()[0].Name, "no result is lost")
	l.say(11, report{Name: "p1", Pass: keyOf(1)})
	assert.Equal(t, 1, l.scores()["first"])
	assert.True(t, l.sound())
}

func TestNobodyIsMovedIntoARunningTacticalGame(t *testing.T) {
	l, rules := newLesson(2), engine.DefaultRules()
	rules.Mode = engine.Tactical
	require.NoError(t, l.setRules(rules, 2))
	l.arrive(1, 3)
	l.followOrders(1, sheet(1, 9, false, 0, 0))
	assert.ErrorContains(t, l.move("p3", 1), "between games")
}
