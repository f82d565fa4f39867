package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lanset/engine/internal/pack"
)

// Way is one way to play: a deck, a claim and a flow, with a board size.
type Way struct {
	ID, Name string // the ID never changes, so records can be kept by it
	Line     string // one line for a menu
	Rule     string // a short paragraph, for help and for a first meeting
	Usual    bool   // among the few that a menu shows first
	Mode     Mode
	Deck     Deck
	Board    int    // 0 in Tactical
	Example  []Card // a winning claim

	claim *pack.Claim
	flow  Flow
}

// The sentences that several rules share.
const (
	setRule   = "Three cards are a set when each feature is the same on all three, or different on all three. "
	ultraRule = "Pick four cards: two pairs that the same fifth card would turn into sets. That card need not be there. "
	fourRule  = "Each feature has four values. Four cards are a set when, in each feature, all are the same, " +
		"all differ, or they make two pairs. "
	ghostRule = "Pick six cards that make three pairs. Each pair lacks one card to be a set, " +
		"and those three missing cards must be a set themselves. "
	raceRule  = "The first to pick them scores a point, and a wrong claim costs one."
	chainRule = "After the first, each claim uses exactly two cards of the one before, and two from the board."
	findRule  = "The board stays as it is until every claim on it is found. Each scores once."
)

// ways is the table of modes, which flags, menus, help and the manual follow. The
// first entry with a Mode gives that mode its claim, its flow and its usual board.
// After a change, go test ./engine -run Manual -update rewrites the manual's table.
var ways = []Way{
	{ID: "classic", Name: "Classic", Usual: true, Mode: Classic, Deck: FullDeck, Board: 12, claim: pack.Set,
		flow: RaceFlow,
		Line: "The printed game: the fastest eye takes the set", Rule: setRule + raceRule},
	{ID: "party", Name: "Party", Usual: true, Mode: Party, Deck: FullDeck, Board: 12, claim: pack.Set, flow: PartyFlow,
		Line: "Everyone scores on every board: for a crowd",
		Rule: setRule + "Everyone looks at the same board until the bell, and the cards stay. " +
			"Your first set scores from 10 down to 5, the sooner the more, and each further one scores 1."},
	{ID: "tactical", Name: "Tactical", Usual: true, Mode: Tactical, Deck: FullDeck, claim: pack.Set, flow: TacticalFlow,
		Line: "Hidden hands and turns: draw, take a set, discard",
		Rule: "You hold four cards that only you see. At first anyone may claim a set from their hand and the board. " +
			"Then you take turns: draw a card, take a set if you have one, and discard onto the board."},
	{ID: "junior", Name: "Junior", Usual: true, Mode: Classic, Deck: MiniDeck, Board: 9,
		Line: "Nine filled cards, for a first or short game", Rule: "Every card is filled, so only number, " +
			"colour and shape count. " + setRule + raceRule},
	{ID: "chain", Name: "Chain", Usual: true, Mode: Chain, Deck: FullDeck, Board: 12, claim: pack.Set, flow: ChainFlow,
		Line: "Each set uses one card of the set before",
		Rule: setRule + "After the first, each set uses exactly one card of the set before, and two from the board."},
	{ID: "ultra", Name: "Ultra", Usual: true, Mode: Ultra, Deck: FullDeck, Board: 12, claim: pack.Ultra, flow: RaceFlow,
		Line: "Two pairs that the same card would complete", Rule: ultraRule + raceRule},
	{ID: "puzzle", Name: "Puzzle", Usual: true, Mode: Puzzle, Deck: FullDeck, Board: 12, claim: pack.Set, flow: PuzzleFlow,
		Line: "Find every set on a fixed board", Rule: setRule + findRule},
	{ID: "shuffle", Name: "Shuffle", Mode: Shuffle, Deck: FullDeck, Board: 12, claim: pack.Set, flow: ShuffleFlow,
		Line: "The cards change places after every set", Rule: setRule +
			"Whenever a set is taken, the other cards change places."},
	{ID: "memory", Name: "Memory", Mode: Memory, Deck: FullDeck, Board: 21, claim: pack.Set, flow: MemoryFlow,
		Line: "The cards turn face down: remember them",
		Rule: "The first board is shown for 20 seconds and each new card for 3; then they lie face down. " +
			"A pick turns a card up for you alone, and cannot be taken back. Pick a set to score. " +
			"A miss costs only a second's wait."},
	{ID: "ultra9", Name: "Ultra9", Mode: Ultra, Deck: FullDeck, Board: 9,
		Line: "Ultra on a board of nine", Rule: ultraRule + raceRule},
	{ID: "ultra-chain", Name: "UltraSet-Chain", Mode: UltraChain, Deck: FullDeck, Board: 12, claim: pack.Ultra,
		flow: ChainFlow,
		Line: "Each ultra uses two cards of the one before", Rule: ultraRule + chainRule},
	{ID: "ultra-puzzle", Name: "Ultra9 Puzzle", Mode: UltraPuzzle, Deck: FullDeck, Board: 9, claim: pack.Ultra,
		flow: PuzzleFlow,
		Line: "Find every ultra among nine cards", Rule: ultraRule + findRule},
	{ID: "mega", Name: "MegaSet", Mode: Classic, Deck: MegaDeck, Board: 16,
		Line: "243 cards, with the border as a fifth feature", Rule: "The border is a fifth feature: none, " +
			"a line or dots. " + setRule + raceRule},
	{ID: "ghost", Name: "GhostSet", Mode: Ghost, Deck: FullDeck, Board: 10, claim: pack.Ghost, flow: RaceFlow,
		Line: "Three pairs whose missing cards are a set", Rule: ghostRule + raceRule},
	{ID: "four", Name: "4Set", Mode: Classic, Deck: FourDeck, Board: 15,
		Line: "256 cards, four values, and sets of four", Rule: fourRule + raceRule},
	{ID: "four-junior", Name: "4Set Junior", Mode: Classic, Deck: FourMiniDeck, Board: 11,
		Line: "Sets of four among 64 filled cards", Rule: fourRule + raceRule},
	{ID: "four-chain", Name: "4Set Junior Chain", Mode: Chain, Deck: FourMiniDeck, Board: 11,
		Line: "Each set of four uses two cards of the one before", Rule: fourRule + chainRule},
	{ID: "four-puzzle", Name: "4Set Junior Puzzle", Mode: Puzzle, Deck: FourMiniDeck, Board: 11,
		Line: "Find every set of four on a fixed board", Rule: fourRule + findRule},
}

