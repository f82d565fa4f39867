package clock

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Go's own clock ticks as seldom as every 15.6 ms here, which is more than many
// races are won by. The performance counter ticks every 100 ns.
var (
	kernel    = windows.NewLazySystemDLL("kernel32.dll")
	counter   = kernel.NewProc("QueryPerformanceCounter")
	frequency = query(kernel.NewProc("QueryPerformanceFrequency"))
)

func query(proc *windows.LazyProc) (value int64) {
	_, _, _ = proc.Call(uintptr(unsafe.Pointer(&value))) // documented never to fail since Windows XP
	return value
}

func read() time.Duration {
	ticks := query(counter)
	return time.Duration(ticks/frequency)*time.Second + time.Duration(ticks%frequency*int64(time.Second)/frequency)
}
