package screen

import (
	"slices"
	"strings"
	"testing"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"

	"lanset/consensus/table"
	"lanset/engine"
)

func finished(missed ...[]engine.Card) table.Snapshot {
	snap := classic()
	snap.View.Phase, snap.View.Result = engine.Over, &engine.Result{Winners: []int{0}, Missed: missed}
	snap.View.Seats[0].Place, snap.View.Seats[1].Place = 1, 2
	return snap
}

func TestARemovedBotTakesNoPlace(t *testing.T) {
	snap := finished()
	snap.View.Seats[0].Score, snap.View.Seats[1].Removed = -1, true
	at(t, snap, func(_ *testing.T, p *person, _ *staged) { p.Sees("1  ★ north") })
}

func TestResultsNameTheGameAsHomeDoes(t *testing.T) {
	for name, change := range map[string]func(*engine.Rules){
		"solo":         func(r *engine.Rules) { r.Solo = true },
		"sprint":       func(r *engine.Rules) { r.Solo, r.Sprint = true, true },
		"daily puzzle": func(r *engine.Rules) { r.Mode, r.Daily = engine.Puzzle, "2026-01-01" },
	} {
		snap := finished()
		change(&snap.View.Rules)
		at(t, snap, func(_ *testing.T, p *person, _ *staged) { p.Sees("Game 1 · " + name + " · ") })
	}
}

func TestMissedSetsArePicturedAndAllInTheLog(t *testing.T) {
	missed := slices.Repeat([][]engine.Card{cards("1RFO 2RFO 3RFO")}, 13)
	at(t, finished(missed...), func(t *testing.T, p *person, _ *staged) {
		p.Sees("Everyone missed 13 sets; Ctrl-G lists them all", "▄▄▄▄▄▄▄▄▄▄")
		p.Presses(tcell.KeyCtrlG)
		assert.Equal(t, 13, strings.Count(p.Text(), "1 filled oval, 2 filled ovals, 3 filled ovals"))
	})
}
