package guests

import (
	"crypto/subtle"
	"errors"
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
	// What one other machine may do, unless a crowd is expected. This machine's own
	// browsers are bound only by maxSockets.
	maxSocketsEach         = 16
	seatEvery, seatBurst   = time.Minute, 8
	guessEvery, guessBurst = 2 * time.Second, 5
	// maxRemembered machines are kept after they have hung up, and as many seats' locks.
	maxRemembered = 1024
)

// limits bounds what each machine may ask of a server.
type limits struct {
	crowd int

	mu       sync.Mutex
	sockets  int
	callers  map[netip.Addr]*caller
	password []byte            // the last that was right
	locks    map[[32]byte]bool // of the seats that were taken with it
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
		l.callers, l.locks = map[netip.Addr]*caller{}, map[[32]byte]bool{}
	} else if len(l.callers) >= maxRemembered {
		maps.DeleteFunc(l.callers, func(_ netip.Addr, c *caller) bool { return c.sockets == 0 })
	}
	if c = l.callers[from.Addr()]; c == nil {
		c = &caller{
			seats:   rate.NewLimiter(rate.Every(seatEvery), seatBurst+l.crowd),
			guesses: rate.NewLimiter(rate.Every(guessEvery), guessBurst+l.crowd/4),
		}
		if local {
			c.seats.SetLimit(rate.Inf)
		}
		l.callers[from.Addr()] = c
	}
	// A browser that comes back may have a second socket, until its first has fallen silent.
	if extra := 2 * l.crowd; l.sockets >= maxSockets+extra || !local && c.sockets >= maxSocketsEach+extra {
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

// check tries a password, which is slow unless it was right before. Others' wrong guesses
// from the same address do not keep out the holder of a seat's lock.
func (l *limits) check(c *caller, password string, lock [32]byte, admits func(string) bool) error {
	l.mu.Lock()
	known, returns := l.password != nil && subtle.ConstantTimeCompare(l.password, []byte(password)) == 1, l.locks[lock]
	l.mu.Unlock()
	switch {
	case known && returns:
	case c.guesses.Tokens() < 1:
		return errors.New("too many wrong passwords: wait a few seconds")
	case known:
	case admits(password):
		l.mu.Lock()
		defer l.mu.Unlock()
		l.password = []byte(password)
	default:
		if password != "" {
			c.guesses.Reserve()
		}
		return errors.New("that is not the table's password")
	}
	return nil
}

// remember notes the lock of a seat that has been taken.
func (l *limits) remember(lock [32]byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.locks) >= maxRemembered {
		clear(l.locks)
	}
	l.locks[lock] = true
}
