package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// lan is an Ethernet switch in this process, with a network namespace on each
// port. It delays, drops and counts the frames between them.
type lan struct {
	hosts []*host
	delay time.Duration // one way
	loss  atomic.Int64  // percent

	frames  chan frame
	readers sync.WaitGroup
	packets atomic.Int64
}

// host is one namespace. Its calls run on a thread that lives there.
type host struct {
	addr  string
	tap   *os.File
	calls chan func()
	sent  atomic.Int64 // bytes, Ethernet headers included
	procs []*exec.Cmd
}

type frame struct {
	due  time.Time
	to   *host
	data []byte
}

// maxFrames may be on their way at once.
const maxFrames = 1 << 16

func newLAN(hosts int, roundTrip time.Duration) (*lan, error) {
	l := &lan{delay: roundTrip / 2, frames: make(chan frame, maxFrames)}
	go l.deliver()
	for i := range hosts {
		h := &host{addr: fmt.Sprintf("10.99.0.%d", i+1), calls: make(chan func())}
		l.hosts = append(l.hosts, h)
		go h.serve()
		if err := h.do(func() error { return h.plugIn(i, hosts) }); err != nil {
			l.close()
			return nil, err
		}
	}
	for _, h := range l.hosts {
		l.readers.Go(func() { l.carry(h) })
	}
	return l, nil
}

func (h *host) serve() {
	runtime.LockOSThread() // and never unlocked, so the thread ends with the host
	for call := range h.calls {
		call()
	}
}

func (h *host) do(call func() error) error {
	done := make(chan error)
	h.calls <- func() { done <- call() }
	return <-done
}

func mac(index int) string { return fmt.Sprintf("02:00:00:00:00:%02x", index) }

func (h *host) plugIn(index, hosts int) error {
	if err := unix.Unshare(unix.CLONE_NEWNET); err != nil {
		return fmt.Errorf("making a network namespace: %w", err)
	}
	fd, err := unix.Open("/dev/net/tun", unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return fmt.Errorf("opening /dev/net/tun: %w", err)
	}
	request, err := unix.NewIfreq("eth0")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_TAP | unix.IFF_NO_PI)
	if err := unix.IoctlIfreq(fd, unix.TUNSETIFF, request); err != nil {
		return fmt.Errorf("making a tap device: %w", err)
	}
	h.tap = os.NewFile(uintptr(fd), "tap")

	// Static neighbours keep ARP out of the figures.
	script := fmt.Sprintf("link set lo up\nlink set eth0 address %s addrgenmode none txqueuelen 4096\nlink set eth0 up\naddr add %s/24 dev eth0\n", mac(index), h.addr)
	for other := range hosts {
		script += fmt.Sprintf("neigh add 10.99.0.%d lladdr %s dev eth0\n", other+1, mac(other))
	}
	cmd := exec.Command("ip", "-batch", "-")
	cmd.Stdin = bytes.NewBufferString(script)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("ip: %w: %s", err, out)
	}
	return nil
}

func (h *host) start(cmd *exec.Cmd) error {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &unix.SysProcAttr{}
	}
	cmd.SysProcAttr.Pdeathsig = unix.SIGKILL
	err := h.do(cmd.Start)
	if err == nil {
		h.procs = append(h.procs, cmd)
	}
	return err
}

// stop ends the processes that were started on a host.
func (h *host) stop() {
	for _, cmd := range h.procs {
		if err := cmd.Process.Kill(); err == nil || errors.Is(err, os.ErrProcessDone) {
			_ = cmd.Wait() // it reports the kill
		}
	}
	h.procs = nil
}

func (l *lan) carry(from *host) {
	buffer := make([]byte, 2048)
	for {
		n, err := from.tap.Read(buffer)
		if err != nil {
			return
		}
		l.packets.Add(1)
		from.sent.Add(int64(n))
		targets := l.hosts
		if multicast := buffer[0]&1 == 1; !multicast {
			targets = l.hosts[buffer[5]:][:1]
		}
		for _, to := range targets {
			switch {
			case to == from || rand.Int64N(100) < l.loss.Load():
			case l.delay == 0:
				_, _ = to.tap.Write(buffer[:n]) // a frame may be lost
			default:
				l.frames <- frame{due: time.Now().Add(l.delay), to: to, data: bytes.Clone(buffer[:n])}
			}
		}
	}
}

func (l *lan) deliver() {
	for f := range l.frames {
		// Go's own timers can be a millisecond late, which is a tenth of our link.
		for wait := time.Until(f.due); wait > 0; wait = time.Until(f.due) {
			pause := unix.NsecToTimespec(wait.Nanoseconds())
			_ = unix.Nanosleep(&pause, nil) // the loop handles an interruption
		}
		_, _ = f.to.tap.Write(f.data)
	}
}

func (l *lan) close() {
	for _, h := range l.hosts {
		h.stop()
		_ = h.tap.Close()
		close(h.calls)
	}
	l.readers.Wait()
	close(l.frames)
}
