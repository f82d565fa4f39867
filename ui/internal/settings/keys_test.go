package settings

import (
	"maps"
	"slices"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryKeyIsFoundWithCapsLockOnOrOff(t *testing.T) {
	greek, err := parseKeys("ΣΕΡΤΥΘΙ αδφγηξκ ζχψωβνμ")
	require.NoError(t, err)
	for _, text := range append(slices.Collect(maps.Values(layouts)), greek) {
		_, err := parseKeys(text)
		require.NoError(t, err)
		keys := keysOf(text)
		for row, runes := range keys {
			for column, key := range runes {
				for _, typed := range []rune{key, unicode.ToUpper(key)} {
					r, c, ok := keys.Find(typed)
					assert.True(t, ok && r == row && c == column, "%q in %s", typed, text)
				}
			}
		}
		for _, typed := range Reserved + " \x00" {
			_, _, ok := keys.Find(typed)
			assert.False(t, ok, "%q in %s", typed, text)
		}
	}
}

func TestAZERTYHandNeedsNoShift(t *testing.T) {
	for want, typed := range []rune(`&É"'(`) {
		row, column, _ := keysOf(layouts["azerty"]).Find(typed)
		assert.Equal(t, [2]int{HandRow, want}, [2]int{row, column})
	}
}

func TestCustomKeysThatClashAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"qwertyu asdfghj zxcvbnm 1234q": "'q' is given to two cards",
		"qwertyu asdfghj zxcvbn?":       "'?' is a command key",
		"qwertyu asdfghj zxcvbn1":       "kept for the hand",
		"qwertyu asdfghj zxcvbn北":       "one column wide",
		"qwer asdf zxcv":                "three rows of 7 keys",
		"":                              "three rows of 7 keys",
	} {
		_, err := parseKeys(text)
		assert.ErrorContains(t, err, want)
	}
}
