package consensus

// Pry reports whether this peer can open a private card of another's. The simulator
// checks that it never can.
func (r *Replica) Pry() bool { return r.ledger != nil && r.ledger.Dealer.Pry() }
