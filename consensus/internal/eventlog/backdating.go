package eventlog

import "slices"

// Finality rests on one duty: having acknowledged an event, a peer writes none
// that is ordered before it. These find a peer that breaks it.

// Witness returns a peer's status on whose strength the latest event became final.
func (g *Log) Witness(peer int) *Status {
	if i := slices.IndexFunc(g.witnesses, func(s *Status) bool { return s != nil && s.Author == peer }); i >= 0 {
		return g.witnesses[i]
	}
	return nil
}

// Betrayed reports whether the next event by a status's author comes before one
// that the status acknowledges.
func (g *Log) Betrayed(s *Status) bool {
	own := g.Slot(s.Author)
	if own < 0 || len(s.Counts) != len(g.Chains) || s.Counts[own] >= len(g.Chains[own].Events) {
		return false
	}
	next := g.Chains[own].Events[s.Counts[own]]
	for slot, c := range g.Chains {
		if count := s.Counts[slot]; count > 0 && count <= len(c.Events) && g.Compare(next, c.Events[count-1]) < 0 {
			digest, ok := g.Digest(s.Counts)
			return ok && digest == s.Digest
		}
	}
	return false
}

// Before counts the pending events that are ordered before one.
func (g *Log) Before(e *Event) (count int) {
	for _, c := range g.Chains {
		for _, other := range c.Pending() {
			if other != e && g.Compare(other, e) < 0 {
				count++
			}
		}
	}
	return count
}
