package discovery

import (
	"fmt"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/dns/dnsmessage"

	"lanset/consensus"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/lan"
)

// Real mDNS is tested with the command, in network namespaces.

var start = time.Unix(1e9, 0)

// hear passes an advert through a packet, as it comes from the network.
func (s *sightings) hear(t *testing.T, now time.Time, instance string, a advert.Advert, ips ...string) {
	e := entry{instance: instance + "." + serviceName.String(), text: append(a.Strings(), hostField("Den-PC")), port: lan.DefaultPort}
	for _, ip := range ips {
		e.addrs = append(e.addrs, netip.MustParseAddr(ip))
	}
	message := e.response()
	data, err := message.Pack()
	require.NoError(t, err)
	var parsed dnsmessage.Message
	require.NoError(t, parsed.Unpack(data))
	require.Equal(t, []entry{e}, parseResponse(parsed))
	s.add(now, e, netip.Addr{}, nil)
}

func (s *sightings) listAt(now time.Time, own []lan.Interface) ([]Found, bool) {
	s.expire(now)
	return s.list(own)
}

func TestMembersMergeIntoOneTable(t *testing.T) {
	own := []lan.Interface{{Addrs: []netip.Prefix{netip.MustParsePrefix("10.0.0.9/24")}}}
	den := advert.Advert{Name: "den", ID: consensus.ID{1}, Phase: "lobby", Seats: 1}
	var s sightings
	s.hear(t, start, "a", den, "172.17.0.1", "10.0.0.1")
	den.Seats = 2
	s.hear(t, start.Add(time.Second), "b", den, "10.0.0.2")
	s.hear(t, start.Add(time.Second), "c", advert.Advert{Name: "Attic", ID: consensus.ID{2}}, "10.0.0.3")

	list, changed := s.listAt(start.Add(time.Second), own)
	assert.True(t, changed)
	require.Len(t, list, 2)
	assert.Equal(t, "Attic", list[0].Name)
	assert.True(t, list[0].On("den-pc.local"))
	assert.False(t, list[0].On("attic"))
	assert.Equal(t, 2, list[1].Seats, "the latest news wins")
	assert.Equal(t, "[10.0.0.1:7381 10.0.0.2:7381 172.17.0.1:7381]", fmt.Sprint(list[1].Addrs))

	_, changed = s.listAt(start.Add(expiry), own)
	assert.False(t, changed)
	list, changed = s.listAt(start.Add(expiry+time.Millisecond), own)
	assert.True(t, changed)
	assert.Equal(t, "[10.0.0.2:7381]", fmt.Sprint(list[1].Addrs))
	list, _ = s.listAt(start.Add(2*expiry), own)
	assert.Empty(t, list)
}

func TestAMemberThatLeavesTheNewsToOthersHidesNone(t *testing.T) {
	brief := advert.Advert{Name: "hall", ID: consensus.ID{1}}
	whole := brief
	whole.Phase, whole.Seats = "playing", 20
	var s sightings
	s.hear(t, start, "b", whole, "10.0.0.2")
	s.hear(t, start.Add(time.Second), "a", brief, "10.0.0.1")
	s.hear(t, start.Add(time.Second), "c", brief, "10.0.0.3")

	list, _ := s.listAt(start.Add(time.Second), nil)
	require.Len(t, list, 1)
	assert.Equal(t, 20, list[0].Seats)
	assert.Len(t, list[0].Members, 3)
}

func TestAnotherGameIsKnownButNotListed(t *testing.T) {
	s := sightings{game: "pig"}
	s.hear(t, start, "a", advert.Advert{Name: "den", ID: consensus.ID{1}}, "10.0.0.1")
	s.hear(t, start, "b", advert.Advert{Name: "sty", ID: consensus.ID{2}, Game: "pig"}, "10.0.0.2")

	list, _ := s.listAt(start, nil)
	require.Len(t, list, 1)
	assert.Equal(t, "sty", list[0].Name)
	assert.Len(t, s.fresh(start), 2)
}

func TestSightingsAreBounded(t *testing.T) {
	var s sightings
	s.hear(t, start, "no address", advert.Advert{})
	s.add(start, entry{text: []string{"printer"}, addrs: []netip.Addr{netip.MustParseAddr("10.0.0.1")}}, netip.Addr{}, nil)
	assert.Empty(t, s.byInstance)
	for i := range 2 * maxSightings {
		s.hear(t, start, fmt.Sprint(i), advert.Advert{}, "10.0.0.1")
	}
	assert.Len(t, s.byInstance, maxSightings)
}

// TestTrafficDoesNotGrowWithBrowsers plays 30 browsers and 30 advertisers on a made-up
// clock. An advertiser answers as zeroconf does: once by unicast, or on both families.
func TestTrafficDoesNotGrowWithBrowsers(t *testing.T) {
	const crowd, from, dies, end = 30, 5 * time.Second, 35 * time.Second, 45 * time.Second
	var browsers []*pacer
	for i := range crowd {
		browsers = append(browsers, &pacer{seen: new(sightings), began: start.Add(time.Duration(i) * 70 * time.Millisecond)})
	}
	packets, alive := 0, crowd
	for at := time.Duration(0); at < end; at += askTick {
		now := start.Add(at)
		switch at {
		case from:
			packets = 0
		case dies:
			assert.Less(t, packets/int((dies-from)/time.Second), 30, "packets a second")
			alive--
		}
		for _, b := range browsers {
			b.seen.expire(now)
			if from <= at && at < dies {
				require.Len(t, b.seen.byInstance, crowd)
			}
			unicast, due := b.next(now)
			if !due {
				continue
			}
			known, hearers, cost := b.seen.fresh(now), browsers, 2
			if packets++; unicast {
				hearers, cost = []*pacer{b}, 1
			}
			for _, other := range hearers {
				if !unicast {
					other.overhear(now, known)
				}
			}
			for i := range alive {
				e := entry{instance: fmt.Sprint(i), text: advert.Advert{}.Strings(), addrs: []netip.Addr{netip.MustParseAddr("10.0.0.1")}}
				if slices.Contains(known, e.instance) {
					continue
				}
				packets += cost
				for _, other := range hearers {
					other.seen.add(now, e, netip.Addr{}, nil)
				}
			}
		}
	}
	for _, b := range browsers {
		assert.Len(t, b.seen.byInstance, crowd-1)
	}
}

func FuzzResponse(f *testing.F) {
	message := entry{instance: "a." + serviceName.String(), text: advert.Advert{}.Strings(), addrs: []netip.Addr{netip.IPv6Loopback()}}.response()
	data, err := message.Pack()
	require.NoError(f, err)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		var m dnsmessage.Message
		if m.Unpack(data) != nil {
			return
		}
		var s sightings
		for _, e := range parseResponse(m) {
			s.add(start, e, netip.Addr{}, nil)
		}
		list, _ := s.list(nil)
		for _, found := range list {
			require.NotEmpty(t, found.Addrs)
		}
		query(s.fresh(start), false)
	})
}
