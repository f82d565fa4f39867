package classroom

import (
	"cmp"
	"flag"
	"fmt"
	"net/netip"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/internal/class"
)

// trial drives a lesson as obedient pupils would. Pupil n has key n and is called pn.
type trial struct {
	lesson
	seq     uint64
	waiting []int // the seats that every report says are waited for
}

func newTrial(size int) *trial {
	l := new(trial)
	l.now = time.Date(2026, 1, 1, 9, 0, 0, 0, time.UTC)
	if err := l.setRules(engine.DefaultRules(), size); err != nil {
		panic(err)
	}
	return l
}

func keyOf(n int) consensus.Key { return consensus.Key{byte(n), byte(n >> 8), 1} }

func addrOf(n int) netip.AddrPort { return netip.AddrPortFrom(netip.IPv6Loopback(), uint16(n)) }

func (l *trial) say(n int, rep report) verdict {
	l.seq++
	rep.Seq, rep.Name, rep.Pass = l.seq, cmp.Or(rep.Name, fmt.Sprint("p", n)), cmp.Or(rep.Pass, keyOf(n))
	_, v := l.hear(keyOf(n), rep)
	return v
}

func (l *trial) order(n int) order {
	e := l.find(keyOf(n))
	return l.orderFor(e, l.orders(l.table(e)))
}

// followOrders reports pupil n as seated where the order says, in the order of arrival.
func (l *trial) followOrders(n int, games ...scoresheet) {
	e := l.find(keyOf(n))
	rep := report{Seat: e.Seat, Table: tableReport{
		Serial: e.Table, Ready: true, ID: consensus.ID{byte(e.Table)}, Addr: addrOf(n), Key: keyOf(n),
		Waiting: l.waiting, Paused: len(l.waiting) > 0,
	}}
	if g := l.table(e); g != nil && e.Seat == engine.NoSeat {
		rep.Seat = len(g.Seats)
	}
	if len(games) > 0 {
		rep.Table.Game = &games[0]
	}
	l.say(n, rep)
}

