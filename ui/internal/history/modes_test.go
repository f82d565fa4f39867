package history

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
)

func TestAGameLostAloneIsNoBestScore(t *testing.T) {
	games := []played{{Score: 25}, {Score: 23, Won: true}}
	assert.Equal(t, 23, modes(games)[0].BestScore)
	games = append(games, played{Score: 24, Rivals: []rival{{Name: "p2"}}})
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
