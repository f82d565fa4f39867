package art

import (
	"image"

	"lanset/engine"
)

// usualCard stands for any card of the full deck.
const usualCard engine.Card = 0

// An arrangement is one way to put symbols on a card. Its units are quarter-cell
// pixels in a picture, and cells in plain characters.
type arrangement struct {
	sheet      *sheet
	across     int // the most symbols on one line
	gapX, gapY int // between symbols
}

// The arrangements, from best to worst. A card gets the first that has room for
// the fullest card of its deck, so that all symbols on a board are alike.
var (
	pictureArrangements = []arrangement{
		{px9x17, 4, 4, 0}, {px7x13, 4, 4, 0}, {px7x13, 4, 2, 0}, {px5x9, 4, 2, 0},
		{q7x9, 4, 3, 0}, {q7x9, 4, 2, 0}, {px5x7, 4, 2, 0}, {q7x7, 4, 3, 0}, {q7x7, 4, 2, 0},
		{px5x5, 4, 2, 0}, {q5x9, 4, 3, 0}, {q5x9, 4, 2, 0}, {q5x7, 4, 3, 0}, {q5x7, 4, 2, 0},
		{q7x5, 2, 3, 1}, {q5x5, 4, 3, 0}, {q5x5, 4, 2, 0},
	}
	// crampedArrangements make room for a border on the smallest card.
	crampedArrangements = []arrangement{{q5x5, 4, 1, 0}}
	letterArrangements  = []arrangement{
		{text6x6, 4, 2, 0}, {text4x4, 4, 1, 0}, {text4x3, 4, 1, 0}, {text3x3, 4, 1, 0},
		{text7x1, 1, 0, 0}, {text3x1, 4, 1, 0}, {text3x1, 2, 1, 0}, {text3x1, 4, 0, 0},
	}
)

func (a arrangement) step() image.Point { return a.sheet.size().Add(image.Pt(a.gapX, a.gapY)) }

// extent is the room that n symbols take.
func (a arrangement) extent(n int) image.Point {
	return image.Pt(min(n, a.across)*a.step().X-a.gapX, (n+a.across-1)/a.across*a.step().Y-a.gapY)
}

// corners returns the top left of each of n symbols, centred in an area.
func (a arrangement) corners(n int, area image.Point) []image.Point {
	step, top := a.step(), (area.Y-a.extent(n).Y)/2
	corners := make([]image.Point, n)
	for i := range corners {
		line := i / a.across
		left := (area.X - a.extent(min(a.across, n-line*a.across)).X) / 2
		corners[i] = image.Pt(left-left%a.sheet.grain+i%a.across*step.X, top+line*step.Y)
	}
	return corners
}

// arrange returns the best arrangement for a card's deck in some room, or nil.
func arrange(choices []arrangement, card engine.Card, room image.Point, grain int) *arrangement {
	for i, a := range choices {
		if need := a.extent(card.Values()); need.X <= room.X && need.Y <= room.Y && a.sheet.grain >= grain {
			return &choices[i]
		}
	}
	return nil
}

func bordered(card engine.Card) bool { return card.Features() > int(engine.Border) }

// pixelsOf is the size of a card's face. The narrowest cards have half a gutter.
func pixelsOf(size Size) image.Point {
	area := image.Pt(2*size.W-2, 2*size.H-1)
	if size.W <= 11 {
		area.X++
	}
	if size.flush {
		area.Y++
	}
	return area
}

// pictures returns how a card is pictured at a size, or nil if it cannot be.
func (l *Look) pictures(size Size, card engine.Card) *arrangement {
	if l.theme.ASCII {
		return nil
	}
	least := 2 // of the margins above and below together
	if size.flush {
		least = 1
	}
	margins := []image.Point{{2, least}}
	if bordered(card) { // all round if it can be, or else on two sides
		margins = []image.Point{{6, 4}, {2, 4}, {4, least}}
	}
	for _, margin := range margins {
		if a := arrange(pictureArrangements, card, pixelsOf(size).Sub(margin), l.grain); a != nil {
			return a
		}
	}
	if bordered(card) {
		return arrange(crampedArrangements, card, pixelsOf(size).Sub(image.Pt(4, least)), l.grain)
	}
	return nil
}
