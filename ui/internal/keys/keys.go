// Package keys is the one table of keys. Handlers, footers, menus, the help
// screen and docs/playing.md all come from it.
package keys

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gdamore/tcell/v2"
)

// Binding is one command and the key that gives it.
type Binding struct {
	Label string // the key, as shown and as tcell names it
	Short string // for a footer or a menu
	Help  string
}

// Group holds the commands of one place.
type Group struct {
	Name     string
	Bindings []*Binding
}

// Table lists every command, in the order of the help screen.
var Table []*Group

func group(name string) *Group {
	g := &Group{Name: name}
	Table = append(Table, g)
	return g
}

var (
	playing    = group("Playing")
	tactical   = group("Tactical")
	atTable    = group("At a table")
	lobby      = group("Before and after a game")
	stuck      = group("With no majority")
	inspector  = group("In the inspector")
	replay     = group("In a replay")
	home       = group("At home")
	everywhere = group("Everywhere")
)

// Letter binds a key for a screen that has a help of its own.
func Letter(key, short, help string) *Binding { return &Binding{key, short, help} }

func (g *Group) add(label, short, help string) *Binding {
	b := &Binding{label, short, help}
	g.Bindings = append(g.Bindings, b)
	return b
}

// twins are the other keys that do as well as the one on a label. A second character is
// what the same key types with or without Shift or Caps Lock.
var twins = map[string][]string{
	"+": {"="}, "-": {"6"}, "]": {"PgDn"}, "[": {"PgUp"}, "?": {"F1"}, "Space": {" "}, "Right": {" "},
	"Backspace": {"Delete"}, "Arrows": {"Up", "Down", "Left", "Right"},
}

