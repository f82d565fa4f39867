package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/flynn/noise"
)

// guests measures what thirty pages cost their peer, at a table far brisker than
// people are: three of them go for a set every second.
func guests() {
	const rivals, period = 3, 30 * time.Second
	t, p := serveGuests("--auto-deal", "0s", "--rounds", "10")
	alone := p.resident()
	pages := p.startWith(30)
	before, began, wins := p.cpu(), time.Now(), 0
	for ; time.Since(began) < period; wins++ {
		time.Sleep(time.Second)
		t.wait("the last set is taken", func() bool { return len(t.wins) == wins })
		set, _ := t.nextSet()
		for i := range rivals {
			pages[(wins+i*7)%len(pages)].claim(set)
		}
	}
	fmt.Printf("a peer with 30 guests, who took %d sets in %v: %.1f%% of a core, %.1f MB resident, %.1f MB for them\n",
		wins, period, 100*float64(p.cpu()-before)/float64(time.Since(began)), p.resident(), p.resident()-alone)
}

// leavers compares the CPU of a set before and after 200 guests have come and gone in the middle of a game.
func leavers() {
	const sets, count = 100, 200
	t, p := serveGuests("--auto-deal", "0s", "--rounds", "20")
	p.startWith(2)
	cost := func() time.Duration {
		before := p.cpu()
		for range sets {
			set, _ := t.nextSet()
			p.claim(set)
			t.waitForAll("lose the set", func(p *peer) bool { return !slices.Contains(p.state.Board, set[0]) })
		}
		return (p.cpu() - before) / sets
	}
	fresh := cost()
	for i := range count {
		guest := p.openPage(fmt.Sprint("leaver ", i))
		guest.say(`"leave"`)
		check(guest.socket.Close(websocket.StatusNormalClosure, ""))
	}
	fmt.Printf("a set costs %v of CPU, and %v after %d leavers\n", fresh, cost(), count)
}

// party has every guest claim within a second, on each of three boards, and times their verdicts.
func party() {
	t, p := serveGuests("--mode", "party", "--board-time", "5s")
	pages := p.startWith(31)
	var times []time.Duration
	var set []string
	var last line
	for range 3 {
		t.waitForAll("have a new board", func(p *peer) bool { return p.state.Round > last.Round })
		set, last = t.nextSet()
		time.Sleep(time.Second) // for the pages to be shown it, since a claim from the board before is late
		for _, guest := range pages {
			time.Sleep(time.Second / 32)
			guest.claim(set)
		}
		for _, guest := range pages {
			select {
			case took := <-guest.verdicts:
				times = append(times, took)
			case <-time.After(t.patience):
				panic("a guest saw no verdict")
			}
		}
	}
	printTimes("a party of 31, to the verdict", times)
}

// serveGuests opens a table of one peer. Its pages end with it.
func serveGuests(rules ...string) (*table, *peer) {
	defer time.Sleep(time.Second) // for its port to open
	t := newTable(1, 0)
	return t, t.seat(append(rules, "--web")...)
}

// startWith seats some guests, and starts the game.
func (p *peer) startWith(guests int) (pages []*page) {
	for i := range guests {
		pages = append(pages, p.openPage(fmt.Sprint("g", i)))
	}
	p.say(start)
	return pages
}

// page answers on a sealed socket as the real one does.
type page struct {
	socket   *websocket.Conn
	verdicts chan time.Duration

	writing sync.Mutex
	out     *noise.CipherState

	mu      sync.Mutex
	race    int
	painted time.Time
	claimed time.Time // zero once it has its verdict
}

// openPage takes a seat at this host's own peer, which is the first.
func (h *host) openPage(name string) *page {
	dial := func(_ context.Context, network, addr string) (conn net.Conn, err error) {
		h.do(func() { conn, err = net.Dial(network, addr) })
		return conn, err
	}
	suite := noise.NewCipherSuite(noise.DH25519, noise.CipherChaChaPoly, noise.HashSHA256)
	shake := must(noise.NewHandshakeState(noise.Config{CipherSuite: suite, Pattern: noise.HandshakeNN, Initiator: true}))
	offer, _, _, _ := shake.WriteMessage(nil, nil) // a failure shows in the answer
	url, ctx := fmt.Sprintf("ws://%s:7380/socket?noise=%x", address(0), offer), context.Background()
	options := &websocket.DialOptions{HTTPClient: &http.Client{Transport: &http.Transport{DialContext: dial}}}
	socket, _, err := websocket.Dial(ctx, url, options) //nolint:bodyclose // the library does
	check(err)
	socket.SetReadLimit(-1)
	_, answer, _ := socket.Read(ctx)
	_, out, in, err := shake.ReadMessage(nil, answer)
	check(err)
	p := &page{socket: socket, out: out, verdicts: make(chan time.Duration, 100)}
	next := func() (line heard, err error) {
		_, sealed, _ := socket.Read(ctx)
		text, err := in.Decrypt(nil, nil, sealed)
		return line, cmp.Or(err, json.Unmarshal(text, &line))
	}
	p.say(`"sit","page":true,"name":%q,"secret":"%x","commit":"%[2]x"`, name, sha256.Sum256([]byte(name)))
	for line := (heard{}); line.Type != "seated"; {
		line = must(next())
	}
	go func() {
		for line, err := next(); err == nil; line, err = next() {
			p.hear(line)
		}
	}()
	return p
}

type heard struct {
	Type string
	Race int
	Ms   float64
	View struct{ You int }
	News []struct {
		Won  bool
		Seat int
	}
}

// say sends the rest of a line. A failure shows as a verdict that never comes.
func (p *page) say(format string, args ...any) {
	p.writing.Lock()
	defer p.writing.Unlock()
	sealed := must(p.out.Encrypt(nil, nil, fmt.Appendf(nil, `{"do":`+format+"}", args...)))
	_ = p.socket.Write(context.Background(), websocket.MessageBinary, sealed)
}

func (p *page) claim(set []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	cards, _ := json.Marshal(set)
	p.claimed = time.Now()
	p.say(`"claim","cards":%s,"race":%d,"ms":%d`, cards, p.race, time.Since(p.painted).Milliseconds())
}

func (p *page) hear(heard heard) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case heard.Type == "ping":
		p.say(`"awake"`)
	case heard.Type == "ask":
		p.say(`"passed","race":%d,"ms":%f`, heard.Race, heard.Ms+1)
	case heard.Type == "page" && heard.Race != p.race:
		p.race, p.painted = heard.Race, time.Now()
		p.say(`"passed","race":%d`, p.race)
	}
	for _, news := range heard.News {
		if news.Won && news.Seat == heard.View.You && !p.claimed.IsZero() {
			p.verdicts <- time.Since(p.claimed)
			p.claimed = time.Time{}
		}
	}
}
