package engine

import (
	"cmp"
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
)

// News is one thing that happened, told to everyone.
type News struct {
	Kind  Kind
	Event Event
	At    time.Duration
	Seat  int    // or NoSeat
	Name  string // the seat's name
	// Text is a printable sentence for the log; for Chat, what was said.
	Text  string
	Cards []Card

	Reaction time.Duration // Won, Wrong, Late: since the race opened
	Why      string        // Wrong: such as "two are purple, one is red"; Late: what was in the way; Fined: the kind
	Rival    int           // Late: the seat that was faster, or NoSeat
	Margin   time.Duration // Late: by how much; 0 if the two were not in one race
}

// maxNews bounds the news that waits to be taken. The oldest is dropped first.
const maxNews = 1024

// newsLog holds the news until it is taken.
type newsLog struct {
	clock *clock
	items []News
}

// tell adds news about a seat, or about the whole table if s is nil.
func (l *newsLog) tell(s *seat, n News) {
	n.At, n.Seat, n.Kind = l.clock.now, NoSeat, cmp.Or(n.Kind, Notice)
	if s != nil {
		n.Seat, n.Name = s.index, s.name
	}
	if n.Kind != Late {
		n.Rival = NoSeat
	}
	l.items = append(l.items[max(0, len(l.items)+1-maxNews):], n)
}

func (l *newsLog) notice(s *seat, text string) { l.tell(s, News{Text: text}) }
