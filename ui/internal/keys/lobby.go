package keys

// With no cards in view, the letters are free.
var (
	Rules      = lobby.add("R", "r", "rules", "Change the rules of the next game")
	Guests     = lobby.add("G", "g", "let phones in", "Let guests in from a browser, and show the QR code")
	Rename     = lobby.add("N", "n", "change name", "Change your name")
	Scoreboard = lobby.add("S", "s", "scoreboard", "See the wins and points of all the games at this table")
)
