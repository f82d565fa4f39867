package mesh

import (
	"crypto/ed25519"
	"encoding/binary"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus"
	"lanset/p2p/internal/lan"
)

var at = netip.MustParseAddrPort

func identity(n int) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(binary.BigEndian.AppendUint64(make([]byte, 24), uint64(n)))
}

// wires joins routers with no sockets and no clock.
type wires struct {
	t      testing.TB
	now    time.Time
	owners map[netip.AddrPort]*router
	nodes  []*router
}

func newWires(t testing.TB) *wires {
	return &wires{t: t, now: time.Unix(1e9, 0), owners: make(map[netip.AddrPort]*router)}
}

// node starts a router that sends from its last address, and gets mail only there.
func (w *wires) node(n int, addrs ...netip.AddrPort) *router {
	r := newRouter(signer{identity: identity(n)})
	r.move(w.now, 0, addrs)
	w.owners[addrs[len(addrs)-1]] = r
	w.nodes = append(w.nodes, r)
	return r
}

func (w *wires) unplug(r *router) {
	w.nodes = slices.DeleteFunc(w.nodes, func(other *router) bool { return other == r })
	delete(w.owners, r.own.Addrs[len(r.own.Addrs)-1])
}

// settle delivers letters until there are none, which must happen.
func (w *wires) settle() {
	for round := 0; slices.ContainsFunc(w.nodes, func(r *router) bool { return len(r.outbox) > 0 }); round++ {
		require.Less(w.t, round, 20, "the routers never stop talking")
		for _, r := range w.nodes {
			letters := r.outbox
			r.outbox = nil
			for _, l := range letters {
				n, err := decodeNote(encode(l.note))
				require.NoError(w.t, err)
				if to := w.owners[l.to]; to != nil {
					to.receive(w.now, r.own.Addrs[len(r.own.Addrs)-1], n)
				}
			}
		}
	}
}

func (w *wires) keepAll() {
	var keys []consensus.Key
	for _, r := range w.nodes {
		keys = append(keys, r.key())
	}
	for _, r := range w.nodes {
		r.keep(w.now, keys)
	}
	w.settle()
}

// pair returns two routers that have met.
func pair(t testing.TB) (w *wires, a, b *router) {
	w = newWires(t)
	a, b = w.node(1, at("10.0.0.1:1")), w.node(2, at("10.0.0.2:1"))
	b.introduce(w.now, a.key(), a.own.Addrs)
	w.settle()
	w.keepAll()
	return w, a, b
}

func path(from, to *router) string { return from.find(to.key()).path.String() }

func TestNewcomerMeetsEveryMemberAtAnAddressThatWorks(t *testing.T) {
	w, a, b := pair(t)
	c := w.node(3, at("172.17.0.1:1"), at("10.0.0.3:1"))
	c.introduce(w.now, a.key(), a.own.Addrs)
	w.settle()
	assert.Equal(t, "10.0.0.2:1", path(c, b))
	assert.Equal(t, "10.0.0.3:1", path(b, c))
	assert.Equal(t, "10.0.0.3:1", path(a, c))
}

func TestTwoThatJoinAtOnceMeetWithoutATick(t *testing.T) {
	w := newWires(t)
	a, b, c := w.node(1, at("10.0.0.1:1")), w.node(2, at("10.0.0.2:1")), w.node(3, at("10.0.0.3:1"))
	b.introduce(w.now, a.key(), a.own.Addrs)
	c.introduce(w.now, a.key(), a.own.Addrs)
	w.settle()
	w.keepAll()
	assert.Equal(t, "10.0.0.3:1", path(b, c))
	assert.Equal(t, "10.0.0.2:1", path(c, b))
}

func TestMoverIsReachedAtOnceAndCannotBeMovedBack(t *testing.T) {
	w, a, b := pair(t)
	b.probe(w.now, b.find(a.key()))
	oldBeacon, oldRecord := b.outbox[0].note, b.own
	w.unplug(b)

	w.now = w.now.Add(time.Millisecond)
	moved := w.node(2, at("10.0.0.9:2"))
	moved.introduce(w.now, a.key(), a.own.Addrs)
	w.settle()
	assert.Equal(t, "10.0.0.9:2", path(a, b))

	a.receive(w.now, at("10.0.0.2:1"), oldBeacon)
	a.receive(w.now, at("10.0.0.2:1"), note{Records: []record{oldRecord}})
	assert.Equal(t, "10.0.0.9:2", path(a, b))
	assert.Equal(t, moved.own, a.find(b.key()).record)
}

func TestLostCounterAndAClockSetBack(t *testing.T) {
	w, a, b := pair(t)
	w.unplug(b)
	w.now = w.now.Add(-time.Hour)
	moved := w.node(2, at("10.0.0.9:2"))
	moved.introduce(w.now, a.key(), a.own.Addrs)
	moved.keep(w.now, []consensus.Key{a.key(), moved.key()})
	w.settle()
	assert.Greater(t, moved.own.Counter, b.own.Counter)
	assert.Equal(t, "10.0.0.9:2", path(a, b))
}

