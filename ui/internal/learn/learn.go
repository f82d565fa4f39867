// Package learn teaches Set in a minute, by having the player pick cards.
package learn

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/gdamore/tcell/v2"

	"lanset/engine"
	"lanset/ui/internal/art"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/shell"
)

// A lesson lays its cards out in rows of four, as a board does.
type lesson struct {
	text  string
	cards string // "-" leaves a slot empty
	given int    // the first cards, which are picked already
}

var lessons = []lesson{
	{"Cards have four features: number, colour, shading and shape. These three differ only in number. " +
		"Pick all three: press their keys, or click them.", "1RFO 2RFO 3RFO", 0},
	{"In a set, each feature is all the same or all different. " +
		"The two cards at the top are picked. Which card under them completes the set?", "2RFD 2GFD - - 2GFO 2PSD 2PFD 3PFD", 2},
	{"Even all four features can be different. Two of one kind and one of another is never a set. " +
		"Which card completes this one?", "1GOS 2PSO - - 3RFS 3RFD 3GFD 2RFD", 2},
	{"Now on your own. One set is hidden among these eight cards: find it.", "1PSD 3GFO 2GSS 1ROO 2RSS 3POD 1GFD 2PSS", 0},
}

// The layout: cards in a row, and lines of text over and under them.
const across, above, below = 4, 4, 5

type tutorial struct {
	app  *shell.App
	play func()

	step   int
	cards  []engine.Card
	picks  []engine.Card
	judged []engine.Card // the last three that were picked
	cursor int           // or -1 until an arrow is pressed
}

// Show starts the first lesson. play is offered after the last.
func Show(app *shell.App, play func()) {
	t := &tutorial{app: app, play: play}
	t.begin(0)
	text, comparison := shell.NewText(), shell.NewText()
	table := app.Drawn(t.drawCards)
	rows := shell.Rows().AddItem(text, above, 0, false).AddItem(table, 0, 0, false).AddItem(comparison, below, 0, false)
	box := shell.Centre(rows, 0, 0)
	app.Show(&shell.View{Body: box, Key: t.key, Offers: t.offers, Refresh: func() {
		size := t.size()
		box.W, box.H = max(across*size.W, shell.MinWidth), above+2*size.H+below
		rows.ResizeItem(table, (len(t.cards)+across-1)/across*size.H, 0)
		text.SetText(paint.Styled(fmt.Sprintf("Learn Set: %d of %d\n", t.step+1, len(lessons)), app.Theme.Accent) +
			paint.Styled(lessons[t.step].text, app.Theme.Text))
		comparison.SetText(t.compare())
	}})
}

func (t *tutorial) begin(step int) {
	t.step, t.cards, t.judged, t.cursor = step, nil, nil, -1
	for text := range strings.FieldsSeq(lessons[step].cards) {
		card, _ := engine.ParseCard(text) // NoCard for "-"
		t.cards = append(t.cards, card)
	}
	t.picks = t.given()
}

func (t *tutorial) given() []engine.Card { return slices.Clone(t.cards[:lessons[t.step].given]) }

func (t *tutorial) solved() bool {
	return t.judged != nil && engine.IsSet(t.judged[0], t.judged[1], t.judged[2])
}

func (t *tutorial) point(slot int) {
	if t.solved() || slot < lessons[t.step].given || slot >= len(t.cards) || t.cards[slot] == engine.NoCard {
		return
	}
	t.judged = nil
	if i := slices.Index(t.picks, t.cards[slot]); i >= 0 {
		t.picks = slices.Delete(t.picks, i, i+1)
	} else if t.picks = append(t.picks, t.cards[slot]); len(t.picks) == 3 {
		if t.judged = t.picks; !t.solved() {
			t.picks = t.given()
		}
	}
}

