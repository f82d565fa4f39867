package plain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"lanset/engine"
	"lanset/engine/game"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/read"
)

// sentence makes an error's text into one.
func sentence(text string) string {
	if text == "" {
		return ""
	}
	return paint.Capital(strings.TrimSuffix(text, ".")) + "."
}

// seconds spells a time out, since speech reads "1:05" as a time of day.
func seconds(d time.Duration) string {
	if d = d.Round(time.Second / 10); d >= time.Minute {
		d = d.Round(time.Second)
		return phrase.Count(int(d/time.Minute), "minute") + " " + phrase.Count(int(d%time.Minute/time.Second), "second")
	}
	if d%time.Second == 0 {
		return phrase.Count(int(d/time.Second), "second")
	}
	return fmt.Sprintf("%.1f seconds", d.Seconds())
}

// hidden reports whether there are no cards to speak of now.
func (s *sitting) hidden() bool {
	v := s.now.View
	return !s.now.Ready || v.Phase == engine.Over || len(reach(v)) == 0
}

func (s *sitting) peerName(peer int) string {
	if i := slices.IndexFunc(s.now.View.Seats, func(seat engine.Seat) bool { return seat.Peer == peer && !seat.Hosted }); i >= 0 {
		return s.now.View.Seats[i].Name
	}
	return "a player"
}

func (s *sitting) sayNext() { s.say(s.next()) }

// next says what the player can do now.
func (s *sitting) next() string {
	v := s.now.View
	switch {
	case !s.now.Ready:
		return "Waiting for a seat. Type leave to give up."
	case len(s.now.Link.Waiting) > 0 && v.Phase != engine.Over:
		var names []string
		for _, peer := range s.now.Link.Waiting {
			names = append(names, s.peerName(peer))
		}
		if s.now.Watching {
			return "Waiting for " + strings.Join(names, ", ") + "."
		}
		return "Waiting for " + strings.Join(names, ", ") + ". You can wait, type carry on to play without them, or type end here."
	case v.Phase == engine.Over && s.can(engine.DoRematch):
		return "Type rematch, results, or leave."
	case v.Phase == engine.Over:
		return "Type results, or leave."
	case s.now.Watching:
		return "You are watching. Type board, score, or leave."
	case v.Phase == engine.Lobby && s.can(engine.DoStart):
		return "Type start, bot to add a bot, or help."
	case v.Phase == engine.Lobby && s.can(engine.DoAddBot):
		return "Waiting for players. Type bot to add a bot, or help."
	case v.Phase == engine.Lobby:
		return "Waiting for the game to start."
	case v.Phase == engine.Paused:
		return "The cards are hidden. Type pause to vote to go on."
	case s.me().Dead:
		return "You are out of this round, and watching."
	case len(reach(v)) == 0 && v.Phase == engine.Dealing:
		return "Dealing."
	case v.Rules.Mode == engine.Tactical:
		return s.nextInTactical()
	case s.can(engine.DoNoSet):
		return fmt.Sprintf("Type the numbers of %d cards, b for the board, or n for no set.", v.Pick)
	}
	return fmt.Sprintf("Type the numbers of %d cards, or b for the board.", v.Pick)
}

func (s *sitting) nextInTactical() string {
	prompt, mine := s.turn()
	switch v := s.now.View; {
	case prompt == "":
		return "Between turns."
	case !mine || s.me().Forfeits > 0 || s.can(engine.DoPass):
		return prompt
	case v.Took:
		return "Discard: type d and the number of a card in your hand."
	}
	return "Your turn. You may take a set by its numbers. Then type d and a number to discard."
}

func (s *sitting) sayCards(cards []engine.Card) {
	for _, card := range s.numbers.sorted(cards) {
		s.say(s.numbers.line(card))
	}
}

