package model

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"lanset/engine"
	"lanset/engine/game"
	"lanset/ui/internal/phrase"
)

// Player is a seat as a list of players shows it.
type Player struct {
	engine.Seat
	Index int // of the seat
	You   bool
	Place int // from 1; players who are level share one
	// Hue, below Hues, and the one-cell Mark tell the players apart.
	Hue             int
	Mark, ASCIIMark string
	// Tags say what is special about the seat, and Brief says it in less room.
	Tags, Brief []string
	// Fastest and Median are times to a set, once the game is over; 0 with no set.
	Fastest, Median time.Duration
}

// Hues is how many colours a front end keeps for players.
const Hues = 8

// No mark is a card's shape. There is one more than Hues, so that no two seats
// have both the same.
var (
	marks      = []string{"★", "■", "♠", "♣", "♥", "♪", "☼", "§", "¤"}
	asciiMarks = []string{"*", "#", "@", "%", "&", "$", "+", "=", "^"}
)

// Seated is true of a seat whose player is here, or may come back.
func Seated(seat engine.Seat) bool {
	return !seat.Removed && (seat.Status == game.Present || seat.Status == game.Away)
}

// listed is false of a removed bot, and of a seat that was given up before it scored.
func listed(seat *engine.Seat) bool {
	return Seated(*seat) || !seat.Removed && (seat.Score != 0 || seat.Wins != 0 || seat.Points != 0)
}

// Seated counts the players who are here, or may come back.
func (t Table) Seated() int {
	return len(slices.DeleteFunc(slices.Clone(t.View.Seats), func(seat engine.Seat) bool { return !Seated(seat) }))
}

// Players lists the seats worth showing, in seat order.
func (t Table) Players() (players []Player) {
	for i := range t.View.Seats {
		if listed(&t.View.Seats[i]) {
			players = append(players, t.Player(i))
		}
	}
	return players
}

// Ranking is Players with the leader first.
func (t Table) Ranking() []Player {
	players := t.Players()
	slices.SortStableFunc(players, func(a, b Player) int { return cmp.Compare(a.Place, b.Place) })
	return players
}

// Player presents one seat.
func (t Table) Player(i int) Player {
	p := Player{Seat: t.Seat(i), Index: i, You: t.Mine(i), Place: 1}
	if i >= 0 {
		p.Hue, p.Mark, p.ASCIIMark = i%Hues, marks[i%len(marks)], asciiMarks[i%len(marks)]
	}
	for j := range t.View.Seats {
		if i >= 0 && i < len(t.View.Seats) && ahead(&t.View, j, i) && listed(&t.View.Seats[j]) {
			p.Place++
		}
	}
	if r := t.View.Result; r != nil && i >= 0 && i < min(len(r.Fastest), len(r.Median)) {
		p.Fastest, p.Median = r.Fastest[i], r.Median[i]
	}
	tag := func(applies bool, long, brief string) {
		if applies {
			p.Tags, p.Brief = append(p.Tags, long), append(p.Brief, cmp.Or(brief, long))
		}
	}
	tag(p.Bot != "" && !p.Hosted, string(p.Bot)+" bot", "bot") // a hosted bot's name says so
	tag(p.Guest, "guest", "web")
	tag(t.Over() && len(t.View.Games) > 0 && p.Games == 0, "just arrived", "new")
	tag(p.Ready && t.Over(), "ready", "")
	tag(p.Skipped && t.UnderWay(), "idle", "")
	tag(p.Status != game.Present, p.Status.String(), "")
	tag(p.Dead && p.Status != game.Out && (t.UnderWay() || Seated(p.Seat)), "out", "")
	tag(t.Tactical() && t.UnderWay() && !p.Dead && !p.You, phrase.Count(len(p.Hand), "card"), fmt.Sprintf("%dc", len(p.Hand)))
	tag(p.Fines > 0, phrase.Count(p.Fines, "fine"), fmt.Sprintf("%df", p.Fines))
	tag(p.Penalties > 0, phrase.Count(p.Penalties, "penalty"), "")
	tag(p.Handicap > 0, "handicap "+p.Handicap.String(), "+"+p.Handicap.String())
	tag(p.Note != "", p.Note, "lab")
	return p
}

// ahead reports whether seat a ranks above seat b. A winner does whatever the
// scores, since a player who is out of the round cannot win.
func ahead(v *engine.View, a, b int) bool {
	if r := v.Result; r != nil && slices.Contains(r.Winners, a) != slices.Contains(r.Winners, b) {
		return slices.Contains(r.Winners, a)
	}
	return v.Seats[a].Score > v.Seats[b].Score
}

// Name is what to call a seat inside a sentence.
func (t Table) Name(seat int) string {
	if t.Mine(seat) {
		return "you"
	}
	return t.Seat(seat).Name
}

// PeerName prefers the name of the peer's own seat, which is unique.
func (t Table) PeerName(peer int) string {
	for _, seat := range t.View.Seats {
		if seat.Peer == peer && !seat.Hosted && !seat.Guest {
			return seat.Name
		}
	}
	if peer >= 0 && peer < len(t.Link.Peers) {
		return engine.Clean(t.Link.Peers[peer].Name, engine.MaxName)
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

// CarryingOn names those who agree to play on without them.
func (t Table) CarryingOn() (names []string) {
	for i, peer := range t.Link.Peers {
		if peer.CarriesOn {
			names = append(names, t.PeerName(i))
		}
	}
	return names
}
