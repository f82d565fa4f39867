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

// A ladder is an Elo rating in which a game of several counts as a match
// between the keeper and each of the others.
type ladder struct {
	mine   float64
	games  int
	others map[rival]*opponent // by level, or by name in lower case
}

func newLadder() *ladder { return &ladder{mine: startRating, others: map[rival]*opponent{}} }

func (l *ladder) rating() int { return int(math.Round(l.mine)) }

func (l *ladder) play(g Game) {
	if g.Aided || g.Short || g.Teams || len(g.Rivals) == 0 {
		return
	}
	l.games++
	before := l.mine
	for _, r := range g.Rivals {
		other := l.meet(r)
		outcome := 0.5
		switch {
		case g.Score > r.Score:
			outcome = 1
			other.Won++
		case g.Score < r.Score:
			outcome = 0
			other.Lost++
		default:
			other.Drawn++
		}
		expected := 1 / (1 + math.Pow(10, (other.exact-before)/400))
		gain := ratingStep * (outcome - expected) / float64(len(g.Rivals))
		if l.mine += gain; !other.Bot {
			other.exact -= gain
		}
	}
}

func (l *ladder) meet(r rival) *opponent {
	key, rating := rival{Name: strings.ToLower(r.Name)}, float64(startRating)
	if r.Bot != "" {
		key, rating = rival{Bot: r.Bot}, cmp.Or(botRatings[r.Bot], rating)
	}
	if l.others[key] == nil {
		l.others[key] = &opponent{Bot: r.Bot != "", exact: rating}
	}
	l.others[key].Name = r.label()
	return l.others[key]
}

// opponents lists the most often met first.
func (l *ladder) opponents() []opponent {
	all := []opponent{}
	for _, o := range l.others {
		o.Rating = int(math.Round(o.exact))
		all = append(all, *o)
	}
	slices.SortFunc(all, func(a, b opponent) int {
		return cmp.Or(b.Won+b.Drawn+b.Lost-a.Won-a.Drawn-a.Lost, strings.Compare(a.Name, b.Name), b.Rating-a.Rating)
	})
	return all
}
