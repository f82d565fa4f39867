package play

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gdamore/tcell/v2"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
)

// outcome is what the screen adds to a finished game.
type outcome struct {
	at   time.Time
	best string
}

// sumUp looks for a personal best once the game's transcript is written.
func (s *Screen) sumUp(old table.Snapshot) {
	snap := s.snap
	if snap.View.Phase != engine.Over {
		s.outcome = outcome{}
		return
	}
	fresh := s.outcome.at.IsZero()
	if fresh {
		s.outcome.at = time.Now()
	}
	if snap.Saved != "" && (fresh || snap.Saved != old.Saved || snap.Link.Sealed != old.Link.Sealed) {
		at := s.outcome.at
		s.app.Go(func() {
			best := s.hooks.Best(snap.Saved)
			s.app.Post(func() {
				if s.outcome.at.Equal(at) {
					s.outcome.best = best
				}
			})
		})
	}
}

func (s *Screen) rematchOffer() keys.Offer {
	offer := s.offer(keys.Rematch, engine.DoRematch)
	vote := offer.Run
	offer.Run = func() {
		// An Enter that was meant for the last cards must not sweep the results away.
		if time.Since(s.outcome.at) >= settling {
			vote()
		}
	}
	return offer
}

func (s *Screen) headline(t *paint.Theme, result *engine.Result) (string, tcell.Style) {
	v := s.snap.View
	var names []string
	for _, seat := range result.Winners {
		names = append(names, s.seat(seat).Name)
	}
	won := slices.ContainsFunc(result.Winners, s.mine)
	switch {
	case v.Rules.Solo && result.Early:
		return "Game ended", t.Bold
	case v.Rules.Solo && (v.Rules.Sprint || v.Rules.Daily != ""):
		return "Finished in " + minutes(result.Took), t.Good
	case len(names) == 0 && v.Rules.Solo:
		return "Deck cleared, but with " + phrase.Count(s.seat(0).Penalties, "penalty") + " left", t.Bold
	case len(names) == 0:
		return "Nobody wins", t.Bold
	case len(names) > 1:
		return "A tie: " + phrase.And(names), map[bool]tcell.Style{true: t.Good, false: t.Bold}[won]
	case won:
		return "You win!", t.Good
	}
	return names[0] + " wins", t.Bold
}

// gameName is what the home screen calls a game.
func gameName(r engine.Rules) string {
	switch {
	case r.Daily != "":
		return "daily puzzle"
	case r.Sprint:
		return "sprint"
	case r.Solo && r.Mode == engine.Classic:
		return "solo"
	}
	return string(r.Mode)
}

// ranking lists the seats by score.
func (s *Screen) ranking() []int {
	var order []int
	for i, seat := range s.snap.View.Seats {
		if !gone(seat) {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(s.seat(b).Score, s.seat(a).Score) })
	return order
}

// scoreRow draws a seat's line of a score table, or the titles for NoSeat.
func (s *Screen) scoreRow(c paint.Canvas, i int) {
	cells := []string{"", "Player", "Score", "Fastest", "Median", "Wins", ""}
	name, figures := c.Dim, c.Dim
	result := s.snap.View.Result
	if seat := s.seat(i); i != engine.NoSeat {
		place := 1
		for _, other := range s.snap.View.Seats {
			if other.Score > seat.Score && !gone(other) {
				place++
			}
		}
		tags := s.tags(i, false)
		if name, figures = c.Bold, c.Text; s.mine(i) {
			name, tags = c.Accent, slices.Insert(tags, 0, "you")
		}
		cells = []string{strconv.Itoa(place), seat.Name, strconv.Itoa(seat.Score), "", "", strconv.Itoa(seat.Wins), strings.Join(tags, ", ")}
		if result != nil && i < min(len(result.Fastest), len(result.Median)) {
			cells[3], cells[4] = seconds(result.Fastest[i]), seconds(result.Median[i])
		}
	}
	c.Sub(0, 0, 2, 1).Right(0, cells[0], c.Dim)
	c.Print(4, 0, paint.Fit(cells[1], 20), name)
	x := 24
	for column, width := range []int{6, 9, 9, 6} {
		if timing := column == 1 || column == 2; !timing || result != nil {
			c.Sub(x, 0, width, 1).Right(0, cells[2+column], figures)
			x += width
		}
	}
	c.Print(x+2, 0, cells[6], c.Dim)
}

func (s *Screen) drawResults(c paint.Canvas) {
	v := s.snap.View
	result := cmp.Or(v.Result, &engine.Result{Early: true})
	c = c.Sub(0, max(0, c.H-30)/4, c.W, c.H)
	text, style := s.headline(c.Theme, result)
	box := c.Sub(0, 0, c.W, 4).Frame("")
	box.Centre(0, text, style)
	detail := fmt.Sprintf("Game %d · %s · %s", v.Game, gameName(v.Rules), minutes(result.Took))
	if result.Early {
		detail += " · ended early"
	}
	if v.Hinted {
		detail += " · hinted, so no record"
	}
	box.Centre(1, detail, c.Dim)
	y := 4
	if s.outcome.best != "" {
		c.Centre(y, " "+s.outcome.best+" ", c.Attention)
	}

	order := s.ranking()
	shown := order[:min(len(order), c.H-14)]
	if i := slices.IndexFunc(order, s.mine); i >= len(shown) {
		shown[len(shown)-1] = order[i]
	}
	y++
	for _, i := range slices.Insert(slices.Clone(shown), 0, engine.NoSeat) {
		s.scoreRow(c.Row(y), i)
		y++
	}
	if len(shown) < len(order) {
		c.Print(4, y, fmt.Sprintf("and %d more: %s shows everyone", len(order)-len(shown), keys.Players.Label), c.Dim)
	}
	y++

	switch {
	case s.snap.Warning != "":
		c.Print(0, c.H-1, paint.Capital(s.snap.Warning), c.Warn)
	case s.snap.Saved != "":
		c.Print(0, c.H-1, "Saved as "+paint.FitEnd(s.snap.Saved, c.W-9), c.Dim)
	}
	rest := c.Sub(0, y, c.W, c.H-y-1)
	y = s.drawMissed(rest.Sub(0, 0, rest.W, max(5, rest.H-3)), result.Missed)
	s.drawFeed(rest.Sub(0, y, rest.W, min(maxFeedRows, rest.H-y)))
}

func missedTitle(missed [][]engine.Card) string {
	return "Everyone missed " + phrase.Count(len(missed), "set")
}

// drawMissed pictures the sets that everyone missed, two abreast if they are
// many, and returns the rows it took. The log names them all.
func (s *Screen) drawMissed(c paint.Canvas, missed [][]engine.Card) int {
	if len(missed) == 0 {
		return 0
	}
	const gap, narrowest, widest = 3, 11, 20
	title, each, across := missedTitle(missed), max(1, len(missed[0])), 1
	if len(missed) > 1 && 2*each*narrowest+gap <= c.W {
		across = 2
	}
	down := (len(missed) + across - 1) / across
	size := s.app.Look.Fit(min(widest, (c.W-(across-1)*gap)/across/each), max(lowestPicture, (c.H-1)/down))
	if down = min(down, max(0, c.H-1)/size.H); len(missed) > down*across {
		title, missed = title+"; "+keys.Log.Label+" lists them all", missed[:down*across]
	}
	c.Heading(0, title)
	for i, set := range missed {
		s.drawCards(c.Sub(i%across*(each*size.W+gap), 1+i/across*size.H, c.W, size.H), size, set)
	}
	return 1 + down*size.H
}
