package settings

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func fileWith(t testing.TB, content string) string {
	path := Path(t.TempDir())
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func contentOf(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

type values = map[string]string

// inUse lists the settings that differ from their defaults.
func inUse(s *Store) values {
	found := values{}
	for _, setting := range all {
		if s.Get(setting) != setting.Default {
			found[setting.key] = s.Get(setting)
		}
	}
	return found
}

func sample(t testing.TB) (string, values) {
	return contentOf(t, filepath.Join("testdata", "settings-v1.toml")), values{
		"name": "Nördlich 北", "layout": "custom", "custom_keys": "poiuytr ;lkjhgf .,mnbvc 12345", "cards": "dark",
		"red": "#ff8c00", "purple": "#4169e1", "colour_cue": On, "ascii": On, "bell": Off, "tutorial_offered": On,
	}
}

func TestFileReadsAndSavesAsPeopleWriteIt(t *testing.T) {
	text, want := sample(t)
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) func(string) string {
		return func(text string) string {
			data, err := unicode.UTF16(order, mark).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
			require.NoError(t, err)
			return data
		}
	}
	for name, saveAs := range map[string]func(string) string{
		"as it is":        func(text string) string { return text },
		"byte-order mark": func(text string) string { return "\ufeff" + text },
		"CRLF":            strings.NewReplacer("\n", "\r\n").Replace,
		"CR":              strings.NewReplacer("\n", "\r").Replace,
		"no last newline": strings.TrimSpace,
		"UTF-16":          utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16 BE":       utf16(unicode.BigEndian, unicode.UseBOM),
		"letter case":     strings.NewReplacer("layout", "Layout", `"custom"`, `"CUSTOM"`, "true", "True", "false", "FALSE", "ff8c", "FF8C", "poiu", "POIU").Replace,
		"other spellings": strings.NewReplacer("colour_cue", "color-cue", "custom_keys", "Custom Keys", "false", `"off"`).Replace,
		"no quotes":       strings.NewReplacer(`"custom"`, "custom", `"#ff8c00"`, "#ff8c00", `"Nördlich 北"`, "Nördlich 北").Replace,
		"curly quotes":    strings.NewReplacer(`"custom"`, "“custom”").Replace,
		"no-break spaces": strings.NewReplacer(" = ", "\u00a0=\u00a0").Replace,
		"indented":        strings.NewReplacer("\n", " \n\t", " = ", "=").Replace,
	} {
		t.Run(name, func(t *testing.T) {
			path := fileWith(t, saveAs(text))
			store := Load(path)
			require.NoError(t, store.Problem)
			assert.Equal(t, want, inUse(store))
			require.NoError(t, store.Set(Cards, "light"))
			saved, _, err := transform.String(unicode.BOMOverride(transform.Nop), saveAs(strings.Replace(text, `"dark"`, `"light"`, 1)))
			require.NoError(t, err)
			assert.Equal(t, saved, contentOf(t, path), "all is kept, in UTF-8")
		})
	}
}

func TestALineThatIsNotUTF8IsNamedAndKept(t *testing.T) {
	const content = "bell = false\r\nname = \"Z\xfcrich\"\r\n"
	path := fileWith(t, content)
	store := Load(path)
	assert.False(t, store.On(Bell))
	require.ErrorContains(t, store.Problem, "line 2: this is not UTF-8: save the file as UTF-8")
	require.Error(t, store.Set(Name, "北"))
	assert.Equal(t, content, contentOf(t, path))
}

func TestMistakeIsNamedAndTheFileKept(t *testing.T) {
	for line, want := range map[string]string{
		`layout = "qwertyy"`:         `layout cannot be "qwertyy": choose qwerty, azerty, qwertz, dvorak, colemak or custom`,
		`bell = maybe`:               `bell cannot be "maybe": choose true or false`,
		`red = "#12"`:                `red cannot be "#12": choose "default"`,
		`layout = ["azerty"]`:        "layout takes one value",
		`layout = "azerty`:           `cannot read "layout = \"azerty"`,
		`layout = "azerty" "dvorak"`: "cannot read",
		`[colours`:                   "cannot read",
		`ASCII = false`:              "ascii is already set on line 1",
		`version = 2`:                `version cannot be "2": that is from a newer lanset`,
		`custom_keys = "qwertyu asdfghj zxcvbnQ"`: `custom_keys cannot be "qwertyu asdfghj zxcvbnQ": 'q' is given to two cards`,
	} {
		t.Run(line, func(t *testing.T) {
			content := "ascii = true\r\n\r\n" + line + "\r\ncards = 'dark'\r\n"
			path := fileWith(t, content)
			store := Load(path)
			require.ErrorContains(t, store.Problem, path+" line 3: "+want)
			rest := values{"ascii": On, "cards": "dark"}
			assert.Equal(t, rest, inUse(store), "the other lines count")

			require.ErrorContains(t, store.Set(Cue, On), "line 3")
			assert.True(t, store.On(Cue))
			assert.Equal(t, content, contentOf(t, path))
		})
	}
}

func TestUnreadableFileIsKept(t *testing.T) {
	for content, want := range map[string]string{
		"\xff\xfea\x00b":                 "as UTF-8",
		strings.Repeat("#\n", maxFile):   "too large",
		strings.Repeat("nonsense\n", 20): "and 15 more",
	} {
		path := fileWith(t, content)
		store := Load(path)
		assert.Empty(t, inUse(store))
		require.ErrorContains(t, store.Set(Cue, On), want)
		assert.Equal(t, content, contentOf(t, path))
	}
}

func TestSaveKeepsUnknownKeysAndTables(t *testing.T) {
	const top, tables = "version = 1\nlayuot = [\n 1, # one\n]\nbell = true # loud\n", "[later]\nname = \"\"\"x\ncards = y\"\"\"\n"
	path := fileWith(t, top+tables)
	store := Load(path)
	require.ErrorContains(t, store.Problem, `line 2: "layuot" is not a setting; choose name, layout,`)
	require.ErrorContains(t, store.Problem, `line 7: "later.name"`)
	require.NoError(t, cmp.Or(store.Set(Bell, Off), store.Set(Name, `a "b" \`)))
	saved := contentOf(t, path)
	assert.True(t, strings.HasPrefix(saved, strings.Replace(top, "true", "false", 1)) && strings.HasSuffix(saved, tables), saved)
	assert.Equal(t, inUse(store), inUse(Load(path)))
}

func TestFirstSaveWritesEverySettingAsStrictTOML(t *testing.T) {
	path := Path(filepath.Join(t.TempDir(), "new"))
	store := Load(path)
	require.NoError(t, store.Problem)
	store.Override(ASCII, On)
	require.NoError(t, store.Set(Layout, "dvorak"))
	var file map[string]any
	require.NoError(t, toml.Unmarshal([]byte(contentOf(t, path)), &file))
	assert.Len(t, file, len(all))
	assert.Subset(t, file, map[string]any{"version": int64(1), "layout": "dvorak", "ascii": false, "bell": true})
	assert.True(t, store.On(ASCII))
}

func TestAFirstMeetingComesOnce(t *testing.T) {
	path := Path(t.TempDir())
	meet := func(id string) bool { return Load(path).FirstMeeting(id) }
	assert.Equal(t, []bool{true, true, false, false}, []bool{meet("ultra chain"), meet("chain"), meet("ultra chain"), meet("chain")})
}

func TestSaveRefusesABadValue(t *testing.T) {
	store := Load("")
	require.ErrorContains(t, store.Set(Layout, "bépo"), "choose qwerty")
	assert.Empty(t, inUse(store))
}

// Stores share nothing but the file and its lock, just as processes do.
func TestStoresSavingAtOnceLoseNothing(t *testing.T) {
	_, want := sample(t)
	path := Path(t.TempDir())
	var group sync.WaitGroup
	for _, f := range all {
		store := Load(path)
		group.Go(func() {
			assert.NoError(t, store.Set(f, cmp.Or(want[f.key], f.Default)))
		})
	}
	group.Wait()
	assert.Equal(t, want, inUse(Load(path)))
}

func TestAControlCharacterInACommentIsAMistakeOnItsLine(t *testing.T) {
	doc := parse("bell = true\nname = \"north\" # \x00\n")
	require.True(t, doc.mistaken)
	assert.ErrorContains(t, doc.problems[0], "line 2")
}

func FuzzFile(f *testing.F) {
	text, _ := sample(f)
	for _, seed := range []string{text, "", "\xff\xfea\x00=\x001\x00", "Bell = True\r[a]\nb={c=[1,\n2]}", "name='''a'''#\nred=#abc"} {
		f.Add([]byte(seed), `p"1`)
	}
	f.Fuzz(func(t *testing.T, data []byte, name string) {
		text, err := unicode.UTF8.NewDecoder().String(string(data))
		if err != nil {
			return
		}
		doc := parse(text)
		name, err = Name.read(strings.ToValidUTF8(name, ""))
		if doc.mistaken || err != nil {
			return
		}
		again := parse(parse(doc.with(Name, name)).with(Bell, Off))
		require.False(t, again.mistaken, fmt.Sprint(again.problems))
		doc.values[Name], doc.values[Bell] = name, Off
		require.Equal(t, inUse(&Store{values: doc.values}), inUse(&Store{values: again.values}))
		require.Len(t, again.problems, len(doc.problems), "unknown keys stay")
	})
}

func TestInksInEverySpelling(t *testing.T) {
	for text, want := range map[string]string{"Dark Orange": "#ff8c00", "f80": "#ff8800", "#FF8C00": "#ff8c00", "red": "#ff0000", "": "default",
		"Cyan": "#00ffff", "magenta": "#ff00ff"} {
		got, err := Inks[0].read(text)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}
