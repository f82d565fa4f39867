package main

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sitsAs takes a seat from the door.
func (b *browser) sitsAs(name string) {
	b.t.Helper()
	b.atDoor()
	b.enter("name", name)
	b.atTable()
}

func (b *browser) atDoor()  { b.t.Helper(); b.await(`document.getElementById("door").offsetWidth`) }
func (b *browser) atTable() { b.t.Helper(); b.await(`document.getElementById("table").offsetWidth`) }

// uses calls into one of the page's modules, as m.
func (b *browser) uses(module, call string) {
	b.t.Helper()
	b.text(fmt.Sprintf(`(window.used = false, import(%q).then(m => { %s; window.used = true }), 0)`, "/"+module, call))
	b.await(`window.used`)
}

// holds waits until the page shows a hand of three, and returns it.
func (b *browser) holds() string {
	b.t.Helper()
	const hand = `[...document.querySelectorAll("#strip [data-card]")].map(e => e.dataset.card)`
	b.await(hand + `.length >= 3`)
	return b.text(hand + `.sort()`)
}

// python runs a script on a machine until the test ends, and waits for its first line.
func (m *machine) python(t *testing.T, script string, args ...string) *exec.Cmd {
	if _, err := exec.LookPath("python3"); err != nil && os.Getenv("CI") == "" {
		t.Skip("needs python3 on PATH")
	}
	args = slices.Concat(m.enter(), []string{"python3", "-c", script}, args)
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	require.True(t, bufio.NewScanner(out).Scan(), "the script did not start")
	return cmd
}

// capture records every packet on the network, until the function that it returns is called.
func (l *testLAN) capture(t *testing.T) (stop func() string) {
	const script = `
import socket, sys
tap = socket.socket(socket.AF_PACKET, socket.SOCK_RAW, socket.htons(3))
tap.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 22)
out = open(sys.argv[1], "wb", 0)
print("ready", flush=True)
while True:
    out.write(tap.recv(1 << 17))
`
	path := filepath.Join(t.TempDir(), "packets")
	cmd := l.hub.python(t, script, path)
	return func() string {
		require.NoError(t, cmd.Process.Kill())
		packets, err := os.ReadFile(path)
		require.NoError(t, err)
		return unmasked(packets)
	}
}

// unmasked adds to a capture what any short WebSocket message of a browser's would say without its mask.
func unmasked(packets []byte) string {
	all := slices.Clone(packets)
	for i := 0; i+8 < len(packets); i++ {
		if kind := packets[i]; kind != 0x81 && kind != 0x82 || packets[i+1] != 0xfe {
			continue
		}
		mask, body := packets[i+4:i+8], packets[i+8:min(i+8+512, len(packets))]
		for j, b := range body {
			all = append(all, b^mask[j%4])
		}
	}
	return string(all)
}

func TestAListenerLearnsNoHandPasswordOrSecret(t *testing.T) {
	long(t)
	const password = "open-sesame-7"
	lan := newLAN(t)
	laptop := lan.machine().start("host", "--name", "p1", "--web", "--password", password, "--mode", "tactical", "--players", "2")
	b := startBrowser(t, lan.machine())
	stop := lan.capture(t)
	b.phone(laptop.webURL())
	b.enter("name", "p2")
	b.says("Type its password")
	b.enter("password", password)
	hand := b.holds()
	secrets := b.text(`(s => [s.secret, s.next])(JSON.parse(localStorage["lanset.seat"]))`)
	b.reload()
	assert.Equal(t, hand, b.holds())

	// A plain socket shows that the capture would have found them.
	b.text(`(() => { const plain = new WebSocket("ws://" + location.host + "/socket");
		plain.onopen = () => plain.send(JSON.stringify({do: "watch", password: "in-the-clear"}).padEnd(200));
		plain.onmessage = (e) => window.refused ||= e.data.includes("refused") })()`)
	b.await(`window.refused`)
	b.reload()
	b.holds()
	air := stop()
	require.True(t, strings.Contains(air, "in-the-clear") && strings.Contains(air, `"type":"refused"`))

	hidden := []string{password, `"type":"page"`, `"do":"sit"`}
	for secret := range strings.SplitSeq(secrets, ",") {
		raw, err := hex.DecodeString(secret)
		require.NoError(t, err)
		hidden = append(hidden, secret, string(raw))
	}
	for card := range strings.SplitSeq(hand, ",") {
		// The page's own files have a few cards in them, but never as a hand is sent.
		hidden = append(hidden, `:"`+card+`"`, `["`+card+`",`+`"`, `,"`+card+`"`)
	}
	for _, text := range hidden {
		assert.False(t, strings.Contains(air, text), "%q was in the air", text)
	}
}

