package model

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"lanset/engine"
	"lanset/ui/internal/phrase"
)

// Cursor marks how much of a table's news and refusals a front end has read.
// A snapshot holds only the latest of each, and counts them all.
type Cursor struct{ News, Refusals int }

// Read returns what is new in a snapshot, and moves past it.
func (c *Cursor) Read(t Table) (news []engine.News, refusals []string) {
	return unread(t.News, t.NewsCount, &c.News), unread(t.Refusals, t.RefusalCount, &c.Refusals)
}

func unread[T engine.News | string](latest []T, total int, read *int) []T {
	if total < *read { // the session has moved to another table
		*read = 0
	}
	fresh := min(total-*read, len(latest))
	*read = total
	return latest[len(latest)-fresh:]
}

// Line is a piece of news as this player should read it: Who, Text, the Cards
// or else "a set", and After. Who is apart so that a long name can be shortened.
type Line struct {
	Who, Text, After string
	Won              bool          // a set was taken
	Cards            []engine.Card // that set
	Tone             Tone
	Urgency          Urgency
	At               time.Duration
	Seat             int // whom it is about, or NoSeat
}

// String is the line as a sentence, with no cards.
func (l Line) String() string {
	if l.Won {
		return l.Who + l.Text + "a set" + l.After
	}
	return l.Who + l.Text
}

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
	return Line{Text: phrase.Capital(why), Seat: engine.NoSeat, Tone: Warn, Urgency: ForYou}
}

// Told is the engine's sentence for a piece of news, with "you" for the player.
func (t Table) Told(n engine.News) string {
	// The view tells the scores of that moment only until the next verdict.
	current := t.View.You != engine.NoSeat && !slices.ContainsFunc(t.News, func(later engine.News) bool { return IsVerdict(later) && later.At > n.At })
	switch result := t.View.Result; {
	case t.Mine(n.Seat) && n.ToSeat != "":
		return n.ToSeat
	case t.Mine(n.Other) && n.ToOther != "":
		return n.ToOther
	case current && n.Event == engine.RoundOver && t.UnderWay():
		var scores []string
		for _, p := range t.Ranking() {
			scores = append(scores, fmt.Sprint(t.Name(p.Index), " ", p.Score))
		}
		return fmt.Sprintf("After round %d: %s.", t.View.Round-1, strings.Join(scores, ", "))
	case current && n.Event == engine.GameOver && result != nil && slices.Contains(result.Winners, t.View.You):
		names := []string{"You"}
		for _, seat := range result.Winners {
			if !t.Mine(seat) {
				names = append(names, t.Name(seat))
			}
		}
		if len(names) > 1 {
			return fmt.Sprintf("%s share the win with %d.", phrase.And(names), t.Me().Score)
		}
		return fmt.Sprintf("You win with %d.", t.Me().Score)
	}
	return n.Text
}

// Line words a piece of news.
func (t Table) Line(n engine.News) Line {
	mine := t.Mine(n.Seat)
	l := Line{Text: t.Told(n), At: n.At, Seat: n.Seat, Urgency: urgency(n, mine)}
	switch {
	case n.Kind == engine.Chat && mine:
		l.Who, l.Text, l.Tone = "You", ": "+n.Text, Talk
	case n.Kind == engine.Chat:
		l.Who, l.Text, l.Tone = n.Name, ": "+n.Text, Talk
	case n.Event == engine.RulesChanged:
		l.Tone = Strong
	case n.Kind == engine.Won:
		l.Who, l.Text, l.Won, l.Cards, l.Tone = n.Name, " took ", true, n.Cards, Strong
		if mine {
			l.Who, l.Tone = "You", Yours
		}
		if n.Reaction > 0 { // or the engine no longer knew when that race opened
			l.After = " in " + phrase.Seconds(n.Reaction)
		}
	case n.Kind == engine.Wrong && mine && n.Why != "":
		l.Text, l.Tone = "Not a set: "+n.Why+".", Bad
	case n.Kind == engine.Wrong && n.Why != "":
		l.Who, l.Text = n.Name, " was wrong: "+n.Why+"."
	case n.Kind == engine.Late && mine && n.Rival != engine.NoSeat && n.Margin > 0:
		l.Text, l.Tone = "Too late: "+t.Seat(n.Rival).Name+" was "+phrase.Millis(n.Margin)+" faster. No penalty.", Warn
	case n.Kind == engine.Fined, mine && n.Kind != engine.Notice, l.Urgency == ForYou:
		l.Tone = Warn
	}
	return l
}

func urgency(n engine.News, mine bool) Urgency {
	switch {
	case mine && (n.Event == engine.IdleWarning || n.Event == engine.TurnSkipped):
		return ForYou
	case n.Kind == engine.Chat || n.Kind == engine.Fined || n.Event == engine.RulesChanged:
		return Said
	case !IsVerdict(n):
		return Aside
	case mine && n.Kind != engine.Won:
		return ForYou
	case n.Kind == engine.Late:
		return LogOnly // it would hide the set that beat it
	}
	return Taken
}
