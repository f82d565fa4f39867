package history

import (
	"cmp"
	"fmt"
	"math/bits"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"lanset/engine"
	"lanset/internal/pattern"
	"lanset/ui/internal/phrase"
)

const (
	// reportVersion is that of the JSON form.
	reportVersion = 1
	// minSample is how many sets of a kind it takes to call that kind slow.
	minSample = 5
)

// A Report is every figure that is shown. It is also the JSON form.
type Report struct {
	Version int `json:"version"`
	Games   int `json:"games"`
	Wins    int `json:"wins"`
	Sets    int `json:"sets"`
	Wrong   int `json:"wrong"`
	// Rating is startRating until RatedGames is above zero.
	Rating     int `json:"rating"`
	RatedGames int `json:"rated_games"`
	// Times in different ways to play cannot be compared. These, the chart and the
	// kinds are of Timed, the most played way that has any.
	Timed   string `json:"timed_way"`
	In      string `json:"-"` // such as " in Classic", if other ways have times too
	Fastest Millis `json:"fastest_set_ms"`
	Median  Millis `json:"median_set_ms"`

	Bests     []best            `json:"bests"`
	Modes     []Mode            `json:"modes"`
	Patterns  []pattern.Pattern `json:"patterns"`
	Opponents []opponent        `json:"opponents"`
	Kinds     []kind            `json:"kinds"`
	Slowest   string            `json:"slowest_kind"`
	History   []Row             `json:"history"`
	Skipped   []string          `json:"skipped"`
}

// Millis is a time in milliseconds, or 0 where there is none.
type Millis int64

func millisOf(d time.Duration) Millis {
	if d <= 0 {
		return 0
	}
	return Millis(max(1, d.Round(time.Millisecond).Milliseconds()))
}

func (m Millis) String() string {
	switch tenths := (m + 50) / 100; {
	case m == 0:
		return "-"
	case m < 995:
		return fmt.Sprintf("%.2f s", float64(m)/1000)
	case tenths < 600:
		return fmt.Sprintf("%d.%d s", tenths/10, tenths%10)
	default:
		return fmt.Sprintf("%d:%02d.%d", tenths/600, tenths/10%60, tenths%10)
	}
}

// A best is the shortest time in one contest.
type best struct {
	Name  string    `json:"name"`
	Time  Millis    `json:"time_ms"`
	Ended time.Time `json:"ended"`
	Tries int       `json:"tries"`

	rank int // the lowest are listed first
}

// A kind is a class of sets, with how long the keeper takes to see one.
type kind struct {
	Name   string `json:"name"`
	Sets   int    `json:"sets"`
	Median Millis `json:"median_ms"`
}

// A Row is one game.
type Row struct {
	Ended     time.Time   `json:"ended"`
	Table     string      `json:"table"`
	Mode      engine.Mode `json:"mode"`
	Way       string      `json:"way"`
	Rules     string      `json:"rules"`
	Daily     string      `json:"daily"`
	Won       bool        `json:"won"`
	Score     int         `json:"score"`
	Sets      int         `json:"sets"`
	Wrong     int         `json:"wrong"`
	Took      Millis      `json:"took_ms"`
	Fastest   Millis      `json:"fastest_set_ms"`
	Median    Millis      `json:"median_set_ms"`
	Aided     bool        `json:"aided"`
	Short     bool        `json:"short"`
	Rating    int         `json:"rating"`
	Opponents []string    `json:"opponents"`

	Title  string `json:"-"` // what a list calls the game
	File   string `json:"-"` // its transcript
	Number int    `json:"-"` // which game of that it is
}

func sumUp(games []played) Report {
	r := Report{Version: reportVersion, Games: len(games), Bests: bests(games), Modes: modes(games), History: []Row{}}
	ladder := newLadder()
	for _, g := range games {
		ladder.play(g)
		times := g.reactions()
		line := Row{
			Ended: g.Ended.Truncate(time.Second), Table: g.Table, Mode: g.Mode, Rules: g.Rules, Daily: g.Daily,
			Won: g.Won, Score: g.Score, Sets: len(g.Finds), Wrong: g.Wrong, Took: millisOf(g.Took),
			Fastest: fastest(times), Median: median(times), Aided: g.Aided, Short: g.Short, Rating: ladder.rating(),
			Opponents: []string{}, Title: g.Title, Way: g.Way, File: g.file, Number: g.Number,
		}
		for _, other := range g.Rivals {
			line.Opponents = append(line.Opponents, other.label())
		}
		r.History = append(r.History, line)
		r.Sets, r.Wrong = r.Sets+line.Sets, r.Wrong+line.Wrong
		if g.Won {
			r.Wins++
		}
	}
	timed := slices.DeleteFunc(slices.Clone(r.Modes), func(m Mode) bool { return m.Median == 0 })
	if len(timed) > 0 {
		r.Timed, r.Fastest, r.Median = timed[0].ID, timed[0].Fastest, timed[0].Median
	}
	if len(timed) > 1 {
		r.In = " in " + timed[0].Name
	}
	r.Kinds = kinds(slices.DeleteFunc(slices.Clone(games), func(g played) bool { return g.Way != r.Timed }))
	r.Rating, r.RatedGames, r.Opponents = ladder.rating(), ladder.games, ladder.opponents()
	r.Slowest, r.Patterns = slowest(r.Kinds), patterns(games)
	return r
}

