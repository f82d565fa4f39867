// Package discovery advertises tables and finds them, over multicast DNS.
package discovery

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/grandcat/zeroconf"

	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/lan"
	"lanset/p2p/internal/latest"
)

const (
	service = "_lanset._udp"
	domain  = "local."

	// checkEvery is how soon a new interface or address is advertised.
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
	changed chan struct{}
	stop    func()
	done    chan struct{}
}

// Advertise prepares to advertise a socket, which starts with the first Set.
// With no usable interface it waits for one: joining by address works regardless.
func Advertise(bound netip.AddrPort) *Advertiser {
	stop := make(chan struct{})
	a := &Advertiser{
		bound: bound,
		// Never the host's name: clones share it, and avahi renames itself on a clash.
		name:    "lanset-" + strings.ToLower(rand.Text()[:12]),
		changed: make(chan struct{}, 1),
		stop:    sync.OnceFunc(func() { close(stop) }),
		done:    make(chan struct{}),
	}
	go a.run(stop)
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

// Close withdraws the advert.
func (a *Advertiser) Close() {
	a.stop()
	<-a.done
}

func (a *Advertiser) run(stop <-chan struct{}) {
	defer close(a.done)
	var server *zeroconf.Server
	var registered string
	withdraw := func() {
		if server != nil {
			server.Shutdown()
		}
		server, registered = nil, ""
	}
	defer withdraw()

	ticker := time.NewTicker(checkEvery)
	defer ticker.Stop()
	for {
		select {
		case <-stop:
			return
		case <-a.changed:
		case <-ticker.C:
		}
		current := a.current.Load()
		if current == nil {
			continue
		}
		text, ifaces, ips := current.Strings(), a.interfaces(), a.ips()
		wanted := fmt.Sprint(text, ifaces, ips)
		if wanted == registered {
			continue
		}
		// SetText races with the server's own goroutines, so register afresh.
		withdraw()
		if len(ifaces) == 0 {
			continue // zeroconf would take that to mean all of them
		}
		if fresh, err := zeroconf.RegisterProxy(a.name, service, domain, int(a.bound.Port()), a.name, ips, text, ifaces); err == nil {
			server, registered = fresh, wanted
			time.Sleep(settle)
			select {
			case <-stop:
				return
			case <-time.After(min(time.Duration(current.Seats)*restPerSeat, maxRest)):
			}
		}
	}
}

func (a *Advertiser) interfaces() []net.Interface {
	// zeroconf answers a query on whichever interface it came in by, chosen or
	// not. That would break the promise that a loopback socket stays silent.
	if a.bound.Addr().IsLoopback() && !lan.Isolated() {
		return nil
	}
	return multicast(lan.InterfacesOf(a.bound.Addr()))
}

func (a *Advertiser) ips() []string {
	var ips []string
	for _, addr := range lan.Reachable(a.bound) {
		ips = append(ips, addr.Addr().WithZone("").String())
	}
	return ips
}

// multicast picks the interfaces that can carry mDNS. Linux's loopback can,
// though it lacks the flag.
func multicast(all []lan.Interface) []net.Interface {
	var ifaces []net.Interface
	for _, i := range all {
		if i.Flags&(net.FlagMulticast|net.FlagLoopback) != 0 {
			ifaces = append(ifaces, i.Interface)
		}
	}
	return ifaces
}
