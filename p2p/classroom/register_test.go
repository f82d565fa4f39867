package classroom

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/engine/seats"
	"lanset/internal/class"
)

// underWay is one table of four, in whose game pupil n has n points.
func underWay(t *testing.T) *trial {
	l := newTrial(4)
	l.arrive(1, 4)
	require.NoError(t, l.start())
	l.followOrders(1, sheet(1, 9, false, 1, 2, 3, 4))
	return l
}

// pass lets time go by, in which only some pupils report.
func (l *trial) pass(heartbeats int, pupils ...int) {
	for range heartbeats {
		l.now = l.now.Add(heartbeat)
		for _, n := range pupils {
			l.followOrders(n)
		}
	}
}

func TestAPupilWhoCrashedGetsTheSameSeat(t *testing.T) {
	l := underWay(t)
	back := report{applicant: applicant{Name: "p3", Pass: keyOf(3)}}
	l.say(13, back)
	assert.Nil(t, l.find(keyOf(13)), "it may be a clone")
	l.pass(3, 1, 2, 4)
	l.say(13, back)
	assert.Equal(t, map[string]int{"p1": 1, "p2": 2, "p3": 3, "p4": 4}, l.scores())
	assert.True(t, l.order(13).Table.HasSeat)
	assert.Equal(t, l.order(1).Table.Serial, l.order(13).Table.Serial)
}

func TestACloneIsAnotherPupil(t *testing.T) {
	l := underWay(t)
	clone := report{applicant: applicant{Name: "p3", Pass: keyOf(3)}}
	l.say(13, clone)
	l.pass(1, 3)
	l.say(13, clone)
	assert.Equal(t, "p3 (2)", l.order(13).Name)
	assert.False(t, l.order(13).Table.HasSeat)
	assert.Equal(t, 3, l.scores()["p3"])
}

func (l *trial) tell(verb class.Verb, pupil string, on bool) error {
	return l.do(class.Command{Do: verb, Pupil: pupil, On: on})
}

func as(name string, arrival seats.Arrival) report {
	return report{applicant: applicant{Name: name, As: arrival}}
}

func TestANamesakeGetsNothingOfASleepers(t *testing.T) {
	l := underWay(t)
	l.pass(6, 1, 2, 4)
	assert.Equal(t, namesake, l.say(13, as("P3", seats.Unsure)))
	assert.Equal(t, admitted, l.say(13, as("p3", seats.Newcomer)))
	l.pass(1, 3)
	assert.Equal(t, map[string]int{"p1": 1, "p2": 2, "p3": 3, "p4": 4, "p3 (2)": 0}, l.scores())
}

func TestARowMovesToAnotherDeviceOnlyOnTheTeachersWord(t *testing.T) {
	l, asking := underWay(t), as("p3", seats.Reclaiming)
	require.ErrorContains(t, l.tell(class.Vouch, "p3", true), "nobody is asking")
	require.NoError(t, l.tell(class.Lock, "", true))
	assert.Equal(t, locked, l.say(5, report{}))
	assert.Equal(t, unvouched, l.say(12, asking))
	require.ErrorContains(t, l.tell(class.Vouch, "p3", true), "still here")
	require.NoError(t, l.tell(class.Vouch, "p3", false))
	assert.Equal(t, denied, l.say(12, asking))

	l.pass(5, 1, 2, 4)
	l.say(13, asking)
	l.pass(1, 1, 2, 4)
	l.say(14, asking)
	assert.Equal(t, []string{"p3"}, l.standings().Reclaims)
	require.NoError(t, l.tell(class.Vouch, "p3", true))
	assert.Equal(t, denied, l.say(14, asking), "only the first to ask")
	assert.Equal(t, admitted, l.say(13, asking))
	assert.True(t, l.order(13).Table.HasSeat)
	assert.Equal(t, "p3", l.order(1).Table.Returning)
	assert.Empty(t, l.standings().Reclaims)

	l.followOrders(13, sheet(1, 30, true, 1, 2, 13, 4))
	assert.Equal(t, class.Row{Rank: 1, Name: "p3", Table: 1, Status: "seated", Tally: class.Tally{Score: 13, Games: 1}},
		l.standings().Pupils[0])
	assert.Equal(t, superseded, l.say(3, report{applicant: applicant{Back: true}}), "the old device is told")
}

