package game

// Foreseer is a Machine that can tell which moves call for cards. Their cards come
// sooner, since the peers start on the deal while the move is on its way.
type Foreseer interface {
	// WouldDeal reports whether Apply of this move, now, would make Want ask for face-up
	// cards. It changes nothing. A wrong no costs half a round trip, and a wrong yes a
	// new epoch.
	WouldDeal(move Move) bool
	// Open reports whether any player could make such a move now. A move that ends this,
	// or ends the race, is named if it takes a foreseen deal away.
	Open() bool
}
