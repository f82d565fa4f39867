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

// Map converts each value, and closes its channel when in closes.
func Map[From, To any](in <-chan From, convert func(From) To) <-chan To {
	out := make(chan To, 1)
	go func() {
		defer close(out)
		for value := range in {
			Put(out, convert(value))
		}
	}()
	return out
}
