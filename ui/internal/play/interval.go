package play

import (
	"fmt"
	"strings"
	"time"

	"github.com/rivo/tview"

	"lanset/engine"
	"lanset/ui/internal/art"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
)

// drawInterval explains a board that has no cards to show.
func drawInterval(t *client, c paint.Canvas, anyCard bool) {
	const width = 48
	title, text := "Dealing", paint.Styled("Shuffling…", c.Text)
	_, dealAt := t.Countdown()
	switch phase, link := t.View.Phase, t.Link; {
	case phase == engine.Paused && !t.Stuck():
		title, text = "Paused", paint.Styled("The cards are hidden. "+keys.Pause.Label+" votes to go on.", c.Text)
	case phase != engine.Dealing || anyCard:
		return
	case dealAt > t.Clock:
		drawCountdown(t, c)
		return
	case link.DealTotal > 0:
		done := max(0, min(width, width*link.DealDone/link.DealTotal))
		text = paint.Styled(fmt.Sprintf("%s: %d of %d", phrase.Capital(link.DealStage), link.DealDone, link.DealTotal), c.Text) +
			"\n" + paint.Styled(strings.Repeat("█", done)+strings.Repeat("░", width-done), c.Accent)
	}
	place(c.Middle(width+4, 5+strings.Count(text, "\n")), framed(c, title, "\n"+text).SetTextAlign(tview.AlignCenter))
}

// drawCountdown counts the seconds to a round's first cards, over the mode's
// rule, or between rounds the standings.
func drawCountdown(t *client, c paint.Canvas) {
	const width, above = 52, art.DigitRows + 2
	title, until := t.Countdown()
	var below []string
	if t.BetweenRounds() {
		below = standings(t, c.Theme, c.H-above-2)
	} else {
		for _, line := range paint.Wrap(t.View.Rules.Way().Line, width) {
			below = append(below, paint.Styled(line, c.Text))
		}
	}
	box := c.Middle(width+4, above+len(below)+2)
	place(box, framed(c, title, strings.Repeat("\n", above)+strings.Join(below, "\n")).SetTextAlign(tview.AlignCenter))
	left := until - t.Clock
	t.tick((left-1)%time.Second + 1)
	seconds := int((left + time.Second - 1) / time.Second)
	art.DrawNumber(box.Sub((box.W-art.NumberWidth(seconds)+1)/2, 2, box.W, art.DigitRows), seconds, c.Warn)
}

// standings is the scores so far, with each player's last round, in at most so many lines.
func standings(t *client, theme *paint.Theme, most int) []string {
	markup := []string{paint.Styled(fmt.Sprintf("%-24s%6s%12s", "Standings", "Score", "Last round"), theme.Dim)}
	for _, p := range leaders(t.Ranking(), most-1) {
		markup = append(markup, paint.Styled(fmt.Sprintf("%2d  ", p.Place), theme.Dim)+
			paint.Styled(paint.Pad(label(theme, p, fullName), 20), hueOf(theme, p))+
			paint.Styled(fmt.Sprintf("%6d", p.Score), theme.Bold)+paint.Styled(fmt.Sprintf("%+12d", p.LastRound), theme.Text))
	}
	return markup
}
