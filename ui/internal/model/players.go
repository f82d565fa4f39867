package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"lanset/engine"
	"lanset/engine/game"
	"lanset/engine/seats"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/typeset"
)

// Player is a seat as a list of players shows it.
type Player struct {
	engine.Seat
	Index int // of the seat
	You   bool
	// Hue, below Hues, and the one-cell Mark tell the players apart. A team has one Hue.
	Hue  int
	Mark string
	// Tags say what is special about the seat, and Brief says it in less room.
	Tags, Brief []string
}

// Hues is how many colours a front end keeps for players.
const Hues = 8

// No mark is a card's shape. There is one more than Hues, so that no two seats
// have both the same.
var marks = []rune("★■♠♣♥♪☼§¤")

// seated is true of a seat whose player is here, or may come back.
func seated(seat engine.Seat) bool {
	return !seat.Removed && (seat.Status == game.Present || seat.Status == game.Away)
}

// Seated counts the players who are here, or may come back.
func (t Table) Seated() int { return len(t.seats(seated)) }

// seats lists those that pass a test.
func (t Table) seats(test func(engine.Seat) bool) (seats []int) {
	for i, seat := range t.View.Seats {
		if test(seat) {
			seats = append(seats, i)
		}
	}
	return seats
}

// Players lists, in seat order, those who are seated and those who left with a score.
func (t Table) Players() (players []Player) {
	for i, seat := range t.View.Seats {
		if seated(seat) || !seat.Removed && seat.Score != 0 {
			players = append(players, t.Player(i))
		}
	}
	return players
}

// Ranking is Players with the leader first. A team shares a place, so scores order its players.
func (t Table) Ranking() []Player {
	players := t.Players()
	slices.SortStableFunc(players, func(a, b Player) int {
		return cmp.Or(cmp.Or(a.Place, math.MaxInt)-cmp.Or(b.Place, math.MaxInt), b.Score-a.Score)
	})
	return players
}

// Player presents one seat.
func (t Table) Player(i int) Player {
	seat, n := t.Seat(i), max(i, 0)
	p := Player{
		Seat: seat, Index: i, You: t.Mine(i),
		Hue: (cmp.Or(seat.Team, n+1) - 1) % Hues, Mark: string(marks[n%len(marks)]),
	}
	tag := func(applies bool, long, brief string) {
		if applies {
			p.Tags, p.Brief = append(p.Tags, long), append(p.Brief, cmp.Or(brief, long))
		}
	}
	tag(p.Bot != "" && !p.Hosted, string(p.Bot)+" bot", "bot") // a hosted bot's name says so
	tag(p.Guest, "guest", "web")
	tag(t.Over() && len(t.View.Games) > 0 && p.Games == 0, "just arrived", "new")
	tag(p.Team > 0, fmt.Sprint("team ", p.Team), fmt.Sprint("T", p.Team))
	tag(p.Gentle, "gentle", "")
	tag(p.SittingOut, "sitting out", "sits")
	tag(p.Busy && !t.UnderWay(), "reading", "")
	tag(p.Ready && !t.UnderWay(), "ready", "")
	tag(p.Found > 0 && t.View.Phase == engine.Playing, fmt.Sprint("found ", p.Found), "✓")
	tag(p.Skipped && t.UnderWay(), "idle", "")
	tag(p.Status != game.Present, p.Status.String(), "")
	tag(p.Dead && p.Status != game.Out && (t.UnderWay() || seated(p.Seat)), "out", "")
	holds := t.Tactical() && t.UnderWay() && !p.Dead && !p.SittingOut && (!p.You || t.Voice.Spoken)
	tag(holds, phrase.Count(len(p.Hand), "card"), fmt.Sprintf("%dc", len(p.Hand)))
	tag(p.Fines > 0, phrase.Count(p.Fines, "fine"), fmt.Sprintf("%df", p.Fines))
	tag(p.Penalties > 0, phrase.Count(p.Penalties, "penalty"), "")
	delay := max(p.Handicap, p.Delay)
	why := phrase.Either(p.Handicap > 0, "handicap ", "waits ")
	tag(delay > 0, why+t.time(delay, time.Duration.String), "+"+delay.String())
	tag(p.Note != "", p.Note, "lab")
	return p
}

// Name is what to call a seat inside a sentence.
func (t Table) Name(seat int) string {
	if t.Mine(seat) {
		return "you"
	}
	return t.Short(t.Seat(seat).Name, t.Voice.NameWidth)
}

// Short fits a name into so many cells, if any are given, so that it still differs from the others.
func (t Table) Short(name string, width int) string {
	if width == 0 {
		return name
	}
	var all []string
	for _, seat := range t.View.Seats {
		all = append(all, seat.Name)
	}
	return typeset.FitApart(name, all, width)
}

// PeerName prefers the name of the peer's own seat, which is unique.
func (t Table) PeerName(peer int) string {
	for _, seat := range t.View.Seats {
		if seat.Peer == peer && !seat.Hosted && !seat.Guest {
			return seat.Name
		}
	}
	if peer >= 0 && peer < len(t.Link.Peers) {
		return seats.Clean(t.Link.Peers[peer].Name, seats.MaxName)
	}
	return "a newcomer"
}

// PeerNames names each peer. The list is never nil.
func (t Table) PeerNames(peers []int) []string {
	names := make([]string, len(peers))
	for i, peer := range peers {
		names[i] = t.PeerName(peer)
	}
	return names
}

// WaitingFor names the people without whom the table has no majority.
func (t Table) WaitingFor() []string { return t.PeerNames(t.Link.Waiting) }

// some names so many seats, the player first, and counts the rest.
func (t Table) some(seats []int, most int) string {
	var names []string
	for _, seat := range seats {
		if t.Mine(seat) {
			names = slices.Insert(names, 0, "you")
		} else {
			names = append(names, t.Name(seat))
		}
	}
	return phrase.Some(names, most)
}

// teams words the scores of the teams: all of them, or the leaders' and the player's.
func (t Table) teams(all bool) (words []string) {
	for i, team := range t.View.Teams {
		if all || i < 2 || team.Number == t.Me().Team {
			form := phrase.Either(all || t.Voice.Spoken, "team %d: %d", "T%d: %d")
			words = append(words, fmt.Sprintf(form, team.Number, team.Score))
		}
	}
	return words
}
