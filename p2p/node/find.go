package node

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/hello"
	"lanset/p2p/internal/lan"
)

const (
	// findWithin is how long a name is looked for.
	findWithin = 5 * time.Second
	// After a first match, rivals have rivalsWithin to answer too.
	rivalsWithin = 250 * time.Millisecond
)

// SeveralError is Find's answer when more than one table fits.
type SeveralError struct{ Tables []Nearby }

func (e *SeveralError) Error() string {
	const most = 8
	var choices []string
	for _, t := range e.Tables[:min(len(e.Tables), most)] {
		choices = append(choices, fmt.Sprintf("%q at %s", t.Name, t.Addr))
	}
	return fmt.Sprintf("%d tables fit, so choose one by name or address: %s", len(e.Tables), strings.Join(choices, ", "))
}

// Find looks up a table by its name in any letter case, or by the HOST:PORT of any
// member or spectator. An empty target means the only table nearby.
func (k Kind) Find(ctx context.Context, cfg Config, target string) (Nearby, error) {
	target = strings.TrimSpace(target)
	sure, maybe := isAddress(target)
	if !maybe {
		return k.findByName(ctx, cfg, target)
	}
	addrs, err := lan.Resolve(ctx, target)
	if err == nil {
		a, addr, err := greet(ctx, cfg, addrs, nil)
		if err != nil {
			return Nearby{}, err
		}
		return k.nearby(a, []netip.AddrPort{addr}), nil
	}
	if !sure {
		// "room:12" may be a name after all.
		if found, nameErr := k.findByName(ctx, cfg, target); nameErr == nil {
			return found, nil
		}
	}
	return Nearby{}, err
}

func isAddress(target string) (sure, maybe bool) {
	host, port, err := net.SplitHostPort(target)
	if err != nil {
		host = strings.Trim(target, "[]")
	}
	if _, err := netip.ParseAddr(host); err == nil || strings.EqualFold(host, "localhost") {
		return true, true
	}
	_, err = strconv.Atoi(port)
	named := host == "" || strings.ContainsFunc(host, func(r rune) bool { return r == '.' || unicode.IsLetter(r) })
	return false, err == nil && named && !strings.Contains(host, " ")
}

// greet shakes hands with a player, whom a spectator at one of addrs may have to name.
func greet(ctx context.Context, cfg Config, addrs []netip.AddrPort, accept func(advert.Advert) bool) (advert.Advert, netip.AddrPort, error) {
	a, addr, err := ask(ctx, cfg, addrs, accept)
	if err != nil || !a.Via.IsValid() {
		return a, addr, err
	}
	via := a.Via
	if via.Addr().IsLoopback() && !addr.Addr().IsLoopback() { // the spectator's machine, not ours
		via = netip.AddrPortFrom(addr.Addr(), via.Port())
	}
	player, at, err := ask(ctx, cfg, []netip.AddrPort{via}, func(b advert.Advert) bool { return b.ID == a.ID && !b.Via.IsValid() })
	if err != nil {
		err = fmt.Errorf("%s is a spectator, which named a player: %w", addr, err)
	}
	return player, at, err
}

// ask returns the answer of whichever address gives one first.
func ask(ctx context.Context, cfg Config, addrs []netip.AddrPort, accept func(advert.Advert) bool) (advert.Advert, netip.AddrPort, error) {
	listen, err := lan.ParseListen(cfg.Listen)
	if err != nil {
		return advert.Advert{}, netip.AddrPort{}, err
	}
	a, addr, err := hello.Ask(ctx, listen.Addr(), addrs, accept)
	switch {
	case err == nil || ctx.Err() != nil:
	case errors.Is(err, hello.ErrNoRoute) && listen.Addr().IsLoopback():
		err = fmt.Errorf("cannot join %w, since --listen %s keeps to this machine", err, cfg.Listen)
	case errors.Is(err, hello.ErrRefused) || errors.Is(err, hello.ErrNotLanset):
		err = fmt.Errorf("cannot join %w; check the address that the table's lobby shows", err)
	default:
		err = fmt.Errorf("cannot join %w; for advice run: lanset doctor %s", err, addr)
	}
	return a, addr, err
}

func (k Kind) findByName(ctx context.Context, cfg Config, name string) (Nearby, error) {
	browsing, stop := context.WithTimeout(ctx, findWithin)
	defer stop()
	lists, err := k.Browse(browsing, cfg)
	if err != nil {
		return Nearby{}, err
	}
	var all, matches []Nearby
	var cutoff *time.Timer
	for all = range lists {
		matches = slices.DeleteFunc(slices.Clone(all), func(n Nearby) bool { return name != "" && fold(n.Name) != fold(name) })
		if len(matches) > 0 && cutoff == nil {
			cutoff = time.AfterFunc(rivalsWithin, stop)
		}
	}
	if joinable := slices.DeleteFunc(slices.Clone(matches), func(n Nearby) bool { return n.Problem != nil }); len(joinable) > 0 {
		matches = joinable
	}
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return Nearby{}, ctx.Err()
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return Nearby{}, &SeveralError{matches}
	case name == "":
		return Nearby{}, errors.New("no table is nearby: open one with lanset host, join by HOST:PORT, or run lanset doctor")
	case len(all) > 0:
		return Nearby{}, fmt.Errorf("no table called %q is nearby: lanset list shows the %d that are", name, len(all))
	}
	return Nearby{}, fmt.Errorf("no table called %q is nearby: join by the HOST:PORT in its lobby, or run lanset doctor", name)
}

func fold(name string) string {
	return norm.NFKC.String(cases.Fold().String(strings.Join(strings.Fields(strings.ReplaceAll(name, "’", "'")), " ")))
}