// slowRelay holds a socket's bytes for a second each way, after a round trip to connect.
const slowRelay = `
import asyncio
async def carry(source, sink, delay):
    later = asyncio.get_running_loop().call_later
    while data := await source.read(1 << 16):
        later(delay, sink.write, data)
    later(delay, sink.close)
async def relay(from_page, to_page):
    request = await from_page.read(1 << 16)
    delay = 1 if request.startswith(b"GET /socket") else 0
    await asyncio.sleep(3 * delay)
    from_laptop, to_laptop = await asyncio.open_connection("10.0.0.1", 7380)
    to_laptop.write(request)
    await asyncio.gather(carry(from_page, to_laptop, delay), carry(from_laptop, to_page, delay))
async def main():
    server = await asyncio.start_server(relay, "0.0.0.0", 8080)
    print("ready", flush=True)
    await server.serve_forever()
asyncio.run(main())
`

func TestAPhoneGetsASeatOverATwoSecondRoundTrip(t *testing.T) {
	long(t)
	lan := newLAN(t)
	laptop := lan.machine().start("host", "--name", "p1", "--web", "--players", "2", "--auto-deal", "0s")
	phone := lan.machine()
	b := startBrowser(t, phone)
	laptop.webURL()
	phone.python(t, slowRelay)
	b.phone("http://" + phone.ip + ":8080/")
	b.sitsAs("p2")
	s := laptop.until("a set", func(s line) bool { return s.Phase == "playing" && s.aSet() != nil })
	var claimed time.Time
	repeat(t, "the guest's point", func() bool {
		if time.Since(claimed) > 10*time.Second { // a stalled browser may lose its socket, and a claim with it
			b.uses("link.js", `m.send({do: "claim", cards: ["`+strings.Join(s.aSet(), `","`)+`"]})`)
			claimed = time.Now()
		}
		return len(laptop.all("verdict")) > 0
	})
	assert.Equal(t, "won", laptop.nth("verdict", 0).Result)
	b.shows(laptop.until("the next cards", func(after line) bool { return after.Phase == "playing" && after.seat("p2").Score == 1 }))
}

// BenchmarkReturn times a page's return after its packets have been dropped for a while, and
// fails if it leaves its laptop for the other.
func BenchmarkReturn(b *testing.B) {
	lan := newLAN(b)
	p1 := lan.machine().start("host", "--name", "p1", "--web")
	lan.machine().start("join", p1.addr(), "--name", "p2").webURL()
	phone := lan.machine()
	page := startBrowser(b, phone)
	page.phone(p1.webURL())
	page.sitsAs("p3")
	for _, seconds := range []time.Duration{3, 10, 33, 55, 100} {
		outage := seconds * time.Second
		phone.firewall("drop")
		time.Sleep(outage)
		phone.firewall()
		began := time.Now()
		page.await(`!document.getElementById("banner").innerText`)
		p1.sees("p3", "present")
		b.ReportMetric(time.Since(began).Seconds(), fmt.Sprint("s-after-", outage))
		require.Equal(b, p1.webURL(), page.text("location.href"))
	}
}
