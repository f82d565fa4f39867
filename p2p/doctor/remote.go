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
func Remote(ctx context.Context, cfg Config, target string, tell Teller) error {
	local, err := lan.ParseListen(cfg.Listen)
	if err != nil {
		return err
	}
	finder := locate.Finder{Local: local.Addr(), NoMDNS: cfg.NoMDNS}
	found, err := finder.Find(ctx, "", target)
	if err != nil {
		return err
	}
	if tables := found.Tables; len(tables) > 0 {
		if len(tables) > 1 {
			text := fmt.Sprintf("%d tables fit, and this checks the first: %s", len(tables), listTables(tables))
			tell("name", Warning.because(text))
		}
		found.Greeting = finder.AskTable(ctx, tables[0].Addrs, tables[0].ID)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	tell("path", judgePath(found.Greeting, finder.Local))
	// An answer over TCP alone still tells the rest, which saves a second visit.
	if found.Err == nil || errors.Is(found.Err, hello.ErrNoUDP) {
		judgeAnswer(found.Advert, cfg.Password, tell)
	}
	return nil
}

func judgeAnswer(table advert.Advert, password string, tell Teller) {
	if err := table.Compatible(); err != nil {
		tell("version", Failure.because("wrong version: "+err.Error(),
			"Whoever has the newer program can hand it round with lanset share."))
		return
	}
	if table.Game != "" {
		tell("game", Failure.because("that table plays "+table.Game+", not Set"))
	}
	tell("version", OK.because(fmt.Sprint("both speak protocol ", table.Version)))
	tell("password", judgePassword(table.Gate, password))
}

func judgePath(g hello.Greeting, local netip.Addr) Finding {
	addr, port := g.Addr.String(), g.Addr.Port()
	answers := fmt.Sprintf("%s %q answers at %s", g.Kind, g.Name, addr)
	switch err := g.Err; {
	case err == nil:
		return OK.because(answers)
	case errors.Is(err, hello.ErrNoUDP):
		const why = "A firewall on either machine, or a tunnel between them, lets only TCP through."
		return Failure.because("TCP but no UDP: "+answers+", but games need UDP", theirFirewall(why, port)...)
	case errors.Is(err, hello.ErrNoRoute):
		f := Failure.because("no route to "+g.Addr.Addr().String(),
			"Check the address against the table's lobby, and that the machine is awake. Turn off any VPN.",
			adviceConnect, adviceHotspot)
		if local.IsLoopback() {
			f.Advice = []string{"A loopback --listen address keeps every packet on this machine. Leave it out."}
		} else if runtime.GOOS == "darwin" {
			f.Advice = append(f.Advice, adviceLocalNetwork)
		}
		return f
	case errors.Is(err, hello.ErrRefused):
		return Failure.because("nothing listens at "+addr+", though the machine is there",
			"Check that the table is still open, and copy the port from its lobby. "+
				"A firewall that rejects connections looks the same.")
	case errors.Is(err, hello.ErrNotLanset):
		return Failure.because("another program answers at "+addr, "Copy the address and the port from the table's lobby.")
	}
	advice := theirFirewall("That machine is asleep or at another address, or its firewall drops the packets.", port)
	return Failure.because("no answer from "+addr+", by UDP or TCP", append(advice, adviceHotspot)...)
}

func judgePassword(gate advert.Gate, password string) Finding {
	switch _, err := gate.Unlock(password); {
	case !gate.Locked:
		return OK.because("none is needed")
	case errors.Is(err, advert.ErrPasswordNeeded):
		return Failure.because("the table is locked", "Ask its players for the password, and give it with --password.")
	case err != nil:
		return Failure.because("wrong password",
			"Capitals and spaces count. Put a password with spaces or symbols in quotes.")
	}
	return OK.because("it fits")
}
