package terminal

import (
	"cmp"
	"slices"

	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/typeset"
)

// Each frame is cleared and drawn afresh, and tcell would then send
// every cell again. So a Terminal keeps each frame, and passes on what differs.

type cell struct {
	glyph string
	style tcell.Style
}

// Clear starts a frame.
func (t *Terminal) Clear() {
	if w, h := t.Size(); w != t.w || h != t.h {
		t.w, t.h, t.frame, t.shown = w, h, make([]cell, w*h), make([]cell, w*h)
	}
	for i := range t.frame {
		t.frame[i] = cell{glyph: " "}
	}
}

// Put sets one cell to glyph, which is a single character.
func (t *Terminal) Put(x, y int, glyph string, style tcell.Style) (string, int) {
	if x < 0 || x >= t.w || y < 0 || y >= t.h {
		return "", 0
	}
	if t.Theme.ASCII && len(glyph) > 1 {
		if i := slices.Index(ornaments, []rune(glyph)[0]); i >= 0 {
			glyph = plainGlyphs[i : i+1]
		}
	}
	at := y*t.w + x
	// Covering half of a wide character must remove the rest of it.
	if x > 0 && wide(t.frame[at-1].glyph) {
		t.frame[at-1].glyph = " "
	}
	t.frame[at] = cell{glyph, style}
	if wide(glyph) && x+1 < t.w {
		t.frame[at+1] = cell{" ", style}
		return "", 2
	}
	return "", 1
}

func wide(glyph string) bool {
	isBlockOrLine := len(glyph) == 3 && glyph >= "─" && glyph <= "▟"
	return len(glyph) > 1 && !isBlockOrLine && typeset.Width(glyph) > 1
}

// SetContent is how tview draws.
func (t *Terminal) SetContent(x, y int, primary rune, combining []rune, style tcell.Style) {
	if t.Dimmed {
		style = t.Theme.Faint()
	}
	if primary != ' ' || len(combining) > 0 {
		t.Put(x, y, string(primary)+string(combining), style)
	} else if before := t.at(x-1, y); !wide(before.glyph) || before.style != style {
		t.Put(x, y, " ", style) // not when a table recolours a wide character's second half
	}
}

// GetContent reads the frame that is being drawn.
func (t *Terminal) GetContent(x, y int) (primary rune, combining []rune, style tcell.Style, width int) {
	c := t.at(x, y)
	runes := []rune(c.glyph)
	return runes[0], runes[1:], c.style, typeset.Width(c.glyph)
}

func (t *Terminal) at(x, y int) cell {
	if x < 0 || x >= t.w || y < 0 || y >= t.h {
		return cell{glyph: " "}
	}
	return t.frame[y*t.w+x]
}

// Show sends what has changed since the last frame. Default colours become the theme's.
func (t *Terminal) Show() {
	ink, paper, _ := t.Theme.Text.Decompose()
	for i, now := range t.frame {
		if now != t.shown[i] {
			fg, bg, _ := now.style.Decompose()
			t.Screen.Put(i%t.w, i/t.w, now.glyph, now.style.Foreground(cmp.Or(fg, ink)).Background(cmp.Or(bg, paper)))
			t.shown[i] = now
		}
	}
	t.Screen.Show()
}

// Each of plainGlyphs stands in for one of the characters that screens use as ornament, or to mark a player.
var ornaments, plainGlyphs = []rune("·…─│╭╮╰╯‹›←→↑↓█░•×✓★■♠♣♥♪☼§¤"), "-.-|++++<><>^v#.*x!*#@%&$+=^"
