package web

import (
	"maps"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	maxMessage = 4 << 10 // bytes
	// A socket is read no faster than lineRate a second, and moves beyond moveRate are refused.
	lineRate, lineBurst = 60, 120
	moveRate, moveBurst = 8, 16

	maxSockets = 128
	// What one other machine may do. This machine's own browsers are bound only by maxSockets.
	maxSocketsEach         = 16
	seatEvery, seatBurst   = time.Minute, 8
	guessEvery, guessBurst = 2 * time.Second, 5
	// maxCallers machines are remembered after they have hung up.
	maxCallers = 1024
)

// limits bounds what each machine may ask of a server.
type limits struct {
	mu      sync.Mutex
	sockets int
	callers map[netip.Addr]*caller
}

type caller struct {
	sockets        int
	seats, guesses *rate.Limiter // new seats, and wrong passwords
}

// open counts a new socket until done is called. c is nil if there are too many.
func (l *limits) open(r *http.Request) (c *caller, done func()) {
	from, _ := netip.ParseAddrPort(r.RemoteAddr)
	here, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	local := here != nil && here.AddrPort().Addr().Unmap() == from.Addr().Unmap()

	l.mu.Lock()
	defer l.mu.Unlock()
	if l.callers == nil {
		l.callers = map[netip.Addr]*caller{}
	} else if len(l.callers) >= maxCallers {
		maps.DeleteFunc(l.callers, func(_ netip.Addr, c *caller) bool { return c.sockets == 0 })
	}
	if c = l.callers[from.Addr()]; c == nil {
		c = &caller{seats: rate.NewLimiter(rate.Every(seatEvery), seatBurst), guesses: rate.NewLimiter(rate.Every(guessEvery), guessBurst)}
		if local {
			c.seats.SetLimit(rate.Inf)
		}
		l.callers[from.Addr()] = c
	}
	if l.sockets >= maxSockets || !local && c.sockets >= maxSocketsEach {
		return nil, nil
	}
	l.sockets++
	c.sockets++
	return c, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.sockets--
		c.sockets--
	}
}
