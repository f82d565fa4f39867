package main

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"lanset/p2p"
)

// asBrowser, in the environment, makes the test binary browse as the home screen
// does, and print how many tables it lists as a state's "deck".
const asBrowser = "LANSET_TEST_AS_BROWSER"

func init() {
	if os.Getenv(asBrowser) == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*giveUp)
	defer cancel()
	fmt.Println(`{"type":"listening"}`)
	lists, err := p2p.Browse(ctx, p2p.Config{})
	if err != nil {
		panic(err)
	}
	for list := range lists {
		fmt.Printf(`{"type":"state","deck":%d}`+"\n", len(list))
	}
	os.Exit(0)
}

func (m *machine) browse() *peer {
	cmd := m.command()
	cmd.Env = append(cmd.Env, asBrowser+"=1")
	p := startPeer(m.t, cmd)
	p.addr()
	return p
}

func (p *peer) lists(tables int) {
	p.until(fmt.Sprint(tables, " tables"), func(s line) bool { return s.Deck == tables })
}

// BenchmarkDiscovery counts every mDNS packet, of both families and unicast too, that
// n browsers and n players send. Each player has a table and a machine of their own.
func BenchmarkDiscovery(b *testing.B) {
	for _, n := range []int{8, 30} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			const period = 15 * time.Second
			lan, w := newLAN(b), stopwatch{}
			lan.hub.sh("nft 'table bridge mdns { chain in { type filter hook prerouting priority 0; udp sport 5353 counter accept; udp dport 5353 counter; }; }'")
			count := func() (packets int) {
				for _, match := range regexp.MustCompile(`packets (\d+)`).FindAllStringSubmatch(lan.hub.sh("nft list table bridge mdns"), -1) {
					some, err := strconv.Atoi(match[1])
					require.NoError(b, err)
					packets += some
				}
				return packets
			}
			var hosts, browsers []*peer
			for i := range n {
				hosts = append(hosts, lan.machine().start("host"))
				hosts[i].inPhase("lobby")
			}
			for i := range n {
				browsers = append(browsers, lan.machine().browse())
				w.time("list", func() { browsers[i].lists(n) })
			}
			time.Sleep(3 * time.Second)
			before := count()
			time.Sleep(period)
			b.ReportMetric(float64(count()-before)/period.Seconds(), "packets/s")

			lan.machine().start("host").inPhase("lobby")
			w.time("show", func() { browsers[0].lists(n + 1) })
			w.time("go", func() { hosts[0].kill(); browsers[0].lists(n) })
			w.report(b)
		})
	}
}