func fastest(times []time.Duration) Millis {
	if len(times) == 0 {
		return 0
	}
	return millisOf(slices.Min(times))
}

func median(times []time.Duration) Millis { return millisOf(pattern.Median(times)) }

func bests(games []played) []best {
	all := []best{}
	for _, g := range games {
		if g.Contest == "" {
			continue
		}
		i := slices.IndexFunc(all, func(b best) bool { return b.Name == g.Contest })
		if i < 0 {
			i, all = len(all), append(all, best{Name: g.Contest, rank: 1})
		}
		if g.Sprint || g.Daily != "" { // these are what people come to beat
			all[i].rank = 0
		}
		if all[i].Tries++; all[i].Tries == 1 || millisOf(g.Took) < all[i].Time {
			all[i].Time, all[i].Ended = millisOf(g.Took), g.Ended.Truncate(time.Second)
		}
	}
	slices.SortFunc(all, func(a, b best) int { return cmp.Or(a.rank-b.rank, strings.Compare(a.Name, b.Name)) })
	return all
}

// kinds sorts sets two ways: by how many features differ, and by which do.
func kinds(games []played) []kind {
	var byCount, byFeature [4][]time.Duration
	for _, g := range games {
		for _, f := range g.Finds {
			if g.Aided || f.Reaction <= 0 || f.Differs == 0 || f.Differs >= 1<<len(byFeature) {
				continue
			}
			n := bits.OnesCount8(f.Differs) - 1
			byCount[n] = append(byCount[n], f.Reaction)
			for feature := range byFeature {
				if f.Differs&(1<<feature) != 0 {
					byFeature[feature] = append(byFeature[feature], f.Reaction)
				}
			}
		}
	}
	var all []kind
	for i, name := range []string{"1 feature differs", "2 features differ", "3 features differ", "all 4 differ"} {
		all = append(all, kind{name, len(byCount[i]), median(byCount[i])})
	}
	for feature, times := range byFeature {
		all = append(all, kind{engine.Feature(feature).String() + "s differ", len(times), median(times)})
	}
	return all
}

// slowest names a kind only if it takes a tenth longer than the quickest.
func slowest(kinds []kind) string {
	kinds = slices.DeleteFunc(slices.Clone(kinds), func(k kind) bool { return k.Sets < minSample })
	slices.SortStableFunc(kinds, func(a, b kind) int { return cmp.Compare(b.Median, a.Median) })
	if len(kinds) == 0 || 10*kinds[0].Median < 11*kinds[len(kinds)-1].Median {
		return ""
	}
	return kinds[0].Name
}

// gain words an improvement, also one too small for the rounded times to show.
func gain(took, old Millis) string {
	if took.String() == old.String() {
		return fmt.Sprintf("%s, quicker by %d ms", took, old-took)
	}
	return fmt.Sprintf("%s, down from %s", took, old)
}

// NewBest returns a sentence if the last game in a transcript, as named by
// Snapshot.Saved, is a personal best, and otherwise "".
func (h *History) NewBest(transcript string) string {
	at := slices.IndexFunc(h.games, func(g played) bool { return g.ID == h.latest[filepath.Base(transcript)] })
	if at < 0 || h.games[at].Contest == "" {
		return ""
	}
	last := h.games[at]
	rivals := slices.DeleteFunc(slices.Clone(h.games), func(g played) bool {
		return g.Contest != last.Contest || g.ID == last.ID
	})
	name, took := phrase.Midsentence(last.Contest), millisOf(last.Took)
	if len(rivals) == 0 {
		return fmt.Sprintf("Your first personal best (%s): %s.", name, took)
	}
	if old := bests(rivals)[0].Time; took < old {
		return fmt.Sprintf("New personal best (%s): %s.", name, gain(took, old))
	}
	return ""
}
