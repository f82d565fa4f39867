package keys

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func translate(locale, typed string) (latin string) {
	k := NewKeyboard(locale)
	for _, char := range typed {
		if to, foreign := k.QWERTY(char, false); foreign {
			char = to
		}
		latin += string(char)
	}
	return latin
}

func TestEachLayoutHasEveryKeyOnce(t *testing.T) {
	for _, l := range layouts {
		// A letter comes first, since punctuation tells nothing of the layout.
		assert.Equal(t, "e"+qwerty, translate(l.language+"_XX.UTF-8", string([]rune(l.keys)[2])+l.keys), l.language)
	}
}

func TestTheLayoutIsToldFromItsLetters(t *testing.T) {
	for typed, want := range map[string]string{
		"йЦУ.": "qwe/", "фів": "asd", "љњер": "qwer", ";ςΕσ": "qwes", "ק/'": "eqw", "קa/": "ea/", "ضصث": "qwe", "ｑＷ": "qw", "ñ/": "ñ/", "a;": "a;",
	} {
		assert.Equal(t, want, translate("C", typed), typed)
	}
}