func (t *tutorial) next() {
	if t.step+1 < len(lessons) {
		t.begin(t.step + 1)
		return
	}
	t.app.Pop()
	t.app.Ask(shell.Menu{
		Title: "That is the whole game",
		Text: "Twelve cards lie on the table, and everyone looks at once. A set scores 1, and a wrong claim costs 1. " +
			"If you see none, " + keys.NoSet.Label + " asks for more cards and " + keys.Hint.Label + " for a hint.",
		Items: []shell.Item{{Name: "Play an easy bot", Run: t.play}, {Name: "Back to the home screen"}},
	})
}

func (t *tutorial) offers() []keys.Offer {
	choose := keys.Offer{Binding: keys.Choose, As: "pick", Run: func() { t.point(t.cursor) }, Quiet: t.cursor < 0}
	if t.solved() {
		choose = keys.Offer{Binding: keys.Choose, As: "next", Run: t.next}
	}
	return []keys.Offer{choose, {Binding: keys.Back, As: "skip the lesson", Run: t.app.Pop}}
}

// key picks as the game does.
func (t *tutorial) key(ev *tcell.EventKey) bool {
	row, column, isCard := t.app.Settings.Get().Keys().Find(ev.Rune())
	switch {
	case ev.Key() == tcell.KeyRune && isCard && column < across:
		t.point(row*across + column)
	case keys.Cursor.Matches(ev) && t.cursor < 0:
		t.cursor = 0
	case keys.Cursor.Matches(ev):
		by := map[tcell.Key]int{tcell.KeyLeft: -1, tcell.KeyRight: 1, tcell.KeyUp: -across, tcell.KeyDown: across}[ev.Key()]
		t.cursor = max(0, min(t.cursor+by, len(t.cards)-1))
	default:
		return false
	}
	return true
}

func (t *tutorial) size() art.Size {
	w, h := t.app.Size()
	return t.app.Look.Fit((w-2)/across, (h-above-below-1)/2)
}

func (t *tutorial) drawCards(table paint.Canvas) {
	size := t.size()
	table.Fill(t.app.Look.Table())
	layout := t.app.Settings.Get().Keys()
	for slot, card := range t.cards {
		place := table.Sub(slot%across*size.W, slot/across*size.H, size.W, size.H)
		if card != engine.NoCard {
			key := string(unicode.ToUpper(layout.Board[slot/across][slot%across]))
			t.app.Look.Draw(place, size, engine.Face(card), art.Marks{Key: key, Picked: slices.Contains(t.picks, card), Cursor: slot == t.cursor})
			t.app.OnClick(place.Rect, func() { t.point(slot) })
		} else if slot == t.cursor {
			place.Print(0, 0, "> <", place.Selected)
		}
	}
}

// compare lists the picks feature by feature, and once there are three, judges each.
func (t *tutorial) compare() (markup string) {
	const column = 10
	theme, cards := &t.app.Theme, t.picks
	if t.judged != nil {
		cards = t.judged
	}
	for f := engine.Number; f <= engine.Shape; f++ {
		values := map[int]bool{}
		markup += paint.Styled(paint.Pad(f.String(), column), theme.Dim)
		for _, card := range cards {
			values[card.Value(f)] = true
			markup += paint.Styled(paint.Pad(card.Word(f), column), theme.Text)
		}
		switch {
		case len(cards) < 3:
			markup += paint.Styled(strings.Repeat(paint.Pad("?", column), 3-len(cards)), theme.Dim)
		case len(values) == 1:
			markup += paint.Styled("all the same", theme.Good)
		case len(values) == 3:
			markup += paint.Styled("all different", theme.Good)
		default:
			markup += paint.Styled(" two and one: not allowed ", theme.Alarm)
		}
		markup += "\n"
	}
	if t.solved() {
		markup += paint.Styled("That is a set! Press "+keys.Choose.Label+" to go on.", theme.Good)
	} else if t.judged != nil {
		markup += paint.Styled("Not a set: "+engine.Why(t.judged)+". Try again.", theme.Bad)
	}
	return markup
}
