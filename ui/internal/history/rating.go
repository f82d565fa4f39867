package history

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"lanset/engine"
)

const (
	startRating = 1200
	// ratingStep is Elo's K: the most that one game can move a rating.
	ratingStep = 32
)

// botRatings never move, since a bot never learns. They anchor the scale.
var botRatings = map[engine.Level]float64{engine.Easy: 900, engine.Normal: 1200, engine.Hard: 1600,
	engine.Instant: 2800}

// An opponent is a person, known by name, or all the bots of one level.
type opponent struct {
	Name   string `json:"name"`
	Bot    bool   `json:"bot"`
	Rating int    `json:"rating"`
	// Won, Drawn and Lost compare the keeper's score with theirs.
	Won   int `json:"won"`
	Drawn int `json:"drawn"`
	Lost  int `json:"lost"`

	exact float64
}

func (r rival) label() string {
	if r.Bot != "" {
		return string(r.Bot) + " bot"
	}
	return r.Name
}

// rate gives the keeper an Elo rating after each game. A game of several counts as a match
// between the keeper and each of the others.
func (h *History) rate() {
	mine := float64(startRating)
	met := map[rival]*opponent{} // by level, or by name in lower case
	h.Rating, h.Opponents = startRating, []*opponent{}
	for i, g := range h.Played {
		if !g.Aided && !g.Short && !g.Teams && len(g.Rivals) > 0 {
			h.RatedGames++
			before := mine
			for _, r := range g.Rivals {
				key := rival{Name: strings.ToLower(r.label()), Bot: r.Bot}
				if met[key] == nil {
					met[key] = &opponent{Bot: r.Bot != "", exact: cmp.Or(botRatings[r.Bot], startRating)}
					h.Opponents = append(h.Opponents, met[key])
				}
				met[key].Name = r.label()
				mine += met[key].play(before, g.Score-r.Score, len(g.Rivals))
			}
			h.Rating = int(math.Round(mine))
		}
		h.Played[i].Rating = h.Rating
	}
	slices.SortFunc(h.Opponents, func(a, b *opponent) int { // the most often met first
		return cmp.Or(b.Won+b.Drawn+b.Lost-a.Won-a.Drawn-a.Lost, strings.Compare(a.Name, b.Name), b.Rating-a.Rating)
	})
}

// play counts one of a game's matches, and returns what the keeper's rating gains.
func (o *opponent) play(rating float64, lead, matches int) float64 {
	outcome := 0.5
	switch {
	case lead > 0:
		outcome = 1
		o.Won++
	case lead < 0:
		outcome = 0
		o.Lost++
	default:
		o.Drawn++
	}
	expected := 1 / (1 + math.Pow(10, (o.exact-rating)/400))
	gain := ratingStep * (outcome - expected) / float64(matches)
	if !o.Bot {
		o.exact -= gain
	}
	o.Rating = int(math.Round(o.exact))
	return gain
}
