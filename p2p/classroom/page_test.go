package classroom

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/driver"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/game"
	"lanset/engine/seats"
	"lanset/internal/class"
	"lanset/internal/pattern"
	"lanset/p2p"
)

func onLoopback(name, dir string) p2p.Config {
	return p2p.Config{Name: name, DataDir: dir, Listen: "127.0.0.1:0", NoMDNS: true}
}

func openIn(t *testing.T, dir string) *Room {
	rules := engine.DefaultRules()
	rules.Mini, rules.AutoDeal = true, 0
	room, err := Open(Config{Name: "maths", Rules: &rules, Peer: onLoopback("", dir)})
	require.NoError(t, err)
	return room
}

func openRoom(t *testing.T) *Room {
	room := openIn(t, t.TempDir())
	t.Cleanup(func() { assert.NoError(t, room.Close()) })
	return room
}

func eventually(t *testing.T, what string, met func() bool) {
	t.Helper()
	require.Eventually(t, met, time.Minute, 10*time.Millisecond, what)
}

// tab is a browser that keeps looking at its page, as the server does for it.
type tab struct {
	*Page
	t *testing.T
}

var lastPage atomic.Int64

func browse(t *testing.T, room *Room, name string, secret byte, as ...seats.Arrival) tab {
	begin := driver.GuestIntent{Page: int(lastPage.Add(1)), Step: driver.Sit, Name: name, Secret: [32]byte{secret}}
	begin.As = append(as, seats.Newcomer)[0]
	b := tab{room.Enter(begin), t}
	go func() {
		for t.Context().Err() == nil {
			select {
			case <-b.Changed():
				b.snapshot()
			case <-t.Context().Done():
			}
		}
	}()
	return b
}

func (b tab) snapshot() table.Snapshot {
	s, _, _ := b.ForPage(b.begin.Page)
	return s
}

func (b tab) stands(want driver.Standing) {
	b.t.Helper()
	eventually(b.t, "its standing", func() bool {
		_, guest, _ := b.ForPage(b.begin.Page)
		return guest.Standing == want
	})
}

func (b tab) send(step driver.GuestStep, action *engine.Action) {
	b.Do(table.Intent{Action: action, Guest: &driver.GuestIntent{Page: b.begin.Page, Step: step}})
}

func ownScore(s table.Snapshot) int {
	if s.View.You == engine.NoSeat {
		return -1
	}
	return s.View.Seats[s.View.You].Score
}

// score takes one set.
func (b tab) score() {
	b.t.Helper()
	b.stands(driver.Seated)
	before := ownScore(b.snapshot())
	eventually(b.t, "a set", func() bool {
		s := b.snapshot()
		board := s.View.Board
		if ownScore(s) > before || len(s.Pending) > 0 || !slices.Contains(s.View.Can, engine.DoClaim) {
			return ownScore(s) > before
		}
		for i := range board {
			for j := range i {
				for k := range j {
					if engine.Third(board[i], board[j]) == board[k] {
						b.send(0, new(engine.Play(engine.DoClaim, board[i], board[j], board[k])))
						return false
					}
				}
			}
		}
		return false
	})
}

func awaitPlayers(t *testing.T, snapshot func() table.Snapshot, players int) {
	t.Helper()
	eventually(t, "the players", func() bool {
		present := func(s engine.Seat) bool { return s.Status != game.Present }
		return len(slices.DeleteFunc(slices.Clone(snapshot().View.Seats), present)) == players
	})
}

func awaitRow(t *testing.T, room *Room, name string, status class.Status, score int) {
	t.Helper()
	eventually(t, name+" "+string(status), func() bool {
		return slices.ContainsFunc(room.Standings().Pupils, func(r class.Row) bool {
			return r.Name == name && r.Status == status && r.Score == score
		})
	})
}

func tell(t *testing.T, room *Room, verb class.Verb, pupil string) {
	t.Helper()
	require.NoError(t, room.Do(class.Command{Do: verb, Pupil: pupil, On: true}))
}

func TestARemovedBrowserLeavesItsTableAndStaysOut(t *testing.T) {
	t.Parallel()
	room := openRoom(t)
	stays, goes := browse(t, room, "p1", 1), browse(t, room, "p2", 2)
	awaitPlayers(t, goes.snapshot, 2)
	tell(t, room, class.Remove, "p2")
	goes.stands(driver.Removed)
	awaitPlayers(t, stays.snapshot, 1)
	browse(t, room, "another name", 2).stands(driver.Removed)
	browse(t, room, "", 3).stands(driver.Unknown)

	tell(t, room, class.Vouch, "p2")
	awaitPlayers(t, browse(t, room, "p2", 2).snapshot, 2)
	assert.Len(t, stays.snapshot().View.Seats, 2)
}

