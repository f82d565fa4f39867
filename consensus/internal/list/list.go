// Package list has what package slices lacks.
package list

// Where returns the elements that pass a test, in a new slice.
func Where[T any](all []T, keep func(T) bool) (kept []T) {
	for _, one := range all {
		if keep(one) {
			kept = append(kept, one)
		}
	}
	return kept
}

// Find returns the first element that passes a test, or nil.
func Find[T any](all []*T, test func(*T) bool) *T {
	for _, one := range all {
		if test(one) {
			return one
		}
	}
	return nil
}
