package engine

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"lanset/engine/internal/pack"
)

// Way is one way to play: a deck, a claim and a flow, with a board size.
type Way struct {
	namedWay
	Rule    string // a short paragraph, for help and for a first meeting
	Example []Card // a winning claim
}

type namedWay struct {
	ID, Name string // the ID never changes, so records can be kept by it
	Usual    bool   // among the few that a menu shows first
	Mode     Mode
	Deck     Deck
	Board    int    // 0 in Tactical
	Line     string // one line for a menu

	claim *pack.Claim
	flow  Flow
}

// ways is the table of modes, which flags, menus, help and the manual follow. The
// first entry with a Mode gives that mode its claim, its flow and its usual board.
// After a change, go test ./engine -run Manual -update rewrites the manual's table.
var ways = []namedWay{
	{"classic", "Classic", true, Classic, FullDeck, 12,
		"The printed game: the fastest eye takes the set", pack.Set, RaceFlow},
	{"party", "Party", true, Party, FullDeck, 12, "Everyone scores on every board: for a crowd", pack.Set, PartyFlow},
	{"tactical", "Tactical", true, Tactical, FullDeck, 0,
		"Hidden hands and turns: draw, take a set, discard", pack.Set, TacticalFlow},
	{"junior", "Junior", true, Classic, MiniDeck, 9, "Nine filled cards, for a first or short game", nil, ""},
	{"chain", "Chain", true, Chain, FullDeck, 12, "Each set uses one card of the set before", pack.Set, ChainFlow},
	{"ultra", "Ultra", true, Ultra, FullDeck, 12, "Two pairs that the same card would complete", pack.Ultra, RaceFlow},
	{"puzzle", "Puzzle", true, Puzzle, FullDeck, 12, "Find every set on a fixed board", pack.Set, PuzzleFlow},
	{"shuffle", "Shuffle", false, Shuffle, FullDeck, 12, "The cards change places after every set", pack.Set, ShuffleFlow},
	{"memory", "Memory", false, Memory, FullDeck, 21, "The cards turn face down: remember them", pack.Set, MemoryFlow},
	{"ultra9", "Ultra9", false, Ultra, FullDeck, 9, "Ultra on a board of nine", nil, ""},
	{"ultra-chain", "UltraSet-Chain", false, UltraChain, FullDeck, 12,
		"Each ultra uses two cards of the one before", pack.Ultra, ChainFlow},
	{"ultra-puzzle", "Ultra9 Puzzle", false, UltraPuzzle, FullDeck, 9,
		"Find every ultra among nine cards", pack.Ultra, PuzzleFlow},
	{"mega", "MegaSet", false, Classic, MegaDeck, 16, "243 cards, with the border as a fifth feature", nil, ""},
	{"ghost", "GhostSet", false, Ghost, FullDeck, 10, "Three pairs whose missing cards are a set", pack.Ghost, RaceFlow},
	{"four", "4Set", false, Classic, FourDeck, 15, "256 cards, four values, and sets of four", nil, ""},
	{"four-junior", "4Set Junior", false, Classic, FourMiniDeck, 11, "Sets of four among 64 filled cards", nil, ""},
	{"four-chain", "4Set Junior Chain", false, Chain, FourMiniDeck, 11,
		"Each set of four uses two cards of the one before", nil, ""},
	{"four-puzzle", "4Set Junior Puzzle", false, Puzzle, FourMiniDeck, 11,
		"Find every set of four on a fixed board", nil, ""},
}

var modeWords = each(filter(ways, func(w namedWay) bool { return w.claim != nil }),
	func(w namedWay) string { return string(w.Mode) })

// Ways lists the ways to play that have a name, the usual ones first.
func Ways() []Way { return each(ways, func(w namedWay) Way { return w.rules().Way() }) }

func (w namedWay) rules() Rules { return Rules{Mode: w.Mode, Deck: w.Deck, Board: w.Board}.normal() }

// Changes gives the rule flags that choose this way, for Rules.With and DoRules.
func (w namedWay) Changes() map[string]string {
	board := choose(w.rules().Board == 0, "auto", strconv.Itoa(w.Board))
	return map[string]string{"mode": string(w.Mode), "deck": string(w.Deck), "board": board}
}

// Flags is the shortest command line that chooses this way.
func (w namedWay) Flags() string {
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
	w, deck := Way{*r.mode(), r.rule(), r.claim().Example(r.deck())}, r.PlayedDeck()
	for _, named := range ways {
		if named.Mode != r.Mode || named.Deck != deck {
			continue
		}
		if named.Board == r.BoardSize() {
			w.namedWay = named
			return w
		}
		if named.Board == r.usualBoard() {
			w.namedWay = named
		}
	}
	if w.Deck != deck {
		w.ID, w.Name = w.ID+"+"+string(deck), w.Name+", "+string(deck)+" deck"
	}
	if r.Board != 0 {
		w.ID += choose(w.Board == r.Board, "", "+"+strconv.Itoa(r.Board))
		w.Name += fmt.Sprint(", board of ", r.Board)
	}
	w.Deck, w.Board = deck, r.BoardSize()
	return w
}

// rule words the deck, the claim and the flow.
func (r Rules) rule() string {
	claim, flow := r.claim().Rule, flowRules[r.Flow()]
	switch plainSets := r.claim() == pack.Set; {
	case plainSets && (r.Mode == Tactical || r.Mode == Memory):
		claim = "" // their own rules are long enough
	case !plainSets && r.Flow() == ChainFlow:
		flow = "After the first, each claim uses exactly two cards of the one before, and two from the board."
	}
	return r.deck().Rule + claim + flow
}

// mode returns the entry that defines the rules' mode, or else the first.
func (r Rules) mode() *namedWay {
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
