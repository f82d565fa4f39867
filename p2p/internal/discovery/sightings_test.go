package discovery

import (
	"fmt"
	"net"
	"net/netip"
	"testing"
	"time"

	"github.com/grandcat/zeroconf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/lan"
)

// Real mDNS is tested with the command, in network namespaces.

var start = time.Unix(1e9, 0)

func entry(instance string, a advert.Advert, ips ...string) *zeroconf.ServiceEntry {
	e := zeroconf.NewServiceEntry(instance, service, domain)
	e.Text, e.Port = a.Strings(), lan.DefaultPort
	for _, ip := range ips {
		e.AddrIPv4 = append(e.AddrIPv4, net.ParseIP(ip))
	}
	return e
}

func TestMembersMergeIntoOneTable(t *testing.T) {
	own := []lan.Interface{{Addrs: []netip.Prefix{netip.MustParsePrefix("10.0.0.9/24")}}}
	den := advert.Advert{Name: "den", ID: consensus.ID{1}, Seats: 1}
	var s sightings
	s.add(start, entry("a", den, "172.17.0.1", "10.0.0.1"))
	den.Seats = 2
	s.add(start.Add(time.Second), entry("b", den, "10.0.0.2"))
	s.add(start.Add(time.Second), entry("c", advert.Advert{Name: "Attic", ID: consensus.ID{2}}, "10.0.0.3"))

	list, changed := s.list(start.Add(time.Second), own)
	assert.True(t, changed)
	require.Len(t, list, 2)
	assert.Equal(t, "Attic", list[0].Name)
	assert.Equal(t, 2, list[1].Seats, "the latest news wins")
	assert.Equal(t, "[10.0.0.1:7381 10.0.0.2:7381 172.17.0.1:7381]", fmt.Sprint(list[1].Addrs))

	_, changed = s.list(start.Add(expiry), own)
	assert.False(t, changed)
	list, changed = s.list(start.Add(expiry+time.Millisecond), own)
	assert.True(t, changed)
	assert.Equal(t, "[10.0.0.2:7381]", fmt.Sprint(list[1].Addrs))
	list, _ = s.list(start.Add(2*expiry), own)
	assert.Empty(t, list)
}

func TestSightingsAreBounded(t *testing.T) {
	var s sightings
	s.add(start, entry("no address", advert.Advert{}))
	s.add(start, &zeroconf.ServiceEntry{Text: []string{"printer"}, AddrIPv4: []net.IP{net.IPv4(10, 0, 0, 1)}})
	assert.Empty(t, s.byInstance)
	for i := range 2 * maxSightings {
		s.add(start, entry(fmt.Sprint(i), advert.Advert{}, "10.0.0.1"))
	}
	assert.Len(t, s.byInstance, maxSightings)
}
