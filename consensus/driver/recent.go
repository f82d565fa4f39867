package driver

import "slices"

// keepRecent entries is far more than arrive between two snapshots.
const keepRecent = 256

// recent is a bounded log whose slices snapshots can share, since an entry is
// never written twice.
type recent[T any] struct {
	entries []T
	count   int
}

func (r *recent[T]) add(entries ...T) {
	r.entries, r.count = append(r.entries, entries...), r.count+len(entries)
	if len(r.entries) > 2*keepRecent {
		r.entries = slices.Clone(r.entries[len(r.entries)-keepRecent:])
	}
}

func (r *recent[T]) latest() (entries []T, count int) { return slices.Clip(r.entries), r.count }

// Unread returns what is new among the latest of a snapshot's news or refusals, of which there have
// been count. It moves read past them.
func Unread[T any](latest []T, count int, read *int) []T {
	if count < *read { // the session has moved to another table
		*read = 0
	}
	fresh := min(count-*read, len(latest))
	*read = count
	return latest[len(latest)-fresh:]
}
