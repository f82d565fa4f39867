package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func openTrace(t *testing.T, transcript string) *browser {
	t.Helper()
	if testing.Short() {
		t.Skip("starts a browser")
	}
	got := runLanset(t, "", "trace", transcript)
	require.Equal(t, exitDone, got.code, got.stderr)
	page := strings.TrimSpace(got.stdout)
	b := openBrowser(t, page)
	t.Cleanup(func() {
		assert.Equal(t, []string{"file://" + page}, b.requests, "the page loads nothing")
		assert.Empty(t, b.complaints)
	})
	return b
}

func TestTracePageInABrowser(t *testing.T) {
	t.Parallel()
	path, steps := racedGame(t)
	b := openTrace(t, path)
	id := func(step int) string { return fmt.Sprint("step-", step) }
	selected := func() string { return b.text(`document.querySelector("[aria-selected=true]").id`) }
	cards := func(selector string) string {
		return b.text(fmt.Sprintf(`[...document.querySelectorAll(%q)].map(card => card.dataset.card ?? "").join(" ")`, selector))
	}

	arrows, lanes, boards := 0, 0, make([][]string, len(steps))
	var races, wins []int
	for i, step := range steps {
		if step.State != nil {
			boards[i] = step.State.Board
		} else {
			boards[i] = boards[i-1]
		}
		lanes = max(lanes, len(step.Roster))
		if step.Cause != nil {
			arrows++
		}
		for _, verdict := range step.Verdicts {
			if verdict.LostTo != nil {
				races = append(races, i)
			} else if verdict.Result == "won" {
				wins = append(wins, i)
			}
		}
	}
	require.Greater(t, len(races), 1)
	assert.Equal(t, strconv.Itoa(lanes), b.count("#names bdi"))
	assert.Equal(t, strconv.Itoa(len(steps)), b.count(".row"))
	assert.Equal(t, strconv.Itoa(arrows), b.count(".arrow"))
	assert.Equal(t, strconv.Itoa(len(races)), b.count(".race"))
	assert.Contains(t, b.text(`document.getElementById("lines").textContent`), " ms", "a margin")

	b.press("Home")
	b.press("r")
	assert.Equal(t, id(steps[races[0]].Step), selected())
	assert.Contains(t, b.text(`document.getElementById("facts").textContent`), "Lost to")
	assert.Subset(t, strings.Fields(cards("#board .picked, #claimed .card")), steps[races[0]].Cards)
	b.press("r")
	assert.Equal(t, id(steps[races[1]].Step), selected())
	b.photograph("race")

	win := wins[0]
	b.click(id(steps[win].Step))
	assert.Equal(t, id(steps[win].Step), selected())
	assert.Equal(t, strings.Join(boards[win-1], " "), cards("#board .card"))
	assert.ElementsMatch(t, steps[win].Cards, strings.Fields(cards("#board .picked")))
	symbols := 0
	for _, card := range steps[win].Cards {
		symbols += int(card[0] - '0')
	}
	assert.Equal(t, strconv.Itoa(symbols), b.count("#board .picked use"))
	b.photograph("claim")

	dealt := win + slices.IndexFunc(steps[win:], func(s tracedStep) bool { return s.Kind == "reveal" && s.State != nil && s.Cause != nil })
	require.Greater(t, dealt, win)
	for range dealt - win {
		b.press("ArrowDown")
	}
	assert.Equal(t, strings.Join(boards[dealt], " "), cards("#board .card"))
	b.press("ArrowLeft")
	assert.Equal(t, id(*steps[dealt].Cause), selected())
	b.press("End")
	assert.Equal(t, id(steps[len(steps)-1].Step), selected())
}

func TestTracePageKeepsNamesText(t *testing.T) {
	t.Parallel()
	const name = "</script><img src=x>"
	b := openTrace(t, abandonedGame(t, name))
	for _, selector := range []string{"h1", "#names bdi", "#scores bdi"} {
		assert.Equal(t, name, b.text(fmt.Sprintf("document.querySelector(%q).textContent", selector)))
	}
	assert.Contains(t, b.text(`document.getElementById("rows").textContent`), name+": "+name)
	assert.Equal(t, "0", b.count("img"))
	assert.Equal(t, "12", b.count("#board .card"))
	assert.Equal(t, "1", b.count("#unfinished"))
}

func TestTracePageDrawsEveryDeckAndCountsForwards(t *testing.T) {
	t.Parallel()
	path := everyWay(t)
	b := openTrace(t, path)
	var state tracedState
	var before []int64
	for _, step := range traced(t, path) {
		row := fmt.Sprint("step-", step.Step)
		part := func(class string) string {
			return b.text(fmt.Sprintf(`document.querySelector("#%s .%s").textContent`, row, class))
		}
		if step.Kind != "epoch" {
			var epoch, race int64
			_, err := fmt.Sscanf(part("time"), "%d · %d ·", &epoch, &race)
			require.NoError(t, err)
			shown := []int64{epoch, race, step.TickUS}
			assert.LessOrEqual(t, slices.Compare(before, shown), 0, "Lamport time goes back at step %d", step.Step)
			before = shown
		}
		if step.Do == "note" {
			assert.Contains(t, part("says"), "20%")
		}
		if step.Do == "claim" {
			b.click(row)
			assert.Contains(t, b.text(`document.getElementById("where").textContent`), state.Way)
			assert.Equal(t, strconv.Itoa(len(state.Board)), b.count("#board .card[data-card]"), state.Way)
			assert.Equal(t, strconv.Itoa(len(step.Cards)), b.count("#board .picked"), state.Way)
			bordered := slices.DeleteFunc(slices.Clone(state.Board), func(card string) bool { return len(card) < 5 || card[4] == 'N' })
			assert.Equal(t, strconv.Itoa(len(bordered)), b.count("#board rect"), state.Way)
			b.photograph(state.Way)
		}
		if step.State != nil {
			state = *step.State
		}
	}
}
