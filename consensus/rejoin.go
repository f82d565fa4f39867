package consensus

// Follow has a resumed peer catch up through this member as well, since everyone
// whom its journal knows may have left.
func (r *Replica) Follow(via Key) { r.me.Via, r.follower.source = via, via }