// sayPlaces reads the cards that match, under the name of where they lie.
func (s *sitting) sayPlaces(matches func(engine.Card) bool) (said bool) {
	v := s.now.View
	for _, place := range []struct {
		name  string
		cards []engine.Card
	}{{"Board", faceUp(v.Board)}, {"Chain", faceUp(v.Chain)}, {"Your hand", hand(v)}} {
		size := phrase.Count(len(place.cards), "card")
		cards := slices.DeleteFunc(place.cards, func(card engine.Card) bool { return !matches(card) })
		if len(cards) == 0 {
			continue
		}
		if len(cards) < len(place.cards) {
			size = fmt.Sprintf("%d of %s", len(cards), size)
		}
		s.sayf("%s, %s:", place.name, size)
		s.sayCards(cards)
		said = true
	}
	return said
}

func (s *sitting) sayBoard() {
	if s.hidden() {
		s.sayNext()
		return
	}
	s.sayPlaces(func(engine.Card) bool { return true })
}

func (s *sitting) sayMatching(text string) {
	matches, ok := filter(text)
	switch {
	case s.hidden():
		s.sayNext()
	case len(words(text)) == 0:
		s.sayBoard()
	case !ok:
		cards, err := s.numbers.parse(text, reach(s.now.View))
		if s.sayCards(cards); err != nil {
			s.say(sentence(err.Error()) + " Give numbers, or words such as two red striped ovals.")
		}
	case !s.sayPlaces(matches):
		s.say("No such card.")
	}
}

func (s *sitting) sayHand(name string) {
	if s.now.View.Rules.Mode != engine.Tactical {
		s.say("Only Tactical has hands. Type help for the commands.")
		return
	}
	seat, ok := s.seatOrMine(name)
	player := read.Seat(s.now.View, seat)
	switch cards := faceUp(player.Hand); {
	case !ok:
	case len(player.Hand) == 0:
		s.say("No cards.")
	case len(cards) == 0:
		s.sayf("%s, hidden.", phrase.Count(len(player.Hand), "card"))
	case seat == s.now.View.You:
		s.sayCards(cards)
	default:
		s.sayf("In %s's hand: %s.", player.Name, inWords(cards))
	}
}

func (s *sitting) sayPile(name string) {
	v := s.now.View
	if v.Rules.Mode != engine.Tactical {
		s.say("Only Tactical has piles.")
		return
	}
	seat, ok := s.seatOrMine(name)
	switch {
	case !ok:
	case v.Rules.Winnings == "closed" || v.Rules.Winnings == "own" && seat != v.You:
		s.say("That pile is closed at this table.")
	case len(v.Seats[seat].Pile) == 0:
		s.say("No sets yet.")
	default:
		s.saySets(v.Seats[seat].Pile)
	}
}

func (s *sitting) saySets(sets [][]engine.Card) {
	for i, set := range sets {
		s.sayf("Set %d: %s.", i+1, inWords(set))
	}
}

func (s *sitting) sayFound() {
	v := s.now.View
	switch {
	case v.Rules.Mode != engine.Puzzle:
		s.say("Only the puzzle keeps a list of the sets found.")
	case s.hidden():
		s.sayNext()
	default:
		for _, set := range v.Found {
			s.say(s.numbers.list(set) + ".")
		}
		s.sayf("%d of %d found.", len(v.Found), v.ToFind)
	}
}

