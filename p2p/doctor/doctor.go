// Package doctor finds out why machines cannot see or join each other, and says
// what to do about it.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"runtime"
	"strings"

	"lanset/p2p/internal/lan"
)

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
	Check  string   `json:"check"`
	Grade  Grade    `json:"grade"`
	Text   string   `json:"text"`
	Advice []string `json:"advice,omitempty"`
}

// Config holds the flags that a game would be started with.
type Config struct {
	Listen   string
	NoMDNS   bool
	DataDir  string
	Password string
}

// Local checks this machine, and tells each finding as it is made.
func Local(ctx context.Context, cfg Config, tell func(Finding)) error {
	addr, err := lan.ParseListen(cfg.Listen)
	if err != nil {
		return err
	}
	own := lan.InterfacesOf(addr.Addr())
	tell(checkInterfaces(addr.Addr(), own))
	tell(checkPort(addr))
	tell(checkDataDir(cfg.DataDir))
	if cfg.NoMDNS {
		tell(Finding{"multicast", Skipped, "turned off by --no-mdns: tables are joined by address", nil})
		return nil
	}
	tell(checkMulticast(addr.Addr(), own))
	tell(checkNearby(ctx, addr.Addr()))
	return ctx.Err()
}

func checkInterfaces(listen netip.Addr, own []lan.Interface) Finding {
	f := Finding{Check: "interfaces", Grade: OK}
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
	f.Text = strings.Join(names, ", ")

	switch {
	case len(own) == 0 && lan.Specific(listen):
		f.Grade, f.Text = Failure, fmt.Sprintf("no interface has the address %s", listen)
		f.Advice = []string{"Leave out --listen, or give it one of this machine's addresses."}
	case len(own) == 0:
		f.Grade, f.Text, f.Advice = Failure, "no interface is up", []string{adviceConnect}
	case listen.IsLoopback():
		f.Text += ", as --listen asks: only players on this machine can join"
	case own[0].Addrs[0].Addr().IsLoopback():
		f.Grade, f.Text = Warning, "no network: only players on this machine can join"
		f.Advice = []string{adviceConnect}
	case own[0].Virtual:
		f.Grade = Warning
		f.Advice = []string{"Only a VPN or a container bridge is up, and other players can seldom reach those.",
			adviceConnect}
	case own[0].Addrs[0].Addr().IsLinkLocalUnicast():
		f.Advice = []string{"A 169.254 or fe80 address means that no router gave one out. " +
			"It works if the other players have one too."}
	}
	return f
}

func checkPort(addr netip.AddrPort) Finding {
	udp, tcp, err := lan.Listen(addr)
	if err != nil {
		return Finding{"port", Failure, err.Error(), nil}
	}
	defer udp.Close()
	defer tcp.Close()
	port := lan.Bound(udp).Port()
	if !addr.IsValid() && port != lan.DefaultPort {
		return Finding{"port", Warning, fmt.Sprintf("%d is taken, so a table here would use %d", lan.DefaultPort, port),
			[]string{
				"That is normal while another lanset runs here. " +
					"Guests who join by address must type the port that the lobby shows.",
			}}
	}
	return Finding{"port", OK, fmt.Sprintf("%d is free for UDP and TCP", port), nil}
}

func checkDataDir(dir string) Finding {
	if err := tryWriting(dir); err != nil {
		return Finding{"data folder", Failure, fmt.Sprintf("cannot write in %s: %v", dir, err), []string{
			"Without it a game cannot be resumed or kept. Free some space, mend the folder's permissions, " +
				"or name another with --data-dir.",
		}}
	}
	return Finding{"data folder", OK, dir + " can be written", nil}
}

// tryWriting syncs as the journal does, which is when a full disk shows.
func tryWriting(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, ".doctor-*")
	if err != nil {
		return err
	}
	_, err = file.Write(make([]byte, 64<<10))
	return errors.Join(err, file.Sync(), file.Close(), os.Remove(file.Name()))
}

// ownFirewall is the advice for the system that this program runs on.
func ownFirewall() string {
	if advice, ok := firewallAdvice(lan.DefaultPort)[runtime.GOOS]; ok {
		return advice
	}
	return "Let lanset through this machine's firewall."
}
