package terminal

import (
	"slices"

	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/paint"
)

// Each frame is drawn afresh, and tcell would then send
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
		t.frame[i] = cell{" ", t.Theme.Text}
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
	return len(glyph) > 1 && !isBlockOrLine && paint.Width(glyph) > 1
}

// Show sends what has changed since the last frame.
func (t *Terminal) Show() {
	for i, now := range t.frame {
		if now != t.shown[i] {
			t.Screen.Put(i%t.w, i/t.w, now.glyph, now.style)
		}
	}
	copy(t.shown, t.frame)
	t.Screen.Show()
}

// Each of plainGlyphs stands in for one of the characters that screens use as ornament, or to mark a player.
var ornaments, plainGlyphs = []rune("·…─│╭╮╰╯‹›←→↑↓█░•×✓★■♠♣♥♪☼§¤"), "-.-|++++<><>^v#.*x!*#@%&$+=^"
