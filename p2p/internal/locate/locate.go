// Package locate works out what somebody means by the name or the address that
// they give for a table.
package locate

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"lanset/consensus"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/clock"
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

// Finder looks for tables from one address.
type Finder struct {
	Local  netip.Addr
	NoMDNS bool
}

// Result holds the tables that fit. If there are none, it tells how the handshake
// with the machine that was named went.
type Result struct {
	Tables []discovery.Found
	hello.Greeting
}

// Find takes an address, a table's name, or else a machine's. An empty target fits
// every table of that game. An error means that nothing of that name was found.
func (f Finder) Find(ctx context.Context, game, target string) (Result, error) {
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
			if !clock.Sleep(searching, 2*rivalsWithin) {
				return
			}
			greeted, greetErr = f.greet(searching, m)
			if greetErr == nil && greeted.Err == nil && clock.Sleep(searching, tablesFirst-time.Since(began)) {
				stopBrowsing()
			}
		})
	}

	fits, nearby := f.browse(browsing, game, target, m)
	if len(fits) > 0 {
		return Result{Tables: fits}, nil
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
	return Result{}, f.notFound(target, nearby)
}

// browse counts the tables of a game. Those that have the name fit, or else those on the machine.
func (f Finder) browse(ctx context.Context, game, name string, m machine) (fits []discovery.Found, nearby int) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	began := time.Now()
	for list := range discovery.Browse(ctx, f.Local, game) {
		var named, hosted []discovery.Found
		for _, found := range list {
			if name == "" || fold(found.Name) == fold(name) {
				named = append(named, found)
			} else if m.hosts(found) {
				hosted = append(hosted, found)
			}
		}
		if fits, nearby = hosted, len(list); len(named) > 0 {
			fits = named
			time.AfterFunc(rivalsWithin, stop)
		}
		if len(hosted) > 0 {
			time.AfterFunc(tablesFirst-time.Since(began), stop)
		}
	}
	return fits, nearby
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

// AskTable asks for the table of that ID, if one is given: an advertised address, such as
// a container bridge's, may lead to another. Another version's answer is taken as it is.
func (f Finder) AskTable(ctx context.Context, addrs []netip.AddrPort, id consensus.ID) hello.Greeting {
	return hello.Ask(ctx, f.Local, addrs, func(a advert.Advert) bool {
		return a.Compatible() != nil || a.ID == id || id == consensus.ID{}
	})
}

func (f Finder) greet(ctx context.Context, m machine) (Result, error) {
	addrs, err := f.resolve(ctx, m)
	return Result{Greeting: hello.Ask(ctx, f.Local, addrs, nil)}, err // with no addresses, nothing is asked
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
	var heard []netip.Addr
	var mdns sync.WaitGroup
	if !f.NoMDNS && !strings.Contains(strings.TrimSuffix(strings.ToLower(host), ".local"), ".") {
		mdns.Go(func() {
			if heard = discovery.Lookup(ctx, f.Local, host); len(heard) > 0 {
				cancel()
			}
		})
	}
	ips, _ := resolver.LookupNetIP(ctx, "ip", host) // mDNS may know it
	if len(ips) > 0 {
		cancel()
	}
	mdns.Wait()
	ips = append(ips, heard...)
	return ips[:min(len(ips), lan.MaxAddrs)]
}

// fold makes names that people would call the same compare equal.
func fold(name string) string {
	return norm.NFKC.String(cases.Fold().String(strings.Join(strings.Fields(strings.ReplaceAll(name, "’", "'")), " ")))
}
