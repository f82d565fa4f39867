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

const across = 4

// Tutorial is a shell.Page.
type Tutorial struct {
	app  *shell.App
	play func()

	step   int
	cards  []engine.Card
	picks  []engine.Card
	judged []engine.Card // the last three that were picked
	cursor int           // or -1 until an arrow is pressed
}

// New starts the first lesson. play is offered after the last.
func New(app *shell.App, play func()) *Tutorial {
	t := &Tutorial{app: app, play: play}
	t.begin(0)
	return t
}

func (t *Tutorial) begin(step int) {
	t.step, t.cards, t.judged, t.cursor = step, nil, nil, -1
	for text := range strings.FieldsSeq(lessons[step].cards) {
		card, _ := engine.ParseCard(text) // NoCard for "-"
		t.cards = append(t.cards, card)
	}
	t.picks = t.given()
}

func (t *Tutorial) given() []engine.Card { return slices.Clone(t.cards[:lessons[t.step].given]) }

func (t *Tutorial) solved() bool {
	return t.judged != nil && engine.IsSet(t.judged[0], t.judged[1], t.judged[2])
}

func (t *Tutorial) point(slot int) {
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

func (t *Tutorial) next() {
	if t.step+1 < len(lessons) {
		t.begin(t.step + 1)
		return
	}
	t.app.Close(t)
	t.app.Push(&shell.Menu{
		App: t.app, Title: "That is the whole game",
		Text: "Twelve cards lie on the table, and everyone looks at once. A set scores 1, and a wrong claim costs 1. " +
			"If you see none, " + keys.NoSet.Label + " asks for more cards and " + keys.Hint.Label + " for a hint.",
		Items: []shell.Item{{Name: "Play an easy bot", Run: t.play}, {Name: "Back to the home screen"}},
	})
}

func (t *Tutorial) offers() []keys.Offer {
	choose := keys.Offer{Binding: keys.Choose, As: "pick", Run: func() { t.point(t.cursor) }, Quiet: t.cursor < 0}
	if t.solved() {
		choose = keys.Offer{Binding: keys.Choose, As: "next", Run: t.next}
	}
	return []keys.Offer{choose, {Binding: keys.Back, As: "skip the lesson", Run: t.app.Pop}}
}

// Key picks as the game does.
func (t *Tutorial) Key(ev *tcell.EventKey) {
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
		keys.Dispatch(t.offers(), ev, nil)
	}
}

// Draw shows the lesson, the cards, and how the picks compare.
func (t *Tutorial) Draw(screen paint.Canvas) {
	const above, below = 4, 5
	size := t.app.Look.Fit(screen.W/across, (screen.H-above-below-1)/2)
	c := screen.Sub(0, 0, screen.W, screen.H-1).Middle(max(across*size.W, shell.MinWidth), above+2*size.H+below)
	text := c.Sub(1, 0, c.W-2, c.H)
	text.Print(0, 0, fmt.Sprintf("Learn Set: %d of %d", t.step+1, len(lessons)), c.Accent)
	text.Paragraph(1, lessons[t.step].text, c.Text)

	table := c.Sub(0, above, c.W, (len(t.cards)+across-1)/across*size.H)
	table.Fill(t.app.Look.Table())
	layout := t.app.Settings.Get().Keys()
	for slot, card := range t.cards {
		place := table.Sub(slot%across*size.W, slot/across*size.H, size.W, size.H)
		if card != engine.NoCard {
			key := string(unicode.ToUpper(layout.Board[slot/across][slot%across]))
			t.app.Look.Draw(place, size, card, art.Marks{Key: key, Picked: slices.Contains(t.picks, card), Cursor: slot == t.cursor})
			t.app.OnClick(place.Rect, func() { t.point(slot) })
		} else if slot == t.cursor {
			place.Print(0, 0, "> <", c.Selected)
		}
	}
	t.compare(text.Sub(0, above+table.H, text.W, below))
	t.app.Footer(screen.Row(screen.H-1), t.offers())
}

// compare lists the picks feature by feature, and once there are three, judges each.
func (t *Tutorial) compare(c paint.Canvas) {
	const column = 10
	cards := t.picks
	if t.judged != nil {
		cards = t.judged
	}
	for f := engine.Number; f <= engine.Shape; f++ {
		y, values := int(f), map[int]bool{}
		c.Print(0, y, f.String(), c.Dim)
		for i := range 3 {
			if i < len(cards) {
				values[cards[i].Value(f)] = true
				c.Print((i+1)*column, y, cards[i].Word(f), c.Text)
			} else {
				c.Print((i+1)*column, y, "?", c.Dim)
			}
		}
		switch {
		case len(cards) < 3:
		case len(values) == 1:
			c.Print(4*column, y, "all the same", c.Good)
		case len(values) == 3:
			c.Print(4*column, y, "all different", c.Good)
		default:
			c.Print(4*column, y, " two and one: not allowed ", c.Alarm)
		}
	}
	if t.solved() {
		c.Print(0, 4, "That is a set! Press "+keys.Choose.Label+" to go on.", c.Good)
	} else if t.judged != nil {
		c.Print(0, 4, "Not a set: "+engine.Why(t.judged)+". Try again.", c.Bad)
	}
}
