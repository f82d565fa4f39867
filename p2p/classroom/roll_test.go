package classroom

import (
	"cmp"
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"lanset/consensus"
	"lanset/engine"
	"lanset/p2p/internal/advert"
)

// lesson drives a roll as obedient pupils would. Pupil n has key n and is called pn.
type lesson struct {
	*roll
	seq     uint64
	waiting []int // the seats that every report says are waited for
}

func newLesson(size int) *lesson {
	l := &lesson{roll: &newSaved(time.Time{}, advert.Gate{}).Roll}
	l.Size, l.now = size, time.Date(2026, 1, 1, 9, 0, 0, 0, time.UTC)
	return l
}

func keyOf(n int) consensus.Key { return consensus.Key{byte(n), byte(n >> 8)} }

func (l *lesson) say(n int, rep report) bool {
	l.seq++
	if rep.Seq = l.seq; rep.Name == "" {
		rep.Name = fmt.Sprint("p", n)
	}
	rep.Pass = cmp.Or(rep.Pass, keyOf(n))
	return l.hear(keyOf(n), rep)
}

func (l *lesson) order(n int) order { return l.orderFor(l.find(keyOf(n))) }

// followOrders reports pupil n as seated where the order says, in the order of the roll.
func (l *lesson) followOrders(n int, games ...scoresheet) {
	e := l.find(keyOf(n))
	rep := report{Serial: e.Table, Ready: true, ID: consensus.ID{byte(e.Table)}, Addr: fmt.Sprint("host:", n), Key: keyOf(n), Waiting: l.waiting}
	seat := e.Seat
	if seat == engine.NoSeat {
		seat = 0
		if g := l.table(e); g != nil {
			seat = len(g.Seats)
		}
	}
	if rep.Seat = seat; len(games) > 0 {
		rep.Game = &games[0]
	}
	l.say(n, rep)
}

func (l *lesson) arrive(from, to int) {
	for n := from; n <= to; n++ {
		l.say(n, report{})
		l.followOrders(n)
	}
}

func sheet(number, step int, over bool, scores ...int) scoresheet {
	s := scoresheet{Number: number, Step: step, Over: over}
	for _, score := range scores {
		s.Seats = append(s.Seats, result{Score: score})
	}
	return s
}

func (l *lesson) seating() map[int][]string {
	tables := map[int][]string{}
	for _, row := range l.standings().Pupils {
		tables[row.Table] = append(tables[row.Table], row.Name)
	}
	return tables
}

func (l *lesson) scores() map[string]int {
	scores := map[string]int{}
	for _, row := range l.standings().Pupils {
		scores[row.Name] = row.Score
	}
	return scores
}

func TestOneOpensTheOthersJoinAndOneStarts(t *testing.T) {
	l := newLesson(3)
	require.ErrorIs(t, l.start(), errNobody)
	l.say(1, report{})
	l.say(2, report{})
	assert.True(t, l.order(1).Open)
	assert.False(t, l.order(2).Open)
	assert.Empty(t, l.order(2).Addrs)

	l.followOrders(1)
	assert.Equal(t, []string{"host:1"}, l.order(2).Addrs)
	require.NoError(t, l.start())
	assert.False(t, l.order(1).Start, "p2 has not sat down")
	l.followOrders(2)
	assert.True(t, l.order(1).Start)
	assert.False(t, l.order(2).Start)
}

func TestNobodyStartsAloneWhileAnotherTableCanSpareOne(t *testing.T) {
	l := newLesson(4)
	l.arrive(1, 5)
	require.NoError(t, l.start())
	assert.Equal(t, map[int][]string{1: {"p1", "p2", "p3"}, 2: {"p4", "p5"}}, l.seating())
}

func TestLatecomers(t *testing.T) {
	for mode, table := range map[engine.Mode]int{engine.Classic: 1, engine.Tactical: 2} {
		l, rules := newLesson(3), engine.DefaultRules()
		rules.Mode = mode
		require.NoError(t, l.setRules(rules, 3))
		l.arrive(1, 2)
		require.NoError(t, l.start())
		l.followOrders(1, sheet(1, 9, false, 0, 0))
		require.ErrorIs(t, l.start(), errUnderWay)
		require.ErrorIs(t, l.reseat(), errUnderWay)

		l.arrive(3, 4)
		assert.Equal(t, table, l.order(3).Number, mode)
		assert.Equal(t, 2, l.order(4).Number, mode)
		running := l.order(1).Serial
		require.NoError(t, l.start())
		assert.Equal(t, running, l.order(1).Serial, "a running table is left alone")
		assert.True(t, l.order(3).Start || l.order(4).Start)
	}
}

func TestScoresAddUpAcrossReseating(t *testing.T) {
	l := newLesson(3)
	l.arrive(1, 4)
	l.followOrders(1, sheet(1, 50, true, 2, 9, 5))
	l.followOrders(2, sheet(1, 40, false, 1, 1, 1)) // a slower table-mate
	l.followOrders(4, sheet(1, 50, true, 7))
	require.NoError(t, l.reseat())
	assert.Equal(t, map[int][]string{1: {"p2", "p4"}, 2: {"p3", "p1"}}, l.seating())

	l.say(1, report{Serial: 1, Ready: true, Game: new(sheet(1, 50, true, 2, 9, 5))}) // from the old table
	l.followOrders(1)
	l.followOrders(3, sheet(1, 10, false, 3, -1))
	assert.Equal(t, map[string]int{"p1": 5, "p2": 9, "p3": 4, "p4": 7}, l.scores())
}