func TestOnlyTheKeyHolderCanMoveItsAddress(t *testing.T) {
	w, a, b := pair(t)
	thief, other := at("10.0.0.66:1"), signer{identity: identity(66)}
	fresh := beacon{Kind: lost, Record: b.own, Seq: 1000, To: short(a.key())}
	forged := other.newRecord(b.own.Counter+1, []netip.AddrPort{thief})
	forged.Key = b.key()
	toAnother, stale := fresh, fresh
	toAnother.To, stale.Seq = short(other.key()), 1
	otherTable := signer{salt: [16]byte{1}, identity: identity(2)}

	for name, n := range map[string]note{
		"a forged record":        {Records: []record{forged}},
		"another table's record": {Records: []record{otherTable.newRecord(b.own.Counter+1, []netip.AddrPort{thief})}},
		"a forged beacon":        {Beacon: other.signBeacon(fresh)},
		"another table's beacon": {Beacon: otherTable.signBeacon(fresh)},
		"a beacon to another":    {Beacon: b.signBeacon(toAnother)},
		"a replayed beacon":      {Beacon: b.signBeacon(stale)},
	} {
		a.receive(w.now, thief, n)
		assert.Equal(t, b.own.Addrs, a.find(b.key()).candidates(), name)
		assert.Nil(t, a.bySource[thief], name)
	}
	a.receive(w.now, thief, note{Beacon: b.signBeacon(fresh)})
	assert.Equal(t, thief.String(), path(a, b), "the key's holder may be behind NAT")
}

func TestUnroutableSourceGivesWayToARecordedAddress(t *testing.T) {
	w, a, b := pair(t)
	w.now = w.now.Add(time.Second)
	b.probe(w.now, b.find(a.key()))
	a.receive(w.now, at("169.254.1.1:1"), b.outbox[0].note)
	b.outbox = nil
	w.settle()
	assert.Equal(t, "10.0.0.2:1", path(a, b))
}

func TestOnlyAnUnansweredRouteIsLookedUpAndLessAndLess(t *testing.T) {
	w, a, b := pair(t)
	w.unplug(b)
	a.find(b.key()).hear(w.now)
	sent := func(during time.Duration) int {
		a.outbox = nil
		for range during / tickEvery {
			w.now = w.now.Add(tickEvery)
			a.tick(w.now)
		}
		return len(a.outbox)
	}
	a.want(w.now, b.key())
	assert.Zero(t, sent(time.Hour), "one message may need no reply")
	a.want(w.now, b.key())
	assert.Equal(t, quickProbes, sent(quickProbes*tickEvery))
	assert.InDelta(t, int(time.Minute/slowProbe), sent(time.Minute), 4)
}

func TestStrangersCannotFillTheBookOrRenewTheirAllowance(t *testing.T) {
	w, a, b := pair(t)
	source := at("10.0.0.66:1")
	knock := func(n int) {
		s := signer{identity: identity(n)}
		a.receive(w.now, source, note{Beacon: s.signBeacon(beacon{Record: s.newRecord(1, nil), Seq: 1, To: short(a.key())})})
	}
	knock(100)
	require.True(t, a.bySource[source].messages.AllowN(w.now, messageBurst))
	for n := range maxPeers + 20 {
		knock(101 + n)
		require.False(t, a.bySource[source].messages.AllowN(w.now, 1))
	}
	assert.Len(t, a.peers, maxPeers)
	assert.Len(t, a.bySource, 2)
	assert.Equal(t, "10.0.0.2:1", path(a, b))
}

func TestTheLargestNotesFitADatagram(t *testing.T) {
	const sealing = 1 + 12 + 16
	wide := at("[fe80::1%" + string(slices.Repeat([]byte{'z'}, maxZone)) + "]:65535")
	s := signer{identity: identity(1)}
	rec := s.newRecord(1<<63, slices.Repeat([]netip.AddrPort{wide}, lan.MaxAddrs))
	require.True(t, s.validRecord(rec))
	for _, n := range []note{
		{Records: slices.Repeat([]record{rec}, recordsPerNote)},
		{Wants: slices.Repeat([]want{{Counter: 1 << 63}}, wantsPerNote)},
		{Beacon: s.signBeacon(beacon{Record: rec, Via: wide})},
	} {
		assert.LessOrEqual(t, headerSize+sealing+len(encode(n)), maxDatagram)
	}
}

func FuzzNote(f *testing.F) {
	w, a, b := pair(f)
	b.probe(w.now, b.find(a.key()))
	f.Add(encode(b.outbox[0].note))
	f.Add(encode(note{Records: []record{b.own}, Wants: []want{{Key: b.key()}}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		n, err := decodeNote(data)
		if err != nil {
			return
		}
		a.receive(w.now, at("10.0.0.2:1"), n)
		for _, l := range a.outbox {
			encode(l.note)
		}
		a.outbox = nil
		require.Equal(t, b.own, a.find(b.key()).record)
	})
}

func TestAFullTableThatHearsNothingSendsLittle(t *testing.T) {
	w := newWires(t)
	for n := range 32 {
		r := w.node(n, netip.AddrPortFrom(netip.AddrFrom4([4]byte{10, 0, 0, byte(n + 1)}), 1))
		r.introduce(w.now, w.nodes[0].key(), w.nodes[0].own.Addrs)
		w.settle()
	}
	w.keepAll()
	r := w.nodes[0]
	for range 10 * time.Second / tickEvery {
		w.now = w.now.Add(tickEvery)
		for _, other := range w.nodes {
			r.want(w.now, other.key())
		}
		r.tick(w.now)
	}
	assert.NotEmpty(t, r.outbox)
	assert.Less(t, len(r.outbox), 60, "in ten seconds")
}
