package lesson_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"lanset/engine"
	"lanset/ui/internal/lesson"
	"lanset/ui/internal/model"
)

// answers counts the right ways to fill up picks from the cards that are left.
func answers(step lesson.Step, picks, left []engine.Card) (n int) {
	if len(picks) == step.Pick {
		if step.Judge(picks) == "" {
			return 1
		}
		return 0
	}
	for i, card := range left {
		n += answers(step, append(slices.Clip(picks), card), left[i+1:])
	}
	return n
}

func TestEveryStepHasOneAnswer(t *testing.T) {
	for _, l := range lesson.All() {
		for _, step := range l.Steps {
			cards := model.FaceUp(slices.Concat(step.Board, step.Hand, step.Chain))
			assert.Equal(t, 1, answers(step, cards[:step.Given], cards[step.Given:]), step.Text)
		}
	}
}

func TestEachModeFindsItsLesson(t *testing.T) {
	for mode, want := range map[engine.Mode]string{
		engine.Classic: "set", engine.Ghost: "ghost",
		engine.Tactical: "tactical", engine.Chain: "chain", engine.Ultra: "ultra", engine.UltraPuzzle: "ultra",
	} {
		got, _ := lesson.For(engine.Rules{Mode: mode})
		assert.Equal(t, want, got.ID)
	}
}

func TestSetsOfFourHaveTheirOwnLesson(t *testing.T) {
	for _, way := range engine.Ways() {
		rules, err := engine.DefaultRules().With(way.Changes())
		assert.NoError(t, err)
		l, _ := lesson.For(rules)
		assert.Equal(t, rules.Pick(), l.Steps[0].Pick, way.Name)
		assert.Equal(t, way.Example[0].Values(), l.Steps[0].Board[0].Values(), way.Name)
	}
}

func TestPairsFindTheMissingCards(t *testing.T) {
	ultra, ghost := engine.Rules{Mode: engine.Ultra}, engine.Rules{Mode: engine.Ghost}
	c := ultra.Way().Example
	for _, picks := range [][]engine.Card{c, {c[0], c[2], c[1], c[3]}, {c[0], c[2], c[3], c[1]}} {
		ordered, missing := lesson.Pairs(ultra, picks)
		assert.ElementsMatch(t, c, ordered)
		assert.Equal(t, missing[0], missing[1])
		assert.Equal(t, missing[0], engine.Third(ordered[2], ordered[3]))
	}
	_, missing := lesson.Pairs(ghost, ghost.Way().Example)
	assert.Equal(t, missing[2], engine.Third(missing[0], missing[1]))
}
