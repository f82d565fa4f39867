// Package kit makes a whole program of a game's rules: the commands host, join, resume, verify,
// trace and sim, a terminal, JSON lines for bots, and a page for guests.
// docs/your-own-game.md walks through it.
package kit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"time"

	"lanset/engine/game"
	"lanset/p2p/node"
)

// Game is a kind of game.
type Game struct {
	// Kind names the program, and keeps its tables apart from other games'.
	Kind string
	New  func() Rules
	// Version, if set, keeps out friends who have another. Most changes of rule do so without it.
	Version string
	// Page, if set, holds a folder "page", whose files replace or add to those of the stock page.
	Page fs.FS
}

// Rules are a game's public state. If they have a method Check() error, the simulator calls
// it after every step.
type Rules interface {
	game.Machine
	// View says what a player sees and may do; self is -1 for a spectator. It changes
	// nothing, and shares no memory with the state.
	View(self int, peek game.Peek) View
}

// ordered is any Rules that embed game.Turns.
type ordered interface{ Order() *game.Turns }

// View is one player's screen.
type View struct {
	Rows []Row  `json:"rows,omitempty"`
	Text string `json:"text"` // how the game stands, in a line
	// Data is whatever else a bot or the game's own page needs. It must marshal as JSON.
	Data  any    `json:"data,omitempty"`
	Moves []Move `json:"-"`
	// Auto names the move that --auto and the simulator make. If it is empty they pick any.
	Auto string `json:"-"`
	// Until is a time on the game clock to count down to. If it is 0, that is the end of the turn.
	Until time.Duration `json:"-"`

	dealing, over bool
}

// Row is some things under a label, such as a hand or a score.
type Row struct {
	Label string   `json:"label"`
	Items []string `json:"items,omitempty"`
}

// Move is something that a player may do now.
type Move struct {
	Name string // on its button
	Body string // what the rules are sent, if that is not Name
	Open []int  // the positions of the private cards that it shows
}

// Show adds a row.
func (v *View) Show(label string, items ...string) {
	v.Rows = append(v.Rows, Row{label, slices.Clone(items)})
}

// Offer adds a move, which shows the private cards at the positions in open.
func (v *View) Offer(name string, open ...int) {
	v.Moves = append(v.Moves, Move{Name: name, Open: slices.Clone(open)})
}

func (m Move) body() []byte { return []byte(cmp.Or(m.Body, m.Name)) }

func (v View) names() []string {
	names := []string{}
	for _, move := range v.Moves {
		names = append(names, move.Name)
	}
	return names
}

// robot returns the move that a program makes in a player's place.
func (v View) robot(random *rand.Rand) (move Move, ok bool) {
	i := slices.Index(v.names(), v.Auto)
	if v.Auto == "" && len(v.Moves) > 0 {
		i = random.IntN(len(v.Moves))
	}
	if i < 0 {
		return move, false
	}
	return v.Moves[i], true
}

func see(rules Rules, self int, peek game.Peek) View {
	v := rules.View(self, peek)
	_, v.dealing = rules.Want()
	v.over = rules.Finished() > 0
	if turns, ok := rules.(ordered); ok && turns.Order().Limit > 0 {
		if at, timed := turns.Order().Deadline(); timed {
			v.Until = cmp.Or(v.Until, at)
		}
	}
	return v
}

// spectate is the view of somebody with no seat.
func spectate(m game.Machine) View {
	return m.(Rules).View(-1, func(int) (int, bool) { return game.Hidden, false })
}

// setupVersion is that of setup, which journals and transcripts hold.
const setupVersion = 1

// setup is what a table's opener has chosen.
type setup struct {
	Version int           `json:"version"`
	Players int           `json:"players"`
	Turn    time.Duration `json:"turn_ns"`
}

// usual is the setup that the rules have with no flags.
func (g Game) usual() setup {
	s := setup{Version: setupVersion}
	if turns, ok := g.New().(ordered); ok {
		s.Turn = turns.Order().Limit
	}
	return s
}

func (s setup) encode() []byte {
	data, _ := json.Marshal(s) // plain data cannot fail
	return data
}

// build takes no setup too, which is that of a table from a program with a shell of its own.
func (g Game) build(data []byte) (Rules, error) {
	s, rules := g.usual(), g.New()
	if len(data) > 0 && json.Unmarshal(data, &s) != nil || s.Version != setupVersion {
		return rules, fmt.Errorf("that table was not set up by this version of %s", g.Kind)
	}
	if turns, ok := rules.(ordered); ok {
		t := turns.Order()
		t.Least, t.Limit = max(t.Least, s.Players), s.Turn
	}
	return rules, nil
}

// program is a Game that has been rehearsed.
type program struct {
	Game
	node  node.Game[Rules, View]
	least int // the fewest players with whom it is played to its end
}
