package discovery

import (
	"cmp"
	"maps"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/grandcat/zeroconf"

	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/lan"
)

const (
	// expiry outlasts two lost rounds. Goodbyes never reach us.
	expiry = 3500 * time.Millisecond
	// maxSightings bounds the advertisers remembered: 16 full tables.
	maxSightings = 512
)

// sightings merges the adverts of many members into a list of tables.
type sightings struct {
	byInstance map[string]sighting
	last       []Found
}

type sighting struct {
	advert  advert.Advert
	addrs   []netip.AddrPort
	seen    time.Time
	changed time.Time
}

func (s *sightings) add(now time.Time, entry *zeroconf.ServiceEntry) {
	a, err := advert.Parse(entry.Text)
	old, known := s.byInstance[entry.Instance]
	if err != nil || !known && len(s.byInstance) >= maxSightings {
		return
	}
	next := sighting{advert: a, seen: now, changed: old.changed}
	if a != old.advert {
		next.changed = now
	}
	for _, ip := range entry.AddrIPv4[:min(len(entry.AddrIPv4), lan.MaxAddrs)] {
		if addr, ok := netip.AddrFromSlice(ip); ok {
			next.addrs = append(next.addrs, netip.AddrPortFrom(addr.Unmap(), uint16(entry.Port)))
		}
	}
	if len(next.addrs) == 0 {
		return
	}
	if s.byInstance == nil {
		s.byInstance = make(map[string]sighting)
	}
	s.byInstance[entry.Instance] = next
}

// list forgets what has expired, and reports whether the rest differs from the
// list that it returned last.
func (s *sightings) list(now time.Time, own []lan.Interface) (list []Found, changed bool) {
	maps.DeleteFunc(s.byInstance, func(_ string, one sighting) bool { return now.Sub(one.seen) > expiry })

	var freshest []time.Time
	for _, instance := range slices.Sorted(maps.Keys(s.byInstance)) {
		one := s.byInstance[instance]
		i := slices.IndexFunc(list, func(f Found) bool { return sameTable(f.Advert, one.advert) })
		if i < 0 {
			i, list, freshest = len(list), append(list, Found{}), append(freshest, time.Time{})
		}
		// Members may disagree for a moment, or one may have died: trust the latest news.
		if one.changed.After(freshest[i]) {
			list[i].Advert, freshest[i] = one.advert, one.changed
		}
		list[i].Addrs = append(list[i].Addrs, one.addrs...)
		list[i].Members = append(list[i].Members, Member{one.advert.Member, one.addrs})
	}
	for _, f := range list {
		lan.NearestFirst(f.Addrs, own)
	}
	slices.SortStableFunc(list, func(a, b Found) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), slices.Compare(a.ID[:], b.ID[:]))
	})
	changed = !reflect.DeepEqual(list, s.last)
	s.last = list
	return list, changed
}

// sameTable compares names too, since another version's advert has no ID.
func sameTable(a, b advert.Advert) bool {
	return a.ID == b.ID && a.Name == b.Name && a.Version == b.Version && a.Kind == b.Kind && a.Gate.Salt == b.Gate.Salt
}
