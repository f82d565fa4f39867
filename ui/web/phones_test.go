package web

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/guests"
	"lanset/ui/internal/tabletest"
)

// host is a laptop that serves guests through pipes, in a synctest bubble.
type host struct {
	*tabletest.Session
	addr  *net.TCPAddr
	conns chan net.Conn
}

func (h *host) Admits(string) bool         { return true }
func (h *host) Subscribe() <-chan struct{} { return h.Changed() }

func (h *host) Snapshot() table.Snapshot {
	s := h.Session.Snapshot()
	s.Addr = h.addr.String()
	return s
}

type pipeListener struct {
	*host
	done chan struct{}
	once sync.Once
}

func (h *host) listen(netip.AddrPort) (net.Listener, error) {
	return &pipeListener{host: h, done: make(chan struct{})}, nil
}

func (l *pipeListener) Addr() net.Addr { return l.addr }

func (l *pipeListener) Close() error {
	l.once.Do(func() { close(l.done) })
	return nil
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.done:
		return nil, net.ErrClosed
	}
}

// farConn comes from the one address that all the phones share.
type farConn struct{ net.Conn }

func (farConn) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv4(10, 0, 0, 99), Port: 5000} }

// inRoom seats laptops p1, p2 and so on, and lets guests in.
func inRoom(t *testing.T, laptops int, changes map[string]string, test func(t *testing.T, hosts []*host)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		t.Cleanup(func() { time.Sleep(time.Minute) }) // for the sockets' timers to run out
		rules, err := engine.DefaultRules().With(changes)
		require.NoError(t, err)
		lan, hosts := tabletest.New(t, 1), make([]*host, laptops)
		for i := range hosts {
			h := &host{addr: &net.TCPAddr{IP: net.IP{10, 0, 0, byte(i + 1)}, Port: 7380}, conns: make(chan net.Conn)}
			if hosts[i] = h; i == 0 {
				h.Session = lan.Open("p1", "den", rules)
			} else {
				h.Session = lan.Join(fmt.Sprint("p", i+1), hosts[0].Session, false)
			}
			go Serve(h, guests.Laptop{Listen: h.listen, Invite: i == 0}, nil)
			await(t, "a laptop serves", func() bool { return len(h.Snapshot().Servers) == i+1 })
		}
		test(t, hosts)
	})
}

func await(t *testing.T, what string, met func() bool) {
	t.Helper()
	for began := time.Now(); !met(); time.Sleep(20 * time.Millisecond) {
		require.Less(t, time.Since(began), time.Minute, "gave up waiting until %s", what)
	}
}

func (h *host) names() (names []string) {
	for _, p := range h.Snapshot().Players {
		names = append(names, p.Name)
	}
	return names
}

// phone keeps a seat's secrets as the page does. Each tab is one socket.
type phone struct {
	t            *testing.T
	secret, next [32]byte
}

func newPhone(t *testing.T) *phone {
	p := &phone{t: t}
	p.spend()
	p.spend()
	return p
}

func (p *phone) spend() {
	p.secret = p.next
	_, _ = rand.Read(p.next[:])
}

type tab struct {
	t     *testing.T
	conn  *websocket.Conn
	mu    sync.Mutex
	lines []received
}

type received struct {
	Type, Reason, Message, Name, Phase, You string
	Locked                                  bool
	Hand, Reclaims                          []string
	View                                    shown
}

func (h *host) open(t *testing.T) *tab {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		near, far := net.Pipe()
		select {
		case h.conns <- farConn{far}:
			return near, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	options := &websocket.DialOptions{HTTPClient: &http.Client{Transport: &http.Transport{DialContext: dial}, Timeout: time.Minute}}
	conn, _, err := websocket.Dial(t.Context(), "ws://"+h.addr.String()+"/socket", options) //nolint:bodyclose // the library does
	require.NoError(t, err)
	conn.SetReadLimit(-1)
	b := &tab{t: t, conn: conn}
	go func() {
		for {
			var line received
			_, data, err := conn.Read(t.Context())
			if err != nil || json.Unmarshal(data, &line) != nil {
				return
			}
			if line.Type == "ping" {
				go conn.Write(t.Context(), websocket.MessageText, []byte(`{"do":"awake"}`)) //nolint:errcheck // the read fails too
				continue
			}
			b.mu.Lock()
			b.lines = append(b.lines, line)
			b.mu.Unlock()
		}
	}()
	return b
}

// knock sends a "sit" with these further fields.
func (p *phone) knock(h *host, fields string) *tab {
	b := h.open(p.t)
	b.say(`{"do":"sit","secret":"%x","commit":"%x"%s}`, p.secret, sha256.Sum256(p.next[:]), fields)
	return b
}

// enter opens the page, and waits for a seat or a place in the queue. With no name it is a reload.
func (p *phone) enter(h *host, name string, fields ...any) *tab {
	p.t.Helper()
	b := p.knock(h, fmt.Sprintf(`,"page":true,"name":%q`, name)+fmt.Sprint(fields...))
	require.True(p.t, b.last("seat").Locked)
	p.spend()
	b.last("page")
	return b
}

func (b *tab) say(format string, args ...any) {
	require.NoError(b.t, b.conn.Write(b.t.Context(), websocket.MessageText, fmt.Appendf(nil, format, args...)))
}

func (b *tab) hangUp() { _ = b.conn.CloseNow() }

func (b *tab) all(kind string) []received {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(b.lines), func(l received) bool { return l.Type != kind })
}

// last waits for a kind of line, and returns the latest.
func (b *tab) last(kind string) received {
	b.t.Helper()
	await(b.t, "a line is "+kind, func() bool { return len(b.all(kind)) > 0 })
	lines := b.all(kind)
	return lines[len(lines)-1]
}

func (b *tab) shows(what string, met func(shown) bool) shown {
	b.t.Helper()
	await(b.t, what, func() bool { return met(b.last("page").View) })
	return b.last("page").View
}

func (b *tab) hand() []string {
	b.t.Helper()
	v := b.shows("there is a hand", func(v shown) bool { return v.Strip != nil && len(v.Strip.Cards) >= 3 })
	return slices.Sorted(slices.Values(v.Strip.Cards))
}
