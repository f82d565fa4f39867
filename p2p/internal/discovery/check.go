package discovery

import (
	"crypto/rand"
	"errors"
	"net/netip"
	"slices"
	"time"

	"golang.org/x/net/dns/dnsmessage"

	"lanset/p2p/internal/lan"
)

// echoTries, echoWait apart, give a busy machine time to hear itself.
const echoTries, echoWait = 5, 200 * time.Millisecond

// PortProblem says why this machine cannot use the mDNS port now, or is nil.
func PortProblem(local netip.Addr) error {
	l := openLink(local, lan.InterfacesOf(local))
	defer l.close()
	return l.problem
}

// HearSelf sends a question that nobody answers, as a browser would, and listens for
// it. That tests this machine's permissions and firewall, but not the network beyond.
func HearSelf(i lan.Interface) error {
	own := multicast([]lan.Interface{i})
	if len(own) == 0 {
		return errors.New("it has no multicast")
	}
	l := openLink(netip.Addr{}, own)
	defer l.close()
	question := ask(dnsmessage.MustNewName("lanset-doctor-"+rand.Text()+"."+domain), dnsmessage.TypeA)
	for tries, again := 0, time.After(0); l.problem == nil; {
		select {
		case p := <-l.heard:
			if slices.Equal(p.Questions, question.Questions) {
				return nil
			}
		case <-again:
			if tries++; tries > echoTries {
				return errors.New("what it sends is not heard, even here")
			}
			send(l.shared, question)
			again = time.After(echoWait)
		}
	}
	return l.problem
}