// Wherever cards can be picked, commands keep off the letters: between them the
// keyboard layouts use all 26.
var (
	Call     = playing.add("Space", "call Set!", "Call Set!, which holds the board while you pick")
	NoSet    = playing.add("+", "no set", "Vote that there is no set, to get three more cards")
	Hint     = playing.add("!", "hint", "Vote for a hint; a hinted game sets no record")
	Unpick   = playing.add("Backspace", "clear", "Clear your picks")
	Cursor   = playing.add("Arrows", "move", "Move a cursor over the cards; Enter picks the card under it")
	NextBank = playing.add("]", "next cards", "Move the card keys on to the next 21 cards")
	PrevBank = playing.add("[", "earlier cards", "Move them back")

	Claim   = tactical.add("Enter", "claim", "Confirm a claim or a call, when a slip would put you out")
	Discard = tactical.add("-", "discard", "Discard: the next card of your hand that you choose goes")
	Pass    = tactical.add("+", "pass", "Pass, when you have no card to discard")

	Menu    = atTable.add("Esc", "menu", "Open the menu, which has every command and the way out")
	Chat    = atTable.add("/", "chat", "Write a message; Enter sends it")
	Players = atTable.add("Tab", "players",
		"See all scores, hands and piles; set a handicap, team or gentle seat; vote out")
	Log     = atTable.add("Ctrl-G", "log", "Read the log; after a game, also its hash and its file")
	Pause   = atTable.add("Ctrl-P", "pause", "Vote to pause, which hides the cards, or to go on")
	End     = atTable.add("Ctrl-E", "end the game", "Vote to end the game as it stands")
	Vouch   = atTable.add("Ctrl-Y", "vouch", "Give a player who asks their seat back")
	Deny    = atTable.add("Ctrl-X", "refuse", "Refuse that")
	Inspect = atTable.add("Ctrl-N", "inspector", "Open the network inspector")
	Adjust  = atTable.add("Ctrl-O", "settings", "Change the settings")

	Start      = lobby.add("Enter", "start", "Start the game")
	AddBot     = lobby.add("+", "add a bot", "Add a bot")
	RemoveBot  = lobby.add("-", "remove a bot", "Remove the last bot")
	Rematch    = lobby.add("Enter", "rematch", "Say that you are ready to play again, or take that back")
	Rules      = lobby.add("R", "rules", "Change the rules of the next game")
	Suggested  = lobby.add("P", "as suggested", "Play what lanset suggests for this table")
	SitOut     = lobby.add("O", "sit out", "Sit the next game out and keep your seat, or take that back")
	Guests     = lobby.add("G", "let phones in", "Let guests in from a browser, and show the QR code")
	Rename     = lobby.add("N", "change name", "Change your name")
	Scoreboard = lobby.add("S", "scoreboard", "See the podium, the awards and all the games at this table")

	CarryOn = stuck.add("+", "carry on", "Carry on without the missing players")
	EndHere = stuck.add("-", "end here", "End the game here, and save its scores")

	Delay = inspector.add("D", "delay", "Add delay to your own link: 50, 100, 250, 500 ms, then none")
	Loss  = inspector.add("L", "loss", "Drop packets on it: 5, 10, 20, 50%, then none")
	Cut   = inspector.add("C", "cut", "Cut it, or mend it")

	Forward  = replay.add("Right", "forward", "Step forward")
	Backward = replay.add("Left", "back", "Step back")
	First    = replay.add("Home", "first", "Go to the first step")
	Last     = replay.add("End", "last", "Go to the last step")

	Podium = replay.add("P", "podium", "In History's games, see the podium of that evening")

	Watch    = home.add("W", "watch", "Watch the chosen table without a seat")
	Resume   = home.add("R", "Resume", "Go back to your unfinished game")
	Open     = home.add("O", "Open a table", "Choose the rules; people nearby will see it")
	Address  = home.add("J", "Join by address", "For a table that is not listed")
	Bots     = home.add("B", "Play against bots", "Any mode, with no network")
	Solo     = home.add("S", "Solo", "Clear the deck with no penalties")
	More     = home.add("M", "More ways to play", "Party, Tactical, chain, sprint, the daily puzzle")
	Class    = home.add("K", "Open a class", "Seat pupils at small tables, and keep their marks")
	Learn    = home.add("L", "Learn", "Set in one minute")
	Coach    = home.add("C", "Coach", "Drill the sets that you are slow to see")
	History  = home.add("H", "History", "Your games, best times and rating")
	Settings = home.add("T", "Settings", "Your name, keys and colours")
	Leave    = home.add("Q", "Quit", "Back to the shell")

	Help    = everywhere.add("?", "help", "Show the keys and the rules (F1 while typing)")
	Choose  = everywhere.add("Enter", "choose", "Take the chosen line of a list or menu")
	Back    = everywhere.add("Esc", "back", "Go back")
	Repaint = everywhere.add("Ctrl-L", "repaint", "Draw the screen again")
	Suspend = everywhere.add("Ctrl-Z", "suspend", "Go to the shell, away from the table, until fg (not on Windows)")
	Quit    = everywhere.add("Ctrl-C", "quit", "Leave the table and quit")
)

// Name is the character that a key types, or else tcell's name for it.
func Name(ev *tcell.EventKey) string {
	if ev.Key() == tcell.KeyRune {
		return string(ev.Rune())
	}
	return tcell.KeyNames[ev.Key()]
}

// Matches reports whether a key gives this command, in either letter case.
func (b *Binding) Matches(ev *tcell.EventKey) bool {
	name := Name(ev)
	return name != "" && strings.EqualFold(name, b.Label) || slices.Contains(twins[b.Label], name)
}

// Offer is a command that a screen has now.
type Offer struct {
	*Binding
	Run func()
	// As, if set, replaces the binding's Short.
	As string
	// Why, if set, disables the command and is what the player is told.
	Why string
	// Quiet keeps it out of the footer.
	Quiet bool
}

// Does offers a command under its usual name.
func (b *Binding) Does(run func()) Offer { return b.DoesAs("", run) }

// DoesAs offers it under another.
func (b *Binding) DoesAs(name string, run func()) Offer { return Offer{Binding: b, As: name, Run: run} }

// Name is what a footer or a menu calls the offer.
func (o Offer) Name() string { return cmp.Or(o.As, o.Short) }

// Do runs the offer, or tells why it cannot.
func (o Offer) Do(tell func(why string)) {
	if o.Why == "" {
		o.Run()
	} else if tell != nil {
		tell(o.Why)
	}
}
