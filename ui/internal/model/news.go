package model

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"lanset/consensus/driver"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/phrase"
)

// Cursor marks how much of a table's news and refusals a front end has read.
// A snapshot holds only the latest of each, and counts them all.
type Cursor struct{ News, Refusals int }

// Read returns what is new in a snapshot and is for this player's ears, and moves past it.
func (c *Cursor) Read(t Table) (news []engine.News, refusals []string) {
	for _, n := range driver.Unread(t.News, t.NewsCount, &c.News) {
		if n, heard := n.For(t.View.You); heard {
			news = append(news, n)
		}
	}
	return news, driver.Unread(t.Refusals, t.RefusalCount, &c.Refusals)
}

// Line is a piece of news as this player should read it: Text, and for a won set its Cards
// or else "a set", and After. The page is sent it as JSON.
type Line struct {
	Text    string        `json:"text"`
	After   string        `json:"-"`
	Who     string        `json:"who,omitempty"`   // the name that Text begins with, if a front end is to set it apart
	Won     bool          `json:"won,omitempty"`   // a set was taken
	Mine    bool          `json:"-"`               // it answers something that the player sent
	Cards   []engine.Card `json:"cards,omitempty"` // of a won or a wrong claim, if the player may see them
	Tone    Tone          `json:"tone,omitempty"`
	Urgency Urgency       `json:"urgency"`
	At      time.Duration `json:"-"`
	Seat    int           `json:"seat"` // whom it is about, or NoSeat
}

// String is the line as a sentence, with no cards.
func (l Line) String() string { return l.Text + phrase.If(l.Won, "a set") + l.After }

// Urgency orders the news that competes for one status line.
type Urgency int

// The urgencies, lowest first.
const (
	LogOnly Urgency = iota
	Aside
	Said
	Taken
	ForYou
	Urgencies // how many there are
)

// Lasts is how long such news stays on a status line.
func (u Urgency) Lasts() time.Duration {
	return [Urgencies]time.Duration{Aside: 3, Said: 7, Taken: 3, ForYou: 4}[u] * time.Second
}

// IsVerdict reports whether news is the answer to a claim or a call.
func IsVerdict(n engine.News) bool {
	return n.Kind == engine.Won || n.Kind == engine.Wrong || n.Kind == engine.Late || n.Kind == engine.Timeout
}

// Refusal words why something that the player asked for came to nothing.
func Refusal(why string) Line {
	return Line{Text: phrase.Capital(why), Seat: engine.NoSeat, Mine: true, Tone: Warn, Urgency: ForYou}
}

// Line words a piece of news.
func (t Table) Line(n engine.News) Line {
	mine := t.Mine(n.Seat)
	who := phrase.Either(mine, "You", t.Short(n.Name, t.Voice.NameWidth))
	l := Line{Text: t.told(n), At: n.At, Seat: n.Seat, Mine: mine && IsVerdict(n), Urgency: t.urgency(n)}
	switch {
	case n.Kind == engine.Chat:
		says := phrase.If(t.Voice.Spoken, " say"+phrase.If(!mine, "s"))
		l.Who, l.Text, l.Tone = who, who+says+": "+n.Text, Talk
	case n.Event == engine.RulesChanged:
		l.Tone = Strong
	case n.Kind == engine.Won:
		verb := phrase.Either(t.View.ToFind > 0, " found ", " took ")
		if t.Voice.Spoken { // which tells it as it happens
			verb = phrase.Either(t.View.ToFind > 0, " find", " take") + phrase.Either(mine, " ", "s ")
		}
		if l.Who, l.Text, l.Won, l.Cards, l.Tone = who, who+verb, true, n.Cards, Strong; mine {
			l.Tone = Yours
		}
		// With no reaction, the engine no longer knew when that race opened.
		l.After = phrase.If(n.Reaction > 0, " in "+t.time(n.Reaction, phrase.Seconds)) +
			phrase.If(t.Party(), fmt.Sprintf(": %+d", n.Points))
	case n.Kind == engine.Wrong && mine && n.Why != "":
		l.Text, l.Cards, l.Tone = "Not a set: "+n.Why+".", n.Cards, Bad
	case n.Kind == engine.Wrong && n.Why != "":
		l.Who, l.Text, l.Cards = who, who+" was wrong: "+n.Why+".", n.Cards
	case n.Kind == engine.Late && mine && n.Rival != engine.NoSeat && n.Margin > 0:
		l.Text, l.Tone = "Too late: "+t.Name(n.Rival)+" was "+t.time(n.Margin, phrase.Millis)+" faster. No penalty.", Warn
	case n.Kind == engine.Fined, mine && n.Kind != engine.Notice, l.Urgency == ForYou:
		l.Tone = Warn
	}
	return l
}

