package table

// Session is one player's place at one table, as a front end sees it.
type Session interface {
	// Snapshot returns the latest state, with Clock brought up to now.
	Snapshot() Snapshot
	// Changed signals a new Snapshot, and is closed when the session has ended.
	Changed() <-chan struct{}
	// Do never blocks.
	Do(Intent)
	// Shown says that a race is on the screen, which starts the reaction clock.
	Shown(race int)
	// Close leaves the table.
	Close() error
}
