package main

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var playLesson = flag.Bool("lesson", false, "play a whole lesson with programs and browsers, which takes a minute or two")

// ownTally is what a test has made happen in one game at one table.
type ownTally struct {
	table  int
	source string
	sets   map[string]int
	wrong  map[string]int
}

func tallyFor(table int, source string, names ...string) *ownTally {
	g := &ownTally{table, source, map[string]int{}, map[string]int{}}
	for _, name := range names {
		g.sets[name] = 0
	}
	return g
}

// take has a terminal claim one set.
func (g *ownTally) take(p *peer) line {
	s := p.until("a set, or the end", func(s line) bool { return s.Phase == "over" || s.Phase == "playing" && s.aSet() != nil })
	if s.Phase != "over" {
		g.sets[s.You]++
		p.score()
	}
	return s
}

func (g *ownTally) playOut(p *peer) {
	for g.take(p).Phase != "over" {
		continue
	}
}

// rowsOf gives the rows of both files, less the columns of time and presence.
func rowsOf(onlookers []string, games ...*ownTally) (pupils, played [][]string) {
	type sum struct{ score, games, wins int }
	sums := map[string]sum{}
	for _, name := range onlookers {
		sums[name] = sum{}
	}
	for _, g := range games {
		best := 0
		for name, sets := range g.sets {
			best = max(best, sets-g.wrong[name])
		}
		for name, sets := range g.sets {
			score, s := sets-g.wrong[name], sums[name]
			if s.score, s.games = s.score+score, s.games+1; score == best {
				s.wins++
			}
			sums[name] = s
			played = append(played, []string{
				name, fmt.Sprint(s.games), fmt.Sprint(g.table), "classic+mini", fmt.Sprint(score), fmt.Sprint(score == best), "true",
				g.source, fmt.Sprint(g.wrong[name]),
			})
		}
	}
	for name, s := range sums {
		rank := 1
		for _, other := range sums {
			rank += max(0, cmp.Compare(other.score, s.score))
		}
		pupils = append(pupils, []string{fmt.Sprint(rank), name, fmt.Sprint(s.score), fmt.Sprint(s.games), fmt.Sprint(s.wins)})
	}
	return pupils, played
}

// asExcelReads returns a file's rows without the columns from one to another.
func asExcelReads(t *testing.T, path string, from, to int) [][]string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	data, marked := bytes.CutPrefix(data, []byte("\xef\xbb\xbf"))
	require.True(t, marked, "or Excel garbles the accents")
	rows, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	require.NoError(t, err)
	for i := range rows {
		rows[i] = slices.Delete(rows[i], from, to)
	}
	return rows[1:]
}

func (p teacherPeer) tableIs(table int, phase string) {
	p.t.Helper()
	p.shows(phase, func(s standings) bool { return len(s.Tables) >= table && s.Tables[table-1].Phase == phase })
}

// crowd has a tab seat pupils over sockets of its own, one after another.
func (b *browser) crowd(from, to int) (names []string) {
	b.t.Helper()
	b.text(fmt.Sprintf(`(async () => { window.sockets = []; for (let n = %d; n < %d; n++) {
		const socket = new WebSocket("ws://" + location.host + "/socket"), secret = String(n).padStart(64, "0");
		await new Promise(open => socket.onopen = open);
		socket.send(JSON.stringify({do: "sit", name: "crowd " + n, secret, commit: secret}));
		sockets.push(socket) } })()`, from, to))
	b.await(fmt.Sprint("sockets.length == ", to-from))
	for n := from; n < to; n++ {
		names = append(names, fmt.Sprint("crowd ", n))
	}
	return names
}

