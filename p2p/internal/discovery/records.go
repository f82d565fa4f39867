package discovery

import (
	"crypto/sha256"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/net/dns/dnsmessage"

	"lanset/p2p/internal/lan"
)

const (
	service = "_lanset._udp"
	domain  = "local."
	// These lives, in seconds, are zeroconf's. It holds back an answer that a query
	// lists with at least half of its life left.
	serviceTTL, addrTTL = 3200, 120
	// maxKnown answers fit one packet. Advertisers beyond that answer every query.
	maxKnown = 40
	// unicastBit, in a question's class, asks for the reply to go to the asker alone.
	unicastBit = 1 << 15
)

var serviceName = dnsmessage.MustNewName(service + "." + domain)

// entry is what one advertiser's records say.
type entry struct {
	instance string // in full, such as lanset-abcd._lanset._udp.local.
	text     []string
	port     uint16
	addrs    []netip.Addr
	goodbye  bool
}

func record(name dnsmessage.Name, ttl uint32, body dnsmessage.ResourceBody) dnsmessage.Resource {
	header := dnsmessage.ResourceHeader{Name: name, Class: dnsmessage.ClassINET, TTL: ttl}
	return dnsmessage.Resource{Header: header, Body: body}
}

func pointerTo(instance string) dnsmessage.Resource {
	name, _ := dnsmessage.NewName(instance) // it is ours, or came out of a message
	return record(serviceName, serviceTTL, &dnsmessage.PTRResource{PTR: name})
}

// ask makes a query for a name's records of some types.
func ask(name dnsmessage.Name, types ...dnsmessage.Type) (m dnsmessage.Message) {
	for _, t := range types {
		m.Questions = append(m.Questions, dnsmessage.Question{Name: name, Type: t, Class: dnsmessage.ClassINET})
	}
	return m
}

// query asks for every advertiser but those that are known (RFC 6762, 7.1).
func query(known []string, unicast bool) dnsmessage.Message {
	m := ask(serviceName, dnsmessage.TypePTR)
	if unicast {
		m.Questions[0].Class |= unicastBit
	}
	for _, instance := range known[:min(len(known), maxKnown)] {
		m.Answers = append(m.Answers, pointerTo(instance))
	}
	return m
}

// parseQuery reads a query for our service whose answers everybody will hear.
func parseQuery(m dnsmessage.Message) (known []string, ok bool) {
	if m.Response || !slices.Contains(m.Questions, query(nil, false).Questions[0]) {
		return nil, false
	}
	for _, r := range m.Answers {
		if ptr, ok := r.Body.(*dnsmessage.PTRResource); ok {
			known = append(known, ptr.PTR.String())
		}
	}
	return known, true
}

// response says what zeroconf says for the same entry.
func (e entry) response() dnsmessage.Message {
	label, _, _ := strings.Cut(e.instance, ".")
	instance, host := dnsmessage.MustNewName(e.instance), dnsmessage.MustNewName(label+"."+domain)
	m := dnsmessage.Message{
		Header:  dnsmessage.Header{Response: true, Authoritative: true},
		Answers: []dnsmessage.Resource{pointerTo(e.instance)},
		Additionals: []dnsmessage.Resource{
			record(instance, serviceTTL, &dnsmessage.SRVResource{Port: e.port, Target: host}),
			record(instance, serviceTTL, &dnsmessage.TXTResource{TXT: e.text}),
		},
	}
	for _, addr := range e.addrs {
		r := record(host, addrTTL, &dnsmessage.AAAAResource{AAAA: addr.As16()})
		if addr.Is4() {
			r.Body = &dnsmessage.AResource{A: addr.As4()}
		}
		m.Additionals = append(m.Additionals, r)
	}
	return m
}

// parseResponse reads the entries of our service.
func parseResponse(m dnsmessage.Message) (entries []entry) {
	records := slices.Concat(m.Answers, m.Additionals)
	for _, r := range records {
		srv, ok := r.Body.(*dnsmessage.SRVResource)
		if !ok || !m.Response || len(entries) == maxKnown ||
			!strings.HasSuffix(r.Header.Name.String(), "."+serviceName.String()) {
			continue
		}
		e := entry{
			instance: r.Header.Name.String(), port: srv.Port,
			addrs: addrsOf(records, srv.Target.String()), goodbye: r.Header.TTL == 0,
		}
		for _, other := range records {
			if txt, ok := other.Body.(*dnsmessage.TXTResource); ok && other.Header.Name == r.Header.Name {
				e.text = txt.TXT
			}
		}
		entries = append(entries, e)
	}
	return entries
}

func addrsOf(records []dnsmessage.Resource, host string) (addrs []netip.Addr) {
	for _, r := range records {
		if len(addrs) == lan.MaxAddrs || !strings.EqualFold(r.Header.Name.String(), host) {
			continue
		}
		switch body := r.Body.(type) {
		case *dnsmessage.AResource:
			addrs = append(addrs, netip.AddrFrom4(body.A))
		case *dnsmessage.AAAAResource:
			addrs = append(addrs, netip.AddrFrom16(body.AAAA).Unmap())
		}
	}
	return addrs
}

// hostField lets whoever knows a machine's name pick out its adverts, without
// telling that name to everyone. Case and domain make no difference.
func hostField(machine string) string {
	label, _, _ := strings.Cut(strings.ToLower(machine), ".")
	sum := sha256.Sum256([]byte(label))
	return fmt.Sprintf("host=%x", sum[:6])
}
