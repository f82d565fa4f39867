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

func TestARuleAndItsLessonAreMetOnceWhateverTheBoard(t *testing.T) {
	met := map[string]bool{}
	first := func(id string) bool {
		defer func() { met[id] = true }()
		return !met[id]
	}
	for _, c := range []struct {
		rules engine.Rules
		new   bool
	}{
		{engine.DefaultRules(), false},
		{engine.Rules{Mode: engine.Classic, Board: 15}, false},
		{engine.Rules{Mode: engine.Ultra}, true},
		{engine.Rules{Mode: engine.Ultra}, false},
		{engine.Rules{Mode: engine.Ultra, Board: 15}, false},
	} {
		newRule, newLesson := lesson.Meet(c.rules, first)
		assert.Equal(t, []bool{c.new, c.new}, []bool{newRule, newLesson}, c.rules.Way().Name)
	}
}
