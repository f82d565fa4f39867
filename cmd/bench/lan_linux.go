package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"lanset/consensus/sim"
)

// lan is an Ethernet switch in this process, with a network namespace on each
// port. It delays, drops and counts the frames between them.
type lan struct {
	hosts []*host
	delay time.Duration // one way
	air   atomic.Pointer[sim.Air]
	began time.Time

	frames  []frame // on their way, earliest first
	running sync.WaitGroup
	closed  atomic.Bool
	packets atomic.Int64
}

// host is one namespace. Its calls run on a thread that lives there.
type host struct {
	addr  string
	tap   int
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
	l := &lan{delay: roundTrip / 2, began: time.Now()}
	l.lose(0)
	for i := range hosts {
		h := &host{addr: fmt.Sprintf("10.99.0.%d", i+1), tap: -1, calls: make(chan func())}
		l.hosts = append(l.hosts, h)
		go h.serve()
		if err := h.do(func() error { return h.plugIn(i, hosts) }); err != nil {
			l.close()
			return nil, err
		}
	}
	l.running.Go(l.run)
	return l, nil
}

func (h *host) serve() {
	runtime.LockOSThread() // and never unlocked, so the thread ends with the host
	// What starts here inherits this. A real switch does not queue for the peers'
	// CPUs, so ours goes first.
	if priority, err := unix.Getpriority(unix.PRIO_PROCESS, os.Getpid()); err == nil { // 20 less the nice value
		_ = unix.Setpriority(unix.PRIO_PROCESS, unix.Gettid(), 20-priority+10) // lowering is always allowed
	}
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
	h.tap = fd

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

// run is the whole switch, on one thread, so that it takes little CPU from the
// peers. Go's own timers can be a millisecond late, which is a tenth of a link.
func (l *lan) run() {
	taps := make([]unix.PollFd, len(l.hosts))
	for i, h := range l.hosts {
		taps[i] = unix.PollFd{Fd: int32(h.tap), Events: unix.POLLIN}
	}
	buffer := make([]byte, 2048)
	for !l.closed.Load() {
		wait := 100 * time.Millisecond
		if len(l.frames) > 0 {
			wait = max(time.Until(l.frames[0].due), 0)
		}
		timeout := unix.NsecToTimespec(wait.Nanoseconds())
		_, _ = unix.Ppoll(taps, &timeout, nil) // an interruption only brings the next turn
		for i, from := range l.hosts {
			for taps[i].Revents != 0 {
				n, err := unix.Read(from.tap, buffer)
				if err != nil {
					break
				}
				l.forward(i, bytes.Clone(buffer[:n]))
			}
		}
		for len(l.frames) > 0 && time.Until(l.frames[0].due) <= 0 {
			_, _ = unix.Write(l.frames[0].to.tap, l.frames[0].data) // a frame may be lost
			l.frames = l.frames[1:]
		}
	}
}

func (l *lan) lose(percent int64) { l.air.Store(sim.NewAir(sim.WiFi{Loss: float64(percent) / 100}, 1)) }

func (l *lan) forward(from int, data []byte) {
	l.packets.Add(1)
	l.hosts[from].sent.Add(int64(len(data)))
	now := time.Now()
	for i, to := range l.hosts {
		if multicast := data[0]&1 == 1; i == from || !multicast && i != int(data[5]) {
			continue
		}
		if delay, lost := l.air.Load().Carry(now.Sub(l.began), from, i); !lost && len(l.frames) < maxFrames {
			f, at := frame{due: now.Add(l.delay + delay), to: to, data: data}, len(l.frames)
			for at > 0 && l.frames[at-1].due.After(f.due) {
				at--
			}
			l.frames = slices.Insert(l.frames, at, f)
		}
	}
}

func (l *lan) close() {
	l.closed.Store(true)
	l.running.Wait()
	for _, h := range l.hosts {
		h.stop()
		_ = unix.Close(h.tap)
		close(h.calls)
	}
}
