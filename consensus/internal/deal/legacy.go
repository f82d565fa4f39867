package deal

// Stored logs replay as they were dealt. These are all the ways in which the epochs of
// protocols 1 and 2 differ.

func (s *seat) knows(k kind) bool         { return s.Protocol >= 2 || k <= kindShare }
func (s *seat) revealsEarly() bool        { return s.Protocol >= 2 }
func (s *seat) restartsEachEpoch() bool   { return s.Protocol < 2 }
func (s *seat) trustsLoneKey() bool       { return s.Protocol < 2 }
func (s *seat) believesFarewells() bool   { return s.Protocol < 3 }
func (s *seat) keepsDeckBesideDice() bool { return s.Protocol >= 3 }
