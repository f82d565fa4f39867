package mesh

import (
	"bytes"
	"net"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"lanset/consensus"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/hello"
)

const (
	giveUp = 60 * time.Second
	poll   = 10 * time.Millisecond
)

func TestMain(m *testing.M) {
	// memberlist leaves a probe to time out after it has shut down.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/hashicorp/memberlist.(*Memberlist).probeNode"),
		goleak.IgnoreAnyFunction("github.com/hashicorp/memberlist.(*Memberlist).handleIndirectPing.func2"))
}

func listen(t *testing.T, n int, cfg Config) *Mesh {
	cfg.Listen, cfg.Identity = at("127.0.0.1:0"), identity(n)
	m, err := Listen(cfg)
	require.NoError(t, err)
	t.Cleanup(m.Close)
	return m
}

func keyOfNode(n int) consensus.Key { return signer{identity: identity(n)}.key() }

// reach sends until the message arrives, as the mesh's users do.
func reach(t *testing.T, from, to *Mesh, text string) {
	t.Helper()
	require.Eventually(t, func() bool {
		from.Send(to.router.key(), []byte(text))
		return slices.ContainsFunc(to.Take().Messages, func(m Message) bool { return m.From == from.router.key() && string(m.Data) == text })
	}, giveUp, poll)
}

func trio(t *testing.T, cfg Config) (a, b, c *Mesh) {
	a, b, c = listen(t, 1, cfg), listen(t, 2, cfg), listen(t, 3, cfg)
	for _, m := range []*Mesh{a, b, c} {
		m.Introduce(keyOfNode(1), a.Addr())
		m.Keep([]consensus.Key{keyOfNode(1), keyOfNode(2), keyOfNode(3)})
	}
	reach(t, b, c, "hello")
	reach(t, c, a, "hello")
	reach(t, a, b, "hello")
	return a, b, c
}

func TestMemberlistNoticesACutAndMendsIt(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("memberlist takes seconds to give up on a peer")
	}
	gate, secret := advert.NewGate("sesame")
	a, b, c := trio(t, Config{Gate: gate, Secret: secret})
	whole := func() bool { return a.list.NumMembers() == 3 && b.list.NumMembers() == 3 && c.list.NumMembers() == 3 }
	require.Eventually(t, whole, giveUp, poll)

	c.SetFaults(Faults{Cut: true})
	require.Eventually(t, func() bool { return slices.Contains(a.Take().Dead, keyOfNode(3)) }, giveUp, poll)
	c.SetFaults(Faults{})
	reach(t, a, c, "to the dead")
	require.Eventually(t, whole, giveUp, poll)
}

func TestRestartFromMemory(t *testing.T) {
	t.Parallel()
	a, b, c := trio(t, Config{})
	memory := c.Memory()
	c.Close()
	memory.Port = a.Addr().Port() // as if another program had taken the old one
	back := listen(t, 3, Config{Memory: memory})
	reach(t, b, back, "welcome back")
	assert.Greater(t, back.Memory().Counter, memory.Counter)
}

func TestFloodIsBoundedAndCrowdsNobodyOut(t *testing.T) {
	t.Parallel()
	a, b, c := trio(t, Config{})
	queued := func(n int) int {
		a.mu.Lock()
		defer a.mu.Unlock()
		return a.queued[short(keyOfNode(n))]
	}
	flood := func() {
		for range 64 {
			b.Send(keyOfNode(1), make([]byte, MaxMessage))
		}
	}
	a.Take()
	require.Eventually(t, func() bool { flood(); return queued(2) == maxQueued }, giveUp, poll)
	require.Eventually(t, func() bool {
		flood()
		c.Send(keyOfNode(1), []byte("me too"))
		return queued(3) > 0
	}, giveUp, poll)
	assert.Len(t, slices.DeleteFunc(a.Take().Messages, func(m Message) bool { return m.From != keyOfNode(2) }), maxQueued)
}

// tap is an address that records what is sent to it.
func tap(t *testing.T) (netip.AddrPort, func() []byte) {
	udp, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(at("127.0.0.1:0")))
	require.NoError(t, err)
	t.Cleanup(func() { udp.Close() })
	require.NoError(t, udp.SetDeadline(time.Now().Add(giveUp)))
	return udp.LocalAddr().(*net.UDPAddr).AddrPort(), func() []byte {
		buf := make([]byte, maxDatagram)
		n, err := udp.Read(buf)
		require.NoError(t, err)
		return buf[:n]
	}
}