// told is the engine's sentence for a piece of news, with "you" for the player.
func (t Table) told(n engine.News) string {
	// The view tells the scores of that moment only until the next verdict.
	overtaken := slices.ContainsFunc(t.News, func(later engine.News) bool { return IsVerdict(later) && later.At > n.At })
	switch result := t.View.Result; {
	case t.Mine(n.Seat) && n.ToSeat != "":
		return n.ToSeat
	case t.Mine(n.Other) && n.ToOther != "":
		return n.ToOther
	case overtaken || t.View.You == engine.NoSeat:
	case n.Event == engine.RoundOver && t.UnderWay():
		return fmt.Sprintf("After round %d: %s.", t.View.Round-1, t.ScoreLine())
	case n.Event == engine.GameOver && result != nil && slices.Contains(result.Winners, t.View.You):
		winners := phrase.Capital(t.some(result.Winners, engine.MaxSeats))
		score := t.Me().Score
		if len(t.View.Teams) > 0 {
			score = t.View.Teams[0].Score
		}
		return fmt.Sprintf("%s %swin with %d.", winners, phrase.If(len(result.Winners) > 1, "share the "), score)
	}
	return n.Text
}

// ScoreLine lists the scores in a line. Spoken, the highest comes first.
func (t Table) ScoreLine() string {
	var scores []string
	players := t.Players()
	if t.Voice.Spoken {
		players = t.Ranking()
	}
	for _, p := range players {
		spoken := phrase.Join(", ", t.Name(p.Index), fmt.Sprint(p.Score),
			phrase.If(p.Penalties > 0, phrase.Count(p.Penalties, "penalty")),
			phrase.If(p.Fines > 0, phrase.Count(p.Fines, "fine")))
		scores = append(scores, phrase.Either(t.Voice.Spoken, spoken, fmt.Sprint(t.Name(p.Index), " ", p.Score)))
	}
	return strings.Join(scores, phrase.Either(t.Voice.Spoken, "; ", ", "))
}

func (t Table) urgency(n engine.News) Urgency {
	switch mine := t.Mine(n.Seat); {
	case mine && (n.Event == engine.IdleWarning || n.Event == engine.TurnSkipped):
		return ForYou
	case n.Kind == engine.Chat || n.Kind == engine.Fined || n.Event == engine.RulesChanged:
		return Said
	case n.Event == engine.Delayed, n.Event == engine.RoundOver && t.Party():
		return LogOnly // Status.Wait counts it down, and the reveal has shown the scores
	case !IsVerdict(n):
		return Aside
	case mine && n.Kind != engine.Won:
		return ForYou
	case n.Kind == engine.Late:
		return LogOnly // it would hide the set that beat it
	case !mine && t.Party():
		return LogOnly // the scores show who has found one
	}
	return Taken
}

// NewsAt is what happened between one moment of a replay and the one before.
func NewsAt(moments []table.Snapshot, at int) []engine.News {
	switch at {
	case 0:
		return moments[0].News
	case len(moments):
		return nil
	}
	return moments[at].News[moments[at-1].NewsCount:]
}
