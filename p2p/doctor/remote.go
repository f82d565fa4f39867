package doctor

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"runtime"

	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/hello"
	"lanset/p2p/internal/lan"
	"lanset/p2p/internal/locate"
)

// Remote checks what joining the table at target would meet, without taking a seat.
// It takes every name and address that joining does.
func Remote(ctx context.Context, cfg Config, target string, tell func(Finding)) error {
	local, err := lan.ParseListen(cfg.Listen)
	if err != nil {
		return err
	}
	found, err := locate.Finder{Local: local.Addr(), NoMDNS: cfg.NoMDNS}.Find(ctx, target)
	if err != nil {
		return err
	}
	table, addr, err := found.Advert, found.Addr, found.Err
	if len(found.Tables) > 0 {
		first := found.Tables[0]
		if len(found.Tables) > 1 {
			tell(Finding{"name", Warning,
				fmt.Sprintf("%d tables fit, and this checks the first: %s", len(found.Tables), listTables(found.Tables)), nil})
		}
		table, addr, err = hello.Ask(ctx, local.Addr(), first.Addrs,
			func(a advert.Advert) bool { return a.Compatible() != nil || a.ID == first.ID })
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	tell(judgePath(table, addr, local.Addr(), err))
	// An answer over TCP alone still tells the rest, which saves a second visit.
	if err == nil || errors.Is(err, hello.ErrNoUDP) {
		judgeAnswer(table, cfg.Password, tell)
	}
	return nil
}

func judgeAnswer(table advert.Advert, password string, tell func(Finding)) {
	if err := table.Compatible(); err != nil {
		tell(Finding{"version", Failure, "wrong version: " + err.Error(), []string{
			"Whoever has the newer program can hand it round with lanset share.",
		}})
		return
	}
	if table.Game != "" {
		tell(Finding{"game", Failure, fmt.Sprintf("that table plays %s, not Set", table.Game), nil})
	}
	tell(Finding{"version", OK, fmt.Sprintf("both speak protocol %d", table.Version), nil})
	tell(judgePassword(table.Gate, password))
}

func judgePath(table advert.Advert, addr netip.AddrPort, local netip.Addr, err error) Finding {
	f := Finding{Check: "path", Grade: Failure}
	switch {
	case err == nil:
		f.Grade, f.Text = OK, fmt.Sprintf("%s %q answers at %s", table.Kind, table.Name, addr)
	case errors.Is(err, hello.ErrNoUDP):
		f.Text = fmt.Sprintf("TCP but no UDP: %s %q answers at %s, but games need UDP", table.Kind, table.Name, addr)
		f.Advice = theirFirewall("A firewall on either machine, or a tunnel between them, lets only TCP through.",
			addr.Port())
	case errors.Is(err, hello.ErrNoRoute):
		f.Text = fmt.Sprintf("no route to %s", addr.Addr())
		f.Advice = []string{"Check the address against the table's lobby, and that the machine is awake. Turn off any VPN.",
			adviceConnect, adviceHotspot}
		if local.IsLoopback() {
			f.Advice = []string{"A loopback --listen address keeps every packet on this machine. Leave it out."}
		} else if runtime.GOOS == "darwin" {
			f.Advice = append(f.Advice, adviceLocalNetwork)
		}
	case errors.Is(err, hello.ErrRefused):
		f.Text = fmt.Sprintf("nothing listens at %s, though the machine is there", addr)
		f.Advice = []string{"Check that the table is still open, and copy the port from its lobby. " +
			"A firewall that rejects connections looks the same."}
	case errors.Is(err, hello.ErrNotLanset):
		f.Text = fmt.Sprintf("another program answers at %s", addr)
		f.Advice = []string{"Copy the address and the port from the table's lobby."}
	default:
		f.Text = fmt.Sprintf("no answer from %s, by UDP or TCP", addr)
		f.Advice = append(theirFirewall("That machine is asleep or at another address, or its firewall drops the packets.",
			addr.Port()), adviceHotspot)
	}
	return f
}

func judgePassword(gate advert.Gate, password string) Finding {
	_, err := gate.Unlock(password)
	switch {
	case !gate.Locked:
		return Finding{"password", OK, "none is needed", nil}
	case errors.Is(err, advert.ErrPasswordNeeded):
		return Finding{"password", Failure, "the table is locked",
			[]string{"Ask its players for the password, and give it with --password."}}
	case err != nil:
		return Finding{"password", Failure, "wrong password",
			[]string{"Capitals and spaces count. Put a password with spaces or symbols in quotes."}}
	}
	return Finding{"password", OK, "it fits", nil}
}
