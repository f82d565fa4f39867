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

// History is what a folder of transcripts says of their keeper. It is also the JSON form.
type History struct {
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
	Opponents []*opponent       `json:"opponents"`
	Kinds     []kind            `json:"kinds"`
	Slowest   string            `json:"slowest_kind"`
	Played    []Game            `json:"history"` // oldest first
	Skipped   []string          `json:"skipped"` // each file that was left out, with the reason

	latest map[string]string // the ID of each file's last game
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

func sumUp(games []Game) *History {
	h := &History{Version: reportVersion, Games: len(games), Modes: modes(games), Played: []Game{}}
	for _, g := range games {
		times := g.reactions()
		g.Ended, g.Sets, g.Fastest, g.Median = g.Ended.Truncate(time.Second), len(g.Finds), fastest(times), median(times)
		g.Opponents = []string{}
		for _, other := range g.Rivals {
			g.Opponents = append(g.Opponents, other.label())
		}
		h.Played, h.Sets, h.Wrong = append(h.Played, g), h.Sets+g.Sets, h.Wrong+g.Wrong
	}
	timedName := ""
	for _, m := range h.Modes {
		switch h.Wins += m.Wins; {
		case m.Median == 0:
		case h.Median == 0:
			h.Timed, h.Fastest, h.Median, timedName = m.ID, m.Fastest, m.Median, m.Name
		default:
			h.In = " in " + timedName
		}
	}
	h.rate()
	h.Bests, h.Kinds, h.Patterns = bests(h.Played), kinds(h.Charted()), patterns(games)
	h.Slowest = slowest(h.Kinds)
	return h
}

func fastest(times []time.Duration) Millis {
	if len(times) == 0 {
		return 0
	}
	return millisOf(slices.Min(times))
}

func median(times []time.Duration) Millis { return millisOf(pattern.Median(times)) }

func bests(games []Game) []best {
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
		if all[i].Tries++; all[i].Tries == 1 || g.Took < all[i].Time {
			all[i].Time, all[i].Ended = g.Took, g.Ended
		}
	}
	slices.SortFunc(all, func(a, b best) int { return cmp.Or(a.rank-b.rank, strings.Compare(a.Name, b.Name)) })
	return all
}

// kinds sorts sets two ways: by how many features differ, and by which do.
func kinds(games []Game) (all []kind) {
	add := func(name string, includes func(differs uint8) bool) {
		var times []time.Duration
		for _, g := range games {
			for _, f := range g.Finds {
				if f.Reaction > 0 && includes(f.Differs) {
					times = append(times, f.Reaction)
				}
			}
		}
		all = append(all, kind{name, len(times), median(times)})
	}
	for i, name := range []string{"1 feature differs", "2 features differ", "3 features differ", "all 4 differ"} {
		add(name, func(differs uint8) bool { return bits.OnesCount8(differs) == i+1 })
	}
	for feature := range engine.Border {
		add(feature.String()+"s differ", func(differs uint8) bool { return differs&(1<<feature) != 0 })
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
	at := slices.IndexFunc(h.Played, func(g Game) bool { return g.ID == h.latest[filepath.Base(transcript)] })
	if at < 0 || h.Played[at].Contest == "" {
		return ""
	}
	last := h.Played[at]
	old := bests(slices.DeleteFunc(slices.Clone(h.Played), func(g Game) bool {
		return g.Contest != last.Contest || g.ID == last.ID
	}))
	switch name := phrase.Midsentence(last.Contest); {
	case len(old) == 0:
		return fmt.Sprintf("Your first personal best (%s): %s.", name, last.Took)
	case last.Took < old[0].Time:
		return fmt.Sprintf("New personal best (%s): %s.", name, gain(last.Took, old[0].Time))
	}
	return ""
}