// standings lists the scores, highest first.
func (s *sitting) standings() string {
	v := s.now.View
	var seats []int
	for i, seat := range v.Seats {
		if read.Seated(seat) || seat.Score != 0 {
			seats = append(seats, i)
		}
	}
	slices.SortStableFunc(seats, func(a, b int) int { return v.Seats[b].Score - v.Seats[a].Score })
	var parts []string
	for _, i := range seats {
		part := fmt.Sprintf("%s, %d", s.name(i), v.Seats[i].Score)
		if n := v.Seats[i].Penalties; n > 0 {
			part += fmt.Sprintf(", penalties %d", n)
		}
		if n := v.Seats[i].Fines; n > 0 {
			part += ", " + phrase.Count(n, "fine")
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

func (s *sitting) sayScores() {
	v := s.now.View
	if !s.now.Ready || v.Phase == engine.Lobby {
		s.sayNext()
		return
	}
	s.sayf("Scores: %s.", s.standings())
	if v.Phase == engine.Over {
		return
	}
	clock := s.now.Clock
	if v.PausedAt > 0 {
		clock = v.PausedAt
	}
	s.sayf("%s in the deck. Time: %s.", phrase.Count(v.Deck, "card"), seconds(max(0, clock-v.Began).Round(time.Second)))
	if v.Rounds > 1 {
		s.sayf("Round %d of %d, dealer %s.", v.Round, v.Rounds, s.name(v.Dealer))
	}
}

var voteWords = map[engine.Verb]string{
	engine.DoNoSet: "sees no set", engine.DoHint: "wants a hint", engine.DoPause: "has voted on the pause",
	engine.DoEnd: "votes to end", engine.DoRematch: "wants a rematch",
}

func (s *sitting) sayPlayers() {
	v := s.now.View
	for i, seat := range v.Seats {
		if seat.Removed {
			continue
		}
		parts := []string{seat.Name}
		add := func(holds bool, text string) {
			if holds {
				parts = append(parts, text)
			}
		}
		add(i == v.You, "you")
		add(seat.Bot != "" && !seat.Hosted, string(seat.Bot)+" bot")
		add(seat.Status != game.Present, seat.Status.String())
		add(seat.Handicap > 0, "handicap "+seconds(seat.Handicap))
		add(seat.Wins > 0, phrase.Count(seat.Wins, "game")+" won")
		add(seat.Dead, "out of the round")
		add(len(seat.Hand) > 0, phrase.Count(len(seat.Hand), "card"))
		add(seat.Exposed, "hand visible")
		add(i == v.Caller, "has called")
		add(seat.Note != "", seat.Note)
		for _, vote := range seat.Votes {
			add(true, voteWords[vote])
		}
		s.sayf("Player %d: %s.", i+1, strings.Join(parts, ", "))
	}
	switch {
	case s.now.Addr != "" && s.now.Locked:
		s.sayf("Others can join at %s, with the password.", s.now.Addr)
	case s.now.Addr != "":
		s.sayf("Others can join at %s.", s.now.Addr)
	case len(v.Seats) == 0:
		s.sayNext()
	}
}

func (s *sitting) result() (*engine.Result, bool) {
	result := s.now.View.Result
	if result == nil {
		s.say("The game is not over.")
	}
	return result, result != nil
}

func (s *sitting) sayTimes() {
	result, ok := s.result()
	if !ok {
		return
	}
	for i, seat := range s.now.View.Seats {
		line := fmt.Sprintf("%s: score %d, %s won here", seat.Name, seat.Score, phrase.Count(seat.Wins, "game"))
		if i < len(result.Fastest) && result.Fastest[i] > 0 {
			line += fmt.Sprintf(", fastest %s, median %s", seconds(result.Fastest[i]), seconds(result.Median[i]))
		}
		if !seat.Removed {
			s.say(line + ".")
		}
	}
	if len(result.Missed) > 0 {
		s.sayf("Everyone missed %s. Type missed to hear them.", phrase.Count(len(result.Missed), "set"))
	}
	if s.now.Saved != "" {
		s.say("Saved as " + s.now.Saved)
	}
}

func (s *sitting) sayMissed() {
	if result, ok := s.result(); ok && len(result.Missed) == 0 {
		s.say("No set was missed.")
	} else if ok {
		s.saySets(result.Missed)
	}
}

func (s *sitting) sayRecent() {
	if len(s.recent) == 0 {
		s.say("Nothing has happened yet.")
	}
	for _, line := range s.recent {
		s.say(line)
	}
}
