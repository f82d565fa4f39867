package play

import (
	"slices"
	"time"
	"unicode"

	"github.com/gdamore/tcell/v2"

	"lanset/engine"
	"lanset/ui/internal/art"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/settings"
)

// board is the cards on the table, and the keys, cursor and clicks that point at them.
type board struct {
	t         *client
	picker    *picker
	leastRows int // so that the board holds its size as cards go
	bank      int // the 21 slots that have the card keys
	cursor    *spot
	grid      art.Grid
	moved     time.Time // when the cards last changed places on the screen
}

func (b *board) layout() art.Layout {
	if b.t.Tactical() { // whose board has no size of its own
		return art.LayoutFor(art.Bank)
	}
	return art.LayoutFor(b.t.View.Rules.BoardSize())
}

func (b *board) slots() int { return max(len(b.t.View.Board), b.leastRows*int(b.layout())) }

func (b *board) banks() int { return max(1, (len(b.t.View.Board)+art.Bank-1)/art.Bank) }

// fit lays the cards out in an area.
func (b *board) fit(w, h int) art.Grid {
	return b.t.app.Look.Board(b.t.View.Rules.PlayedDeck(), b.layout(), b.slots(), b.bank, w, h)
}

func (b *board) draw(c paint.Canvas) {
	look, v := b.t.app.Look, b.t.View
	c.Fill(look.Table())
	b.bank = min(b.bank, b.banks()-1)
	grid := b.fit(c.W, c.H)
	if old := b.grid; old.Columns > 0 && (grid.Size != old.Size || grid.Columns != old.Columns || grid.Rows != old.Rows) {
		b.moved = time.Now()
	}
	b.grid = grid
	hidden := v.Phase == engine.Paused && len(b.t.Reach()) == 0
	for slot := range b.banks() * art.Bank {
		switch area, inView := grid.At(c, slot); {
		case !inView:
		case hidden && slot < len(v.Board):
			look.Draw(area, grid.Size, engine.NoCard, art.Marks{Shaded: grid.Shaded(slot)})
		case slot < len(v.Board) || b.t.Tactical() || b.cursor != nil:
			b.drawSpot(area, grid.Size, spot{false, slot})
		}
	}
}

func (b *board) drawSpot(c paint.Canvas, size art.Size, at spot) {
	app, card := b.t.app, b.picker.cardAt(at)
	marks := art.Marks{ // a packed hand is shaded, since it touches the board's third row
		Key:     b.keyOf(at),
		Picked:  slices.Contains(b.picker.picks, card),
		Pending: slices.Contains(b.picker.pending(), card),
		Hinted:  slices.Contains(b.t.View.Hint, card),
		Cursor:  b.cursor != nil && *b.cursor == at,
		Discard: b.picker.discarding && at.hand,
		Latest:  b.isNew(at),
		Shaded:  !at.hand && b.grid.Shaded(at.index) || at.hand && size.H == packedPicture,
	}
	if card != engine.NoCard {
		if b.picker.faceDown(card) {
			card = engine.NoCard
		}
		app.Look.Draw(c, size, card, marks)
		app.OnClick(c.Rect, func() { b.picker.point(at, time.Since(b.moved) < settling) })
	} else if app.Look.DrawGap(c, size); marks.Cursor {
		c.Put("> <", c.Selected)
	}
}

// isNew is true of the latest discard, and for a moment of a card that has
// replaced another, so that the eye knows where to look again.
func (b *board) isNew(at spot) bool {
	if b.t.Tactical() {
		return b.picker.cardAt(at) == b.t.View.Discarded
	}
	occupant := b.picker.occupants[at]
	return occupant.dealt && !at.hand && b.t.app.Within(2*settling, occupant.replaced)
}

// keyOf is the label of a spot, which is blank outside the bank that has the keys.
func (b *board) keyOf(at spot) string {
	layout, key := b.t.app.Settings.Keys(), ' '
	if column, row := b.layout().Place(at.index); at.hand && at.index < handSize {
		key = layout[settings.HandRow][at.index]
	} else if !at.hand && row/art.Rows == b.bank {
		key = layout[row%art.Rows][column]
	}
	return string(unicode.ToUpper(key))
}

// Key handles the card keys and the arrows, and reports whether ev was one.
func (b *board) Key(ev *tcell.EventKey) bool {
	row, column, ok := b.t.app.Settings.Keys().Find(ev.Rune())
	switch {
	case keys.Cursor.Matches(ev):
		b.moveCursor(keys.Name(ev))
	case ev.Key() != tcell.KeyRune || !ok:
		return false
	case row == settings.HandRow:
		b.picker.point(spot{true, column}, false)
	default:
		b.picker.point(spot{false, b.layout().Slot(column, b.bank*art.Rows+row)}, false)
	}
	return true
}

func (b *board) moveCursor(arrow string) {
	if b.cursor == nil {
		b.cursor = &spot{index: b.bank * art.Bank}
		return
	}
	rows, held := max(b.grid.Rows, 1), len(b.picker.hand())
	column, row := b.layout().Place(b.cursor.index)
	if b.cursor.hand {
		column, row = b.cursor.index, rows
	}
	switch arrow {
	case "Left":
		column--
	case "Right":
		column++
	case "Up":
		row--
	case "Down":
		row++
	}
	if row >= rows && held > 0 {
		b.cursor = &spot{true, max(0, min(column, held-1))}
		return
	}
	row = max(0, min(row, rows-1))
	b.cursor, b.bank = &spot{false, b.layout().Slot(max(0, min(column, b.grid.Columns-1)), row)}, row/art.Rows
}

// offers lists what can be done with the picks and the cursor.
func (b *board) offers() (offers []keys.Offer) {
	t, p := b.t, b.picker
	switch {
	case p.calling != "":
		call := func() { p.calling = ""; t.do(engine.Play(engine.DoCall)) }
		offers = append(offers, keys.Claim.DoesAs(keys.Call.Short, call))
	case p.full():
		offers = append(offers, keys.Offer{Binding: keys.Claim, Why: t.Why(engine.DoClaim), Run: p.claim})
	case b.cursor != nil:
		offers = append(offers, keys.Choose.DoesAs("pick", func() { p.point(*b.cursor, false) }))
	}
	if midway := p.discarding || p.calling != ""; !p.binding() && (midway || len(p.picks) > 0) {
		offers = append(offers,
			keys.Offer{Binding: keys.Back, As: "cancel", Run: p.clear, Quiet: !midway},
			keys.Offer{Binding: keys.Unpick, Run: p.clear, Quiet: midway})
	}
	return append(offers, b.bankOffers()...)
}

// bankOffers move the card keys from bank to bank, wrapping round.
func (b *board) bankOffers() []keys.Offer {
	n := b.banks()
	if n == 1 {
		return nil
	}
	turn := func(by int) func() { return func() { b.bank, b.cursor = (b.bank+by+n)%n, nil } }
	return []keys.Offer{keys.NextBank.Does(turn(1)), {Binding: keys.PrevBank, Run: turn(-1), Quiet: true}}
}
