package classroom

import "lanset/engine"

// Start starts every waiting table, or the next game once all are over.
func (r *Room) Start() error { return r.command((*roll).start) }

// End ends every game as it stands.
func (r *Room) End() error { return r.command((*roll).end) }

// Reseat seats the class by score. It is refused while games are under way.
func (r *Room) Reseat() error { return r.command((*roll).reseat) }

// SetRules sets the next game's rules and the size of tables. NoChat applies at once.
func (r *Room) SetRules(rules engine.Rules, size int) error {
	return r.command(func(roll *roll) error { return roll.setRules(rules, size) })
}

// CarryOn has a paused table play on without the pupils whom it waits for, who get
// their seats when they are back. Table 0 means every such table.
func (r *Room) CarryOn(table int) error {
	return r.command(func(roll *roll) error { return roll.carryOn(table) })
}

// Rename changes a pupil's name, on the leaderboard and at their table.
func (r *Room) Rename(pupil, name string) error {
	return r.command(func(roll *roll) error { return roll.rename(pupil, name) })
}

// Remove takes a pupil out of the class. Their games stay in Standings.Games.
func (r *Room) Remove(pupil string) error {
	return r.command(func(roll *roll) error { return roll.remove(pupil) })
}

// Merge makes two rows one pupil, under the name into, with the games of both.
func (r *Room) Merge(pupil, into string) error {
	return r.command(func(roll *roll) error { return roll.merge(pupil, into) })
}

// Move seats a pupil at another table, which is opened if there is none of that number.
func (r *Room) Move(pupil string, table int) error {
	return r.command(func(roll *roll) error { return roll.move(pupil, table) })
}

// Dismiss ends the class for good. Its tables become ordinary ones.
func (r *Room) Dismiss() {
	_ = r.command(func(roll *roll) error {
		roll.Dismissed = true
		return nil
	})
}
