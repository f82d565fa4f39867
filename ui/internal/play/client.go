package play

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/shell"
)

// fullName is the most cells that a name takes in a line of news.
const fullName = 16

// client is what the parts of the screen share: the table as last seen, its
// news, and the way to act on it.
type client struct {
	model.Table
	app     *shell.App
	session table.Session // nil in a replay
	feed    feed
	ended   bool // the session stopped by itself
	// intro introduces a mode that is new to the player, until they have read it
	// or played a game of it.
	intro *shell.Menu
}

// live reports whether this peer is at a table that can go on.
func (t *client) live() bool { return t.Ready && t.Failure() == nil && !t.ended }

// onBoard reports whether cards are in view and can be pointed at.
func (t *client) onBoard() bool { return t.live() && t.UnderWay() && t.View.Phase != engine.Paused }

// showsSets reports whether the cards of won sets may be drawn now.
func (t *client) showsSets() bool {
	return (t.KeepsSets() || t.session == nil) && t.View.Phase != engine.Paused
}

func (t *client) do(action engine.Action) {
	t.feed.dismiss()
	t.session.Do(table.Intent{Action: &action})
}

// offer binds a key to a verb that takes no argument.
func (t *client) offer(key *keys.Binding, verb engine.Verb) keys.Offer {
	return keys.Offer{Binding: key, Why: t.Why(verb), Run: func() { t.do(engine.Action{Verb: verb}) }}
}

// tick asks for a frame after d of the game clock, if that is running.
func (t *client) tick(d time.Duration) {
	if t.session != nil && t.live() && !t.Stuck() {
		t.app.WakeIn(d)
	}
}

// countdown words the time left, and asks for a frame when that next changes.
func (t *client) countdown(until, step time.Duration) string {
	left := max(0, until-t.Clock)
	if left > 0 {
		t.tick((left-1)%step + 1)
	}
	left = (left + step - 1).Truncate(step)
	if step < time.Second {
		return fmt.Sprintf("%.1f s", left.Seconds())
	}
	return fmt.Sprintf("%.0f s", left.Seconds())
}

// shortName fits a seat's name to a width. A bot keeps its number, since that is
// all that tells it from the others.
func shortName(seat engine.Seat, width int) string {
	if seat.Hosted && paint.Width(seat.Name) > width {
		return "bot" + strings.TrimFunc(seat.Name, func(r rune) bool { return !unicode.IsDigit(r) })
	}
	return paint.Fit(seat.Name, width)
}

// hues are the players' colours: for truecolor, 256 colours and 16.
var hues = [model.Hues][3]int{
	{0x6cc4ff, 75, 14}, {0xffb454, 215, 3}, {0xff8fc8, 212, 13}, {0xa6e86a, 149, 10},
	{0xc9a6ff, 183, 12}, {0x5fe3d8, 80, 6}, {0xf5e663, 227, 11}, {0xff8a7a, 209, 9},
}

// hueOf is the style of a player's name.
func hueOf(t *paint.Theme, p model.Player) tcell.Style {
	hue := hues[p.Hue]
	return t.Bold.Foreground(t.Pick(int32(hue[0]), hue[1], hue[2]))
}

// markOf is the sign that tells a player apart where colour does not.
func markOf(t *paint.Theme, p model.Player) string {
	if t.ASCII {
		return p.ASCIIMark
	}
	return p.Mark
}

// label is a player's mark and name, at most so wide, or "You".
func label(t *paint.Theme, p model.Player, width int) string {
	if p.You {
		return markOf(t, p) + " You"
	}
	return markOf(t, p) + " " + shortName(p.Seat, width)
}

func styleOf(t *paint.Theme, tone model.Tone) tcell.Style {
	return map[model.Tone]tcell.Style{
		model.Normal: t.Text, model.Quiet: t.Dim, model.Strong: t.Bold, model.Good: t.Good, model.Warn: t.Warn, model.Bad: t.Bad,
		model.Yours: t.Accent, // green would read as a card's colour
		model.Talk:  t.Accent.Bold(false),
	}[tone]
}

// place draws a primitive on a canvas.
func place(c paint.Canvas, p tview.Primitive) {
	if c.W > 0 && c.H > 0 {
		p.SetRect(c.X, c.Y, c.W, c.H)
		p.Draw(c.Screen)
	}
}

// lines is a widget that shows lines of markup, unwrapped.
func lines(markup ...string) *tview.TextView {
	return shell.NewText().SetWrap(false).SetText(strings.Join(markup, "\n"))
}

// framed is markup in a box with a border.
func framed(c paint.Canvas, title, markup string) *tview.TextView {
	text := shell.NewText().SetText(markup)
	text.SetBorder(true).SetBorderStyle(c.Dim).SetBorderPadding(0, 0, 1, 1)
	if title != "" {
		text.SetTitle(paint.Styled(" "+title+" ", c.Accent)).SetTitleAlign(tview.AlignLeft)
	}
	return text
}
