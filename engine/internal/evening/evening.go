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

// Entry is one player's part in a game, or in all of them.
type Entry struct {
	Standing
	Player *seats.Player
	Hard   int // sets that differed in every feature
	Close  int // true claims that lost their race
}

// Book keeps the totals, which outlive a seat. Its zero value is empty.
type Book struct {
	entries   []*Entry // best first
	standings []Standing
	awards    []Award
}

// Of returns a player's totals.
func (b *Book) Of(p *seats.Player) Standing { return b.entry(p).Standing }

func (b *Book) entry(p *seats.Player) *Entry {
	if i := slices.IndexFunc(b.entries, func(e *Entry) bool { return e.Player == p }); i >= 0 {
		return b.entries[i]
	}
	return &Entry{Player: p}
}

// Add counts a player's game. Call Update once all are in.
func (b *Book) Add(game Entry) {
	e := b.entry(game.Player)
	if e.Games++; e.Games == 1 {
		b.entries = append(b.entries, e)
	}
	e.Stars, e.Wins, e.Points = e.Stars+game.Stars, e.Wins+game.Wins, e.Points+game.Points
	e.Sets, e.Wrong, e.Hard, e.Close = e.Sets+game.Sets, e.Wrong+game.Wrong, e.Hard+game.Hard, e.Close+game.Close
	e.Fastest = min(cmp.Or(e.Fastest, game.Fastest), cmp.Or(game.Fastest, e.Fastest))
}

// Update works out the standings and the awards, after a game or a change of names or seats.
func (b *Book) Update() {
	slices.SortStableFunc(b.entries, func(x, y *Entry) int { return better(x.Standing, y.Standing) })
	for i, e := range slices.Backward(b.entries) {
		if e.Name, e.Seat = e.Player.Name, e.Player.Seat; e.Seat == seats.NoSeat && len(b.entries) > remembered {
			b.entries = slices.Delete(b.entries, i, i+1)
		}
	}
	b.standings, b.awards = nil, nil
	var unpraised []*Entry
	for _, e := range b.entries {
		e.Place = 1 + slices.IndexFunc(b.entries, func(other *Entry) bool { return better(other.Standing, e.Standing) == 0 })
		if b.standings = append(b.standings, e.Standing); e.Place > 1 {
			unpraised = append(unpraised, e)
		}
	}
	for _, judge := range awards {
		var winner *Entry
		var best float64
		var award Award
		for _, e := range unpraised {
			if merit, title, why := judge(e); merit > best {
				winner, best, award = e, merit, Award{title, e.Name, why}
			}
		}
		if i := slices.Index(unpraised, winner); i >= 0 {
			b.awards, unpraised = append(b.awards, award), slices.Delete(unpraised, i, i+1)
		}
	}
}

// Results returns the standings, best first, and the awards.
func (b *Book) Results() ([]Standing, []Award) {
	return slices.Clone(b.standings), slices.Clone(b.awards)
}

// awards each go to the player with the most merit, of those who neither lead nor have one.
var awards = []func(*Entry) (merit float64, title, why string){
	func(e *Entry) (float64, string, string) {
		speed := 1 / cmp.Or(e.Fastest, -1).Seconds()
		return speed, "Quick eye", fmt.Sprintf("a set in %.1f s", e.Fastest.Seconds())
	},
	func(e *Entry) (float64, string, string) {
		return float64(e.Hard), "Deep diver", words.Plural(e.Hard, "set") + " with nothing alike"
	},
	func(e *Entry) (float64, string, string) {
		why := words.Plural(e.Sets, "set") + " and " + words.Plural(e.Wrong, "slip")
		return float64(e.Sets - 2*e.Wrong), "Sure hand", why
	},
	func(e *Entry) (float64, string, string) {
		return float64(e.Close), "So close", words.Plural(e.Close, "true set") + " just too late"
	},
	func(e *Entry) (float64, string, string) {
		return float64(e.Sets + e.Wrong), "Brave heart", words.Plural(e.Sets+e.Wrong, "claim") + " dared"
	},
}
