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
		engine.Classic: "", engine.Tactical: "tactical", engine.Chain: "chain", engine.Ultra: "ultra", engine.UltraPuzzle: "ultra",
	} {
		got, _ := lesson.For(engine.Rules{Mode: mode})
		assert.Equal(t, want, got.ID)
	}
}
