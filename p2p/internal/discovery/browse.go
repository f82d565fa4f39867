package discovery

import (
	"context"
	"net/netip"
	"time"

	"github.com/grandcat/zeroconf"

	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/lan"
	"lanset/p2p/internal/latest"
)

const (
	// A resolver stops asking after one answer and never reports a change, so
	// browsing goes in rounds, each with a new one.
	roundTime = time.Second
	// firstRounds are short, so that one lost packet does not cost a second.
	firstRounds    = 3
	firstRoundTime = 200 * time.Millisecond
)

// Found is a table or a classroom, with the addresses of the members that
// advertise it, nearest first.
type Found struct {
	advert.Advert
	Addrs []netip.AddrPort
	// Members says which of Addrs belong to whom.
	Members []Member
}

// Member is one advertiser of a table.
type Member struct {
	Key   [32]byte
	Addrs []netip.AddrPort
}

// Browse sends all that is nearby, sorted by name, whenever that changes. A slow
// reader gets only the latest list. The channel closes once ctx has ended. If
// local is a specific address, only its interface is used.
func Browse(ctx context.Context, local netip.Addr) <-chan []Found {
	out := make(chan []Found, 1)
	go func() {
		defer close(out)
		var seen sightings
		for round := 0; ctx.Err() == nil; round++ {
			length := roundTime
			if round < firstRounds {
				length = firstRoundTime
			}
			own := lan.InterfacesOf(local)
			publish := func() {
				if list, changed := seen.list(time.Now(), own); changed {
					latest.Put(out, list)
				}
			}
			browseRound(ctx, length, own, func(entry *zeroconf.ServiceEntry) {
				seen.add(time.Now(), entry)
				publish()
			})
			publish()
		}
	}()
	return out
}

// browseRound takes its full length even when it cannot ask, as while a laptop
// has no network yet.
func browseRound(ctx context.Context, length time.Duration, own []lan.Interface, found func(*zeroconf.ServiceEntry)) {
	ctx, cancel := context.WithTimeout(ctx, length)
	defer cancel()
	defer func() { <-ctx.Done() }()

	ifaces := multicast(own)
	if len(ifaces) == 0 {
		return
	}
	resolver, err := zeroconf.NewResolver(zeroconf.SelectIPTraffic(zeroconf.IPv4), zeroconf.SelectIfaces(ifaces))
	if err != nil {
		return
	}
	// The resolver closes the channel, even after an error, and blocks unless it
	// is drained until then.
	entries := make(chan *zeroconf.ServiceEntry)
	_ = resolver.Browse(ctx, service, domain, entries)
	for entry := range entries {
		found(entry)
	}
}
