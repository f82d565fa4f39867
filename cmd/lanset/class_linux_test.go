package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const classSize = 30

// lab is a teacher's machine and thirty clones.
type lab struct {
	t        testing.TB
	desk     *machine
	machines []*machine
	home     string
}

func newLab(t testing.TB) lab {
	lan := newLAN(t)
	l := lab{t: t, desk: lan.machine(), home: t.TempDir()}
	for range classSize {
		l.machines = append(l.machines, lan.machine())
	}
	return l
}

// arrive starts every pupil at once, with one host name, one login, one home
// folder and no flag that tells them apart.
func (l lab) arrive(flags ...string) (pupils []*peer) {
	for _, m := range l.machines {
		cmd := m.command(append([]string{"join", "maths", "--json"}, flags...)...)
		cmd.Env = append(cmd.Env, "HOME="+l.home, "XDG_DATA_HOME="+l.home+"/data", "XDG_CONFIG_HOME="+l.home+"/config")
		pupils = append(pupils, startPeer(l.t, cmd))
	}
	return pupils
}

func (l lab) open() teacherPeer {
	room := teacherPeer{l.desk.start("class", "--table", "maths", "--size", "4", "--deck", "mini", "--auto-deal", "0s")}
	room.addr()
	return room
}

func TestClassOfThirtyClones(t *testing.T) {
	if testing.Short() {
		t.Skip("starts 31 programs")
	}
	l := newLab(t)
	room := l.open()
	pupils := l.arrive("--bot", "instant")
	var sizes []int
	for _, table := range room.seats(classSize).Tables {
		sizes = append(sizes, table.Pupils)
	}
	assert.Equal(t, []int{4, 4, 4, 4, 4, 4, 4, 2}, sizes)

	room.send(`{"do":"start"}`)
	board := room.counts(classSize, 1)
	names, tables := map[string]bool{}, map[string]int{}
	for _, p := range pupils {
		end := p.inPhase("over")
		names[end.You] = true
		tables[end.ID]++
		assert.Equal(t, end.seat(end.You).Score, board.of(end.You).Score, end.You)
	}
	assert.Len(t, names, classSize)
	assert.Len(t, tables, len(sizes))
	agree(t, pupils...)
}

// BenchmarkClassSeats times thirty pupils, from starting the first one's program
// until the teacher sees the last one seated.
func BenchmarkClassSeats(b *testing.B) {
	l := newLab(b)
	for b.Loop() {
		b.StopTimer()
		l.desk.dir, l.home = b.TempDir(), b.TempDir()
		room := l.open()
		b.StartTimer()
		pupils := l.arrive()
		room.seats(classSize)
		b.StopTimer()
		for _, p := range append(pupils, room.peer) {
			p.kill()
		}
		b.StartTimer()
	}
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/class")
}

func TestClassOutlivesTheTeachersMachine(t *testing.T) {
	t.Parallel()
	lan := newLAN(t)
	desk := lan.machine()
	room := teacherPeer{desk.start("class", "--table", "maths", "--deck", "mini", "--auto-deal", "0s")}
	var pupils []*peer
	for i := range 3 {
		pupils = append(pupils, lan.machine().start("join", "Maths", "--name", fmt.Sprint("p", i)))
	}
	room.seats(3)
	room.send(`{"do":"start"}`)
	pupils[0].score()
	room.shows("a live score", func(s standings) bool { return s.of("p0").Score == 1 })
	room.kill()

	// The table finishes its game, and plays another that the teacher never ordered.
	pupils[1].playOut()
	first := pupils[1].latest()
	for _, p := range pupils {
		p.until("a rematch on offer", func(s line) bool { return slices.Contains(s.Can, "rematch") })
		p.send(`{"do":"rematch"}`)
	}
	pupils[2].until("the second game", func(s line) bool { return s.Game == 2 })
	pupils[2].playOut()
	second := pupils[2].latest()
	pupils[2].send(`{"do":"leave"}`)
	require.Equal(t, exitDone, pupils[2].exit())

	desk.moveTo("10.0.0.200/24")
	wrong := desk.run("class", "--table", "maths", "--json", "--data-dir", desk.dir, "--password", "new")
	wrong.failsWith(t, exitFailed, "--fresh")
	room = teacherPeer{desk.start("class", "--table", "maths")}
	board := room.counts(3, 2)
	for _, name := range strings.Fields("p0 p1 p2") {
		assert.Equal(t, first.seat(name).Score+second.seat(name).Score, board.of(name).Score, name)
	}
	require.Positive(t, board.of("p2").Score, "told by a table-mate")

	room.seats(2)
	room.send(`{"do":"start"}`)
	next := pupils[0].until("a new table", func(s line) bool { return s.ID != first.ID && s.Phase == "playing" })
	assert.Equal(t, 15, next.Deck, "the class has kept its rules")
}