func (l *trial) arrive(from, to int) {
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

func (l *trial) plan() map[int][]string {
	tables := map[int][]string{}
	for _, row := range l.standings().Pupils {
		tables[row.Table] = append(tables[row.Table], row.Name)
	}
	return tables
}

func (l *trial) scores() map[string]int {
	scores := map[string]int{}
	for _, row := range l.standings().Pupils {
		scores[row.Name] = row.Score
	}
	return scores
}

func TestOneOpensTheOthersJoinAndAllKnowWhenToStart(t *testing.T) {
	l := newTrial(3)
	require.ErrorIs(t, l.start(), errNobody)
	l.say(1, report{})
	l.say(2, report{})
	assert.True(t, l.order(1).Table.Open)
	assert.False(t, l.order(2).Table.Open)
	assert.Empty(t, l.order(2).Table.Addrs)

	l.followOrders(1)
	assert.Equal(t, []netip.AddrPort{addrOf(1)}, l.order(2).Table.Addrs)
	require.NoError(t, l.start())
	for n := 1; n <= 2; n++ {
		assert.True(t, l.order(n).Table.Start)
		assert.Equal(t, 2, l.order(n).Table.Expect)
	}
}

func TestAPupilWhoIsAwayIsLeftOutOfTheNextGame(t *testing.T) {
	l := newTrial(3)
	l.arrive(1, 3)
	l.pass(5, 1, 2)
	require.NoError(t, l.start())
	assert.Equal(t, map[int][]string{0: {"p3"}, 1: {"p1", "p2"}}, l.plan())
}

func TestNobodyStartsAloneWhileAnotherTableCanSpareOne(t *testing.T) {
	l := newTrial(4)
	l.arrive(1, 5)
	require.NoError(t, l.start())
	assert.Equal(t, map[int][]string{1: {"p1", "p2", "p3"}, 2: {"p4", "p5"}}, l.plan())
}

func TestLatecomers(t *testing.T) {
	for mode, table := range map[engine.Mode]int{engine.Classic: 1, engine.Tactical: 2} {
		l, rules := newTrial(3), engine.DefaultRules()
		rules.Mode = mode
		require.NoError(t, l.setRules(rules, 3))
		l.arrive(1, 2)
		require.NoError(t, l.start())
		l.followOrders(1, sheet(1, 9, false, 0, 0))
		require.ErrorIs(t, l.start(), errUnderWay)
		require.ErrorIs(t, l.do(class.Command{Do: class.Reseat}), errUnderWay)

		l.arrive(3, 4)
		assert.Equal(t, table, l.order(3).Table.Number, mode)
		assert.Equal(t, 2, l.order(4).Table.Number, mode)
		running := l.order(1).Table.Serial
		require.NoError(t, l.start())
		assert.Equal(t, running, l.order(1).Table.Serial, "a running table is left alone")
		assert.True(t, l.order(3).Table.Start || l.order(4).Table.Start)
	}
}

func TestScoresAddUpAcrossReseating(t *testing.T) {
	l := newTrial(3)
	l.arrive(1, 4)
	l.followOrders(1, sheet(1, 50, true, 2, 9, 5))
	l.followOrders(2, sheet(1, 40, false, 1, 1, 1)) // a slower table-mate
	l.followOrders(4, sheet(1, 50, true, 7))
	require.NoError(t, l.do(class.Command{Do: class.Reseat}))
	assert.Equal(t, map[int][]string{1: {"p2", "p4"}, 2: {"p3", "p1"}}, l.plan())

	l.say(1, report{Table: tableReport{Serial: 2, Ready: true, Game: new(sheet(1, 60, true, 7, 7, 7))}}) // from the old table
	l.followOrders(1)
	l.followOrders(3, sheet(1, 10, false, 3, -1))
	assert.Equal(t, map[string]int{"p1": 5, "p2": 9, "p3": 4, "p4": 7}, l.scores())
}

func TestCatchingUpOnSeveralGamesFromOnePupil(t *testing.T) {
	l := newTrial(2)
	l.arrive(1, 2)
	l.now = l.now.Add(time.Hour)
	l.followOrders(1, sheet(4, 35, false, 8, 80))
	require.True(t, l.Tables[0].prove(proofOf(false, []int{1, 10}, []int{2, 20}, []int{4, 40}), false))
	assert.Equal(t, []class.Row{
		{Rank: 1, Name: "p2", Table: 1, Status: "away", Tally: class.Tally{Score: 150, Games: 3}},
		{Rank: 2, Name: "p1", Table: 1, Status: "seated", Tally: class.Tally{Score: 15, Games: 3}},
	}, l.standings().Pupils)
}

func TestEndReachesAGameThatTheRoomHasNotYetHeardOf(t *testing.T) {
	l := newTrial(2)
	l.arrive(1, 2)
	require.ErrorIs(t, l.end(), errNoGame)
	require.NoError(t, l.start())
	require.NoError(t, l.end())
	assert.False(t, l.order(1).Table.Start)
	l.followOrders(1, sheet(1, 5, false, 0, 0))
	assert.True(t, l.order(1).Table.End)
}

func TestATableOutOfReachIsLeftAlone(t *testing.T) {
	l := newTrial(2)
	l.arrive(1, 4)
	l.now = l.now.Add(awayAfter)
	l.followOrders(1)
	l.followOrders(2)
	unheard := l.order(3).Table.Serial
	require.NoError(t, l.do(class.Command{Do: class.Reseat}))
	require.NoError(t, l.start())
	assert.Equal(t, unheard, l.order(3).Table.Serial)
}

func TestAPupilWhoCannotSitDownIsMoved(t *testing.T) {
	l := newTrial(4)
	l.arrive(1, 2)
	l.say(3, report{})
	require.NoError(t, l.start())
	l.say(3, report{Table: tableReport{Serial: l.order(3).Table.Serial, Failed: true}})
	assert.Equal(t, 2, l.order(1).Table.Expect, "the others no longer wait")
	l.followOrders(3)
	assert.Equal(t, 2, l.order(3).Table.Number)
	assert.True(t, l.order(3).Table.Start)
}

func TestTheRegisterIsBounded(t *testing.T) {
	l := newTrial(class.MaxSize)
	for n := range class.MaxPupils {
		require.Equal(t, admitted, l.say(n, report{}))
	}
	assert.Equal(t, full, l.say(class.MaxPupils, report{}))
	l.say(0, report{Bye: true})
	assert.Equal(t, admitted, l.say(class.MaxPupils, report{}), "one who left with no score makes room")
	assert.True(t, l.sound())
}

func TestPupilsWhoComeAndGoLeaveNoTablesBehind(t *testing.T) {
	l := newTrial(class.MaxSize)
	for n := range class.MaxPupils + 2 {
		require.Equal(t, admitted, l.say(n, report{}))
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
		l := newTrial(rapid.IntRange(2, 4).Draw(t, "size"))
		for range rapid.IntRange(1, 80).Draw(t, "steps") {
			n := rapid.IntRange(1, 10).Draw(t, "pupil")
			e, before := l.find(keyOf(n)), l.scores()
			switch what := rapid.IntRange(0, 9).Draw(t, "what"); {
			case what == 0:
				_ = l.start()
			case what == 1:
				_ = l.do(class.Command{Do: class.Reseat})
			case what == 2:
				_ = l.end()
			case what == 3:
				l.now = l.now.Add(awayAfter / 2)
			case e == nil:
				l.say(n, report{})
			case what < 6:
				l.say(n, report{Table: tableReport{Serial: e.Table, Failed: what == 4}, Bye: what == 5})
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
			for _, e := range those(l.Pupils, l.present) {
				require.NotNil(t, l.table(e), "%s has no table", e.Name)
			}
		}
	})
}

func TestAPeerThatHasNotHeardOfAPauseDoesNotUndoIt(t *testing.T) {
	d := &delegate{}
	s := table.Snapshot{Ready: true, View: engine.View{Round: 1, You: engine.NoSeat}}
	s.Link.Peers = make([]consensus.PeerInfo, 1)
	acts := func() bool {
		o, _ := d.observe(s, nil)
		_, due := nextOrder(s, o, nil)
		return due
	}
	s.View.Rules = engine.DefaultRules()
	require.False(t, acts())
	s.View.ByTeacher = true
	assert.False(t, acts(), "a table-mate has passed on an order that is news to this peer")
	d.obey(tableOrder{Pause: true}, nil)
	assert.False(t, acts())
	d.obey(tableOrder{}, nil)
	assert.True(t, acts())
}

func TestAMachineThatSleepsKeepsItsTable(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, s := &delegate{}, table.Snapshot{Ready: true, View: engine.View{Phase: engine.Lobby}}
		s.Link.Peers = make([]consensus.PeerInfo, 1)
		failsAfterAWhile := func() bool {
			d.observe(s, nil)
			time.Sleep(2 * seatTime)
			return d.report().seen.Failed
		}
		assert.False(t, failsAfterAWhile())
		s.View.Phase = engine.Paused
		assert.True(t, failsAfterAWhile(), "but not a lobby that has lost its majority")
	})
}
