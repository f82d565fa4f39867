// Package discovery advertises tables and finds them, over multicast DNS.
package discovery

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/netip"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/grandcat/zeroconf"
	"golang.org/x/time/rate"

	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/clock"
	"lanset/p2p/internal/lan"
	"lanset/p2p/internal/latest"
)

const (
	// checkEvery is how soon a new interface or address, or a freed port, is used.
	checkEvery = 2 * time.Second
	// settle must pass between registering and shutting down, or the two race
	// inside zeroconf.
	settle = 100 * time.Millisecond
	// Every member announces every change to the whole LAN, so each then rests this
	// long for every seat. A table's announcements come no faster as it grows.
	restPerSeat = 100 * time.Millisecond
	maxRest     = 3 * time.Second
)

// Advertiser keeps one advert on the network.
type Advertiser struct {
	bound   netip.AddrPort
	name    string
	current atomic.Pointer[advert.Advert]
	problem atomic.Pointer[error]
	changed chan struct{}
	news    chan struct{}
	stop    func()
	running sync.WaitGroup
	undo    []func() // the registration; for run alone
}

// Advertise prepares to advertise a socket, which starts with the first Set.
// With no usable interface it waits for one: joining by address works regardless.
func Advertise(bound netip.AddrPort) *Advertiser {
	ctx, stop := context.WithCancel(context.Background())
	a := &Advertiser{
		bound: bound,
		// Never the host's name: clones share it, and avahi renames itself on a clash.
		name:    "lanset-" + strings.ToLower(rand.Text()[:12]),
		changed: make(chan struct{}, 1), news: make(chan struct{}, 1),
		stop: stop,
	}
	a.running.Go(func() { a.run(ctx) })
	return a
}

// Set replaces the advert. It never blocks.
func (a *Advertiser) Set(next advert.Advert) {
	// A guesser of passwords should at least have to ask a member for the check.
	next.Gate.Check = [16]byte{}
	if old := a.current.Swap(&next); old == nil || *old != next {
		latest.Signal(a.changed)
	}
}

// Warning tells the player why the advert is not on the network, or is empty.
func (a *Advertiser) Warning() string {
	if problem := a.problem.Load(); problem != nil && *problem != nil {
		return fmt.Sprintf("%v, so this machine is not in the list of tables until it is free: "+
			"others can join by its address", *problem)
	}
	return ""
}

// Warned signals that Warning may have changed.
func (a *Advertiser) Warned() <-chan struct{} { return a.news }

// Close withdraws the advert.
func (a *Advertiser) Close() {
	a.stop()
	a.running.Wait()
}

func (a *Advertiser) run(ctx context.Context) {
	defer a.withdraw()
	registered := ""
	for checks := time.Tick(checkEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-a.changed:
		case <-checks:
		}
		current := a.current.Load()
		if current == nil {
			continue
		}
		e, own := a.entry(*current), a.interfaces()
		wanted := fmt.Sprint(e, own)
		if wanted == registered {
			continue
		}
		// SetText races with the server's own goroutines, so register afresh.
		a.withdraw()
		problem := a.register(e, own)
		a.problem.Store(&problem)
		latest.Signal(a.news)
		if registered = ""; problem != nil {
			continue
		}
		registered = wanted
		time.Sleep(settle)
		if !clock.Sleep(ctx, min(time.Duration(current.Seats)*restPerSeat, maxRest)) {
			return
		}
	}
}

func (a *Advertiser) entry(current advert.Advert) entry {
	e := entry{instance: a.name + "." + serviceName.String(), text: current.Strings(), port: a.bound.Port()}
	if machine, err := os.Hostname(); err == nil {
		e.text = append(e.text, hostField(machine))
	}
	for _, addr := range lan.Reachable(a.bound) {
		e.addrs = append(e.addrs, addr.Addr())
	}
	return e
}

func (a *Advertiser) interfaces() []lan.Interface {
	// zeroconf answers a query on whichever interface it came in by, chosen or
	// not. That would break the promise that a loopback socket stays silent.
	if a.bound.Addr().IsLoopback() && !lan.Isolated() {
		return nil
	}
	return multicast(lan.InterfacesOf(a.bound.Addr()))
}

// register has zeroconf answer for an entry until it is withdrawn.
func (a *Advertiser) register(e entry, own []lan.Interface) error {
	if len(own) == 0 {
		return nil // zeroconf would take that to mean all of them
	}
	l := openLink(a.bound.Addr(), own)
	// On Windows, zeroconf's multicast leaves by one adapter only.
	if runtime.GOOS == "windows" && l.problem == nil {
		l.routines.Go(func() { answerOnEveryInterface(l, e) })
		a.undo = append(a.undo, l.close)
	} else {
		defer l.close()
	}
	if l.problem != nil {
		return l.problem // with only IPv4's port taken, zeroconf would carry on unheard
	}
	var ips []string
	for _, addr := range e.addrs {
		ips = append(ips, addr.String())
	}
	var ifaces []net.Interface
	for _, i := range own {
		ifaces = append(ifaces, i.Interface)
	}
	server, err := zeroconf.RegisterProxy(a.name, service, domain, int(e.port), a.name, ips, e.text, ifaces)
	if err != nil {
		return fmt.Errorf("port 5353 cannot be used (%w)", err)
	}
	a.undo = append(a.undo, server.Shutdown)
	send(l.shared, e.response()) // zeroconf's own announcement may take half a second
	return nil
}

func (a *Advertiser) withdraw() {
	for _, undo := range a.undo {
		undo()
	}
	a.undo = nil
}

func answerOnEveryInterface(l *link, e entry) {
	// A query from this machine is heard once on each interface.
	limit := rate.Sometimes{Interval: askTick / 2}
	for {
		select {
		case <-l.closing:
			return
		case p := <-l.heard:
			if known, ok := parseQuery(p.Message); ok && !slices.Contains(known, e.instance) {
				limit.Do(func() { send(l.shared, e.response()) })
			}
		}
	}
}