func TestARemovalLasts(t *testing.T) {
	l := underWay(t)
	require.NoError(t, l.tell(class.Remove, "p1", true))
	assert.Equal(t, removed, l.say(1, report{}))
	samePass := report{applicant: applicant{Name: "another", Pass: keyOf(1)}}
	assert.Equal(t, removed, l.say(11, samePass))
	assert.Equal(t, removed, l.say(12, as("P1", seats.Reclaiming)))
	assert.Equal(t, []string{"p1"}, l.standings().Removed)
	assert.Equal(t, "p1", l.standings().Games[0].Name, "no result is lost")

	require.NoError(t, l.tell(class.Vouch, "p1", true))
	assert.Equal(t, admitted, l.say(11, samePass))
	assert.Equal(t, 1, l.scores()["p1"])
}

func TestAPausedTableSaysForWhomAndIsMovedOn(t *testing.T) {
	l := underWay(t)
	require.ErrorContains(t, l.carryOn(1), "not waiting")
	l.waiting = []int{2, 3}
	l.pass(1, 1)
	assert.Empty(t, l.standings().Tables[0].Waiting, "p1 alone may be cut off")
	l.pass(5, 1, 2)
	assert.Equal(t, []string{"p3", "p4"}, l.standings().Tables[0].Waiting)
	assert.Equal(t, class.Paused, l.standings().Tables[0].Phase)

	require.NoError(t, l.carryOn(0))
	assert.True(t, l.order(1).Table.CarryOn && l.order(2).Table.CarryOn)
	l.waiting = nil
	l.pass(1, 1, 2)
	assert.False(t, l.order(1).Table.CarryOn, "the next pause is the teacher's to end again")
}

func TestTheTeacherManagesPupils(t *testing.T) {
	l := underWay(t)
	require.ErrorContains(t, l.do(class.Command{Do: class.Rename, Pupil: "p9", Name: "x"}), "no pupil is called")
	require.ErrorContains(t, l.do(class.Command{Do: class.Rename, Pupil: "p1", Name: "P2"}), "taken")
	require.ErrorContains(t, l.do(class.Command{Do: class.Rename, Pupil: "p1", Name: " "}), "give the new name")
	require.NoError(t, l.do(class.Command{Do: class.Rename, Pupil: "P1", Name: "first\x1b"}))
	assert.Equal(t, "first", l.order(1).Name)

	require.ErrorContains(t, l.do(class.Command{Do: class.Move, Pupil: "p2", Table: 1}), "already")
	require.NoError(t, l.do(class.Command{Do: class.Move, Pupil: "p2", Table: 5}))
	assert.True(t, l.order(2).Table.Open)
	assert.Equal(t, 5, l.order(2).Table.Number)

	require.ErrorContains(t, l.do(class.Command{Do: class.Merge, Pupil: "p3", Into: "p4"}), "both playing")
	l.pass(5, 1, 2, 3)
	require.NoError(t, l.do(class.Command{Do: class.Merge, Pupil: "p3", Into: "p4"}))
	assert.Equal(t, "p4", l.order(3).Name, "the program that runs goes on under the name that is kept")

	assert.Equal(t, map[string]int{"first": 1, "p2": 2, "p4": 7}, l.scores())
	assert.True(t, l.sound())
}

func TestNobodyIsMovedIntoARunningTacticalGame(t *testing.T) {
	l, rules := newTrial(2), engine.DefaultRules()
	rules.Mode = engine.Tactical
	require.NoError(t, l.setRules(rules, 2))
	l.arrive(1, 3)
	l.followOrders(1, sheet(1, 9, false, 0, 0))
	assert.ErrorContains(t, l.do(class.Command{Do: class.Move, Pupil: "p3", Table: 1}), "between games")
}

func TestABrowserThatReturnsBeforeItHasSatDownKeepsItsTable(t *testing.T) {
	l, pupil := underWay(t), applicant{Name: "p5", Pass: keyOf(5)}
	l.Size = 5
	e, _ := l.admit(keyOf(5), pupil, true)
	table := l.place(e)
	l.pass(6) // as when the class is taken up again, and nobody else has been heard yet
	e, _ = l.admit(keyOf(15), pupil, true)
	assert.Same(t, table, l.table(e))
}

func TestAPauseEndsWithItsGames(t *testing.T) {
	l := underWay(t)
	require.NoError(t, l.tell(class.Pause, "", true))
	require.ErrorIs(t, l.tell(class.Start, "", true), errUnderWay)
	assert.True(t, l.standings().Paused)
	require.NoError(t, l.tell(class.End, "", true))
	assert.False(t, l.standings().Paused)
}