func TestALessonInWhichEverythingGoesWrongHasTrueMarks(t *testing.T) {
	if !*playLesson {
		t.Skip("give -lesson")
	}
	lan := newLAN(t)
	desk, marks := lan.machine(), filepath.Join(t.TempDir(), "year 9", "marks.csv")
	open := func() teacherPeer {
		return teacherPeer{desk.start("class", "--web", "--table", "maths", "--deck", "mini", "--auto-deal", "0s", "--csv", marks)}
	}
	room := open()
	room.told("Cannot save the results as " + marks)
	require.NoError(t, os.Mkdir(filepath.Dir(marks), 0o700))

	var laptops []*machine
	var p []*peer
	join := func(on *machine, name string) *peer { return on.start("join", room.addr(), "--name", name) }
	for i := range 5 {
		laptops = append(laptops, lan.machine())
		p = append(p, join(laptops[i], fmt.Sprint("p", i+1)))
		room.seats(i + 1)
	}
	// Every browser is behind one address.
	const accented, quitter = "nörd", "south"
	b := startBrowser(t, lan.machine())
	screen := b.session
	b.call("Emulation.setDeviceMetricsOverride", `{"width":1920,"height":1080,"deviceScaleFactor":1,"mobile":false}`)
	b.call("Page.navigate", `{"url":%q}`, room.webURL()+"screen")
	projects := func(shot string, texts ...string) {
		t.Helper()
		defer func(tab string) { b.session = tab }(b.session)
		b.session = screen
		for _, text := range texts {
			b.says(text)
		}
		b.await(`document.querySelector("#invite .qr").naturalWidth`)
		b.await(`document.getAnimations().every(a => a.playState != "running" || a.effect.getTiming().iterations > 9)`)
		b.seen()
		b.photograph("class-" + shot)
	}
	phone := func(name string) string {
		tab := b.newTab()
		b.phone(room.webURL())
		b.enter("name", name)
		return tab
	}
	closeTab := func(tab string) {
		b.session = tab
		b.call("Page.navigate", `{"url":"about:blank"}`)
	}
	quitters, first := phone(quitter), phone(accented)
	room.seats(7)
	projects("lobby", "p5", quitter, accented)

	room.send(`{"do":"start"}`)
	one := tallyFor(1, "split", "p1", "p2", "p3", "p4")
	two := tallyFor(2, "verified", "p5", quitter, accented, "p4 (2)")
	p[0].inPhase("playing")
	for i, cheat := range []string{`{"do":"handicap","player":"p2","delay":"5s"}`, `{"do":"end"}`} {
		p[0].send(cheat)
		assert.Contains(t, p[0].nth("error", i).Message, "teacher")
	}
	one.take(p[2])
	one.take(p[3])

	// A laptop sleeps, and a namesake joins.
	p[3].signal(syscall.SIGSTOP)
	time.Sleep(4 * time.Second)
	namesake := join(lan.machine(), "p4")
	assert.Equal(t, standing{Name: "p4 (2)", Status: "seated", Rank: 3, Table: 2}, room.finds("p4 (2)", "seated"))
	p[3].signal(syscall.SIGCONT)
	p[0].sees("p4", "present")

	// The teacher moves a paused table on, and the missing return.
	p[2].signal(syscall.SIGSTOP)
	p[3].kill()
	room.tableIs(1, "paused")
	room.send(`{"do":"carry-on"}`)
	room.tableIs(1, "playing")
	one.take(p[0])
	p[2].signal(syscall.SIGCONT)
	p[3] = join(laptops[3], "p4")
	for _, pupil := range p[:4] {
		s := pupil.until("all four at one table", func(s line) bool {
			return s.Phase == "playing" && s.seat("p1").Score == 1 && s.seat("p3").Status == "present" && s.seat("p4").Status == "present"
		})
		require.Len(t, s.Players, 4)
	}

	// A browser closes, and its pupil returns on another device.
	b.takeSet(p[4], accented)
	closeTab(first)
	room.finds(accented, "away")
	second := phone(accented)
	b.says("Is that you?")
	b.tap("#door-ask .primary")
	room.shows("who asks", func(s standings) bool { return slices.Equal(s.Reclaims, []string{accented}) })
	projects("playing", "Table 2", "p4 (2)")
	room.send(`{"do":"vouch","pupil":"nörd"}`)
	b.takeSet(p[4], accented)
	two.sets[accented] = 2
	b.session = quitters
	b.takeSet(p[4], quitter)
	two.sets[quitter]++
	closeTab(quitters)
	room.finds(quitter, "away")

	one.take(p[1])
	p[1].claim(p[1].until("a board", func(s line) bool { return s.Phase == "playing" }).triple(false))
	p[1].until("its fine", func(s line) bool { return s.seat("p2").Score == 0 })
	one.wrong["p2"]++
	one.playOut(p[2])
	two.playOut(p[4])
	room.counts(8, 1)

	// The teacher's program stops just after the start, and comes back.
	b.session = second
	before := p[0].inPhase("over").ID
	room.send(`{"do":"start"}` + "\n" + `{"do":"leave"}`)
	require.Equal(t, exitDone, room.exit(), room.diagnostics())
	b.says("The teacher is away")
	p[0].until("the next game", func(s line) bool { return s.ID != before && s.Phase == "playing" && len(s.Players) == 4 })
	three := tallyFor(1, "verified", "p1", "p2", "p3", "p4")
	four := tallyFor(2, "verified", "p5", accented, "p4 (2)")
	three.playOut(p[0])
	room = open()
	p[4].sees(accented, "present")
	b.takeSet(p[4], accented)
	four.sets[accented]++

	room.send(`{"do":"pause","on":true}`)
	p[4].inPhase("paused")
	projects("paused", "Paused")
	room.send(`{"do":"pause","on":false}`)
	four.playOut(namesake)
	board := room.counts(7, 2)
	projects("podium", "The class so far")
	b.says("of 8 with 3 points. Next: Classic, mini deck")
	assert.Regexp(t, fmt.Sprintf(`%d[a-z]{2} of 8`, board.of(accented).Rank), b.text(`document.body.innerText`))
	b.photograph("class-pupil")
	assert.NotContains(t, b.text(`document.body.innerText`), "evening")
	assert.Equal(t, "Details", b.text(`document.getElementById("actions").innerText.replace(/Put my picks back|\s/g, "")`))
	b.press("d")
	b.says("Game 2")

	room.send(`{"do":"lock","on":true}`)
	room.shows("a locked door", func(s standings) bool { return s.Locked })
	phone("late")
	b.says("locked the class")
	room.send(`{"do":"lock","on":false}`)
	room.shows("an open door", func(s standings) bool { return !s.Locked })
	phone("rude")
	room.finds("rude", "seated")
	room.send(`{"do":"remove","pupil":"rude"}`)
	b.says("taken you out")
	b.reload()
	b.says("taken you out")
	var crowd []string
	for _, part := range [][2]int{{8, 132}, {132, 256}} {
		b.newTab()
		b.phone(room.webURL())
		crowd = append(crowd, b.crowd(part[0], part[1])...)
	}
	room.seats(255)
	projects("crowd", "256 pupils")

	// A mount can be neither replaced nor renamed, like a file that Excel has open.
	desk.sh("touch %[1]q && mount --bind %[1]q %[1]q", marks)
	room.send(`{"do":"dismiss"}`)
	require.Equal(t, exitDone, room.exit(), room.diagnostics())
	saved := room.nth("saved", 0).Path
	assert.NotEqual(t, marks, saved)
	pupils, games := rowsOf(crowd, one, two, three, four)
	assert.ElementsMatch(t, pupils, asExcelReads(t, saved, 5, 8))
	assert.ElementsMatch(t, games, asExcelReads(t, strings.TrimSuffix(saved, ".csv")+"-games.csv", 7, 8))
}
