// Package evening adds up the games of one table, player by player, and gives the awards.
package evening

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"lanset/engine/internal/words"
	"lanset/engine/seats"
)

// remembered bounds the players in a Book. The last who has no seat goes first.
const remembered = 64

// Standing is one player's totals over an evening's games.
type Standing struct {
	Name  string
	Seat  int // or NoSeat, once the seat has gone to another
	Place int // from 1, and shared in a tie

	// Stars count games by placing, since their points differ: one for each game
	// that counts, and one more for each player placed below.
	Stars               int
	Games, Wins, Points int
	Sets, Wrong         int
	Fastest             time.Duration // 0 with no set
}

func better(a, b Standing) int { return cmp.Or(b.Stars-a.Stars, b.Wins-a.Wins, b.Points-a.Points) }

// Award is praise for a player who did not win the evening.
type Award struct {
	Title string // such as "Quick eye"
	Name  string
	Why   string // such as "a set in 1.2 s"
}

// Entry is one player's part in all of the games.
type Entry struct {
	Standing
	Player *seats.Player
	Hard   int // sets that differed in every feature
	Close  int // true claims that lost their race

	merits *[awards]merit
}

// Book keeps the totals, which outlive a seat. Its zero value is empty.
type Book struct {
	// Standings, best first, and Awards are to read. Update makes new lists, so views can share them.
	Standings []Standing
	Awards    []Award

	entries []*Entry // best first
}

// Of returns a player's totals, which are zero before their first game.
func (b *Book) Of(p *seats.Player) *Entry {
	if i := slices.IndexFunc(b.entries, func(e *Entry) bool { return e.Player == p }); i >= 0 {
		return b.entries[i]
	}
	return &Entry{Player: p}
}

// Enter counts a player's game, and returns the totals to add it to. Call Update once all are in.
func (b *Book) Enter(p *seats.Player) *Entry {
	e := b.Of(p)
	if e.Games++; e.Games == 1 {
		b.entries = append(b.entries, e)
	}
	return e
}

// Update works out the standings and the awards, after a game or a change of names or seats.
func (b *Book) Update() {
	slices.SortStableFunc(b.entries, func(x, y *Entry) int { return better(x.Standing, y.Standing) })
	for i, e := range slices.Backward(b.entries) {
		if e.Name, e.Seat = e.Player.Name, e.Player.Seat; e.Seat == seats.NoSeat && len(b.entries) > remembered {
			b.entries = slices.Delete(b.entries, i, i+1)
		}
	}
	b.Standings, b.Awards = nil, nil
	var unpraised []*Entry
	for _, e := range b.entries {
		e.Place = 1 + slices.IndexFunc(b.entries, func(other *Entry) bool { return better(other.Standing, e.Standing) == 0 })
		if b.Standings = append(b.Standings, e.Standing); e.Place > 1 {
			e.merits, unpraised = meritsOf(e), append(unpraised, e)
		}
	}
	// Each award goes to the player with the most merit, of those who neither lead nor have one.
	for i := 0; i < awards && len(unpraised) > 0; i++ {
		best := slices.MaxFunc(unpraised, func(x, y *Entry) int { return cmp.Compare(x.merits[i].size, y.merits[i].size) })
		if m := best.merits[i]; m.size > 0 {
			b.Awards = append(b.Awards, Award{m.title, best.Name, m.why})
			unpraised = slices.DeleteFunc(unpraised, func(e *Entry) bool { return e == best })
		}
	}
}

const awards = 5

// merit is a player's case for one award.
type merit struct {
	title string
	size  float64
	why   string
}

func meritsOf(e *Entry) *[awards]merit {
	return &[...]merit{
		{"Quick eye", 1 / cmp.Or(e.Fastest, -1).Seconds(), fmt.Sprintf("a set in %.1f s", e.Fastest.Seconds())},
		{"Deep diver", float64(e.Hard), words.Plural(e.Hard, "set") + " with nothing alike"},
		{"Sure hand", float64(e.Sets - 2*e.Wrong), words.Plural(e.Sets, "set") + " and " + words.Plural(e.Wrong, "slip")},
		{"So close", float64(e.Close), words.Plural(e.Close, "true set") + " just too late"},
		{"Brave heart", float64(e.Sets + e.Wrong), words.Plural(e.Sets+e.Wrong, "claim") + " dared"},
	}
}
