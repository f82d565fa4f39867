package play

import (
	"strings"

	"lanset/engine"
	"lanset/ui/internal/art"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
)

// drawResults shows a finished game: who won, the scores, how it went, and the sets that everyone missed.
func drawResults(t *client, c paint.Canvas, best string) {
	sum := t.Results()
	c = c.Middle(min(c.W-2, max(c.Column().W, c.W*3/4)), c.H)
	if t.Warning != "" {
		c.TakeEnd(1).Put(phrase.Capital(t.Warning), c.Warn)
	}
	big := c.H >= bigScreen
	c.Take(drawBanner(c, sum, best))
	if podium := t.Ranking(); big && len(podium) > 1 {
		podium = podium[:min(len(podium), 3)]
		drawBigScores(t, c.Middle(len(podium)*(bigScore+8), c.H), podium)
		c.Take(art.DigitRows + 1)
	}

	missed := min(1, len(sum.Missed)) * (1 + lastSetRows) // the least rows that they take
	ranking := gridLines(t, sum.Scores, c.H-missed-leastStory)
	c.Write(ranking...)
	c.Take(min(len(ranking)+1, c.H-missed-leastStory))
	if len(sum.Race) > 0 {
		story, width := c.Take(max(leastStory, min(c.H-missed, 9), (c.H-missed)*3/5)), max(c.W*9/20, 44)
		drawRace(story.Left(c.W-width-2), sum)
		drawFeats(t, story.After(c.W-width), sum.Feats, lastSetRows)
	}
	c.Take(drawMissed(t, c.Top(max(missed, c.H-4)), sum.Missed))
	drawLog(t, c)
}

// drawBanner names the winner, and returns the rows it took.
func drawBanner(c paint.Canvas, sum model.Results, best string) int {
	style, headline, pad := styleOf(c.Theme, sum.Tone), sum.Headline, min(1, c.H/bigScreen)
	frame := c.Top(4 + 2*pad)
	if len(sum.Winners) == 1 {
		marks, hue := strings.Repeat(" "+sum.Winners[0].Mark, 3), hueOf(c.Theme, sum.Winners[0])
		frame.Theme, style, headline = c.In(hue), hue.Reverse(true), marks[1:]+"  "+headline+" "+marks
	}
	box := frame.Dialog("", c.W, frame.H)
	box.Centre(pad, "  "+headline+"  ", style)
	box.Centre(pad+1, strings.Join(sum.Details, " · "), c.Dim)
	c.Centre(frame.H-1, phrase.If(best != "", " "+best+" "), c.Attention)
	c.Centre(frame.H, phrase.If(sum.Next != "", " "+sum.Next+" "), c.Selected)
	return frame.H + min(1, len(sum.Next))
}

func missedTitle(missed [][]engine.Card) string {
	return "Everyone missed " + phrase.Count(len(missed), "set")
}

// drawMissed pictures the sets that everyone missed, two abreast if they are
// many, and returns the rows it took. The log names them all.
func drawMissed(t *client, c paint.Canvas, missed [][]engine.Card) int {
	if len(missed) == 0 {
		return 0
	}
	const gap = 3
	title, each, across := missedTitle(missed), max(1, len(missed[0])), 1
	if len(missed) > 1 && t.app.Look.FitsRow(missed[0], (c.W-gap)/2, lastSetRows) {
		across = 2
	}
	down, look := (len(missed)+across-1)/across, t.app.Look
	size := look.FitRow(missed[0], min(widestCard*each, (c.W-(across-1)*gap)/across),
		min(c.H-1, max(lowestPicture, (c.H-1)/down)))
	if down = min(down, max(0, c.H-1)/size.H); len(missed) > down*across {
		title, missed = title+"; "+keys.Log.Label+" lists them all", missed[:down*across]
	}
	c.Heading(0, title)
	for i, set := range missed {
		look.DrawRow(c.Sub(i%across*(each*size.W+gap), 1+i/across*size.H, c.W, size.H), size, set)
	}
	return 1 + down*size.H
}
