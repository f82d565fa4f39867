package model

import (
	"time"

	"lanset/engine"
	"lanset/ui/internal/phrase"
)

// Credits names those whose games these are.
const Credits = "Set is Marsha Falco's game. Tactical Set was invented by FatPhil."

// UsualRules are what every game that a person plays starts from.
func UsualRules() engine.Rules {
	rules := engine.DefaultRules()
	rules.Countdown = engine.UsualCountdown
	return rules
}

// Game is one line of a menu of ways to play.
type Game struct {
	engine.Way
	Rules engine.Rules
	Alone bool // it is only for one player
}

// Games lists the usual ways to play, the games for one, and then the other ways. today chooses the daily puzzle.
func Games(today time.Time) (games []Game) {
	var others []Game
	for _, way := range engine.Ways() {
		rules, _ := UsualRules().With(way.Changes()) // every way has sound rules
		if way.Usual {
			games = append(games, Game{way, rules, false})
		} else {
			others = append(others, Game{way, rules, false})
		}
	}
	alone := func(name, line string) *engine.Rules {
		way := UsualRules().Way()
		way.Name, way.Line, way.Rule = name, line, line+". "+soloRule
		games = append(games, Game{way, UsualRules(), true})
		return &games[len(games)-1].Rules
	}
	practice := alone("Practice", "No hurry, and hints when you want them")
	practice.Practice, practice.Forgiving = true, true
	alone("Sprint", "The whole deck against the clock").Sprint = true
	daily := alone("Daily puzzle", "Today's board, the same on every machine")
	daily.Mode, daily.Daily = engine.Puzzle, today.Format(time.DateOnly)
	games[len(games)-1].ID, games[len(games)-1].Rule = daily.Way().ID, daily.Way().Rule
	alone("Forgiving solo", "More cards are free when there was no set").Forgiving = true
	return append(games, others...)
}

const soloRule = "Asking for more cards costs a penalty, as does a wrong claim. " +
	"Each set among the last cards removes one. End with none to win."

var penaltyRules = map[string]string{
	"death":   "A false claim puts you out of the round, and your sets in it are void.",
	"forfeit": "For a false claim you put a card on the board, and play on with one fewer.",
	"expose":  "A false claim shows your hand to everyone.",
}

// Explain gives the rules of one game, a paragraph at a time.
func Explain(r engine.Rules) []string {
	flow, deck := r.Flow(), r.PlayedDeck()
	tactical := flow == engine.TacticalFlow
	grows := !tactical && flow != engine.PuzzleFlow && flow != engine.PartyFlow
	return phrase.List(
		phrase.If(deck == engine.FullDeck || deck == engine.MiniDeck,
			"A card has four features: number, colour, shading and shape. In a set, each is all the same or all different. "+
				"So if two cards share something that the third lacks, it is no set."),
		r.Way().Name+": "+r.Way().Rule,
		phrase.If(grows && !r.Solo, "A claim that loses a race costs nothing, and the race goes to the faster reaction, "+
			"not the faster network. When all agree that there is no set, more cards are dealt."),
		phrase.If(flow == engine.PuzzleFlow, "A vote of no set gives the board up."),
		phrase.If(tactical, "The most sets win. "+penaltyRules[r.Penalty]),
		phrase.If(r.Snatch, "When a discard completes a set on the board, anyone may take it, until the next discard."),
		phrase.If(r.OneFeature, "Only sets that differ in just one feature count here."),
		phrase.If(r.OpenHands, "All hands are visible."),
		phrase.If(len(r.Fines) > 0, "Fines are counted for the table to settle, and do not touch the score."),
		phrase.If(r.Even, "Whoever is ahead has their claims delayed."),
		phrase.If(r.Teams > 0, "A team's scores are added up."),
		phrase.If(r.Mini, "The mini deck has only the filled cards."),
		phrase.If(r.Sprint, "In a sprint the time counts, and more cards come by themselves when there is no set."),
		phrase.If(r.Solo && r.Mode == engine.Classic && !r.Sprint, soloRule))
}
