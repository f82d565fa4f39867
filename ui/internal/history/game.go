package history

import (
	"fmt"
	"slices"
	"time"

	"lanset/engine"
	"lanset/internal/evening"
	"lanset/internal/pattern"
	"lanset/ui/internal/phrase"
)

// A played is one finished game, from the keeper's side. The cache stores it.
type played struct {
	// ID is the same in every transcript that holds this game, even after its
	// table has split and taken a new id.
	ID           string
	Sitting      string // is the same for a game that was left, and later finished
	GivenUp      bool   // a daily puzzle that was seen and not played out, which is not listed
	Number       int    // at its table
	Ended        time.Time
	Table        string
	Mode         engine.Mode
	Way, WayName string
	Rules        string
	Daily        string
	Sprint       bool
	Title        string // such as "Tactical" or "Sprint"
	// Contest names the best time that this game stands for, if any.
	Contest string
	Teams   bool
	Short   bool // ended before half of it was played, so neither won nor rated
	Aided   bool // hinted, practice, in a gentle seat, or a daily puzzle that had been seen before

	Took   time.Duration
	Score  int
	Won    bool
	Wrong  int
	Finds  []pattern.Find
	Rivals []rival
	// Coached is true of a game whose sets the coach can compare. Missed then has
	// pattern.Differs for each set that a rival took, or that everyone gave up on.
	Coached bool
	Missed  []uint8

	file string // the transcript's path
}

type rival struct {
	Name  string
	Bot   engine.Level
	Score int
}

// gamesIn returns the games that a transcript's keeper played.
func gamesIn(transcript []byte) ([]played, error) {
	e, err := evening.Read(transcript, nil)
	var games []played
	for _, game := range e.Games {
		if g, ok := playedBy(e.Keeper, game); ok {
			g.Sitting = fmt.Sprintf("%x-%d", e.Opened[:8], g.Number)
			g.ID = fmt.Sprintf("%s-%x", g.Sitting, e.Hashes[game.Step][:8])
			g.Table, g.Ended = engine.Clean(e.Name, maxReason), game.Ended
			games = append(games, g)
		}
	}
	return games, err
}

func playedBy(keeper int, e evening.Game) (played, bool) {
	v := e.View
	verdicts := slices.DeleteFunc(slices.Clone(e.News), func(n engine.News) bool {
		return n.Kind != engine.Won && n.Kind != engine.Wrong && n.Kind != engine.Timeout
	})
	me := slices.IndexFunc(v.Seats, func(s engine.Seat) bool { return s.Peer == keeper && s.Bot == "" && !s.Guest })
	if keeper < 0 || me < 0 {
		return played{}, false
	}
	calledOff := v.Result != nil && v.Result.Early && len(verdicts) == 0
	if v.Result == nil || calledOff || !v.Seats[me].Played {
		// It counts for nothing, but the day's cards have been seen.
		return played{Number: v.Game, Daily: v.Rules.Daily, GivenUp: true}, v.Rules.Daily != "" && v.Race > 0
	}
	way := v.Rules.Way()
	g := played{
		Number: v.Game, Mode: v.Rules.Mode, Way: way.ID, WayName: way.Name, Rules: v.Rules.Summary(), Daily: v.Rules.Daily,
		Sprint: v.Rules.Sprint, Teams: v.Rules.Teams > 0, Title: title(v.Rules), Contest: contest(v),
		Took: v.Result.Took, Score: v.Seats[me].Score, Short: !v.Result.Counts,
	}
	g.Won = !g.Short && slices.Contains(v.Result.Winners, me)
	g.Aided = v.Hinted || v.Rules.Practice || v.Seats[me].Gentle
	g.Coached = !g.Aided && pattern.Comparable(v)
	if g.Aided {
		g.Contest = ""
	}
	miss := func(set []engine.Card) {
		if g.Coached {
			g.Missed = append(g.Missed, pattern.Differs(set))
		}
	}
	for _, set := range v.Result.Missed {
		miss(set)
	}
	for _, news := range verdicts {
		switch {
		case news.Seat != me && news.Kind == engine.Won && v.Rules.Flow() != engine.PartyFlow: // a party's cards stay
			miss(news.Cards)
		case news.Seat != me:
		case news.Kind == engine.Won:
			g.Finds = append(g.Finds, findOf(news, v.Rules))
		default:
			g.Wrong++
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
	if rules.Mode == engine.Tactical { // its sets are planned while others play
		return pattern.Find{}
	}
	f := pattern.Find{Reaction: news.Reaction}
	if deck := rules.PlayedDeck(); len(news.Cards) == 3 && (deck == engine.FullDeck || deck == engine.MiniDeck) {
		f.Differs = pattern.Differs(news.Cards)
	}
	return f
}

func title(r engine.Rules) string {
	// The deck of 27 is named apart, by contest.
	if r.PlayedDeck() == engine.MiniDeck && r.Board == 0 {
		r.Mini, r.Deck = false, ""
	}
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
	name := title(r)
	if r.PlayedDeck() == engine.MiniDeck && r.Board == 0 {
		name += ", mini"
	}
	if v.Rounds > 1 {
		name += fmt.Sprintf(", %d rounds", v.Rounds)
	}
	return name
}

// reactions returns the times that the keeper took to see each set.
func (g played) reactions() []time.Duration {
	var times []time.Duration
	for _, f := range g.Finds {
		if f.Reaction > 0 {
			times = append(times, f.Reaction)
		}
	}
	return times
}
