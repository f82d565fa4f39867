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
func guests(b *bench) {
	const rivals, period = 3, 30 * time.Second
	b.withPages(30, func(t *table, pages []*page, alone float64) {
		p := t.peers[0]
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
	}, "--auto-deal", "0s", "--rounds", "10")
}

// leavers compares the CPU of a set before and after 200 guests have come and gone in the middle of a game.
func leavers(t *table, _ []*page, _ float64) {
	const sets, count = 100, 200
	p := t.peers[0]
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
		guest := openPage(t.hosts[0], fmt.Sprint("leaver ", i))
		guest.say(`"leave"`)
		check(guest.socket.Close(websocket.StatusNormalClosure, ""))
	}
	fmt.Printf("a set costs %v of CPU, and %v after %d leavers\n", fresh, cost(), count)
}

// party has every guest claim within a second, on each of three boards, and times their verdicts.
func party(t *table, pages []*page, _ float64) {
	var times []time.Duration
	var set []string
	var last line
	for range 3 {
		t.waitForAll("have a new board", func(p *peer) bool { return p.state.Round > last.Round })
		set, last = t.nextSet()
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

// withPages starts a game of one peer and its guests. alone is the peer's memory before they came.
func (b *bench) withPages(count int, play func(t *table, pages []*page, alone float64), rules ...string) {
	t := b.seat(1, 0, append(rules, "--web")...)
	defer t.close()         // which ends the pages
	time.Sleep(time.Second) // for its port to open
	alone, pages := t.peers[0].resident(), make([]*page, count)
	for i := range pages {
		pages[i] = openPage(t.hosts[0], fmt.Sprint("g", i))
	}
	t.peers[0].say(start)
	play(t, pages, alone)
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

// openPage takes a seat from the peer's own host.
func openPage(on *host, name string) *page {
	dial := func(_ context.Context, network, addr string) (conn net.Conn, err error) {
		err = on.do(func() error { conn, err = net.Dial(network, addr); return err })
		return conn, err
	}
	suite := noise.NewCipherSuite(noise.DH25519, noise.CipherChaChaPoly, noise.HashSHA256)
	shake := must(noise.NewHandshakeState(noise.Config{CipherSuite: suite, Pattern: noise.HandshakeNN, Initiator: true}))
	offer, _, _, _ := shake.WriteMessage(nil, nil) // a failure shows in the answer
	url, ctx := fmt.Sprintf("ws://%s:7380/socket?noise=%x", on.addr, offer), context.Background()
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
