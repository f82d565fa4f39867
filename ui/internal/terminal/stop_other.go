//go:build !unix

package terminal

// CanStop says whether this system has job control.
const CanStop = false

// Stop does nothing without job control.
func Stop() {}

// OnContinue never calls back without job control.
func (t *Terminal) OnContinue(func()) (stop func()) { return func() {} }
