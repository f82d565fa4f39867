package doctor

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"time"

	"golang.org/x/net/dns/dnsmessage"
	"golang.org/x/net/ipv4"

	"lanset/p2p/internal/discovery"
	"lanset/p2p/internal/lan"
)

const (
	// echoTries, echoWait apart, give a busy machine time to hear itself.
	echoTries = 5
	echoWait  = 200 * time.Millisecond
	// browseTime covers discovery's quick rounds and one full one.
	browseTime = 1600 * time.Millisecond
	// maxNamed bounds the tables named in a finding.
	maxNamed = 8
)

var mdnsGroup = &net.UDPAddr{IP: net.IPv4(224, 0, 0, 251), Port: 5353}

func checkMulticast(own []lan.Interface) Finding {
	var working, broken []string
	grade := OK
	for n, i := range own {
		err := hearSelf(i)
		if err == nil {
			working = append(working, i.Name)
			continue
		}
		broken = append(broken, fmt.Sprintf("%s: %v", i.Name, err))
		// The interfaces come best first, and a VPN seldom has multicast or needs it.
		if n == 0 || !i.Virtual {
			grade = Warning
		}
	}
	text := strings.Join(append([]string{"this machine sends and hears it on " + strings.Join(working, ", ")}, broken...), "; ")
	if len(working) == 0 {
		grade, text = Failure, strings.Join(append([]string{"tables cannot be found by name"}, broken...), "; ")
	}
	if grade == OK {
		return Finding{"multicast", OK, text, nil}
	}
	return Finding{"multicast", grade, text, []string{ownFirewall(), adviceAddress}}
}

// hearSelf sends an mDNS question that nobody answers, and listens for it. That
// tests this machine's permissions and firewall, but not the network beyond.
func hearSelf(i lan.Interface) error {
	if i.Flags&(net.FlagMulticast|net.FlagLoopback) == 0 {
		return errors.New("it has no multicast")
	}
	ear, err := net.ListenMulticastUDP("udp4", &i.Interface, mdnsGroup)
	if err != nil {
		return fmt.Errorf("cannot listen: %w", err)
	}
	defer ear.Close()
	mouth, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(netip.AddrPortFrom(i.Addrs[0].Addr(), 0)))
	if err != nil {
		return fmt.Errorf("cannot send: %w", err)
	}
	defer mouth.Close()

	name := dnsmessage.MustNewName("lanset-doctor-" + rand.Text() + ".local.")
	message := dnsmessage.Message{Questions: []dnsmessage.Question{{Name: name, Type: dnsmessage.TypeA, Class: dnsmessage.ClassINET}}}
	question, err := message.Pack()
	// Windows decides on the receiving socket whether a machine hears itself.
	if err := errors.Join(err, ipv4.NewPacketConn(mouth).SetMulticastInterface(&i.Interface), ipv4.NewPacketConn(ear).SetMulticastLoopback(true)); err != nil {
		return fmt.Errorf("cannot send: %w", err)
	}
	heard := make([]byte, 2*len(question))
	for range echoTries {
		if _, err := mouth.WriteToUDP(question, mdnsGroup); err != nil {
			return fmt.Errorf("cannot send: %w", err)
		}
		for err := ear.SetReadDeadline(time.Now().Add(echoWait)); err == nil; {
			var n int
			if n, err = ear.Read(heard); err == nil && bytes.Equal(heard[:n], question) {
				return nil
			}
		}
	}
	return errors.New("what it sends is not heard, even here")
}

func checkNearby(ctx context.Context, local netip.Addr) Finding {
	ctx, cancel := context.WithTimeout(ctx, browseTime)
	defer cancel()
	var found []discovery.Found
	for list := range discovery.Browse(ctx, local) {
		found = list
	}
	if len(found) == 0 {
		return Finding{"nearby", Warning, "no table was heard, which is right if none is open. If one is:", []string{
			ownFirewall(), adviceHotspot, adviceAddress,
		}}
	}
	var names []string
	for _, f := range found[:min(len(found), maxNamed)] {
		names = append(names, fmt.Sprintf("%q at %s", f.Name, f.Addrs[0]))
	}
	if more := len(found) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return Finding{"nearby", OK, strings.Join(names, ", "), nil}
}
