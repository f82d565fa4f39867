// Package latest has channels that hold only the newest value, so that a slow
// reader never holds up the writer. Each needs a capacity of one.
package latest

// Signal wakes a reader, unless an earlier signal is still waiting.
func Signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Put replaces the waiting value. The channel must have one writer.
func Put[T any](c chan T, value T) {
	select {
	case <-c:
	default:
	}
	c <- value
}
