package settings

import (
	"strings"

	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/paint"
)

// The screen's layout, in cells.
const (
	labelWidth    = 14
	listWidth     = 48
	keyboardWidth = 26
	messageLines  = 3
)

func (s *screen) Draw(terminal tcell.Screen) {
	now := s.store.Get()
	theme := paint.Detect(terminal, now.ASCII)
	whole := paint.New(terminal, &theme).Sub(s.GetRect())
	whole.Fill(theme.Text)
	c := whole.Middle(min(whole.W-2, 116), min(whole.H, 32))

	c.Heading(0, "Settings")
	list := c.Sub(0, 2, listWidth, len(s.rows))
	s.list = list.Rect
	for i := range s.rows {
		s.drawRow(list.Row(i), i, now)
	}
	drawKeyboard(c.Sub(listWidth+(c.W-listWidth-keyboardWidth)/2+2, 2, keyboardWidth, len(s.rows)), now.Keys())

	top := len(s.rows) + 3
	below := c.Sub(0, top, c.W, c.H-top-1)
	// A long problem pushes the preview out: its advice must be read whole.
	if used := max(s.drawMessage(below), messageLines); s.preview != nil && below.H-used >= 5 {
		cards := below.Sub(0, used, below.W, below.H-used)
		s.preview(terminal, cards.X, cards.Y, cards.W, cards.H)
	}
	footer := "↑↓ choose · ←→ change · Enter type · Del default · Esc back"
	if s.typing {
		footer = "Enter keep · Esc cancel · Ctrl-U clear"
	}
	whole.Print(1, whole.H-1, footer, c.Dim)
}

func (s *screen) drawRow(c paint.Canvas, row int, now Settings) {
	f := s.rows[row]
	label, value := c.Text, c.Bold
	if f.key == "custom_keys" && now.Layout != Custom {
		value = c.Dim
	}
	if row == s.cursor {
		label = c.Selected
	}
	c.Print(0, 0, paint.Pad(" "+f.label, labelWidth-1), label)
	text := f.get(now)
	switch {
	case row == s.cursor && s.typing:
		s.drawTyped(c.Sub(labelWidth+2, 0, c.W, 1))
		return
	case f.toggle:
		text = map[string]string{"true": "on", "false": "off"}[text]
	case text == "":
		text, value = "not chosen", c.Dim
	}
	end := c.Print(labelWidth+2, 0, text, value)
	if len(f.choices) > 0 {
		c.Print(labelWidth, 0, "‹", c.Dim)
		c.Print(end+1, 0, "›", c.Dim)
	}
}

func (s *screen) drawTyped(c paint.Canvas) {
	c.Fill(c.Text.Underline(true))
	before, after := s.typed[:s.caret], string(s.typed[s.caret:])+" "
	for len(before) > 0 && paint.Width(string(before)) > c.W-2 {
		before = before[1:]
	}
	x := c.Print(0, 0, string(before), c.Bold.Underline(true))
	c.Print(x, 0, after, c.Bold.Underline(true))
	c.Print(x, 0, string([]rune(after)[0]), c.Selected)
}

// drawMessage returns how many lines it took.
func (s *screen) drawMessage(c paint.Canvas) int {
	if s.err != nil {
		return c.Paragraph(0, s.err.Error(), c.Bad)
	}
	y := c.Paragraph(0, s.rows[s.cursor].help, c.Text)
	if problem := s.store.Problem(); problem != nil {
		return c.Paragraph(y, problem.Error(), c.Warn)
	}
	if s.store.path != "" {
		c.Print(0, y, "Kept in "+s.store.path, c.Dim)
	}
	return y + 1
}

func drawKeyboard(c paint.Canvas, keys Keys) {
	c.Print(0, 0, "Card keys", c.Accent)
	for row, runes := range keys.rows() {
		y := 2 + row
		if row == HandRow {
			y += 2
			c.Print(0, y-1, "Your hand, in Tactical", c.Dim)
		}
		for column, key := range runes {
			style := c.Bold
			if row != HandRow && column >= 4 { // only for boards over twelve cards
				style = c.Dim
			}
			c.Print(3*column, y, strings.ToUpper(string(key)), style)
		}
	}
}
