package play

import (
	"time"

	"github.com/gdamore/tcell/v2"

	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/typeset"
)

// maxLog bounds the entries that the log keeps: some ten games' worth.
const maxLog = 1000

// feed is what has happened: the log, and for the status line the latest of each urgency.
type feed struct {
	cursor model.Cursor
	log    []model.Line
	// won is the latest set of this round, and wonAt when the news of it came.
	won    model.Line
	wonAt  time.Time
	latest [model.Urgencies]struct {
		model.Line
		since time.Time
	}
}

// read takes in a table's fresh news, and reports whether any of it answers
// something that the player sent. What came before the first seat is only logged.
func (f *feed) read(old, t model.Table) (answered bool) {
	news, refusals := f.cursor.Read(t)
	for _, n := range news {
		line := t.Line(n)
		f.log = append(f.log, line)
		if line.Won && len(line.Cards) > 0 {
			f.won, f.wonAt = line, time.Now()
		}
		if line.Mine {
			answered = true
			f.dismiss()
		}
		if old.Ready {
			f.announce(line)
		}
	}
	for _, why := range refusals {
		f.refuse(why)
	}
	if t.Warning != old.Warning && t.Warning != "" {
		f.log = append(f.log, model.Line{Text: phrase.Capital(t.Warning), Tone: model.Warn, At: t.Clock})
	}
	f.log = f.log[max(0, len(f.log)-maxLog):]
	return answered || len(refusals) > 0
}

func (f *feed) announce(line model.Line) {
	f.latest[line.Urgency].Line, f.latest[line.Urgency].since = line, time.Now()
}

// refuse tells the player why something came to nothing.
func (f *feed) refuse(why string) { f.announce(model.Refusal(why)) }

// dismiss drops the last thing said to the player alone, who has moved on.
func (f *feed) dismiss() { f.latest[model.ForYou].since = time.Time{} }

// flash returns the most pressing fresh news of at least some urgency. Its Text is empty if there is none.
func flash(t *client, least model.Urgency) model.Line {
	for u := model.Urgencies - 1; u >= least; u-- {
		if t.app.Within(u.Lasts(), t.feed.latest[u].since) {
			return t.feed.latest[u].Line
		}
	}
	return model.Line{}
}

// headline fits news to one line. A won set's cards are named if they fit, even
// at the cost of its time, which the log keeps.
func headline(t *client, line model.Line, width int) string {
	look, style := t.app.Look, lineStyle(t, line)
	room := width - typeset.Width(line.Text) - look.NamesWidth(line.Cards)
	switch {
	case !line.Won || len(line.Cards) == 0 || room < 0 || t.View.Phase == engine.Paused:
		return paint.Styled(typeset.Fit(line.String(), width), style)
	case room < len(line.After):
		line.After = ""
	}
	return paint.Styled(line.Text, style) + look.Inline(line.Cards, width) +
		paint.Styled(line.After, style)
}

// lineStyle gives a player's sets and chat their colour.
func lineStyle(t *client, line model.Line) tcell.Style {
	if line.Won || line.Tone == model.Talk {
		return hueOf(&t.app.Theme, t.Player(line.Seat)).Bold(line.Won)
	}
	return styleOf(&t.app.Theme, line.Tone)
}
