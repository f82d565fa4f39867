package history

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/game"
)

// A played is one finished game, from the keeper's side. The cache stores it.
type played struct {
	// ID is the same in every transcript that holds this game, even after its
	// table has split and taken a new id.
	ID     string
	Number int // at its table
	Ended  time.Time
	Table  string
	Mode   engine.Mode
	Rules  string
	Daily  string
	Title  string // such as "Tactical" or "Sprint"
	// Contest names the best time that this game stands for, if any.
	Contest string
	Aided   bool // hinted or practice

	Took   time.Duration
	Score  int
	Won    bool
	Wrong  int
	Finds  []find
	Rivals []rival
}

// A find is one set that the keeper took.
type find struct {
	Reaction time.Duration // 0 where it says nothing about the eye
	Differs  uint8         // a bit for each feature that differs; 0 unless it is three cards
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
	me := slices.IndexFunc(v.Seats, func(s engine.Seat) bool { return s.Peer == keeper && s.Bot == "" })
	if keeper < 0 || me < 0 || !tookPart(me) || v.Result == nil {
		return played{}, false
	}
	// Called off before anyone tried a set, it would be a shared win at nil all.
	if v.Result.Early && len(e.verdicts) == 0 {
		return played{}, false
	}
	g := played{
		ID: e.id, Number: v.Game, Mode: v.Rules.Mode, Rules: v.Rules.Summary(), Daily: v.Rules.Daily,
		Aided: v.Hinted || v.Rules.Practice, Title: title(v.Rules), Contest: contest(v),
		Took: v.Result.Took, Score: v.Seats[me].Score, Won: slices.Contains(v.Result.Winners, me),
	}
	for _, news := range e.verdicts {
		switch {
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
	for feature := engine.Number; feature <= engine.Shape && len(news.Cards) == 3; feature++ {
		if news.Cards[0].Value(feature) != news.Cards[1].Value(feature) {
			f.Differs |= 1 << feature
		}
	}
	return f
}

func title(r engine.Rules) string {
	mode := " " + string(r.Mode)
	switch {
	case r.Daily != "":
		return "Daily puzzle"
	case r.Sprint:
		return "Sprint" + strings.TrimSuffix(mode, " classic")
	case r.Solo:
		return "Solo" + strings.TrimSuffix(mode, " classic")
	}
	return cases.Title(language.English).String(string(r.Mode))
}

// contest names the games whose times may be compared with this one's.
func contest(v engine.View) string {
	r := v.Rules
	alone := r.Solo || r.Daily != "" && len(v.Seats) == 1
	// Giving up on cards that held a set would be a quick way to finish.
	whole := !v.Result.Early && len(v.Result.Missed) == 0
	if !alone || !whole || v.Hinted || r.Practice {
		return ""
	}
	name := title(r)
	if r.Mini {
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
