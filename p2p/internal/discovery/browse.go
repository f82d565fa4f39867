package discovery

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/dns/dnsmessage"

	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/lan"
	"lanset/p2p/internal/latest"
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
	host  string
}

// On reports whether a member of the table is on the machine of that name.
func (f Found) On(machine string) bool {
	return slices.ContainsFunc(f.Members, func(m Member) bool { return m.host == hostField(machine) })
}

// Browse sends the tables of one game that are nearby, sorted by name, whenever they change.
// A slow reader gets only the latest list. The channel closes once ctx has ended. If
// local is a specific address, only its interface is used.
func Browse(ctx context.Context, local netip.Addr, game string) <-chan []Found {
	out := make(chan []Found, 1)
	go func() {
		defer close(out)
		seen := &sightings{game: game}
		for ctx.Err() == nil {
			browse(ctx, local, seen, out)
		}
	}()
	return out
}

// browse returns when ctx ends, or the sockets need opening again.
func browse(ctx context.Context, local netip.Addr, seen *sightings, out chan []Found) {
	own := lan.InterfacesOf(local)
	l := openLink(local, own)
	defer l.close()
	pace := pacer{seen: seen, began: time.Now(), deaf: len(l.shared) == 0}
	ticks, checks := time.Tick(askTick), time.Tick(checkEvery)
	for tick, news := true, false; ; {
		now := time.Now()
		if tick {
			if unicast, due := pace.next(now); due && unicast {
				send(l.private, query(seen.fresh(now), true))
			} else if due {
				send(l.shared, query(seen.fresh(now), false))
			}
		}
		if news = seen.expire(now) || news; news && len(l.heard) == 0 || news && tick {
			if list, changed := seen.list(own); changed {
				latest.Put(out, list)
			}
			news = false
		}
		tick = false
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			tick = true
		case <-checks:
			if fmt.Sprint(lan.InterfacesOf(local)) != fmt.Sprint(own) || l.problem != nil && PortProblem(local) == nil {
				return
			}
		case p := <-l.heard:
			if known, ok := parseQuery(p.Message); ok {
				pace.overhear(time.Now(), known)
			}
			for _, e := range parseResponse(p.Message) {
				news = seen.add(time.Now(), e, p.from.Addr(), own) || news
			}
		}
	}
}

// Lookup asks for a machine's addresses under its .local name, as most systems
// announce them. It returns none once ctx has ended.
func Lookup(ctx context.Context, local netip.Addr, machine string) []netip.Addr {
	label, _, _ := strings.Cut(machine, ".")
	name, err := dnsmessage.NewName(label + "." + domain)
	if err != nil {
		return nil
	}
	question := ask(name, dnsmessage.TypeA, dnsmessage.TypeAAAA)
	l := openLink(local, lan.InterfacesOf(local))
	defer l.close()
	send(l.private, question)
	for again := time.Tick(askGap); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-again:
			send(slices.Concat(l.private, l.shared), question)
		case p := <-l.heard:
			if addrs := addrsOf(slices.Concat(p.Answers, p.Additionals), name.String()); p.Response && len(addrs) > 0 {
				return addrs
			}
		}
	}
}
