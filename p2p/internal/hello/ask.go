package hello

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"syscall"
	"time"

	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/clock"
	"lanset/p2p/internal/lan"
)

const (
	// askFor allows 40 tries, so that heavy loss is not taken for absence.
	askFor   = 4 * time.Second
	askEvery = 100 * time.Millisecond
	// streamAfter holds TCP back: it serves only to explain UDP's silence.
	streamAfter = 150 * time.Millisecond
	// maxAddrs bounds the addresses asked at once.
	maxAddrs = 32
)

// Why Ask fails.
var (
	ErrNoRoute   = errors.New("no route to it")
	ErrSilent    = errors.New("no answer")
	ErrRefused   = errors.New("no table is open there")
	ErrNotLanset = errors.New("something other than this table answers there")
	ErrNoUDP     = errors.New("it answers TCP but not UDP, which the game needs")
)

// faults are in rising order of how much they tell.
var faults = []error{ErrNoRoute, ErrSilent, ErrRefused, ErrNotLanset, ErrNoUDP}

// Greeting is how a handshake went. Its advert may be of another version. With ErrNoUDP,
// it is the one that came over TCP.
type Greeting struct {
	advert.Advert
	Addr netip.AddrPort
	Err  error
}

// asker is one way to ask at one address. Its error is one of the faults.
type asker func(ctx context.Context, local netip.Addr, addr netip.AddrPort) (advert.Advert, error)

// Ask asks at every address at once, from local if that is set, and returns the
// first answer over UDP that accept likes, or else the failure that tells most.
func Ask(ctx context.Context, local netip.Addr, addrs []netip.AddrPort, accept func(advert.Advert) bool) Greeting {
	if len(addrs) == 0 {
		return Greeting{Err: ErrNoRoute}
	}
	addrs = addrs[:min(len(addrs), maxAddrs)]
	var running sync.WaitGroup
	defer running.Wait()
	limited, cancel := context.WithTimeout(ctx, askFor)
	defer cancel()

	results := make(chan Greeting, 2*len(addrs))
	for _, addr := range addrs {
		for _, ask := range []asker{askPackets, askStream} {
			running.Go(func() {
				g := Greeting{Addr: addr, Err: ErrNoRoute}
				if lan.MaySend(local, addr) {
					g.Advert, g.Err = ask(limited, local, addr)
				}
				if answered := g.Version > 0; answered && accept != nil && !accept(g.Advert) {
					g = Greeting{Addr: addr, Err: ErrNotLanset}
				}
				results <- g
			})
		}
	}
	best := Greeting{Addr: addrs[0], Err: ErrNoRoute}
	for range cap(results) {
		g := <-results
		if g.Err == nil {
			return g
		}
		if slices.Index(faults, g.Err) > slices.Index(faults, best.Err) {
			best = g
		}
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return Greeting{Err: ctx.Err()}
	}
	best.Err = fmt.Errorf("%s: %w", best.Addr, best.Err)
	return best
}

// askPackets leaves it to askStream to say why nothing came, since only TCP
// hears of a closed port or a missing route on every system. It keeps asking
// regardless, so a table that opens a moment later is found.
func askPackets(ctx context.Context, local netip.Addr, addr netip.AddrPort) (none advert.Advert, err error) {
	if addr.Addr().IsLoopback() && !lan.Specific(local) {
		local = netip.IPv6Loopback()
		if addr.Addr().Is4() {
			local = netip.AddrFrom4([4]byte{127, 0, 0, 1})
		}
	}
	// Not connected: a machine with several addresses may answer from another.
	udp, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.AddrPortFrom(local, 0)))
	if err != nil {
		return none, ErrNoRoute
	}
	defer udp.Close()
	defer context.AfterFunc(ctx, func() { udp.Close() })()

	question, buf := newQuestion(), make([]byte, lan.MaxUDP)
	for ctx.Err() == nil {
		if _, err := udp.WriteToUDPAddrPort(question, addr); unreachable(err) {
			break
		}
		_ = udp.SetReadDeadline(time.Now().Add(askEvery)) // fails only once closed
		for {
			n, _, err := udp.ReadFromUDPAddrPort(buf)
			if err != nil {
				break
			}
			if a, err := parseAnswer(question, buf[:n]); err == nil {
				return a, nil
			}
		}
	}
	return none, ErrNoRoute
}

func askStream(ctx context.Context, local netip.Addr, addr netip.AddrPort) (a advert.Advert, err error) {
	clock.Sleep(ctx, streamAfter)
	conn, err := lan.Dial(ctx, local, addr)
	switch {
	case unreachable(err):
		return a, ErrNoRoute
	case lan.IsAny(err, syscall.ECONNREFUSED, windowsRefused):
		return a, ErrRefused
	case err != nil:
		return a, ErrSilent
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	a, err = Greet(conn)
	return a, cmp.Or(err, ErrNoUDP)
}

// Winsock has its own numbers, which package syscall's names do not match.
const (
	windowsNoNetwork = syscall.Errno(10051)
	windowsRefused   = syscall.Errno(10061)
	windowsNoHost    = syscall.Errno(10065)
)

func unreachable(err error) bool {
	return lan.IsAny(err, syscall.ENETUNREACH, syscall.EHOSTUNREACH, windowsNoNetwork, windowsNoHost)
}
