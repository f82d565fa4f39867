package locate

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"lanset/p2p/internal/discovery"
)

// machine is a host, and a port if one was given.
type machine struct{ host, port string }

func (m machine) isNumeric() bool {
	_, err := netip.ParseAddr(m.host)
	return err == nil
}

// hosts reports whether a member of the table is on this machine, and at this port.
func (m machine) hosts(table discovery.Found) bool {
	onPort := func(a netip.AddrPort) bool { return m.port == "" || m.port == fmt.Sprint(a.Port()) }
	return m.host != "" && table.On(m.host) && slices.ContainsFunc(table.Addrs, onPort)
}

// parseMachine reads a machine as people write one: with or without a port, as a web
// address, as \\name or as user@name. ok is false for what can only be a table's name.
func parseMachine(text string) (m machine, ok bool) {
	scheme, rest, isURL := strings.Cut(text, "://")
	if isURL {
		text, _, _ = strings.Cut(rest, "/")
	}
	text = strings.Trim(text[strings.LastIndex(text, "@")+1:], `\/`)
	var err error
	if m.host, m.port, err = net.SplitHostPort(text); err != nil {
		m.host, m.port, _ = strings.Cut(text, " ")
		m.host = strings.Trim(m.host, "[]")
	}
	if isURL && strings.HasPrefix(strings.ToLower(scheme), "http") {
		m.port = "" // that is a web page's
	}
	m.host = strings.TrimSuffix(m.host, ".")
	_, badPort := strconv.Atoi(m.port)
	if m.host == "" && badPort == nil || m.host == "0.0.0.0" || strings.EqualFold(m.host, "localhost") {
		m.host = "127.0.0.1"
	}
	if m.isNumeric() && (err == nil || m.port == "" || badPort == nil) {
		return m, true
	}
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	}
	named := strings.ContainsFunc(m.host, func(r rune) bool { return r == '.' || unicode.IsLetter(r) })
	if !named || strings.ContainsFunc(m.host, odd) || m.port != "" && (badPort != nil || err != nil) {
		return machine{}, false
	}
	return m, true
}
