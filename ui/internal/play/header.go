package play

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"lanset/engine"
	"lanset/engine/game"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
)

// A chip is one seat in the header.
type chip struct {
	seat              int
	name, score, tags string
}

const (
	chipGap  = 2
	fullName = 16 // cells
)

func (c chip) width() int { return paint.Width(c.name+" "+c.score+c.tags) + chipGap }

// tags lists what is special about a seat, in full or as briefly as can be.
func (s *Screen) tags(i int, brief bool) []string {
	seat, own := s.seat(i), s.mine(i)
	var tags []string
	add := func(when bool, long, short string) {
		if when && brief {
			tags = append(tags, short)
		} else if when {
			tags = append(tags, long)
		}
	}
	v := s.snap.View
	add(seat.Bot != "" && !seat.Hosted, string(seat.Bot)+" bot", "bot") // a hosted bot's name says so
	add(seat.Status != game.Present, seat.Status.String(), seat.Status.String())
	add(underWay(v) && seat.Dead && seat.Status != game.Out, "out", "out")
	add(v.Rules.Mode == engine.Tactical && underWay(v) && !seat.Dead && !own, phrase.Count(len(seat.Hand), "card"), fmt.Sprintf("%dc", len(seat.Hand)))
	add(seat.Fines > 0, phrase.Count(seat.Fines, "fine"), fmt.Sprintf("%df", seat.Fines))
	add(seat.Penalties > 0, phrase.Count(seat.Penalties, "penalty"), phrase.Count(seat.Penalties, "penalty"))
	add(seat.Handicap > 0, "handicap "+seat.Handicap.String(), "+"+seat.Handicap.String())
	add(seat.Note != "", seat.Note, "lab")
	return tags
}

// shortName fits a seat's name to a width. A bot keeps its number, since that is
// all that tells it from the others.
func (s *Screen) shortName(i, width int) string {
	seat := s.seat(i)
	if _, number, _ := strings.Cut(seat.Name, "bot"); seat.Hosted && paint.Width(seat.Name) > width {
		return "bot" + strings.Trim(number, " ()")
	}
	return paint.Fit(seat.Name, width)
}

func (s *Screen) allChips(nameWidth int, brief bool) (chips []chip) {
	between := ", "
	if brief {
		between = " "
	}
	for i, seat := range s.snap.View.Seats {
		c := chip{seat: i, name: s.shortName(i, nameWidth), score: strconv.Itoa(seat.Score)}
		if s.mine(i) {
			c.name = "You"
		}
		if tags := s.tags(i, brief); len(tags) > 0 {
			c.tags = " (" + strings.Join(tags, between) + ")"
		}
		if !gone(seat) {
			chips = append(chips, c)
		}
	}
	return chips
}

// chips returns the fullest chips that fit, and the seats that had to be left out.
// Each line has its own width.
func (s *Screen) chips(lines []int) (chips []chip, hidden []int) {
	v := s.snap.View
	for i, nameWidth := range []int{fullName, 12, 8, 6} {
		if chips = s.allChips(nameWidth, i > 0); fits(chips, lines) {
			return chips, nil
		}
	}
	// Keep the player, whoever is on turn, and then the leaders.
	weight := func(c chip) int {
		if s.mine(c.seat) {
			return 1 << 21
		} else if v.Rules.Mode == engine.Tactical && c.seat == v.Turn {
			return 1 << 20
		}
		return v.Seats[c.seat].Score
	}
	slices.SortStableFunc(chips, func(a, b chip) int { return cmp.Compare(weight(b), weight(a)) })
	for len(chips) > 1 {
		chips, hidden = chips[:len(chips)-1], append(hidden, chips[len(chips)-1].seat)
		if fits(append(slices.Clip(chips), s.rest(hidden)), lines) {
			break
		}
	}
	return chips, hidden
}

