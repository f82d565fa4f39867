package keys

import (
	"slices"
	"strings"
	"unicode"
)

// qwerty is the three rows of letters. Each layout below has the same keys in the same order.
const qwerty = "qwertyuiop[]" + "asdfghjkl;'" + "zxcvbnm,./"

type layout struct{ language, keys string }

// layouts are the common non-Latin ones. Of those that share letters, the most used is first.
var layouts = []layout{
	{"ru", "йцукенгшщзхъ" + "фывапролджэ" + "ячсмитьбю."},
	{"uk", "йцукенгшщзхї" + "фівапролджє" + "ячсмитьбю."},
	{"be", "йцукенгшўзх'" + "фывапролджэ" + "ячсмітьбю."},
	{"sr", "љњертзуиопшђ" + "асдфгхјклчћ" + "жџцвбнм,.-"},
	{"mk", "љњертѕуиопшѓ" + "асдфгхјклчќ" + "зџцвбнм,./"},
	{"el", ";ςερτυθιοπ[]" + "ασδφγηξκλ΄'" + "ζχψωβνμ,./"},
	{"he", "/'קראטוןםפ][" +
		"שדגכעיחלךף," +
		"זסבהנמצתץ."},
	{"ar", "ضصثقفغعهخحجد" +
		"شسيبلاتنمكط" +
		"ئءؤرﻻىةوزظ"},
	{"fa", "ضصثقفغعهخحجچ" +
		"شسیبلاتنمکگ" +
		"ظطزرذدپو./"},
	{"th", "ๆไำพะัีรนยบล" + "ฟหกดเ้่าสวง" + "ผปแอิืทมใฝ"},
	{"ka", "ქწერტყუიოპ[]" + "ასდფგჰჯკლ;'" + "ზხცვბნმ,./"},
	{"ko", "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔ[]" + "ㅁㄴㅇㄹㅎㅗㅓㅏㅣ;'" + "ㅋㅌㅊㅍㅠㅜㅡ,./"},
}

// Keyboard works out which layout is in use from the letters typed, since a
// terminal reports characters and not keys.
type Keyboard struct {
	likely []layout // the likeliest first
	latin  bool     // the latest letter was Latin, or there has been none
	proven bool     // a Latin letter has been typed
}

// NewKeyboard favours the layout of a locale's language, such as "uk_UA.UTF-8".
func NewKeyboard(locale string) Keyboard {
	k := Keyboard{likely: slices.Clone(layouts), latin: true}
	k.favour(func(l layout) bool { return strings.HasPrefix(locale, l.language+"_") })
	return k
}

// favour moves the first layout that fits to the front, if there is one.
func (k *Keyboard) favour(fits func(layout) bool) bool {
	i := slices.IndexFunc(k.likely, fits)
	if i > 0 {
		chosen := k.likely[i]
		k.likely = slices.Insert(slices.Delete(k.likely, i, i+1), 0, chosen)
	}
	return i >= 0
}

// QWERTY returns what a key of a non-Latin layout types on a QWERTY keyboard.
// A character that is a card key as it stands is taken for that, unless it is
// punctuation that the layout in use has elsewhere.
func (k *Keyboard) QWERTY(typed rune, isCard bool) (latin rune, foreign bool) {
	typed = unicode.ToLower(typed)
	switch {
	case typed >= 'a' && typed <= 'z':
		k.latin, k.proven = true, true
		return 0, false
	case typed >= '！' && typed <= '～': // full width, from an input method
		return typed - '！' + '!', true
	case typed > unicode.MaxASCII:
		if isCard || !k.favour(func(l layout) bool { return strings.ContainsRune(l.keys, typed) }) {
			return 0, false
		}
		k.latin = false
	case k.latin:
		// A Greek keyboard has it there, and it may be the first key that is pressed.
		return 'q', typed == ';' && !isCard && !k.proven
	}
	if at := slices.Index([]rune(k.likely[0].keys), typed); at >= 0 {
		return rune(qwerty[at]), true
	}
	return 0, false
}
