package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sort"
	"strings"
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
	closed  atomic.Bool
	packets atomic.Int64
}

// host is one namespace. Its calls run on a thread that lives there.
type host struct {
	tap   int
	calls chan func()
	sent  atomic.Int64 // bytes, Ethernet headers included
	procs []*exec.Cmd
}

type frame struct {
	due  time.Time
	tap  int
	data []byte
}

// maxFrames may be on their way at once.
const maxFrames = 1 << 16

// openLAN is the only one, so that no measure shares the cores with the peers of another,
// even of one that failed.
var openLAN *lan

// newLAN closes the one before.
func newLAN(hosts int, roundTrip time.Duration) *lan {
	closeLAN()
	l := &lan{delay: roundTrip / 2, began: time.Now()}
	openLAN = l
	l.use(sim.WiFi{})
	for i := range hosts {
		h := &host{calls: make(chan func())}
		l.hosts = append(l.hosts, h)
		go h.serve()
		h.do(func() { h.plugIn(i, hosts) })
	}
	go l.run()
	return l
}

func (h *host) serve() {
	runtime.LockOSThread() // and never unlocked, so the thread ends with the host
	// What starts here inherits this. A real switch does not queue for the peers'
	// CPUs, so ours goes first.
	nice := 20 - must(unix.Getpriority(unix.PRIO_PROCESS, os.Getpid()))
	_ = unix.Setpriority(unix.PRIO_PROCESS, unix.Gettid(), nice+10) // lowering is always allowed
	for call := range h.calls {
		call()
	}
}

// do ends the measure if the call fails.
func (h *host) do(call func()) {
	ok := make(chan bool)
	h.calls <- func() { ok <- attempt(call) }
	if !<-ok {
		panic("a host could not go on")
	}
}

func address(index int) string { return fmt.Sprint("10.99.0.", index+1) }
func mac(index int) string     { return fmt.Sprintf("02:00:00:00:00:%02x", index) }

// plugIn moves the thread to a new namespace, whose one device is a port of the switch.
func (h *host) plugIn(index, hosts int) {
	check(unix.Unshare(unix.CLONE_NEWNET))
	tap, err := unix.Open("/dev/net/tun", unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	check(os.NewSyscallError("opening /dev/net/tun", err))
	h.tap = tap
	request := must(unix.NewIfreq("eth0"))
	request.SetUint16(unix.IFF_TAP | unix.IFF_NO_PI)
	check(unix.IoctlIfreq(h.tap, unix.TUNSETIFF, request))

	script := fmt.Sprintf(`link set lo up
link set eth0 address %s addrgenmode none txqueuelen 4096
link set eth0 up
addr add %s/24 dev eth0
`, mac(index), address(index))
	for other := range hosts { // static neighbours keep ARP out of the figures
		script += fmt.Sprintf("neigh add %s lladdr %s dev eth0\n", address(other), mac(other))
	}
	cmd := exec.Command("ip", "-batch", "-")
	cmd.Stdin, cmd.Stderr = strings.NewReader(script), os.Stderr
	check(cmd.Run())
}

func (h *host) start(cmd *exec.Cmd) {
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &unix.SysProcAttr{})
	cmd.SysProcAttr.Pdeathsig = unix.SIGKILL
	h.do(func() { check(cmd.Start()) })
	h.procs = append(h.procs, cmd)
}

// stop ends the processes that were started on a host.
func (h *host) stop() {
	for _, cmd := range h.procs {
		_ = cmd.Process.Kill() // it may have ended
		_ = cmd.Wait()         // it reports the kill
	}
	h.procs = nil
}

// run is the whole switch, on one thread, so that it takes little CPU from the
// peers. Go's own timers can be a millisecond late, which is a tenth of a link.
func (l *lan) run() {
	var taps []unix.PollFd
	for _, h := range l.hosts {
		defer unix.Close(h.tap)
		taps = append(taps, unix.PollFd{Fd: int32(h.tap), Events: unix.POLLIN})
	}
	buffer := make([]byte, 2048)
	for !l.closed.Load() {
		wait := 100 * time.Millisecond
		if len(l.frames) > 0 {
			wait = max(time.Until(l.frames[0].due), 0)
		}
		// An interruption only brings the next turn.
		_, _ = unix.Ppoll(taps, new(unix.NsecToTimespec(int64(wait))), nil)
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
			_, _ = unix.Write(l.frames[0].tap, l.frames[0].data) // a frame may be lost
			l.frames = l.frames[1:]
		}
	}
}

func (l *lan) use(link sim.WiFi) { l.air.Store(sim.NewAir(link, 1)) }

func (l *lan) forward(from int, data []byte) {
	l.packets.Add(1)
	l.hosts[from].sent.Add(int64(len(data)))
	now := time.Now()
	for i, to := range l.hosts {
		if multicast := data[0]&1 == 1; i == from || !multicast && i != int(data[5]) {
			continue
		}
		if delay, lost := l.air.Load().Carry(now.Sub(l.began), from, i); !lost && len(l.frames) < maxFrames {
			due := now.Add(l.delay + delay)
			at := sort.Search(len(l.frames), func(i int) bool { return l.frames[i].due.After(due) })
			l.frames = slices.Insert(l.frames, at, frame{due, to.tap, data})
		}
	}
}

func closeLAN() {
	if openLAN == nil {
		return
	}
	openLAN.closed.Store(true)
	for _, h := range openLAN.hosts {
		h.stop()
		close(h.calls)
	}
	openLAN = nil
}
