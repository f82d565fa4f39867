package history

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/game"
	"lanset/ui/internal/phrase"
)

// A played is one finished game, from the keeper's side. The cache stores it.
type played struct {
	// ID is the same in every transcript that holds this game, even after its
	// table has split and taken a new id.
	ID           string
	Number       int // at its table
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
	Aided   bool // hinted or practice

	Took   time.Duration
	Score  int
	Won    bool
	Wrong  int
	Finds  []find
	Rivals []rival
	// Coached is true of a game whose sets the coach can compare. Missed then has
	// find.Differs for each set that a rival took, or that everyone gave up on.
	Coached bool
	Missed  []uint8

	file string // the transcript's path
}

// A find is one set that the keeper took.
type find struct {
	Reaction time.Duration // 0 where it says nothing about the eye
	Differs  uint8         // a bit for each feature that differs; 0 unless it is three of the usual cards
}

type rival struct {
	Name  string
	Bot   engine.Level
	Score int
}

// An ending is a finished game before it is known whose transcript this is.
type ending struct {
	id       string
	at       time.Duration
	view     engine.View
	verdicts []engine.News
}

// gamesIn returns the games that a transcript's keeper played to their end.
func gamesIn(transcript []byte) ([]played, error) {
	var endings []ending
	var verdicts []engine.News
	var opener string
	var last time.Duration
	summary, err := table.Replay(transcript, func(f table.Frame) {
		last = max(last, f.Step.At)
		if opener == "" && len(f.Step.Peers) > 0 {
			opener = fmt.Sprintf("%x", f.Step.Peers[0].Key[:8])
		}
		for _, news := range f.News {
			if news.Kind == engine.Won || news.Kind == engine.Wrong || news.Kind == engine.Timeout {
				verdicts = append(verdicts, news)
			}
		}
		if f.Match.Finished() > len(endings) {
			id := fmt.Sprintf("%s-%x", opener, f.Step.Hash[:8])
			endings = append(endings, ending{id, last, f.Match.View(engine.NoSeat, nil), verdicts})
			verdicts = nil
		}
	})
	if err != nil && !errors.Is(err, table.ErrUnfinished) {
		return nil, err
	}
	var games []played
	for _, e := range endings {
		if g, ok := e.playedBy(summary.Keeper); ok {
			g.Table = engine.Clean(summary.Name, maxReason)
			g.Ended = summary.Saved.Add(e.at - last).UTC()
			games = append(games, g)
		}
	}
	return games, nil
}

func (e ending) playedBy(keeper int) (played, bool) {
	v := e.view
	// Whoever left before this game began keeps a seat, but did not play.
	tookPart := func(seat int) bool {
		return v.Seats[seat].Status == game.Present || v.Seats[seat].Status == game.Away ||
			slices.ContainsFunc(e.verdicts, func(n engine.News) bool { return n.Seat == seat })
	}
	me := slices.IndexFunc(v.Seats, func(s engine.Seat) bool { return s.Peer == keeper && s.Bot == "" && !s.Guest })
	if keeper < 0 || me < 0 || !tookPart(me) || v.Result == nil {
		return played{}, false
	}
	// Called off before anyone tried a set, it would be a shared win at nil all.
	if v.Result.Early && len(e.verdicts) == 0 {
		return played{}, false
	}
	g := played{
		ID: e.id, Number: v.Game, Mode: v.Rules.Mode, Way: v.Rules.Way().ID, WayName: v.Rules.Way().Name, Rules: v.Rules.Summary(), Daily: v.Rules.Daily,
		Sprint: v.Rules.Sprint, Aided: v.Hinted || v.Rules.Practice, Title: title(v.Rules), Contest: contest(v),
		Took: v.Result.Took, Score: v.Seats[me].Score, Won: slices.Contains(v.Result.Winners, me),
	}
	flow := v.Rules.Flow()
	g.Coached = !g.Aided && v.Rules.PlayedDeck() == engine.FullDeck && v.Rules.Pick() == 3 && flow != engine.TacticalFlow && flow != engine.MemoryFlow
	miss := func(set []engine.Card) {
		if g.Coached {
			g.Missed = append(g.Missed, Differs(set))
		}
	}
	for _, set := range v.Result.Missed {
		miss(set)
	}
	for _, news := range e.verdicts {
		switch {
		case news.Seat != me && news.Kind == engine.Won:
			miss(news.Cards)
		case news.Seat != me:
		case news.Kind == engine.Won:
			g.Finds = append(g.Finds, findOf(news, v.Rules))
		default:
			g.Wrong++
		}
	}
	for i, seat := range v.Seats {
		if i != me && tookPart(i) {
			g.Rivals = append(g.Rivals, rival{seat.Name, seat.Bot, seat.Score})
		}
	}
	return g, true
}

func findOf(news engine.News, rules engine.Rules) find {
	if rules.Mode == engine.Tactical { // its sets are planned while others play
		return find{}
	}
	f := find{Reaction: news.Reaction}
	if deck := rules.PlayedDeck(); len(news.Cards) == 3 && (deck == engine.FullDeck || deck == engine.MiniDeck) {
		f.Differs = Differs(news.Cards)
	}
	return f
}

// Differs has a bit for each feature that is not the same on all the cards.
func Differs(cards []engine.Card) (bits uint8) {
	for _, feature := range engine.Differing(cards) {
		bits |= 1 << feature
	}
	return bits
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
