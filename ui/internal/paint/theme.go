package paint

import (
	"os"

	"github.com/gdamore/tcell/v2"
)

// Theme holds the styles that every screen shares, fitted to one terminal.
type Theme struct {
	// Colours is 0, 16, 256 or TrueColour.
	Colours int
	// ASCII is set when block and line characters must not be drawn.
	ASCII bool

	Text, Dim, Bold  tcell.Style
	Accent           tcell.Style // headings and key names
	Good, Warn, Bad  tcell.Style
	Selected         tcell.Style // the row under the cursor
	Alarm, Attention tcell.Style // banners
}

// TrueColour is Theme.Colours on a terminal that shows any RGB value.
const TrueColour = 1 << 24

// Detect fits a theme to an initialised screen and the environment. ascii
// forces plain characters.
func Detect(screen tcell.Screen, ascii bool) Theme {
	colours := screen.Colors()
	if os.Getenv("NO_COLOR") != "" {
		colours = 0
	}
	// The Linux console's fonts lack half blocks, and some East Asian locales
	// draw them two cells wide.
	ascii = ascii || os.Getenv("TERM") == "linux" || os.Getenv("RUNEWIDTH_EASTASIAN") == "1" ||
		tcell.GetEncoding(screen.CharacterSet()) != tcell.GetEncoding("UTF-8")
	return NewTheme(colours, ascii)
}

// NewTheme returns the theme for a terminal with that many colours.
func NewTheme(colours int, ascii bool) Theme {
	t := Theme{ASCII: ascii || colours < 16}
	switch {
	case colours >= TrueColour:
		t.Colours = TrueColour
	case colours >= 256:
		t.Colours = 256
	case colours >= 8:
		t.Colours = 16
	}
	table := t.Pick(0x0c0c0c, 232, 0)
	on := func(rgb, of256, of16 int) tcell.Style {
		return tcell.StyleDefault.Background(table).Foreground(t.Pick(rgb, of256, of16))
	}
	t.Text, t.Dim, t.Bold = on(0xe4e4e4, 254, 7), on(0x949494, 246, 7), on(0xffffff, 231, 15).Bold(true)
	t.Accent = on(0x6cc4ff, 75, 14).Bold(true)
	t.Good, t.Warn = on(0x5ff5b8, 85, 10).Bold(true), on(0xffd75f, 221, 11).Bold(true)
	t.Bad = on(0xff6b57, 203, 9).Bold(true)
	t.Selected = on(0x101010, 16, 0).Background(t.Pick(0x6cc4ff, 75, 14))
	t.Alarm = on(0xffffff, 231, 15).Background(t.Pick(0xc01000, 124, 1)).Bold(true)
	t.Attention = on(0x101010, 16, 0).Background(t.Pick(0xffd75f, 221, 11))
	if t.Colours == 0 {
		reverse := tcell.StyleDefault.Reverse(true)
		t.Selected, t.Alarm, t.Attention = reverse, reverse.Bold(true), reverse
	}
	return t
}

// In returns the theme with every style replaced by one.
func (t *Theme) In(s tcell.Style) *Theme {
	return &Theme{t.Colours, t.ASCII, s, s, s, s, s, s, s, s, s, s}
}

// Faint is the style of a rule, and of a page behind a box.
func (t *Theme) Faint() tcell.Style { return t.Dim.Foreground(t.Pick(0x505050, 239, 8)) }

// Pick returns whichever of three forms of a colour this terminal can show.
func (t *Theme) Pick(rgb, of256, of16 int) tcell.Color {
	switch t.Colours {
	case TrueColour:
		return tcell.NewHexColor(int32(rgb))
	case 256:
		return tcell.PaletteColor(of256)
	case 16:
		return tcell.PaletteColor(of16)
	}
	return tcell.ColorDefault
}
