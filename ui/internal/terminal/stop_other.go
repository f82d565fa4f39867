//go:build !unix

package terminal

import "os"

// CanStop says whether this system has job control.
const CanStop = false

// Stop does nothing without job control.
func Stop() {}

// OnContinue never signals without job control.
func (t *Terminal) OnContinue(chan<- os.Signal) (stop func()) { return func() {} }
