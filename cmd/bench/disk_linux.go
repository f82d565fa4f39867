package main

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"lanset/consensus/sim"
)

// macSync is how long a Mac takes to sync a file to its disk.
const macSync = 19 * time.Millisecond

// disk times claims among four peers whose every sync takes as long as a Mac's.
func disk() {
	t := newTable(4, 0)
	for _, h := range t.hosts {
		h.do(slowSyncs)
	}
	t.timeClaims(sim.WiFi{Name: "a slow disk"}, 40, rest)
}

// notification and response are the kernel's seccomp_notif and seccomp_notif_resp.
type (
	notification struct {
		id uint64
		_  [72]byte
	}
	response struct {
		id    uint64
		_     [12]byte
		flags uint32
	}
)

// slowSyncs holds up each sync of the processes that this thread starts. The kernel
// tells us of the call, and lets it go on once we answer.
func slowSyncs() {
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}, // the call's number
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_FDATASYNC, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_USER_NOTIF},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	rules := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER,
		unix.SECCOMP_FILTER_FLAG_NEW_LISTENER, uintptr(unsafe.Pointer(&rules)))
	if errno != 0 {
		panic("slowing the disk with seccomp: " + errno.Error())
	}
	go func() {
		defer unix.Close(int(fd))
		for {
			ready := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
			if _, _ = unix.Poll(ready, -1); ready[0].Revents&unix.POLLHUP != 0 {
				return // the processes have ended
			}
			var call notification
			_, _, errno := unix.Syscall(unix.SYS_IOCTL, fd, unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&call)))
			if errno == 0 {
				time.Sleep(macSync)
				answer := response{id: call.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
				// The caller may have died.
				_, _, _ = unix.Syscall(unix.SYS_IOCTL, fd, unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&answer)))
			}
		}
	}()
}
