// Command eights is Crazy Eights for a LAN. Match the top card's rank or suit, or draw.
// An eight is wild, and names the next suit. Whoever sheds their last card scores
// what the others still hold: 50 for an eight, 10 for a picture, and otherwise its pips.
package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"lanset/cmd/kit"
	"lanset/engine/game"
)

// A face is 4 times its rank, plus its suit.
var (
	ranks = strings.Fields("A 2 3 4 5 6 7 8 9 10 J Q K")
	suits = strings.Fields("Spades Hearts Diamonds Clubs")
)

func name(face int) string { return ranks[face/4] + suits[face%4][:1] }
func wild(face int) bool   { return ranks[face/4] == "8" }

var crazy = kit.Game{Kind: "eights", New: func() kit.Rules {
	return &eights{Turns: game.Turns{Least: 2, Most: 7, Limit: time.Minute}}
}}

func main() { crazy.Main() }

type eights struct {
	game.Turns
	deck   game.Deck
	suit   int                    // to follow, or -1 until the first card is up
	passes int                    // in a row, with nothing left to draw
	ending map[int][]game.Opening // the hands at the end, by player
	points map[int]int            // what each is worth
	news   string
}

func (e *eights) deal() {
	players, each := e.Seated(), 5
	if len(players) == 2 {
		each = 7
	}
	e.suit, e.passes, e.ending = -1, 0, nil
	e.deck.Shuffle(52)
	e.deck.Draw(each, players...)
	e.deck.Draw(1, game.Everyone)
}

func (e *eights) top() int { return e.deck.Discards()[len(e.deck.Discards())-1].Face }

func (e *eights) fits(face int) bool { return wild(face) || face%4 == e.suit || face/4 == e.top()/4 }

func (e *eights) Apply(m game.Move) {
	switch late, verb := e.TimedOut(m), string(m.Body); {
	case e.Start(m):
		e.deal()
	case e.deck.Dealing():
	case late:
		e.next("runs out of time", m.At)
	case !e.OnTurn(m.Peer):
	case verb == "draw" && e.deck.Left() > 0:
		e.deck.Draw(1, m.Peer) // which shuffles the discards if the stock is empty
		e.news = e.Name() + " draws. "
	case verb == "pass" && e.deck.Left() == 0:
		e.passes++
		e.next("passes", m.At)
	case len(m.Opened) == 1 && e.fits(m.Opened[0].Face):
		// The table has checked that the card is what its holder says.
		face := m.Opened[0].Face
		if named := slices.Index(plays(face), verb); named >= 0 && e.deck.Discard(m.Peer, m.Opened[0]) {
			if e.suit, e.passes = face%4, 0; wild(face) {
				e.suit = named
			}
			e.next("plays "+verb, m.At)
		}
	}
}

// plays lists the ways to play a card: an eight has one for each suit.
func plays(face int) (ways []string) {
	if !wild(face) {
		return []string{name(face)}
	}
	for _, suit := range suits {
		ways = append(ways, name(face)+" "+suit)
	}
	return ways
}

// next ends the turn. At the end of the game it has the hands turned up.
func (e *eights) next(what string, at time.Duration) {
	e.news = fmt.Sprintf("%s %s. ", e.Name(), what)
	out := len(e.deck.Hand(e.Turn, nil)) == 0 && strings.HasPrefix(what, "plays")
	if !out && e.passes < len(e.Seated()) {
		e.Next(at)
		return
	}
	var held []int
	e.ending, e.points = map[int][]game.Opening{}, map[int]int{}
	for _, player := range e.Seated() {
		e.ending[player] = e.deck.Hand(player, nil)
		for _, card := range e.ending[player] {
			held = append(held, card.Position)
		}
	}
	if e.deck.Pass(game.Everyone, held...); !e.deck.Dealing() {
		e.Over = true
	}
}

func (e *eights) Want() (game.Request, bool) { return e.deck.Want() }

func (e *eights) Deal(faces []int, _ time.Duration) {
	switch e.deck.Deal(faces); {
	case e.deck.Dealing():
	case e.ending != nil:
		e.score()
	case e.suit < 0 && wild(e.top()):
		e.deck.Draw(1, game.Everyone) // an eight may not start
	case e.suit < 0:
		e.suit = e.top() % 4
	}
}

// Abandon deals afresh, since too many players have gone for the deck to be opened.
func (e *eights) Abandon(time.Duration) {
	e.deck.Deal(nil)
	e.deal()
}

// score gives the turn to the winner, who holds least.
func (e *eights) score() {
	for player, hand := range e.ending { // sums, so the map's order does not matter
		for _, card := range e.deck.Discards() {
			if slices.ContainsFunc(hand, func(c game.Opening) bool { return c.Position == card.Position }) {
				if e.points[player] += min(card.Face/4+1, 10); wild(card.Face) {
					e.points[player] += 50 - 8
				}
			}
		}
	}
	for player := range e.Players {
		_, stayed := e.ending[e.Turn]
		if _, played := e.ending[player]; played && (!stayed || e.points[player] < e.points[e.Turn]) {
			e.Turn = player
		}
	}
	e.Over = true
}

func (e *eights) Hash() [32]byte { return game.Digest(*e) }

func (e *eights) View(self int, peek game.Peek) (v kit.View) {
	switch {
	case !e.Started:
		v.Text = fmt.Sprintf("%d at the table.", len(e.Seated()))
		if e.MayStart() {
			v.Offer("start")
		}
		return v
	case e.Over:
		total := 0
		for player, who := range e.Players {
			total += max(0, e.points[player]-e.points[e.Turn])
			v.Show(who.Name, fmt.Sprint(e.points[player], " in hand"))
		}
		v.Text = fmt.Sprintf("%s wins, and scores %d.", e.Name(), total)
		return v
	case e.suit < 0 || e.ending != nil:
		return kit.View{Text: e.news + "One moment."}
	}
	for _, player := range e.Seated() {
		v.Show(e.Players[player].Name, fmt.Sprint("holds ", len(e.deck.Hand(player, nil))))
	}
	v.Show("On the pile", name(e.top()), suits[e.suit])
	v.Text = e.news + e.Name() + " to play."

	var hand []string
	mine := e.OnTurn(self) && !e.deck.Dealing()
	for _, card := range e.deck.Hand(self, peek) {
		if card.Face == game.Hidden {
			hand = append(hand, "?")
			continue
		}
		hand = append(hand, name(card.Face))
		for _, play := range plays(card.Face) {
			if mine && e.fits(card.Face) {
				v.Offer(play, card.Position)
				if v.Auto == "" || !wild(card.Face) { // a robot saves its eights
					v.Auto = play
				}
			}
		}
	}
	if hand != nil {
		v.Show("Your hand", hand...)
	}
	if mine && e.deck.Left() > 0 {
		v.Offer("draw")
	} else if mine {
		v.Offer("pass")
	}
	return v
}
