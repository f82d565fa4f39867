package engine

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Kind is a kind of News.
type Kind string

// The first four are verdicts.
const (
	Won     Kind = "won"
	Wrong   Kind = "wrong"
	Late    Kind = "late"
	Timeout Kind = "timeout"
	Chat    Kind = "chat"
	Fined   Kind = "fined"
	Notice  Kind = "notice" // anything else: a join, a discard, a new round
)

// Event says which Notice a piece of news is, where a front end may want to word
// it differently. It is empty for the other notices.
type Event string

// The events.
const (
	Called    Event = "called"
	Passed    Event = "passed"
	Discarded Event = "discarded" // Cards[0]
	Forfeited Event = "forfeited" // Cards[0]
	Hinted    Event = "hinted"    // Cards[0], if the hint names a card

	Renamed      Event = "renamed"       // Why is the old name
	RulesChanged Event = "rules-changed" // Why is their Summary
	RulesKept    Event = "rules-kept"    // a change of rules that changed nothing
	RoundOver    Event = "round-over"    // of a round that is not the last
	GameOver     Event = "game-over"
	IdleWarning  Event = "idle-warning"
	TurnSkipped  Event = "turn-skipped"
	Abandoned    Event = "abandoned" // the deck was lost, and the round is scored as it stands
	Died         Event = "died"

	Delayed Event = "delayed" // a claim or a call has begun to serve its delay; private
	Bell    Event = "bell"    // a party's board has ended, and its reveal begins
	TimeUp  Event = "time-up" // the time limit has ended the game
)

// News is one thing that happened. Show a player only what For gives.
type News struct {
	Kind  Kind
	Event Event
	At    time.Duration
	Seat  int    // or NoSeat
	Name  string // the seat's name
	// Text is a printable sentence for the log; for Chat, what was said.
	Text string
	// ToSeat is Text as said to Seat itself, if Text is about that player.
	ToSeat string
	// ToOther, if Text names a second player, is Text as said to that one, who sits at Other.
	ToOther string
	Other   int
	Cards   []Card

	Reaction time.Duration // Won, Wrong, Late: since the race opened
	Why      string        // Wrong: such as "two are purple, one is red"; Late: what was in the way; Fined: the kind
	Rival    int           // Late: the seat that was faster, or NoSeat
	Margin   time.Duration // Late: by how much; 0 if the two were not in one race
	Points   int           // Won: what it scored

	private      bool // only Seat is told
	privateCards bool // only Seat is told which cards
	closeRace    int  // Late: the race that a true claim lost by Margin, or 0
}

// For returns the news as one seat may hear it, and whether it hears it at all.
// A spectator passes NoSeat.
func (n News) For(seat int) (News, bool) {
	if n.privateCards && seat != n.Seat {
		n.Cards = nil
	}
	return n, !n.private || seat == n.Seat
}

// maxNews bounds the news that waits to be taken. The oldest is dropped first.
const maxNews = 1024

// tell adds news about a seat, or about the whole table if s is nil.
func (t *table) tell(s *seat, n News) {
	n.At, n.Seat, n.Kind = t.clock.now, NoSeat, cmp.Or(n.Kind, Notice)
	if s != nil {
		n.Seat, n.Name = s.Seat, s.Name
		if rest, about := strings.CutPrefix(n.Text, s.Name); about && n.Kind != Chat && n.ToSeat == "" {
			n.ToSeat = secondPerson(rest)
		}
	}
	n.Cards = slices.Clone(n.Cards)
	if n.Kind != Late {
		n.Rival = NoSeat
	}
	t.news = append(t.news[max(0, len(t.news)+1-maxNews):], n)
}

// secondPerson turns what follows a name, such as " votes to pause.", into a
// sentence for that player. It returns "" for anything else.
func secondPerson(rest string) string {
	if owned, ok := strings.CutPrefix(rest, "'s "); ok {
		return "Your " + owned
	}
	rest, ok := strings.CutPrefix(rest, " ")
	end := strings.IndexAny(rest, " .,")
	if !ok || end < 0 {
		return ""
	}
	return "You " + cmp.Or(irregularVerbs[rest[:end]], strings.TrimSuffix(rest[:end], "s")) + rest[end:]
}

var irregularVerbs = map[string]string{"is": "are", "was": "were", "has": "have", "passes": "pass"}

func (t *table) notice(s *seat, text string) { t.tell(s, News{Text: text}) }

func (t *table) event(s *seat, e Event, text string) { t.tell(s, News{Event: e, Text: text}) }

// about tells what follows a seat's name.
func (t *table) about(s *seat, rest string) { t.notice(s, s.Name+rest) }
