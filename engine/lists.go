package engine

import (
	"errors"
	"slices"
	"time"
)

// each converts every item of a list, and keeps a nil list nil.
func each[From, To any](from []From, convert func(From) To) (to []To) {
	if from != nil {
		to = make([]To, len(from))
	}
	for i, item := range from {
		to[i] = convert(item)
	}
	return to
}

// filter returns a new list of the items that match, or nil.
func filter[T any](items []T, match func(T) bool) (kept []T) {
	for _, item := range items {
		if match(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// twiceMedian is twice the median of some numbers, which is a whole number, or 0 if there are none.
func twiceMedian[T int | time.Duration](numbers []T) T {
	n := len(numbers)
	if n == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(numbers))
	return sorted[(n-1)/2] + sorted[n/2]
}

// choose returns yes if a condition holds, and otherwise no.
func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// when refuses with a reason if a condition holds.
func when(refused bool, reason string) error {
	if refused {
		return errors.New(reason)
	}
	return nil
}