func TestABrowserAlonePlaysABotAndOutlastsTheRoom(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	room := openIn(t, dir)
	browse(t, room, "p1", 1).stands(driver.Seated)
	tell(t, room, class.Start, "")
	require.NoError(t, room.Close())

	room = openIn(t, dir)
	b := browse(t, room, "", 1)
	b.score()
	tell(t, room, class.Pause, "")
	eventually(t, "the pause", func() bool { return b.snapshot().View.ByTeacher })
	require.NoError(t, room.Close())

	room = openIn(t, dir)
	defer room.Close()
	old, b := browse(t, room, "", 1), browse(t, room, "", 1)
	old.stands(driver.Moved)
	awaitPlayers(t, b.snapshot, 2)
	assert.True(t, b.snapshot().View.ByTeacher)
	require.NoError(t, room.Do(class.Command{Do: class.Pause}))
	b.score()
	require.NoError(t, room.Do(class.Command{Do: class.Rename, Pupil: "p1", Name: "north"}))
	eventually(t, "the new name", func() bool { return b.snapshot().View.Seats[0].Name == "north" })
	tell(t, room, class.End, "")
	eventually(t, "a verified game", func() bool {
		games := room.Standings().Games
		return len(games) == 1 && games[0].Source == "verified" && games[0].Score == 2
	})
	eventually(t, "its marks", func() bool { return *b.snapshot().Class == driver.Class{Game: 1, Total: 2, Place: 1, Of: 1} })
}

func TestASeatMovesFromAPhoneToALaptopAndBack(t *testing.T) {
	t.Parallel()
	room := openRoom(t)
	mate, phone := browse(t, room, "p1", 1), browse(t, room, "p2", 2)
	awaitPlayers(t, phone.snapshot, 2)
	tell(t, room, class.Start, "")
	phone.score()
	phone.send(driver.Gone, nil)
	awaitRow(t, room, "p2", class.Away, 1)
	vouch := func() {
		eventually(t, "the question", func() bool { return slices.Equal(room.Standings().Reclaims, []string{"p2"}) })
		tell(t, room, class.Vouch, "p2")
		awaitRow(t, room, "p2", class.Seated, 1)
	}

	cfg := onLoopback("p2", t.TempDir())
	found, err := p2p.Find(t.Context(), cfg, room.Standings().Door.Addr)
	require.NoError(t, err)
	cfg.As = seats.Unsure
	_, err = Join(t.Context(), cfg, found)
	require.ErrorIs(t, err, driver.ErrNamesake)
	cfg.As = seats.Reclaiming
	laptop, err := Join(t.Context(), cfg, found)
	require.NoError(t, err)
	assert.True(t, laptop.Snapshot().Queued)
	vouch()
	assert.Equal(t, 1, ownScore(laptop.Snapshot()))

	require.NoError(t, laptop.Suspend())
	awaitRow(t, room, "p2", class.Away, 1)
	phone = browse(t, room, "p2", 2, seats.Reclaiming)
	vouch()
	phone.score()
	awaitRow(t, room, "p2", class.Seated, 2)
	assert.Len(t, mate.snapshot().View.Seats, 2)
}

// playing starts a class of four browsers at two tables, under some rules.
func playing(t *testing.T, flags map[string]string) (*Room, []tab) {
	room := openRoom(t)
	rules, err := engine.DefaultRules().With(flags)
	require.NoError(t, err)
	require.NoError(t, room.Do(class.Command{Do: class.SetRules, Rules: rules, Size: 2}))
	var tabs []tab
	for n := range 4 {
		tabs = append(tabs, browse(t, room, fmt.Sprint("p", n), byte(n)))
		tabs[n].stands(driver.Seated)
	}
	tell(t, room, class.Start, "")
	return room, tabs
}

func TestEveryTableEndsByItselfOnTheClock(t *testing.T) {
	for name, flags := range map[string]map[string]string{
		"party":      {"mode": "party", "boards": "1", "board-time": "1s"},
		"time limit": {"time-limit": "1s"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			room, _ := playing(t, flags)
			eventually(t, "four verified marks", func() bool {
				games := room.Standings().Games
				return len(games) == 4 && !slices.ContainsFunc(games, func(g class.Game) bool { return g.Source != "verified" })
			})
			assert.False(t, room.Standings().Any(class.Playing))
		})
	}
}

func TestAHandOfTacticalGoesWithItsPupilToAnotherPhone(t *testing.T) {
	t.Parallel()
	room, tabs := playing(t, map[string]string{"mode": "tactical"})
	hand := func(b tab) (cards []engine.Card) {
		eventually(t, "a hand", func() bool {
			if v := b.snapshot().View; v.You != engine.NoSeat && v.Phase == engine.Playing {
				cards = v.Seats[v.You].Hand
			}
			return len(cards) > 0 && !slices.Contains(cards, engine.NoCard)
		})
		return cards
	}
	before := hand(tabs[1])
	tabs[1].send(driver.Gone, nil)
	awaitRow(t, room, "p1", class.Away, 0)
	borrowed := browse(t, room, "p1", 9, seats.Reclaiming)
	eventually(t, "the question", func() bool { return len(room.Standings().Reclaims) == 1 })
	assert.Empty(t, borrowed.snapshot().View.Seats, "nothing is shown before the teacher's word")
	tell(t, room, class.Vouch, "p1")
	assert.Subset(t, hand(borrowed), before)
}

func TestTheKindOfEachSetIsKeptFromItsTranscript(t *testing.T) {
	for name, flags := range map[string]map[string]string{"classic": {"auto-deal": "0s"}, "party": {"mode": "party"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			room, tabs := playing(t, flags)
			tabs[0].score()
			tell(t, room, class.End, "")
			var finds []pattern.Find
			eventually(t, "a find", func() bool {
				room.change(func() { finds = room.lesson.Tables[0].latest().Finds })
				return len(finds) > 0
			})
			assert.NotZero(t, finds[0].Differs)
		})
	}
}
