package play

import (
	"fmt"
	"time"

	"github.com/gdamore/tcell/v2"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

// fullName is the most cells that a name takes in a line of news.
const fullName = 16

// client is what the parts of the screen share: the table as last seen, its
// news, and the way to act on it.
type client struct {
	model.Table
	app       *shell.App
	session   table.Session // nil in a replay and in a lesson
	feed      feed
	invitedAt time.Time // when this machine began to serve guests
	ended     bool      // the session stopped by itself
}

// live reports whether this peer is at a table that can go on.
func (t *client) live() bool { return t.Ready && t.Failure() == nil && !t.ended }

// onBoard reports whether cards are in view and can be pointed at.
func (t *client) onBoard() bool {
	return t.live() && (t.View.Phase == engine.Playing || t.View.Phase == engine.Dealing)
}

// showsSets reports whether the cards of won sets may be drawn now.
func (t *client) showsSets() bool {
	return (t.KeepsSets() || t.session == nil) && t.View.Phase != engine.Paused
}

func (t *client) do(action engine.Action) {
	t.feed.dismiss()
	t.session.Do(t.Intent(action))
}

// tick asks for a frame after d of the game clock, if that is running.
func (t *client) tick(d time.Duration) {
	if t.session != nil && t.live() && !t.Stuck() {
		t.app.WakeIn(d)
	}
}

// countdown is the time left, rounded up to a step. It asks for a frame when that next changes.
func (t *client) countdown(until, step time.Duration) time.Duration {
	left := max(0, until-t.Clock)
	if left > 0 {
		t.tick((left-1)%step + 1)
	}
	return (left + step - 1).Truncate(step)
}

// badge words the start of a notice, with its countdown.
func (t *client) badge(n model.Notice, step time.Duration) string {
	left := t.countdown(n.Until, step).Seconds()
	return n.Badge + phrase.If(left > 0, fmt.Sprintf(phrase.Either(step < time.Second, " %.1f s", " %.0f s"), left))
}

// seen presents a snapshot in the screen's voice.
func seen(snap table.Snapshot) model.Table {
	return model.Table{Snapshot: snap, Voice: model.Voice{How: press, NameWidth: fullName}}
}

// hues are the players' colours: for truecolor, 256 colours and 16.
var hues = [model.Hues][3]int{
	{0x6cc4ff, 75, 14}, {0xffb454, 215, 3}, {0xff8fc8, 212, 13}, {0xa6e86a, 149, 10},
	{0xc9a6ff, 183, 12}, {0x5fe3d8, 80, 6}, {0xf5e663, 227, 11}, {0xff8a7a, 209, 9},
}

// hueOf is the style of a player's name.
func hueOf(t *paint.Theme, p model.Player) tcell.Style {
	hue := hues[p.Hue]
	return t.Bold.Foreground(t.Pick(hue[0], hue[1], hue[2]))
}

// label is a player's mark and name, at most so wide, or "You".
func (t *client) label(p model.Player, width int) string {
	return p.Mark + " " + phrase.Either(p.You, "You", t.Short(p.Name, max(1, width)))
}

func styleOf(t *paint.Theme, tone model.Tone) tcell.Style {
	return map[model.Tone]tcell.Style{
		model.Normal: t.Text, model.Quiet: t.Dim, model.Strong: t.Bold,
		model.Good: t.Good, model.Warn: t.Warn, model.Bad: t.Bad,
		model.Yours: t.Accent, // green would read as a card's colour
		model.Talk:  t.Accent.Bold(false),
	}[tone]
}
