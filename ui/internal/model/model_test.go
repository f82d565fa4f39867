package model_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/game"
	"lanset/ui/internal/model"
	"lanset/ui/internal/tabletest"
)

// pass lets time go by in a synctest bubble, and presents what a player then sees.
func pass(d time.Duration, s *tabletest.Session) model.Table {
	time.Sleep(d)
	synctest.Wait()
	return model.Of(s.Snapshot())
}

func TestAVoteThatHasNotPassedIsNotShownAsComplete(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lan, rules := tabletest.New(t, 1), engine.DefaultRules()
		rules.Players = 2
		p1 := lan.Open("p1", "den", rules)
		lan.Join("p2", p1, false)
		pass(90*time.Second, p1)
		p1.Act(engine.DoEnd)
		now := pass(time.Second, p1)
		require.True(t, now.Seat(1).Idle)
		assert.Equal(t, engine.Playing, now.View.Phase)
		assert.Equal(t, "end 1/2 with yours, waiting for p2", now.Status().Votes.Text)
		assert.Equal(t, "You have voted for that already.", now.Why(engine.DoEnd))
	})
}

func TestRanking(t *testing.T) {
	var places []int
	var names []string
	for _, p := range model.Of(table.Snapshot{View: engine.View{Seats: []engine.Seat{
		{Name: "p1", Score: 1, Place: 2}, {Name: "p2", Score: 3, Place: 1, Status: game.Left}, {Name: "p3", Status: game.Left},
		{Name: "p4", Score: 1, Place: 2}, {Name: "bot", Score: 9, Removed: true}, {Name: "p5"},
	}}}).Ranking() {
		places, names = append(places, p.Place), append(names, p.Name)
	}
	assert.Equal(t, []string{"p2", "p1", "p4", "p5"}, names)
	assert.Equal(t, []int{1, 2, 2, 0}, places)
}

func TestCursorReadsEachPieceOfNewsOnce(t *testing.T) {
	var c model.Cursor
	read := func(count int, texts ...string) (fresh []string) {
		snapshot := table.Snapshot{NewsCount: count}
		for _, text := range texts {
			snapshot.News = append(snapshot.News, engine.News{Text: text})
		}
		news, _ := c.Read(model.Of(snapshot))
		for _, n := range news {
			fresh = append(fresh, n.Text)
		}
		return fresh
	}
	assert.Equal(t, []string{"a", "b"}, read(2, "a", "b"))
	assert.Empty(t, read(2, "a", "b"))
	assert.Equal(t, []string{"c"}, read(3, "b", "c"))
	assert.Equal(t, []string{"y", "z"}, read(26, "y", "z"), "more than a snapshot holds")
	assert.Equal(t, []string{"new"}, read(1, "new"), "another table")
}

func TestATeamWinsWithItsOwnScoreAndIsRankedByItsPlayers(t *testing.T) {
	table := model.Table{}
	table.View = engine.View{
		Phase: engine.Over, Result: &engine.Result{Winners: []int{0, 1}}, Teams: []engine.Team{{Number: 1, Score: 46}},
		Seats: []engine.Seat{{Name: "p1", Place: 1, Score: 17}, {Name: "p2", Place: 1, Score: 29}},
	}
	line := table.Line(engine.News{Kind: engine.Notice, Event: engine.GameOver, Seat: engine.NoSeat})
	assert.Equal(t, "You and p2 share the win with 46.", line.Text)
	assert.Equal(t, "p2", table.Ranking()[0].Name)
}
