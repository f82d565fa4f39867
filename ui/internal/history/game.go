package history

import (
	"fmt"
	"slices"
	"time"

	"lanset/engine"
	"lanset/engine/seats"
	"lanset/internal/evening"
	"lanset/internal/pattern"
	"lanset/ui/internal/phrase"
)

// Game is one finished game, from the keeper's side. The cache stores it.
type Game struct {
	Ended time.Time   `json:"ended"`
	Table string      `json:"table"`
	Mode  engine.Mode `json:"mode"`
	Way   string      `json:"way"`
	Rules string      `json:"rules"`
	Daily string      `json:"daily"`
	Won   bool        `json:"won"`
	Score int         `json:"score"`
	Wrong int         `json:"wrong"`
	Took  Millis      `json:"took_ms"`
	Aided bool        `json:"aided"` // hinted, practice, in a gentle seat, or a daily puzzle that had been seen before
	Short bool        `json:"short"` // ended before half of it was played, so neither won nor rated

	// These follow from the rest, and from the games before.
	Sets      int      `json:"sets"`
	Fastest   Millis   `json:"fastest_set_ms"`
	Median    Millis   `json:"median_set_ms"`
	Rating    int      `json:"rating"`
	Opponents []string `json:"opponents"`

	// ID is the same in every transcript that holds this game, even after its table has split
	// and taken a new id. Sitting is also the same for a game that was left, and later finished.
	ID, Sitting string `json:"-"`
	File        string `json:"-"` // its transcript
	Number      int    `json:"-"` // which game of that it is
	// Title is such as "Tactical" or "Sprint". Contest names the best time that the game stands for, if any.
	WayName, Title, Contest string `json:"-"`
	// GivenUp marks a daily puzzle that was seen and not played out, which is not listed.
	GivenUp, Sprint, Teams bool `json:"-"`

	Finds  []pattern.Find `json:"-"`
	Rivals []rival        `json:"-"`
	// Coached is true of a game whose sets the coach can compare. Missed has
	// pattern.Differs for each set that a rival took, or that everyone gave up on.
	Coached bool    `json:"-"`
	Missed  []uint8 `json:"-"`
}

type rival struct {
	Name  string
	Bot   engine.Level
	Score int
}

// gamesIn returns the games that a transcript's keeper played.
func gamesIn(transcript []byte) ([]Game, error) {
	e, err := evening.Read(transcript, nil)
	var games []Game
	for _, game := range e.Games {
		if g, ok := playedBy(e.Keeper, game); ok {
			g.Sitting = fmt.Sprintf("%x-%d", e.Opened[:8], g.Number)
			g.ID = fmt.Sprintf("%s-%x", g.Sitting, e.Hashes[game.Step][:8])
			g.Table, g.Ended = seats.Clean(e.Name, maxReason), game.Ended
			games = append(games, g)
		}
	}
	return games, err
}

func playedBy(keeper int, e evening.Game) (Game, bool) {
	v := e.View
	me := slices.IndexFunc(v.Seats, func(s engine.Seat) bool { return s.Peer == keeper && s.Bot == "" && !s.Guest })
	if keeper < 0 || me < 0 {
		return Game{}, false
	}
	unclaimed := !slices.ContainsFunc(v.Seats, func(s engine.Seat) bool { return s.Sets+s.Wrong > 0 })
	if v.Result == nil || v.Result.Early && unclaimed || !v.Seats[me].Played {
		// It counts for nothing, but the day's cards have been seen.
		return Game{Number: v.Game, Daily: v.Rules.Daily, GivenUp: true}, v.Rules.Daily != "" && v.Race > 0
	}
	way, mine := v.Rules.Way(), v.Seats[me]
	g := Game{
		Number: v.Game, Mode: v.Rules.Mode, Way: way.ID, WayName: way.Name, Rules: v.Rules.Summary(), Daily: v.Rules.Daily,
		Sprint: v.Rules.Sprint, Teams: v.Rules.Teams > 0, Title: title(v.Rules),
		Took: millisOf(v.Result.Took), Score: mine.Score, Wrong: mine.Wrong, Short: !v.Result.Counts,
		Won: v.Result.Counts && slices.Contains(v.Result.Winners, me), Aided: v.Hinted || v.Rules.Practice || mine.Gentle,
	}
	if !g.Aided {
		g.Contest, g.Coached = contest(v), pattern.Comparable(v)
	}
	for _, set := range v.Result.Missed {
		g.Missed = append(g.Missed, pattern.Differs(set))
	}
	for _, news := range e.News {
		switch {
		case news.Kind != engine.Won:
		case news.Seat == me:
			g.Finds = append(g.Finds, findOf(news, v.Rules))
		case v.Rules.Mode != engine.Party: // whose cards stay
			g.Missed = append(g.Missed, pattern.Differs(news.Cards))
		}
	}
	for i, seat := range v.Seats {
		if i != me && seat.Played {
			g.Rivals = append(g.Rivals, rival{seat.Name, seat.Bot, seat.Score})
		}
	}
	return g, true
}

func findOf(news engine.News, rules engine.Rules) pattern.Find {
	// Tactical's sets are planned while others play, and a party's clock runs on after a player's first.
	if rules.Mode == engine.Tactical || rules.Mode == engine.Party && news.Points == 1 {
		return pattern.Find{}
	}
	f := pattern.Find{Reaction: news.Reaction}
	if printed := rules.Deck == ""; printed && len(news.Cards) == 3 {
		f.Differs = pattern.Differs(news.Cards)
	}
	return f
}

func title(r engine.Rules) string {
	r.Mini = r.Mini && r.Board != 0 // otherwise contest names that deck apart
	way, name := r.Way(), ""
	if way.ID != engine.DefaultRules().Way().ID {
		name = phrase.Midsentence(way.Name)
	}
	switch {
	case r.Daily != "":
		return "Daily puzzle"
	case r.Sprint:
		return phrase.Join(" ", "Sprint", name)
	case r.Solo:
		return phrase.Join(" ", "Solo", name)
	}
	return way.Name
}

// contest names the games whose times may be compared with this one's.
func contest(v engine.View) string {
	r := v.Rules
	alone := r.Solo || r.Daily != "" && len(v.Seats) == 1
	// Giving up on cards that held a set would be a quick way to finish.
	whole := len(v.Result.Missed) == 0
	if !alone || !whole || !v.Result.Record {
		return ""
	}
	return title(r) + phrase.If(r.Mini && r.Board == 0, ", mini") +
		phrase.If(v.Rounds > 1, fmt.Sprintf(", %d rounds", v.Rounds))
}

// reactions returns the times that the keeper took to see each set.
func (g Game) reactions() []time.Duration {
	var times []time.Duration
	for _, f := range g.Finds {
		if f.Reaction > 0 {
			times = append(times, f.Reaction)
		}
	}
	return times
}