func TestPasswordHidesEveryKindOfPacket(t *testing.T) {
	t.Parallel()
	for _, password := range []string{"", "sesame"} {
		gate, secret := advert.NewGate(password)
		m := listen(t, 1, Config{Gate: gate, Secret: secret})
		addr, next := tap(t)
		m.Introduce(keyOfNode(2), addr)
		m.Send(keyOfNode(2), []byte("my hand is 1RFO"))
		var seen []byte
		for frame := []byte{0}; frame[0] != frameList; seen = append(seen, frame...) {
			frame = next()
		}
		self := keyOfNode(1)
		assert.Equal(t, password == "", bytes.Contains(seen, []byte("1RFO")))
		assert.Equal(t, password == "", bytes.Contains(seen, self[:]))
	}
}

func TestOutsidersGetAHandshakeAndNoMore(t *testing.T) {
	t.Parallel()
	gate, secret := advert.NewGate("sesame")
	a, b, _ := trio(t, Config{Gate: gate, Secret: secret})
	a.SetAdvert(advert.Advert{Name: "vault", Gate: gate})
	greeting := hello.Ask(t.Context(), a.Addr().Addr(), []netip.AddrPort{a.Addr()}, nil)
	require.NoError(t, greeting.Err)
	assert.Equal(t, gate, greeting.Gate)

	conn, err := net.Dial("tcp", a.Addr().String())
	require.NoError(t, err)
	defer conn.Close()
	got, err := hello.Greet(conn)
	require.NoError(t, err)
	assert.Equal(t, "vault", got.Name)

	// One that knows all that the handshake tells, but not the password.
	outsider := listen(t, 9, Config{Gate: advert.Gate{Salt: gate.Salt}})
	outsider.Introduce(keyOfNode(1), a.Addr())
	outsider.Send(keyOfNode(1), []byte("let me in"))
	reach(t, b, a, "after that")
	a.route(func(r *router, _ time.Time) { assert.Nil(t, r.find(keyOfNode(9))) })
}

func TestFaults(t *testing.T) {
	t.Parallel()
	m := listen(t, 1, Config{})
	passed := 0
	for _, c := range []struct {
		faults      Faults
		least, most int
	}{
		{Faults{}, 4000, 4000}, {Faults{Cut: true}, 0, 0}, {Faults{Loss: 100}, 0, 0},
		{Faults{Loss: 25}, 2700, 3300}, // over ten standard deviations each way
	} {
		m.SetFaults(c.faults)
		for range 4000 {
			m.pass(m.out, func() { passed++ })
		}
		assert.True(t, c.least <= passed && passed <= c.most, "%+v let %d through", c.faults, passed)
		passed = 0
	}

	m.SetFaults(Faults{Delay: 30 * time.Millisecond})
	sent, arrived := time.Now(), make(chan time.Time)
	m.pass(m.out, func() { arrived <- time.Now() })
	assert.GreaterOrEqual(t, (<-arrived).Sub(sent), 30*time.Millisecond)
}

func TestInspect(t *testing.T) {
	const compressed = 9
	self := shortKey{7}
	user := append([]byte{listUser}, self[:]...)
	for want, packets := range map[content][][]byte{
		message:    {user, append(slices.Clone(user), make([]byte, MaxMessage)...)},
		membership: {{0, 1}, {listNack}, {listChecksum, 0, 0, 0, 0, listDead}, {listCompound, 2, 0, 1, 0, 2, 0, 4, 9}, append([]byte{listCompound, 1, 0, 9}, user...)},
		junk: {
			{}, {compressed, 1}, {listPushPull}, {listCompound}, {listUser, 8, 0, 0, 0, 0, 0, 0, 0},
			append(slices.Clone(user), make([]byte, MaxMessage+1)...),
			{listCompound, 1, 0, 1, compressed}, {listCompound, 1, 0, 1, listUser}, {listCompound, 1, 0, 9, 0},
		},
	} {
		for _, packet := range packets {
			assert.Equal(t, want, inspect(packet, self), "%.16v", packet)
		}
	}
}

func FuzzFrame(f *testing.F) {
	open, _ := newFraming(advert.Gate{}, nil)
	locked, _ := newFraming(advert.Gate{}, make([]byte, 32))
	f.Add(open.wrap(frameList, []byte{listCompound, 2, 0, 1, 0, 2, 0, 4, 9}))
	f.Add(open.wrap(frameList, []byte{listUser, 0, 0, 0, 0, 0, 0, 0, 0, 1}))
	f.Add(locked.wrap(frameNote, locked.seal([]byte("x"), noteLabel)))
	f.Fuzz(func(t *testing.T, frame []byte) {
		_, body := open.unwrap(frame)
		if inspect(body, shortKey{}) == message {
			require.Less(t, len(body), maxDatagram)
		}
		require.Empty(t, locked.open(body, nil))
	})
}
