package discovery

import (
	"cmp"
	"maps"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"time"

	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/lan"
)

const (
	// expiry outlasts six lost queries.
	expiry = 8500 * time.Millisecond
	// afterGoodbye lets an advertiser withdraw and come back with no gap in the list.
	afterGoodbye = time.Second
	// maxSightings bounds the advertisers remembered: 16 full tables.
	maxSightings = 512
)

// sightings merges the adverts of many members into a list of one game's tables. It keeps
// those of other games too, so that a query can tell them not to answer.
type sightings struct {
	game       string
	byInstance map[string]sighting
	last       []Found
}

type sighting struct {
	advert  advert.Advert
	host    string
	addrs   []netip.AddrPort
	source  netip.Addr // stands in if no advertised address is on our subnets
	seen    time.Time
	changed time.Time
	expires time.Time
}

// add takes an entry that came from source, and reports whether it may be news.
func (s *sightings) add(now time.Time, e entry, source netip.Addr, own []lan.Interface) bool {
	a, err := advert.Parse(e.text)
	old, known := s.byInstance[e.instance]
	if e.goodbye && known {
		old.seen, old.expires = now, now.Add(afterGoodbye)
		s.byInstance[e.instance] = old
	}
	if e.goodbye || err != nil || len(e.addrs) == 0 || !known && len(s.byInstance) >= maxSightings {
		return false
	}
	next := sighting{advert: a, source: old.source, seen: now, changed: old.changed, expires: now.Add(expiry)}
	if a != old.advert {
		next.changed = now
	}
	if i := slices.IndexFunc(e.text, func(field string) bool { return strings.HasPrefix(field, "host=") }); i >= 0 {
		next.host = e.text[i]
	}
	near := func(addr netip.Addr) bool { return lan.Distance(addr, own) < len(own) }
	if near(source) {
		next.source = source
	}
	// A machine may have more addresses than it advertises.
	if next.source.IsValid() && !slices.ContainsFunc(e.addrs, near) && !e.addrs[0].IsLoopback() {
		e.addrs = append(e.addrs, next.source)
	}
	for _, addr := range e.addrs {
		next.addrs = append(next.addrs, lan.Zoned(netip.AddrPortFrom(addr, e.port))...)
	}
	if len(next.addrs) == 0 {
		return false
	}
	if s.byInstance == nil {
		s.byInstance = make(map[string]sighting)
	}
	s.byInstance[e.instance] = next
	return a != old.advert || !slices.Equal(next.addrs, old.addrs)
}

// expire forgets the advertisers that have gone, and reports whether any had.
func (s *sightings) expire(now time.Time) bool {
	before := len(s.byInstance)
	maps.DeleteFunc(s.byInstance, func(_ string, one sighting) bool { return now.After(one.expires) })
	return len(s.byInstance) < before
}

// fresh lists the advertisers that need not answer yet.
func (s *sightings) fresh(now time.Time) (instances []string) {
	for instance, one := range s.byInstance {
		if now.Sub(one.seen) < refreshAfter {
			instances = append(instances, instance)
		}
	}
	return instances
}

// oldest is the longest that any advertiser has gone unheard.
func (s *sightings) oldest(now time.Time) (age time.Duration) {
	for _, one := range s.byInstance {
		age = max(age, now.Sub(one.seen))
	}
	return age
}

// list returns the tables, and whether they differ from those that it returned last.
func (s *sightings) list(own []lan.Interface) (list []Found, changed bool) {
	var freshest []time.Time
	for _, instance := range slices.Sorted(maps.Keys(s.byInstance)) {
		one := s.byInstance[instance]
		if one.advert.Game != s.game {
			continue
		}
		i := slices.IndexFunc(list, func(f Found) bool { return sameTable(f.Advert, one.advert) })
		if i < 0 {
			i, list, freshest = len(list), append(list, Found{Advert: one.advert}), append(freshest, time.Time{})
		}
		// Members may disagree for a moment, or one may have died: trust the latest news.
		// At a big table, most leave the news to others.
		if one.advert.Phase != "" && one.changed.After(freshest[i]) {
			list[i].Advert, freshest[i] = one.advert, one.changed
		}
		list[i].Addrs = append(list[i].Addrs, one.addrs...)
		list[i].Members = append(list[i].Members, Member{one.advert.Member, one.addrs, one.host})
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