func TestCatchingUpOnSeveralGamesFromOnePupil(t *testing.T) {
	l := newLesson(2)
	l.arrive(1, 2)
	l.now = l.now.Add(time.Hour)
	l.followOrders(1, sheet(4, 35, false, 8, 80))
	require.True(t, l.prove(l.Tables[0], proofOf(verified, sheet(1, 10, true, 1, 10), sheet(2, 20, true, 2, 20), sheet(3, 30, true, 4, 40))))
	assert.Equal(t, []Row{
		{Rank: 1, Name: "p2", Table: 1, Status: "away", Score: 150, Games: 3},
		{Rank: 2, Name: "p1", Table: 1, Status: "seated", Score: 15, Games: 3},
	}, l.standings().Pupils)
}

func TestEndReachesAGameThatTheRoomHasNotYetHeardOf(t *testing.T) {
	l := newLesson(2)
	l.arrive(1, 2)
	require.ErrorIs(t, l.end(), errNoGame)
	require.NoError(t, l.start())
	require.NoError(t, l.end())
	assert.False(t, l.order(1).Start)
	l.followOrders(1, sheet(1, 5, false, 0, 0))
	assert.True(t, l.order(1).End)
}

func TestATableOutOfReachIsLeftAlone(t *testing.T) {
	l := newLesson(2)
	l.arrive(1, 4)
	l.now = l.now.Add(awayAfter)
	l.followOrders(1)
	l.followOrders(2)
	unheard := l.order(3).Serial
	require.NoError(t, l.reseat())
	require.NoError(t, l.start())
	assert.Equal(t, unheard, l.order(3).Serial)
}

func TestAPupilWhoCannotSitDownIsMoved(t *testing.T) {
	l := newLesson(4)
	l.arrive(1, 2)
	l.say(3, report{})
	require.NoError(t, l.start())
	l.say(3, report{Serial: l.order(3).Serial, Failed: true})
	assert.True(t, l.order(1).Start, "the others no longer wait")
	l.followOrders(3)
	assert.Equal(t, 2, l.order(3).Number)
	assert.True(t, l.order(3).Start)
}

func TestNames(t *testing.T) {
	l := newLesson(4)
	l.arrive(1, 1)
	l.followOrders(1, sheet(1, 5, true, 6))
	l.say(1, report{Bye: true})
	l.say(2, report{Name: "P1"})
	assert.Equal(t, map[string]int{"p1": 6}, l.scores(), "the same pupil is back")

	for _, n := range []int{3, 4, 3, 4, 5} { // the second waits until the first is heard again
		l.now = l.now.Add(heartbeat / 2)
		l.say(n, report{Name: "student"})
	}
	l.now = l.now.Add(awayAfter)
	l.say(6, report{Name: "student"})
	assert.Equal(t, map[string]int{"p1": 6, "student": 0, "student 2": 0, "student 3": 0, "student 4": 0}, l.scores())
}

func TestTheRollIsBounded(t *testing.T) {
	l := newLesson(MaxSize)
	for n := range maxPupils {
		require.True(t, l.say(n, report{}))
	}
	assert.False(t, l.say(maxPupils, report{}))
	l.say(0, report{Bye: true})
	assert.True(t, l.say(maxPupils, report{}), "one who left with no score makes room")
	assert.True(t, l.sound())
}

func TestPupilsWhoComeAndGoLeaveNoTablesBehind(t *testing.T) {
	l := newLesson(MaxSize)
	for n := range maxPupils + 2 {
		require.True(t, l.say(n, report{}))
		l.say(n, report{Bye: true})
	}
	assert.Len(t, l.Tables, 2)
	assert.True(t, l.sound(), "or the class could not be taken up again")
}

func TestSeatingHoldsWhateverHappens(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" { // -rapid.seed tries others
		require.NoError(t, seed.Set("8244128296696274438"))
	}
	rapid.Check(t, func(t *rapid.T) {
		l := newLesson(rapid.IntRange(2, 4).Draw(t, "size"))
		for range rapid.IntRange(1, 80).Draw(t, "steps") {
			n := rapid.IntRange(1, 10).Draw(t, "pupil")
			e, before := l.find(keyOf(n)), l.scores()
			switch what := rapid.IntRange(0, 9).Draw(t, "what"); {
			case what == 0:
				_ = l.start()
			case what == 1:
				_ = l.reseat()
			case what == 2:
				_ = l.end()
			case what == 3:
				l.now = l.now.Add(awayAfter / 2)
			case e == nil:
				l.say(n, report{})
			case what < 6:
				l.say(n, report{Serial: e.Table, Failed: what == 4, Bye: what == 5})
			default:
				l.followOrders(n, sheet(1, int(l.seq), what == 9, 1, 1, 1, 1))
			}
			require.True(t, l.sound())
			for name, score := range before {
				require.GreaterOrEqual(t, l.scores()[name], score, "%s lost points", name)
			}
			for _, table := range l.standings().Tables {
				require.LessOrEqual(t, table.Pupils, l.Size)
			}
			for _, e := range l.pupils(l.present) {
				require.NotNil(t, l.table(e), "%s has no table", e.Name)
			}
		}
	})
}
