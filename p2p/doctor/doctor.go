// Package doctor finds out why machines cannot see or join each other, and says
// what to do about it.
package doctor

import (
	"context"
	"fmt"
	"net/netip"
	"strings"

	"lanset/p2p/internal/lan"
	"lanset/p2p/internal/store"
)

// probeSize bytes are written to the data folder, to see whether its disk is full.
const probeSize = 64 << 10

// Grade says how much a finding matters.
type Grade string

// The grades.
const (
	OK      Grade = "ok"
	Skipped Grade = "skip"
	Warning Grade = "warn" // games work, though not as well as they could
	Failure Grade = "fail"
)

// Finding is the outcome of one check.
type Finding struct {
	Grade  Grade    `json:"grade"`
	Text   string   `json:"text"`
	Advice []string `json:"advice,omitempty"`
}

func (g Grade) because(text string, advice ...string) Finding {
	return Finding{Grade: g, Text: text, Advice: advice}
}

// Teller is given each finding as it is made, with the name of its check.
type Teller func(check string, f Finding)

// Config holds the flags that a game would be started with.
type Config struct {
	Listen   string
	NoMDNS   bool
	DataDir  string
	Password string
}

// Local checks this machine.
func Local(ctx context.Context, cfg Config, tell Teller) error {
	addr, err := lan.ParseListen(cfg.Listen)
	if err != nil {
		return err
	}
	own := lan.InterfacesOf(addr.Addr())
	tell("interfaces", checkInterfaces(addr.Addr(), own))
	tell("port", checkPort(addr))
	tell("data folder", checkDataDir(cfg.DataDir))
	if cfg.NoMDNS {
		tell("multicast", Skipped.because("turned off by --no-mdns: tables are joined by address"))
		return nil
	}
	tell("multicast", checkMulticast(addr.Addr(), own))
	tell("nearby", checkNearby(ctx, addr.Addr()))
	return ctx.Err()
}

func checkInterfaces(listen netip.Addr, own []lan.Interface) Finding {
	var names []string
	for _, i := range own {
		name := i.Name
		for _, prefix := range i.Addrs {
			name += " " + prefix.String()
		}
		if i.Virtual {
			name += " (virtual)"
		}
		names = append(names, name)
	}
	text := strings.Join(names, ", ")

	switch {
	case len(own) == 0 && lan.Specific(listen):
		return Failure.because("no interface has the address "+listen.String(),
			"Leave out --listen, or give it one of this machine's addresses.")
	case len(own) == 0:
		return Failure.because("no interface is up", adviceConnect)
	case listen.IsLoopback():
		return OK.because(text + ", as --listen asks: only players on this machine can join")
	case own[0].Addrs[0].Addr().IsLoopback():
		return Warning.because("no network: only players on this machine can join", adviceConnect)
	case own[0].Virtual:
		return Warning.because(text,
			"Only a VPN or a container bridge is up, and other players can seldom reach those.", adviceConnect)
	case own[0].Addrs[0].Addr().IsLinkLocalUnicast():
		return OK.because(text,
			"A 169.254 or fe80 address means that no router gave one out. It works if the other players have one too.")
	}
	return OK.because(text)
}

func checkPort(addr netip.AddrPort) Finding {
	udp, tcp, err := lan.Listen(addr, 0)
	if err != nil {
		return Failure.because(err.Error())
	}
	defer udp.Close()
	defer tcp.Close()
	port := lan.Bound(udp).Port()
	if !addr.IsValid() && port != lan.DefaultPort {
		return Warning.because(fmt.Sprintf("%d is taken, so a table here would use %d", lan.DefaultPort, port),
			"That is normal while another lanset runs here. "+
				"Guests who join by address must type the port that the lobby shows.")
	}
	return OK.because(fmt.Sprintf("%d is free for UDP and TCP", port))
}

func checkDataDir(dir string) Finding {
	if err := store.Probe(dir, probeSize); err != nil {
		return Failure.because(fmt.Sprintf("cannot write in %s: %v", dir, err),
			"Without it a game cannot be resumed or kept. Free some space, mend the folder's permissions, "+
				"or name another with --data-dir.")
	}
	return OK.because(dir + " can be written")
}
