package settings

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/phrase"
)

// A Field is one setting as text. The file and the screen are both built from
// fields, so they accept the same values and give the same advice.
type Field struct {
	key     string
	Label   string // on the screen; empty for a field that is not shown
	Help    string
	Choices []string // what the screen cycles through
	toggle  bool     // true or false, written with no quotes
	Typed   bool     // the screen lets the player type a value
	get     func(Settings) string
	set     func(*Settings, string) error
}

var fields = []Field{
	{
		key: "name", Label: "Name", Typed: true,
		Help: "What other players see, from your next table on.",
		get:  func(s Settings) string { return s.Name },
		set:  setName,
	},
	choice("layout", "Keyboard", "The card keys lie under your left hand, shaped like the board.",
		func(s *Settings) *Layout { return &s.Layout }, QWERTY, AZERTY, QWERTZ, Dvorak, Colemak, Custom),
	{
		key: "custom_keys", Label: "Custom keys", Typed: true,
		Help: "For the custom layout: three rows of 7 keys, then 5 for the hand.",
		get:  func(s Settings) string { return s.Custom.String() },
		set: func(s *Settings, text string) error {
			keys, err := parseKeys(text)
			if err == nil {
				s.Custom = keys
			}
			return err
		},
	},
	choice("cards", "Cards", "Light or dark faces. Auto is light, but dark in 16 colours.",
		func(s *Settings) *Cards { return &s.Cards }, Auto, Light, Dark),
	colour(0, "red", "Red", "#d55e00", "#ff8c00", "#dc143c", "#ff1493"),
	colour(1, "green", "Green", "#009e73", "#228b22", "#00a0c0", "#b8a000"),
	colour(2, "purple", "Purple", "#0072b2", "#4169e1", "#cc79a7", "#808080"),
	toggle("colour_cue", "Colour cue", "Writes each card's colour on it, for play with no colour vision.",
		func(s *Settings) *bool { return &s.Cue }),
	toggle("ascii", "ASCII art", "Draws cards with plain characters, for fonts with no blocks.",
		func(s *Settings) *bool { return &s.ASCII }),
	toggle("bell", "Bell", "Rings when it is your turn.",
		func(s *Settings) *bool { return &s.Bell }),
	toggle("tutorial_offered", "", "While false, the next start offers the tutorial.",
		func(s *Settings) *bool { return &s.TutorialOffered }),
	{
		key: "met", Help: "The modes and lessons that have been introduced. Remove one to see it again.",
		get: func(s Settings) string { return s.Met },
		set: func(s *Settings, text string) error { s.Met = strings.Join(strings.Fields(text), " "); return nil },
	},
}

// spelling evens out the ways in which people write a key.
var spelling = strings.NewReplacer("-", "_", " ", "_", "color", "colour")

func fieldFor(key string) (Field, bool) {
	i := slices.IndexFunc(fields, func(f Field) bool { return f.key == key })
	if i < 0 {
		return Field{}, false
	}
	return fields[i], true
}

func setName(s *Settings, text string) error {
	text = strings.TrimSpace(text)
	if strings.ContainsFunc(text, unicode.IsControl) {
		return errors.New("a name is one line of printable characters")
	}
	s.Name = text
	return nil
}

func choice[T ~string](key, label, help string, place func(*Settings) *T, values ...T) Field {
	f := Field{key: key, Label: label, Help: help}
	for _, value := range values {
		f.Choices = append(f.Choices, string(value))
	}
	f.get = func(s Settings) string { return string(*place(&s)) }
	f.set = func(s *Settings, text string) error {
		text = strings.ToLower(strings.TrimSpace(text))
		if !slices.Contains(f.Choices, text) {
			return fmt.Errorf("choose %s", phrase.Or(f.Choices))
		}
		*place(s) = T(text)
		return nil
	}
	return f
}

func toggle(key, label, help string, place func(*Settings) *bool) Field {
	return Field{
		key: key, Label: label, Help: help, toggle: true, Choices: []string{"off", "on"},
		get: func(s Settings) string { return strconv.FormatBool(*place(&s)) },
		set: func(s *Settings, text string) error {
			switch strings.ToLower(strings.TrimSpace(text)) {
			case "true", "on", "yes", "1":
				*place(s) = true
			case "false", "off", "no", "0":
				*place(s) = false
			default:
				return errors.New("choose true or false")
			}
			return nil
		},
	}
}

var hexColour = regexp.MustCompile(`^#?([0-9a-f]{6}|[0-9a-f]{3})$`)

func colour(index int, key, label string, presets ...string) Field {
	return Field{
		key: key, Label: label, Typed: true, Choices: append([]string{"default"}, presets...),
		Help: "The ink of " + key + " cards: default, a name like orange, or #rrggbb.",
		get: func(s Settings) string {
			if !s.Colours[index].Valid() {
				return "default"
			}
			return fmt.Sprintf("#%06x", s.Colours[index].Hex())
		},
		set: func(s *Settings, text string) error {
			ink, err := parseColour(text)
			if err == nil {
				s.Colours[index] = ink
			}
			return err
		},
	}
}

func parseColour(text string) (tcell.Color, error) {
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if text == "default" || text == "" {
		return tcell.ColorDefault, nil
	}
	if named, ok := tcell.ColorNames[text]; ok {
		return tcell.NewHexColor(named.Hex()), nil
	}
	match := hexColour.FindStringSubmatch(text)
	if match == nil {
		return 0, errors.New(`choose "default", a web colour's name such as "orange", or "#rrggbb"`)
	}
	hex := match[1]
	if len(hex) == 3 {
		hex = string([]byte{hex[0], hex[0], hex[1], hex[1], hex[2], hex[2]})
	}
	return tcell.GetColor("#" + hex), nil
}
