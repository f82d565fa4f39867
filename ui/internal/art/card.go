package art

import (
	"image"
	"slices"

	"github.com/gdamore/tcell/v2"

	"lanset/engine"
	"lanset/ui/internal/paint"
)

// Marks are what a card shows besides its face. Each differs in more than colour,
// and none changes the ink.
type Marks struct {
	Key     string // the key that picks it
	Picked  bool
	Pending bool // claimed, and waiting for the verdict
	Hinted  bool
	Cursor  bool
	Discard bool // its key would throw it away
	Latest  bool // has just come to the board
	Shaded  bool // a little darker, to stand apart from a card that it touches
}

func (m Marks) chosen() bool { return m.Picked || m.Pending }

// Pictured reports whether a card is a picture at a size, and not plain characters.
func (l *Look) Pictured(size Size, card engine.Card) bool { return l.pictures(size, card) != nil }

// Draw draws a card at the top left of c. NoCard is drawn face down.
func (l *Look) Draw(c paint.Canvas, size Size, card engine.Card, m Marks) {
	like := card
	if card == engine.NoCard {
		like = usualCard
	}
	symbols := l.pictures(size, like)
	if symbols == nil {
		l.drawLetters(c, size, card, m)
		return
	}
	colours := [...]tcell.Color{face: l.face, ink: l.label, tint: c.Pick(0x5f7fa8, 67, 4), gutter: l.table}
	if m.Shaded {
		colours[face] = l.shaded
	}
	if m.chosen() {
		colours[face], colours[gutter] = l.picked, c.Pick(0xffb000, 214, 11)
	}
	plain := tcell.StyleDefault.Background(colours[face]).Foreground(l.label)
	label, style, word := m.label(c.Theme, plain)
	if m.Cursor || (m.Hinted || m.Discard) && !m.chosen() {
		_, colours[gutter], _ = style.Decompose()
	}
	if card == engine.NoCard {
		drawCells(c, size, back(size).cells(size), colours)
	} else {
		colour := card.Value(engine.Colour)
		colours[ink], colours[tint] = l.ink[colour], l.tint[colour]
		colours[blend] = mix(l.ink[colour], l.tint[colour], blendPercent)
		drawCells(c, size, l.render(size, card, symbols), colours)
	}

	// On a low card the symbols reach into the first row, leaving only its
	// corners, so a mark goes in the last.
	roomy := card == engine.NoCard || pixelsOf(size).Y-symbols.extent(like.Values()).Y >= 4
	if size.W >= 16 && word != "" {
		label += " " + word + " "
	}
	end := 1
	switch {
	case m.Key == "":
	case roomy && style == plain && !bordered(card):
		end = c.Print(1, 0, m.Key, style)
	case roomy && style != plain:
		end = c.Print(0, 0, label, style)
	default:
		if c.Print(0, 0, m.Key, style); style != plain && !size.flush {
			c.Print(0, size.H-1, label, style)
		}
	}
	if card != engine.NoCard && l.cued(card) {
		cue, edge := card.Word(engine.Colour), size.W-2
		if !roomy || end+len(cue) > edge || bordered(card) {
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

// DrawFitted is DrawRow at the largest size that fits.
func (l *Look) DrawFitted(c paint.Canvas, cards []engine.Card) {
	l.DrawRow(c, l.FitRow(cards, c.W, c.H), cards)
}

// DrawWrapped draws cards to be looked at on as few lines as keep them legible,
// each at most w by h. It returns the rows it took, which is 0 if they do not fit.
func (l *Look) DrawWrapped(c paint.Canvas, cards []engine.Card, w, h int) (rows int) {
	for lines := 1; lines <= len(cards); lines++ {
		// The last line needs no gutter under it.
		across, height := (len(cards)+lines-1)/lines, min(h, c.H, (c.H+1)/lines)
		width := min(c.W, w*across)
		if touches := lines > 1 && l.FitRow(cards[:across], width, height).flush; touches ||
			!l.FitsRow(cards[:across], width, height) {
			continue
		}
		for line := range slices.Chunk(cards, across) {
			size := l.FitRow(cards[:across], width, min(height, c.H-rows))
			l.DrawRow(c.Below(rows), size, line)
			rows += size.H
		}
		break
	}
	return rows
}

// DrawPacked draws the smallest pictures line by line, to be looked at only. It
// leaves the first place free.
func (l *Look) DrawPacked(c paint.Canvas, cards []engine.Card) {
	size := flushSizes[len(flushSizes)-1]
	across := max(1, c.W/size.W)
	for i, card := range cards {
		column, row := (i+1)%across, (i+1)/across
		l.Draw(c.Sub(column*size.W, row*size.H, size.W, size.H), size, card, Marks{Shaded: row%2 == 1})
	}
}

// DrawGap draws an empty slot, where the terminal has a colour faint enough.
func (l *Look) DrawGap(c paint.Canvas, size Size) {
	if l.Pictured(size, usualCard) && !l.fewColours {
		blank := picture(func(image.Point) pixel { return face })
		drawCells(c, size, blank.cells(size), [...]tcell.Color{face: c.Pick(0x161616, 233, 0), gutter: l.table})
	}
}

// label returns the key as marked, its style, and a word for cards with room.
func (m Marks) label(t *paint.Theme, plain tcell.Style) (text string, style tcell.Style, word string) {
	text, style = "["+m.Key+"]", plain
	switch {
	case m.Discard:
		text, style, word = "-"+m.Key+"-", t.Alarm, "discard"
	case m.Pending:
		style, word = plain.Reverse(true), "sent…"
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

// Legible reports whether a size shows each symbol of a deck's cards in the best way that the terminal has.
func (l *Look) Legible(size Size, deck engine.Deck) bool {
	if l.theme.ASCII {
		return size.H >= deck.Cards()[0].Values()+1
	}
	symbols := l.pictures(size, deck.Cards()[0])
	return symbols != nil && symbols.gapX > 1 && !size.flush
}
