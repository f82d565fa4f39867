package hello

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/lan"
)

var (
	loopback = netip.MustParseAddr("127.0.0.1")
	den      = advert.Advert{Version: advert.Protocol, Kind: advert.Table, Name: "den", Mode: "classic", Phase: "lobby"}
)

// listen serves a loopback port. A nil handler leaves that protocol unanswered.
func listen(t *testing.T, packets func(*net.UDPConn), stream func(net.Conn)) netip.AddrPort {
	udp, tcp, err := lan.Listen(netip.AddrPortFrom(loopback, 0), 0)
	require.NoError(t, err)
	t.Cleanup(func() {
		udp.Close()
		tcp.Close()
	})
	if packets != nil {
		go packets(udp)
	}
	if stream == nil {
		tcp.Close()
	}
	go func() {
		for conn, err := tcp.Accept(); err == nil; conn, err = tcp.Accept() {
			stream(conn)
			conn.Close()
		}
	}()
	return lan.Bound(udp)
}

func serving(a advert.Advert) func(*net.UDPConn) {
	return func(udp *net.UDPConn) {
		for buf := make([]byte, 1<<16); ; {
			n, from, err := udp.ReadFromUDPAddrPort(buf)
			if errors.Is(err, net.ErrClosed) {
				return
			}
			if answer := Reply(buf[:n], a); answer != nil {
				_, _ = udp.WriteToUDPAddrPort(answer, from)
			}
		}
	}
}

func TestAskPassesOverWhatItDoesNotWant(t *testing.T) {
	other := den
	other.Name = "attic"
	lossy := listen(t, func(udp *net.UDPConn) {
		for range 3 {
			_, _ = udp.Read(make([]byte, 2*messageSize))
		}
		serving(den)(udp)
	}, nil)
	addrs := []netip.AddrPort{listen(t, nil, nil), listen(t, serving(other), nil), lossy}

	got := Ask(t.Context(), loopback, addrs, func(a advert.Advert) bool { return a.Name == "den" })
	assert.Equal(t, Greeting{Advert: den, Addr: lossy}, got)
}

func TestAskTellsFaultsApart(t *testing.T) {
	t.Parallel()
	drain := func(c net.Conn) { _, _ = io.ReadFull(c, make([]byte, messageSize)) }
	faults := map[error]netip.AddrPort{
		ErrNoRoute:   netip.MustParseAddrPort("192.0.2.1:7381"), // a loopback socket sends nothing there
		ErrRefused:   listen(t, nil, nil),
		ErrSilent:    listen(t, nil, drain),
		ErrNotLanset: listen(t, nil, func(c net.Conn) { drain(c); _, _ = io.WriteString(c, "HTTP/1.1 400 Bad Request\r\n\r\n") }),
		ErrNoUDP:     listen(t, nil, func(c net.Conn) { Answer(c, c, den) }),
	}
	done := make(chan struct{})
	for want, addr := range faults {
		go func() {
			defer func() { done <- struct{}{} }()
			got := Ask(t.Context(), loopback, []netip.AddrPort{addr}, nil)
			assert.ErrorIs(t, got.Err, want)
			assert.Equal(t, addr == faults[ErrNoUDP], got.Advert == den)
		}()
	}
	for range faults {
		<-done
	}
}

func TestAskStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	addr := listen(t, func(udp *net.UDPConn) {
		_, _ = udp.Read(make([]byte, 2*messageSize))
		cancel()
	}, nil)
	err := Ask(ctx, loopback, []netip.AddrPort{addr}, nil).Err
	assert.ErrorIs(t, err, context.Canceled)
}

func TestAnswerIsNoLongerThanItsQuestion(t *testing.T) {
	big := den
	big.Name, big.Mode, big.Phase, big.Seats = strings.Repeat("x", 1000), strings.Repeat("m", 16), strings.Repeat("p", 16), 9999
	question := newQuestion()
	answer := Reply(question, big)
	assert.LessOrEqual(t, len(answer), len(question))
	assert.Nil(t, Reply(question[:messageSize-1], big))

	_, err := parseAnswer(question, answer)
	assert.NoError(t, err)
	_, err = parseAnswer(newQuestion(), answer)
	assert.ErrorIs(t, err, ErrNotLanset, "it answers another question")
}

func FuzzHandshake(f *testing.F) {
	question := append([]byte(questionMagic), make([]byte, messageSize)...)
	f.Add(question)
	f.Add(Reply(question, den))
	f.Fuzz(func(t *testing.T, data []byte) {
		require.LessOrEqual(t, len(Reply(data, den)), len(data))
		if a, err := parseAnswer(question, data); err == nil {
			require.Positive(t, a.Version)
		}
	})
}
