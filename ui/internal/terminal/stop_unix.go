//go:build unix

package terminal

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

// CanStop says whether this system has job control.
const CanStop = true

// Stop stops the job, as Ctrl-Z does, and returns when it goes on. With no shell
// to go back to, the system drops the signal.
func Stop() {
	if syscall.Kill(0, syscall.SIGTSTP) == nil {
		time.Sleep(100 * time.Millisecond) // another thread may be the first to get it
	}
}

// OnContinue signals each time that the stopped job goes on, until stop is
// called. The shell has had the terminal meanwhile.
func (t *Terminal) OnContinue(continued chan<- os.Signal) (stop func()) {
	if tty, _ := t.Tty(); tty == nil {
		return func() {}
	}
	signal.Notify(continued, syscall.SIGCONT)
	return func() { signal.Stop(continued) }
}