// gone is true of a removed bot, and of a seat that was given up before it scored.
func gone(seat engine.Seat) bool {
	return seat.Removed || (seat.Status == game.Left || seat.Status == game.Out) && seat.Score == 0 && seat.Wins == 0
}

// rest sums up the hidden seats.
func (s *Screen) rest(hidden []int) chip {
	c := chip{seat: engine.NoSeat, name: fmt.Sprintf("+%d", len(hidden)), score: "more"}
	if away := len(slices.DeleteFunc(slices.Clone(hidden), func(i int) bool { return s.seat(i).Status != game.Away })); away > 0 {
		c.tags = fmt.Sprintf(" (%d away)", away)
	}
	return c
}

// flow places chips along lines, and reports whether they all fit.
func flow(chips []chip, lines []int, place func(c chip, x, y int)) bool {
	x, y := 0, 0
	for _, c := range chips {
		if x > 0 && x+c.width() > lines[y] {
			x, y = 0, y+1
		}
		if y == len(lines) {
			return false
		}
		place(c, x, y)
		x += c.width()
	}
	return x <= lines[y]
}

func fits(chips []chip, lines []int) bool { return flow(chips, lines, func(chip, int, int) {}) }

// crowded reports whether the scores need a second line. Where rows are scarce,
// they are shortened first.
func (s *Screen) crowded(width int, scarce bool) bool {
	return !fits(s.allChips(fullName, scarce), []int{width - paint.Width(s.facts())})
}

// facts is the right of the header.
func (s *Screen) facts() string {
	v := s.snap.View
	var facts []string
	if v.Rounds > 1 {
		facts = append(facts, fmt.Sprintf("round %d/%d", v.Round, v.Rounds))
	}
	if s.mine(v.Dealer) && len(v.Seats) > 1 {
		facts = append(facts, "you deal")
	} else if len(v.Seats) > 1 && v.Dealer != engine.NoSeat {
		facts = append(facts, s.shortName(v.Dealer, 8)+" deals")
	}
	if v.Rules.Daily == "" { // which is one board
		facts = append(facts, fmt.Sprintf("deck %d", v.Deck))
	}
	// Only a game against the clock shows one, since it must be redrawn each second.
	if (v.Rules.Sprint || v.Rules.Daily != "") && (v.Phase != engine.Dealing || s.anyCard()) {
		played := cmp.Or(v.PausedAt, s.snap.Clock) - v.Began
		facts = append(facts, minutes(played))
		if v.Phase != engine.Paused {
			s.tick(time.Second - played%time.Second)
		}
	}
	return strings.Join(facts, " · ")
}

// tick asks for a frame after d of the game clock.
func (s *Screen) tick(d time.Duration) {
	if !s.still && s.live() && len(s.snap.Link.Waiting) == 0 {
		s.app.WakeIn(d)
	}
}

func (s *Screen) drawHeader(c paint.Canvas) {
	lines := []int{c.Right(0, s.facts(), c.Text), c.W + chipGap}[:c.H]
	chips, hidden := s.chips(lines)
	if len(hidden) > 0 {
		chips = append(chips, s.rest(hidden))
	}
	s.app.OnClick(c.Rect, s.openPlayers)
	v := s.snap.View
	flow(chips, lines, func(chip chip, x, y int) {
		seat, name, score, tags := s.seat(chip.seat), c.Text, c.Bold, c.Dim
		switch {
		case chip.seat == engine.NoSeat || seat.Dead:
			name, score = c.Dim, c.Dim
		case seat.Status != game.Present || seat.Note != "":
			tags = c.Warn
		}
		if s.mine(chip.seat) {
			name = c.Accent
		}
		if v.Rules.Mode == engine.Tactical && !v.Startup && v.Turn == chip.seat && chip.seat != engine.NoSeat {
			name = name.Reverse(true)
		}
		line := c.Sub(0, y, lines[y], 1)
		x = line.Print(x, 0, chip.name, name) + 1
		line.Print(line.Print(x, 0, chip.score, score), 0, chip.tags, tags)
	})
}
