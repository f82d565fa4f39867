package history

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/internal/pattern"
)

func TestAGameLostAloneIsNoBestScore(t *testing.T) {
	games := []Game{{Score: 25}, {Score: 23, Won: true}}
	assert.Equal(t, 23, modes(games)[0].BestScore)
	games = append(games, Game{Score: 24, Rivals: []rival{{Name: "p2"}}})
	assert.Equal(t, 24, modes(games)[0].BestScore)
}

func TestTitlesKeepAModesOwnSpelling(t *testing.T) {
	for want, changes := range map[string]map[string]string{"Solo chain": {"mode": "chain"}, "Solo 4Set Junior": {"deck": "four-mini"}} {
		rules, err := engine.DefaultRules().With(changes)
		require.NoError(t, err)
		rules.Solo = true
		assert.Equal(t, want, title(rules))
	}
}

func TestAnAidedScoreStandsInUntilThereIsAnother(t *testing.T) {
	assert.Equal(t, "-", modes([]Game{{Score: 25}})[0].Best())
	games := []Game{{Score: 15, Won: true, Aided: true}}
	assert.Equal(t, "15 (aided)", modes(games)[0].Best())
	games = append(games, Game{Score: -2, Rivals: []rival{{Name: "p2"}}}, Game{Score: 20, Won: true, Aided: true})
	assert.Equal(t, "-2", modes(games)[0].Best())
}

func TestHeadlineTimesAreOfOneWayToPlay(t *testing.T) {
	classic := Game{Way: "classic", WayName: "Classic", Finds: []pattern.Find{{Reaction: 8 * time.Second, Differs: 1}}}
	junior := Game{Way: "junior", WayName: "Junior", Finds: []pattern.Find{{Reaction: time.Second, Differs: 1}}}
	r := sumUp([]Game{junior, classic, classic})
	assert.Equal(t, []Millis{8000, 8000, 8000}, []Millis{r.Fastest, r.Median, r.Kinds[0].Median})
	assert.Len(t, r.Charted(), 2)
	assert.Contains(t, r.Line(), "fastest set 8.0 s in Classic")
}

func TestADailyPuzzleThatWasLeftAndResumedIsAFirstGo(t *testing.T) {
	games := firstGoes([]Game{
		{Daily: "d1", Sitting: "a", GivenUp: true}, {Daily: "d1", Sitting: "a", Contest: "Daily"},
		{Daily: "d2", Sitting: "b", GivenUp: true}, {Daily: "d2", Sitting: "c", Contest: "Daily"},
	})
	assert.Equal(t, []Game{{Daily: "d1", Sitting: "a", Contest: "Daily"}, {Daily: "d2", Sitting: "c", Aided: true}}, games)
}
