// Package locate works out what somebody means by the name or the address that
// they give for a table.
package locate

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/discovery"
	"lanset/p2p/internal/hello"
	"lanset/p2p/internal/lan"
)

const (
	// findWithin is how long a name is looked for.
	findWithin = 5 * time.Second
	// After a first match, rivals have rivalsWithin to answer too.
	rivalsWithin = 250 * time.Millisecond
	// tablesFirst is the head start that a table's name has on a machine's.
	tablesFirst = time.Second
	// lookupWithin bounds the search for a machine's addresses.
	lookupWithin = 3 * time.Second
)

// ErrNoMDNS says that tables cannot be looked for.
var ErrNoMDNS = errors.New("--no-mdns turns off looking for tables: join by HOST:PORT")

// Finder looks for one kind of game, from one address.
type Finder struct {
	Local  netip.Addr
	NoMDNS bool
	Game   string
}

// Result holds the tables that fit. If there are none, it tells how the handshake
// with the machine that was named went.
type Result struct {
	Tables []discovery.Found

	Advert advert.Advert
	Addr   netip.AddrPort
	Err    error // from hello.Ask
}

// Find takes an address, a table's name, or else a machine's. An empty target fits
// every table. An error means that nothing of that name was found.
func (f Finder) Find(ctx context.Context, target string) (Result, error) {
	target = strings.TrimSpace(target)
	m, isMachine := parseMachine(target)
	switch {
	case f.NoMDNS && !isMachine:
		return Result{}, ErrNoMDNS
	case f.NoMDNS || m.isNumeric():
		r, err := f.greet(ctx, m)
		if err != nil && m.port == "" && !m.isNumeric() {
			err = fmt.Errorf("no machine is called %q here, and %w", m.host, ErrNoMDNS)
		}
		return r, err
	}

	var routines sync.WaitGroup
	defer routines.Wait()
	searching, stop := context.WithCancel(ctx)
	defer stop()
	browsing, stopBrowsing := context.WithTimeout(searching, findWithin)
	defer stopBrowsing()
	var greeted Result
	greetErr := errors.New("not a machine's name")
	if isMachine {
		routines.Go(func() {
			began := time.Now()
			// Most names are a table's, and then no name server need hear of them.
			if !sleep(searching, 2*rivalsWithin) {
				return
			}
			greeted, greetErr = f.greet(searching, m)
			if greetErr == nil && greeted.Err == nil && sleep(searching, tablesFirst-time.Since(began)) {
				stopBrowsing()
			}
		})
	}

	all, named, hosted := f.browse(browsing, target, m)
	if len(named) == 0 {
		named = hosted
	}
	if len(named) > 0 {
		return Result{Tables: named}, nil
	}
	routines.Wait()
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return Result{}, ctx.Err()
	case greetErr == nil:
		return greeted, nil
	case isMachine && m.port != "":
		return Result{}, greetErr
	}
	return Result{}, f.notFound(target, len(all))
}

// sleep reports whether it slept its time before ctx ended.
func sleep(ctx context.Context, length time.Duration) bool {
	select {
	case <-time.After(length):
		return true
	case <-ctx.Done():
		return false
	}
}

// browse lists the tables of our game, those that have the name, and those on the machine.
func (f Finder) browse(ctx context.Context, name string, m machine) (all, named, hosted []discovery.Found) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	began, deadline := time.Now(), time.Time{}
	stopBy := func(at time.Time) {
		if deadline.IsZero() || at.Before(deadline) {
			deadline = at
			time.AfterFunc(time.Until(at), stop)
		}
	}
	for list := range discovery.Browse(ctx, f.Local) {
		all, named, hosted = nil, nil, nil
		for _, found := range list {
			if found.Game != f.Game {
				continue
			}
			all = append(all, found)
			onPort := m.port == "" || slices.ContainsFunc(found.Addrs, func(a netip.AddrPort) bool {
				return strconv.Itoa(int(a.Port())) == m.port
			})
			if name == "" || Fold(found.Name) == Fold(name) {
				named = append(named, found)
				stopBy(time.Now().Add(rivalsWithin))
			} else if m.host != "" && found.On(m.host) && onPort {
				hosted = append(hosted, found)
				stopBy(began.Add(tablesFirst))
			}
		}
	}
	return all, named, hosted
}

func (f Finder) notFound(name string, nearby int) error {
	err := fmt.Errorf("no table called %q is nearby, nor a machine: "+
		"join by the HOST:PORT in its lobby, or run lanset doctor", name)
	if name == "" {
		err = errors.New("no table is nearby: open one with lanset host, join by HOST:PORT, or run lanset doctor")
	} else if nearby > 0 {
		err = fmt.Errorf("no table called %q is nearby, nor a machine: lanset list shows the %d that are", name, nearby)
	}
	if problem := discovery.PortProblem(f.Local); problem != nil {
		err = fmt.Errorf("%w (%w, which may hide tables)", err, problem)
	}
	return err
}

func (f Finder) greet(ctx context.Context, m machine) (r Result, err error) {
	addrs, err := f.resolve(ctx, m)
	if err == nil {
		r.Advert, r.Addr, r.Err = hello.Ask(ctx, f.Local, addrs, nil)
	}
	return r, err
}

func (f Finder) resolve(ctx context.Context, m machine) (addrs []netip.AddrPort, err error) {
	port := uint64(lan.DefaultPort)
	if m.port != "" {
		if port, err = strconv.ParseUint(m.port, 10, 16); err != nil || port == 0 {
			return nil, fmt.Errorf("%q is not an address: the port must be a number from 1 to 65535",
				net.JoinHostPort(m.host, m.port))
		}
	}
	for _, ip := range f.lookUp(ctx, m.host) {
		addrs = append(addrs, lan.Zoned(netip.AddrPortFrom(ip.Unmap(), uint16(port)))...)
	}
	if len(addrs) == 0 {
		return nil, fmt.Errorf("no machine is called %q here: use the numeric address that its lobby shows", m.host)
	}
	return addrs, nil
}

// lookUp asks the system and, for a name that could be on the LAN, mDNS as well.
func (f Finder) lookUp(ctx context.Context, host string) []netip.Addr {
	if addr, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{addr}
	}
	resolver := net.DefaultResolver
	if f.Local.IsLoopback() {
		// Only the hosts file: a question to a name server would leave this machine.
		resolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
			return nil, net.ErrClosed
		}}
	}
	ctx, cancel := context.WithTimeout(ctx, lookupWithin)
	defer cancel()
	answers := make(chan []netip.Addr, 2)
	go func() {
		ips, _ := resolver.LookupNetIP(ctx, "ip", host) // mDNS may know it
		answers <- ips
	}()
	go func() {
		if f.NoMDNS || strings.Contains(strings.TrimSuffix(strings.ToLower(host), ".local"), ".") {
			answers <- nil
			return
		}
		answers <- discovery.Lookup(ctx, f.Local, host)
	}()
	ips := <-answers
	if len(ips) > 0 {
		cancel()
	}
	ips = append(ips, <-answers...)
	return ips[:min(len(ips), lan.MaxAddrs)]
}

// Fold makes names that people would call the same compare equal.
func Fold(name string) string {
	return norm.NFKC.String(cases.Fold().String(strings.Join(strings.Fields(strings.ReplaceAll(name, "’", "'")), " ")))
}