// Ways lists the ways to play that have a name, the usual ones first.
func Ways() []Way { return each(ways, func(w Way) Way { return w.rules().Way() }) }

func modeWords() (modes []string) {
	for _, w := range ways {
		if w.claim != nil {
			modes = append(modes, string(w.Mode))
		}
	}
	return modes
}

func (w Way) rules() Rules { return Rules{Mode: w.Mode, Deck: w.Deck, Board: w.Board}.normal() }

// Changes gives the rule flags that choose this way, for Rules.With and DoRules.
func (w Way) Changes() map[string]string {
	board := choose(w.rules().Board == 0, "auto", strconv.Itoa(w.Board))
	return map[string]string{"mode": string(w.Mode), "deck": string(w.Deck), "board": board}
}

// Flags is the shortest command line that chooses this way.
func (w Way) Flags() string {
	var flags []string
	changes, usual := w.Changes(), ways[0].Changes()
	for _, name := range []string{"mode", "deck", "board"} {
		if changes[name] != usual[name] {
			flags = append(flags, "--"+name+" "+changes[name])
		}
	}
	return cmp.Or(strings.Join(flags, " "), "--mode "+usual["mode"])
}

// Way describes what the rules play. A mix that has no name of its own is named
// after the nearest that has.
func (r Rules) Way() Way {
	r = r.normal()
	w, differences := r.nearestWay()
	if w.Deck != r.PlayedDeck() {
		w.ID += "+" + string(r.PlayedDeck())
		if i := slices.IndexFunc(ways, func(named Way) bool { return named.Deck == r.PlayedDeck() }); !r.printedCards() {
			w.Rule = strings.TrimSuffix(strings.TrimSuffix(ways[i].Rule, raceRule), setRule) + r.reworded(w.Rule)
		}
	}
	if r.Board != 0 && w.Board != r.Board {
		w.ID += "+" + strconv.Itoa(r.Board)
	}
	w.Name = strings.Join(append([]string{w.Name}, differences...), ", ")
	w.Deck, w.Board, w.Example = r.PlayedDeck(), r.BoardSize(), r.claim().Example(r.deck())
	return w
}

// reworded takes what is said of sets of three out of a rule for sets of four.
func (r Rules) reworded(rule string) string {
	switch {
	case r.claim() != pack.FourSet:
		return rule
	case r.Flow() == ChainFlow:
		return chainRule
	}
	return strings.TrimPrefix(rule, setRule)
}

// nearestWay also words how the rules differ from it.
func (r Rules) nearestWay() (nearest Way, differences []string) {
	nearest = *r.mode()
	for _, w := range ways {
		if w.Mode != r.Mode || w.Deck != r.PlayedDeck() {
			continue
		}
		if w.Board == r.BoardSize() {
			return w, nil
		}
		if w.Board == r.usualBoard() {
			nearest = w
		}
	}
	if nearest.Deck != r.PlayedDeck() {
		differences = append(differences, string(r.PlayedDeck())+" deck")
	}
	if r.Board != 0 {
		differences = append(differences, fmt.Sprint("board of ", r.Board))
	}
	return nearest, differences
}

// mode returns the entry that defines the rules' mode, or else the first.
func (r Rules) mode() *Way {
	if r.Daily != "" && r.Mode == Classic {
		r.Mode = Puzzle
	}
	for i := range ways {
		if ways[i].Mode == r.Mode {
			return &ways[i]
		}
	}
	return &ways[0]
}

func (r Rules) claim() *pack.Claim {
	claim := r.mode().claim
	return choose(claim == pack.Set && r.fourValues(), pack.FourSet, claim)
}

func (r Rules) fourValues() bool { return r.deck().Pack[0].Values() == 4 }

// printedCards reports whether the deck is the printed one, or cut from it.
func (r Rules) printedCards() bool { return r.deck().Fits(0) }

// Flow is how a round goes under these rules.
func (r Rules) Flow() Flow { return r.mode().flow }

// Pick is how many cards make a claim: 3, 4 or 6.
func (r Rules) Pick() int { return r.claim().Size }

// BoardSize is how many cards lie when the board has not had to grow; 0 in Tactical.
func (r Rules) BoardSize() int {
	if r.Board == 0 || r.Mode == Tactical {
		return r.usualBoard()
	}
	return r.Board
}

func (r Rules) usualBoard() int {
	if flow := r.Flow(); flow == MemoryFlow || flow == TacticalFlow {
		return r.mode().Board
	}
	return cmp.Or(r.deck().Board, r.mode().Board)
}

// BoardLimit is the most cards that a board grows to; in Tactical, that it is likely to.
func (r Rules) BoardLimit() int {
	if r.fixedBoard() {
		return r.BoardSize()
	}
	return choose(r.claim() == pack.Set, r.deck().HoldsSet, maxBoard)
}
