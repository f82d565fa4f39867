package art

import (
	"image"
	"strconv"
	"strings"

	"github.com/gdamore/tcell/v2"

	"lanset/engine"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
)

var (
	// textures tell the colours apart on a terminal that shows none.
	textures = [...]string{"*", ".", "o", "+"}
	// sides are the borders. A bar would read as the side of an oval.
	sides = [...]string{"", "#", ":"}
)

// drawLetters draws a card in plain characters: a line with its key and colour,
// its symbols, and a rule if there is room.
func (l *Look) drawLetters(c paint.Canvas, size Size, card engine.Card, m Marks) {
	body := c.Sub(1, 0, size.W-2, size.H) // the columns on either side are the gutter
	plain := tcell.StyleDefault.Background(l.face).Foreground(l.label)
	if m.chosen() {
		plain = plain.Background(l.picked).Reverse(c.Colours == 0)
	}
	label, labelStyle, _ := m.label(c.Theme, plain)
	label = phrase.If(m.Key != "", label)
	if card == engine.NoCard {
		for y := range max(2, body.H-1) {
			body.Print(0, y, strings.Repeat(":", body.W), plain)
		}
		body.Put(label, labelStyle)
		return
	}

	room := image.Pt(body.W, body.H-1)
	if bordered(card) {
		room.X -= 2
	}
	symbols, lines := arrange(letterArrangements, card, room, 1), 1
	if symbols != nil {
		lines = symbols.extent(card.Values()).Y
	}
	body.H = min(body.H, lines+2)
	if size.H <= 3 {
		body.H = lines + 1
	}
	colour := card.Value(engine.Colour)
	ink := plain.Foreground(l.ink[colour]).Bold(l.face == l.table && c.Colours > 0)
	rule, head := strings.Repeat(textures[colour], body.W), ink
	body.Fill(plain)
	body.Print(0, lines+1, rule, ink)
	if !l.theme.ASCII { // there may be no gutter between rows, and the faces would run together
		rule, head = strings.Repeat(" ", body.W), c.Dim.Background(l.table)
	}
	body.Put(rule, head)
	rest, name := body.Put(label, labelStyle), phrase.If(body.W >= 12, " ")+card.Word(engine.Colour)+" "
	rest.Put(name[:min(len(name), rest.W)], head)

	for y := range body.H {
		if m.chosen() {
			c.Cell(0, y, ">", c.Bold)
			c.Cell(size.W-1, y, "<", c.Bold)
		}
		if side := sides[card.Value(engine.Border)]; y > 0 && y <= lines {
			body.Print(0, y, side, ink)
			body.Right(y, side, ink)
		}
	}
	if symbols == nil {
		body.Centre(1, counted(card), ink)
		return
	}
	for _, at := range symbols.corners(count(card), image.Pt(body.W, lines)) {
		for y, row := range symbols.sheet.shapes[card.Value(engine.Shape)] {
			body.Print(at.X, 1+at.Y+y, symbols.sheet.shade(row, card), ink)
		}
	}
}

// counted is a card's number and one of its symbols, for where all would not fit.
func counted(card engine.Card) string {
	return strconv.Itoa(count(card)) + symbol(card)
}

// count is how many symbols a card has.
func count(card engine.Card) int { return card.Value(engine.Number) + 1 }

func symbol(card engine.Card) string {
	return text3x1.shade(text3x1.shapes[card.Value(engine.Shape)][0], card)
}

// shade fills a row of one of the sheet's shapes.
func (s *sheet) shade(row string, card engine.Card) string {
	fills := [...]string{"@", "=", " ", "*"}
	if s == text3x1 {
		fills[outline] = "." // blanks would not show where each symbol ends
	}
	return strings.ReplaceAll(row, "@", fills[card.Value(engine.Shading)])
}
