package art

import (
	"strings"

	"github.com/gdamore/tcell/v2"

	"lanset/engine"
	"lanset/ui/internal/paint"
)

// Marks are what a card shows besides its face. Each differs in more than colour.
type Marks struct {
	Key     string // the key that picks it
	Picked  bool
	Pending bool // claimed, and waiting for the verdict
	Hinted  bool
	Cursor  bool
	Discard bool // its key would throw it away
	Latest  bool // has just come to the board
}

// Draw draws a card at the top left of c. NoCard is drawn face down.
func (l *Look) Draw(c paint.Canvas, size Size, card engine.Card, m Marks) {
	p := &l.plain
	if m.Picked || m.Pending {
		p = &l.picked
	}
	if size.method >= letters {
		l.drawLetters(c, size, card, m, p)
		return
	}
	plain := tcell.StyleDefault.Background(p.face).Foreground(p.label)
	label, style, word := m.label(c.Theme, plain)
	gutter := l.table
	if m.Cursor || (m.Hinted || m.Discard) && !m.Picked && !m.Pending {
		_, gutter, _ = style.Decompose()
	}
	drawPixels(c, size, card, p, gutter)

	// On a low card the symbols reach into the first row, leaving only its corners.
	_, symbolHeight := size.sheet.size()
	roomy := size.H*2-1-symbolHeight >= 4
	end := 1
	switch {
	case m.Key == "":
	case !roomy:
		c.Print(0, 0, m.Key, style)
	case style == plain:
		end = c.Print(1, 0, m.Key, style)
	default:
		end = c.Print(0, 0, label, style)
		if size.W >= 20 && word != "" {
			end = c.Print(end, 0, " "+word+" ", style)
		}
	}
	if l.cue && card != engine.NoCard {
		cue, edge := card.Word(engine.Colour), size.W-2
		if !roomy || end+len(cue) > edge {
			cue, edge = cue[:1], size.W-1
		}
		c.Print(edge-len(cue), 0, cue, plain)
	}
}

// DrawRow draws cards side by side, to be looked at only.
func (l *Look) DrawRow(c paint.Canvas, size Size, cards []engine.Card) {
	c.Sub(0, 0, len(cards)*size.W, size.H).Fill(l.Table())
	for i, card := range cards {
		l.Draw(c.Sub(i*size.W, 0, size.W, size.H), size, card, Marks{})
	}
}

// DrawGap draws an empty slot, where the terminal has a colour faint enough.
func (l *Look) DrawGap(c paint.Canvas, size Size) {
	if size.method < letters && c.Colours > 16 {
		faint := c.Pick(0x161616, 233, 0)
		drawPixels(c, size, engine.NoCard, &palette{face: faint, tint: [3]tcell.Color{2: faint}}, l.table)
	}
}

// label returns the key as marked, its style, and a word for cards with room.
func (m Marks) label(t *paint.Theme, plain tcell.Style) (text string, style tcell.Style, word string) {
	text, style = "["+m.Key+"]", plain
	switch {
	case m.Discard:
		text, style, word = "-"+m.Key+"-", t.Alarm, "discard"
	case m.Pending:
		text, style, word = "["+m.Key+"]", plain.Reverse(true), "sent…"
	case m.Picked:
		style = plain.Reverse(true)
	case m.Hinted:
		text, style, word = "!"+m.Key+"!", t.Attention, "hint"
	case m.Latest:
		text, style, word = "("+m.Key+")", t.Good.Reverse(true), "new"
	}
	if m.Cursor {
		text, style = ">"+m.Key+"<", t.Selected
	}
	return text, style, word
}

// textures tell the colours apart on a terminal that shows none.
var textures = [3]string{"*", ".", "o"}

func (l *Look) drawLetters(c paint.Canvas, size Size, card engine.Card, m Marks, p *palette) {
	w, h := size.sheet.size()
	lines := h
	if size.method == stacked {
		lines = 3
	}
	// The columns on either side are the gutter, and there are no side borders:
	// they would read as the sides of ovals.
	body := c.Sub(1, 0, size.W-2, min(size.H, lines+2))
	compact := size.sheet == text3x1
	if compact {
		body.H = min(body.H, 2)
	}
	plain := tcell.StyleDefault.Background(p.face).Foreground(p.label)
	if m.Picked || m.Pending {
		plain = plain.Reverse(c.Colours == 0)
		for y := range body.H {
			c.Cell(0, y, ">", c.Bold)
			c.Cell(size.W-1, y, "<", c.Bold)
		}
	}
	body.Fill(plain)
	if card == engine.NoCard {
		for y := range body.H {
			body.Print(0, y, strings.Repeat(":", body.W), plain)
		}
		return
	}

	colour := card.Value(engine.Colour)
	ink := plain.Foreground(p.ink[colour]).Bold(p.face == l.table && c.Colours > 0)
	rule, head := strings.Repeat(textures[colour], body.W), ink
	if compact && !l.ascii {
		// There may be no gutter between rows, and a face this high would run into the next.
		rule, head, plain = strings.Repeat(" ", body.W), c.Dim.Background(l.table), c.Bold.Background(l.table)
	}
	body.Print(0, 0, rule, head)
	body.Print(0, lines+1, rule, ink)
	x := 0
	if label, style, _ := m.label(c.Theme, plain); m.Key != "" {
		x = body.Print(0, 0, label, style)
	}
	name := " " + card.Word(engine.Colour) + " "
	if body.W < 12 {
		name = name[1:]
	}
	body.Sub(x, 0, body.W, 1).Print(0, 0, name[:min(len(name), body.W-x)], head)

	count := card.Value(engine.Number) + 1
	for i := range count {
		x, y := (body.W-count*(w+size.gap)+size.gap)/2+i*(w+size.gap), 1
		if size.method == stacked {
			x, y = (body.W-w)/2, 1+(3-count)/2+i
		}
		for dy, row := range size.sheet[card.Value(engine.Shape)] {
			body.Print(x, y+dy, shade(row, card), ink)
		}
	}
}

func shade(row string, card engine.Card) string {
	fills := [3]string{"@", "=", " "}
	if len(row) == 3 {
		fills[2] = "." // on one line, blanks would not show where each symbol ends
	}
	return strings.ReplaceAll(row, "@", fills[card.Value(engine.Shading)])
}
