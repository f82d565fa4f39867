package art

import (
	"image"

	"github.com/gdamore/tcell/v2"

	"lanset/engine"
	"lanset/ui/internal/paint"
)

// A pixel is a quarter of a cell, and an index into a card's few colours.
type pixel uint8

const (
	face pixel = iota
	ink
	tint
	blend // between the ink and the tint
	gutter
)

// The values of Shape, Shading and Border that are drawn specially.
const (
	oval                     = 0
	striped, outline, dotted = 1, 2, 3
	lineBorder, dotsBorder   = 1, 2
)

// blendPercent is how much of the blend is tint.
const blendPercent = 60

// A picture gives a card's pixels.
type picture func(at image.Point) pixel

// blocks holds the character for each choice of quarters: 1 is top left, 2 top
// right, 4 bottom left and 8 bottom right. Only those without the top left are
// needed, since that quarter is always the background. This also avoids the
// full block, which leaves seams in many fonts.
var blocks = [16]string{0: " ", 2: "▝", 4: "▖", 6: "▞", 8: "▗", 10: "▐", 12: "▄", 14: "▟"}

// A cell is four pixels, as one character in two colours.
type cell struct {
	glyph       string
	back, front pixel
}

// cells renders a picture, row by row.
func (p picture) cells(size Size) []cell {
	card, cells := image.Rectangle{Max: pixelsOf(size)}, make([]cell, 0, size.W*size.H)
	for y := range size.H {
		for x := range size.W {
			quarters := [4]pixel{gutter, gutter, gutter, gutter}
			for i := range quarters {
				if at := image.Pt(2*x+i%2, 2*y+i/2); at.In(card) {
					quarters[i] = p(at)
				}
			}
			cells = append(cells, block(quarters))
		}
	}
	return cells
}

func drawCells(c paint.Canvas, size Size, cells []cell, colours [gutter + 1]tcell.Color) {
	for i, cell := range cells {
		c.Cell(i%size.W, i/size.W, cell.glyph,
			tcell.StyleDefault.Background(colours[cell.back]).Foreground(colours[cell.front]))
	}
}

// maxRendered is more cards than a screen shows at once.
const maxRendered = 512

type sizedCard struct {
	size Size
	card engine.Card
}

// render remembers each card's cells, since every frame draws them all again.
func (l *Look) render(size Size, card engine.Card, symbols *arrangement) []cell {
	key := sizedCard{size, card}
	if l.rendered[key] == nil {
		if len(l.rendered) >= maxRendered {
			clear(l.rendered)
		}
		l.rendered[key] = front(size, card, symbols, !l.fewColours).cells(size)
	}
	return l.rendered[key]
}

// block finds the character for four pixels. A cell has only two colours. Where
// the edge of a striped symbol needs three, its ink and tint blend, so that the
// shape stays exact. A dot gives way to its ground, and a border to the gutter.
func block(quarters [4]pixel) cell {
	var seen [gutter + 1]bool
	for _, q := range quarters {
		seen[q] = true
	}
	var back, front pixel
	shape := 0
	for i, q := range quarters {
		switch {
		case q != face && seen[face] && seen[ink] && (seen[tint] || seen[blend]):
			q = blend
		case q == ink && seen[face] && seen[gutter]:
			q = face
		}
		if i == 0 {
			back, front = q, q
		} else if q != back {
			shape, front = shape|1<<i, q
		}
	}
	return cell{blocks[shape], back, front}
}

// back pictures a card that lies face down.
func back(size Size) picture {
	panel := image.Rectangle{image.Pt(2, 1), pixelsOf(size).Sub(image.Pt(2, 1))}
	return func(at image.Point) pixel {
		if at.In(panel) {
			return tint
		}
		return face
	}
}

// front pictures a card's symbols and border.
func front(size Size, card engine.Card, a *arrangement, tinted bool) picture {
	area := pixelsOf(size)
	corners := a.corners(count(card), area)
	spare := area.Sub(a.extent(card.Values())).Div(2)
	side := min(spare.X-1, 2) // the width of the border's sides
	if spare.Y >= 2 && spare.X < 3 {
		side = 0
	} else if count(card) < card.Values() {
		side = 2 // fewer symbols leave room for it
	}
	return func(at image.Point) pixel {
		for _, corner := range corners {
			if in := at.Sub(corner); in.In(image.Rectangle{Max: a.sheet.size()}) {
				return a.sheet.pixel(card, in.X/a.sheet.grain, in.Y, tinted)
			}
		}
		across, down := spare.Y >= 2 && (at.Y == 0 || at.Y == area.Y-1), at.X < side || at.X >= area.X-side
		onDot := across && at.X/2%2 == 0 || down && at.Y%2 == 0
		if border := card.Value(engine.Border); border == lineBorder && (across || down) || border == dotsBorder && onDot {
			return ink
		}
		return face
	}
}

// pixel shades a card's symbol. x counts in the sheet's own columns.
func (s *sheet) pixel(card engine.Card, x, y int, tinted bool) pixel {
	rows := s.shapes[card.Value(engine.Shape)]
	inside := func(x, y int) bool { return y >= 0 && y < len(rows) && x >= 0 && x < len(rows[y]) && rows[y][x] == '#' }
	edge := !inside(x-1, y) || !inside(x+1, y) || !inside(x, y-1) || !inside(x, y+1)
	// With no tint, an oval keeps its sides, or it would pass for another shape.
	gaps := !edge || card.Value(engine.Shape) != oval
	switch shading := card.Value(engine.Shading); {
	case !inside(x, y):
		return face
	case shading == outline && !edge:
		return face
	case shading == striped && y%2 == 1 && tinted:
		return tint
	case shading == striped && y%2 == 1 && gaps:
		return face
	// A pale body keeps the shape whole, and tells dots from stripes at a glance.
	case shading == dotted && tinted && (edge || y%2 == 0 || (x+y/2)%2 == 0):
		return blend
	case shading == dotted && !tinted && (x+y)%2 == 1 && gaps:
		return face
	}
	return ink
}
