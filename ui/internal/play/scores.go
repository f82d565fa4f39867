package play

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gdamore/tcell/v2"

	"lanset/engine"
	seats "lanset/engine/game"
	"lanset/ui/internal/art"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
	"lanset/ui/internal/typeset"
)

// A chip is one player among the scores.
type chip struct {
	model.Player
	name, score, tags string
}

const (
	chipGap = 2
	// A screen of bigScreen rows has scores in big digits, if each can have
	// bigScore columns, and the facts factsWidth.
	bigScreen, bigScore, factsWidth = 36, 19, 16
)

func (c chip) width() int { return typeset.Width(c.name+" "+c.score+c.tags) + chipGap }

// scoreRows is how many lines the scores take of a game's area. Where rows are
// scarce, the scores are shortened before they get a second.
func (g *game) scoreRows(c paint.Canvas) int {
	t := g.t
	if len(t.Players())*bigScore <= c.W-2-factsWidth && c.H >= bigScreen {
		return art.DigitRows + 1
	}
	room := c.W - 2 - typeset.Width(strings.Join(factsOf(t), " · "))
	g.twoLines = g.twoLines || !fits(everyone(t, fullName, c.H < 28), []int{room})
	if g.twoLines && (t.Tactical() || c.H > shell.MinHeight-2) {
		return 2
	}
	return 1
}

func everyone(t *client, nameWidth int, brief bool) (chips []chip) {
	for _, p := range t.Players() {
		tags := phrase.Either(brief, strings.Join(p.Brief, " "), strings.Join(p.Tags, ", "))
		chips = append(chips, chip{p, t.label(p, nameWidth), strconv.Itoa(p.Score), phrase.If(tags != "", " ("+tags+")")})
	}
	return chips
}

// fitChips returns the fullest chips that fit lines of some widths. Failing that it
// keeps the player, whoever is on turn and the leaders, and counts the rest.
func fitChips(t *client, widths []int) (chips []chip) {
	for i, nameWidth := range []int{fullName, 12, 8, 6} {
		if chips = everyone(t, nameWidth, i > 0); fits(chips, widths) {
			return chips
		}
	}
	weight := func(c chip) int {
		if c.You {
			return math.MaxInt
		} else if t.OnTurn(c.Index) {
			return math.MaxInt - 1
		}
		return c.Score
	}
	slices.SortStableFunc(chips, func(a, b chip) int { return cmp.Compare(weight(b), weight(a)) })
	for keep, away := len(chips)-1, 0; keep > 0; keep-- {
		rest := chip{Player: model.Player{Index: engine.NoSeat}, name: fmt.Sprintf("+%d", len(chips)-keep), score: "more"}
		if chips[keep].Status == seats.Away {
			away++
		}
		if away > 0 {
			rest.tags = fmt.Sprintf(" (%d away)", away)
		}
		if kept := append(chips[:keep:keep], rest); keep == 1 || fits(kept, widths) {
			return kept
		}
	}
	return chips
}

// flow places chips along lines, and reports whether they all fit.
func flow(chips []chip, widths []int, put func(c chip, x, y int)) bool {
	x, y := 0, 0
	for _, c := range chips {
		if x > 0 && x+c.width() > widths[y] {
			x, y = 0, y+1
		}
		if y == len(widths) {
			return false
		}
		put(c, x, y)
		x += c.width()
	}
	return x <= widths[y]
}

func fits(chips []chip, widths []int) bool { return flow(chips, widths, func(chip, int, int) {}) }

// factsOf is the round, the dealer, the deck and any clock.
func factsOf(t *client) []string {
	facts := t.Facts()
	if facts.Clock != "" && t.View.Phase != engine.Paused {
		t.tick(facts.Tick)
	}
	return phrase.List(append(facts.Words, facts.Clock)...)
}

func scoreStyles(t *client, theme *paint.Theme, p model.Player) (name, score, tags tcell.Style) {
	name, score, tags = hueOf(theme, p), theme.Bold, theme.Dim
	switch {
	case p.Index == engine.NoSeat || p.Dead:
		name, score = theme.Dim, theme.Dim
	case p.Status != seats.Present || p.Note != "":
		tags = theme.Warn
	}
	return name.Reverse(t.OnTurn(p.Index)), score, tags
}

func drawScores(t *client, c paint.Canvas) {
	t.app.OnClick(c.Rect, func() { openPlayers(t) })
	if c.H > 2 {
		facts := factsOf(t)
		for y, fact := range facts {
			c.Right(y+min(1, c.H-len(facts)), fact, c.Text)
		}
		drawBigScores(t, c.Sub(0, 1, c.W-factsWidth, c.H), t.Players())
		return
	}
	widths := []int{c.Right(0, strings.Join(factsOf(t), " · "), c.Text), c.W + chipGap}[:c.H]
	flow(fitChips(t, widths), widths, func(chip chip, x, y int) {
		name, score, tags := scoreStyles(t, c.Theme, chip.Player)
		c.Sub(x, y, widths[y]-x, 1).Put(chip.name, name).After(1).Put(chip.score, score).Put(chip.tags, tags)
	})
}

// drawBigScores gives each score big digits, with the name and the tags beside them.
func drawBigScores(t *client, c paint.Canvas, players []model.Player) {
	width := min(2*bigScore, c.W/max(1, len(players)))
	for i, p := range players {
		name, _, tags := scoreStyles(t, c.Theme, p)
		area := c.Sub(i*width, 0, width-1, art.DigitRows)
		art.DrawNumber(area, p.Score, name.Reverse(false))
		area = area.After(art.NumberWidth(p.Score))
		area.Put(t.label(p, area.W-2), name)
		area.Below(1).Say(strings.Join(p.Tags, ", "), tags)
	}
}
