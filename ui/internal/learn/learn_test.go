package learn

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"lanset/engine"
	"lanset/ui/internal/paint"
)

func TestEachLessonHasOneAnswer(t *testing.T) {
	for step, lesson := range lessons {
		tutorial := &tutorial{}
		tutorial.begin(step)
		cards, answers := tutorial.cards, 0
		for a := range cards {
			for b := a + 1; b < len(cards); b++ {
				for c := b + 1; c < len(cards); c++ {
					if engine.IsSet(cards[a], cards[b], cards[c]) && (lesson.given == 0 || b < lesson.given) {
						answers++
					}
				}
			}
		}
		assert.Equal(t, 1, answers, "lesson %d", step+1)
		assert.LessOrEqual(t, len(paint.Wrap(lesson.text, 78)), 2, "lesson %d has two lines for its text", step+1)
	}
}
