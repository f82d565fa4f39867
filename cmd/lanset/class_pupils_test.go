package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fourPupils is a class of one table, in whose game p3 and p4 have scored.
type fourPupils struct {
	room teacherPeer
	desk string // the teacher's data folder
	dirs []string
	lock []string // the flag for a password, if there is one
	p    []*peer
}

func newFourPupils(t *testing.T, lock ...string) *fourPupils {
	c := &fourPupils{desk: t.TempDir(), lock: lock}
	args := []string{"class", "--auto-deal", "0s", "--deck", "mini", "--data-dir", c.desk}
	c.room = teacherPeer{startPeer(t, onThisMachine(t, append(args, lock...)...))}
	for i := range 4 {
		c.dirs = append(c.dirs, t.TempDir())
		c.p = append(c.p, c.join(t, i))
		c.room.seats(i + 1)
	}
	c.room.send(`{"do":"start"}`)
	c.p[2].score()
	c.p[3].score()
	c.p[2].until("p4's set", func(s line) bool { return s.seat("p4").Score == 1 })
	return c
}

func (c *fourPupils) join(t *testing.T, i int) *peer {
	args := []string{"join", c.room.addr(), "--name", fmt.Sprint("p", i+1), "--data-dir", c.dirs[i]}
	return startPeer(t, onThisMachine(t, append(args, c.lock...)...))
}

func (c *fourPupils) crashTwo() {
	c.p[2].kill()
	c.p[3].kill()
	c.room.shows("whom the table waits for", func(s standings) bool {
		return s.Tables[0].Phase == "paused" && slices.Equal(s.Tables[0].Waiting, []string{"p3", "p4"})
	})
}

// finish plays the game out, and checks that nobody has become a new person.
func (c *fourPupils) finish(t *testing.T) standings {
	for _, p := range c.p {
		s := p.until("all four back", func(s line) bool {
			return s.Phase == "playing" && !slices.ContainsFunc(s.Players, func(p seatLine) bool { return p.Status != "present" })
		})
		require.Len(t, s.Players, 4)
	}
	c.p[2].playOut()
	board := c.room.counts(4, 1)
	require.Len(t, board.Pupils, 4)
	assert.Equal(t, 1, board.of("p4").Score)
	assert.Equal(t, c.p[2].latest().seat("p3").Score, board.of("p3").Score)
	return board
}

func TestCrashedPupilsJoinAgainAndResume(t *testing.T) {
	t.Parallel()
	c := newFourPupils(t, "--password", "chalk")
	c.crashTwo()
	c.p[2] = c.join(t, 2)
	c.p[3] = startPeer(t, lansetCommand(t, "resume", "--json", "--data-dir", c.dirs[3]))
	c.finish(t)

	// The pupil who resumed gave no password, and still gets to the next table.
	first := c.p[3].latest().ID
	c.room.send(`{"do":"start"}`)
	c.p[3].until("the next game", func(s line) bool { return s.ID != first && s.Phase == "playing" && len(s.Players) == 4 })

	var kept []string
	require.Eventually(t, func() bool {
		kept, _ = filepath.Glob(filepath.Join(c.desk, "classes", "*", "*.lanset"))
		return len(kept) == 1
	}, giveUp, giveUp/1000)
	assert.Equal(t, exitDone, runLanset(t, "", "verify", kept[0]).code)
}

func TestTheTeacherMovesATableOnAndThePupilsReturn(t *testing.T) {
	t.Parallel()
	c := newFourPupils(t)
	c.crashTwo()
	c.room.send(`{"do":"carry-on","table":1}`)
	c.room.shows("the table playing", func(s standings) bool { return s.Tables[0].Phase == "playing" })
	c.p[0].score()
	c.p[2], c.p[3] = c.join(t, 2), c.join(t, 3)
	assert.Equal(t, 1, c.finish(t).of("p1").Score)
}

func TestPupilsQuitAndAreRenamedMovedAndRemoved(t *testing.T) {
	t.Parallel()
	c := newFourPupils(t)
	c.room.send(`{"do":"rename","pupil":"p3","name":"third"}`)
	c.p[0].sees("third", "present")
	c.p[2].send(`{"do":"leave"}`)
	require.Equal(t, exitDone, c.p[2].exit())
	c.p[2] = c.join(t, 2)
	s := c.p[2].until("its seat", func(s line) bool { return s.You == "third" && s.seat("third").Status == "present" })
	assert.Len(t, s.Players, 4)
	assert.Equal(t, 1, s.seat("third").Score)

	c.room.send(`{"do":"move","pupil":"p4","table":2}`)
	c.p[3].inPhase("lobby")
	c.room.send(`{"do":"remove","pupil":"p2"}`)
	c.p[1].told("the teacher has taken you out of the class")
	assert.Equal(t, exitFailed, c.p[1].exit())
	board := c.room.seats(3)
	assert.Len(t, board.Pupils, 3)
	assert.Equal(t, standing{Name: "p4", Status: "seated", Rank: 1, Table: 2, Score: 1}, board.of("p4"))

	c.room.send(`{"do":"merge","pupil":"p4","into":"p1"}`)
	c.room.told("both playing")
}

func TestAPupilMovesToABorrowedLaptopOnTheTeachersWord(t *testing.T) {
	t.Parallel()
	c := newFourPupils(t)
	c.p[2].kill()
	c.room.finds("p3", "away")
	c.p[2] = startPeer(t, onThisMachine(t, "join", c.room.addr(), "--name", "p3", "--reclaim"))
	c.room.shows("who asks", func(s standings) bool { return slices.Equal(s.Reclaims, []string{"p3"}) })
	c.room.send(`{"do":"vouch","pupil":"p3"}`)
	assert.Equal(t, 1, c.p[2].inPhase("playing").seat("p3").Score)
	c.finish(t)
}
