package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/flynn/noise"
)

// guests measures what thirty pages cost their peer, at a table far brisker than
// people are: three of them go for a set every second. It then times a party.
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
	b.withPages(31, party, "--mode", "party", "--board-time", "5s")
}

// party has every guest claim within a second, on each of three boards, and times their verdicts.
func party(t *table, pages []*page, _ float64) {
	var times []time.Duration
	for board := 1; board <= 3; board++ {
		t.waitForAll("have the board", func(p *peer) bool { return p.state.Round == board })
		set, _ := t.nextSet()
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
		pages[i] = must(openPage(t.hosts[0], fmt.Sprint("g", i)))
	}
	t.waitForAll("are seated", func(p *peer) bool { return len(p.state.Players) == count+1 })
	t.peers[0].say(start)
	play(t, pages, alone)
}

// page answers on a sealed socket as the real one does.
type page struct {
	socket   *websocket.Conn
	verdicts chan time.Duration

	mu      sync.Mutex
	out     *noise.CipherState
	race    int
	painted time.Time
	claimed time.Time // zero once it has its verdict
}

// openPage takes a seat from the peer's own host.
func openPage(on *host, name string) (*page, error) {
	dial := func(_ context.Context, network, addr string) (conn net.Conn, err error) {
		err = on.do(func() error { conn, err = net.Dial(network, addr); return err })
		return conn, err
	}
	suite := noise.NewCipherSuite(noise.DH25519, noise.CipherChaChaPoly, noise.HashSHA256)
	shake, _ := noise.NewHandshakeState(noise.Config{CipherSuite: suite, Pattern: noise.HandshakeNN, Initiator: true})
	offer, _, _, _ := shake.WriteMessage(nil, nil) // a failure shows in the answer
	url := fmt.Sprintf("ws://%s:7380/socket?noise=%x", on.addr, offer)
	options := &websocket.DialOptions{HTTPClient: &http.Client{Transport: &http.Transport{DialContext: dial}}}
	socket, _, err := websocket.Dial(context.Background(), url, options) //nolint:bodyclose // the library does
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(-1)
	_, answer, _ := socket.Read(context.Background())
	_, out, in, err := shake.ReadMessage(nil, answer)
	if err != nil {
		return nil, err
	}
	p := &page{socket: socket, out: out, verdicts: make(chan time.Duration, 100)}
	p.say(`"sit","page":true,"name":%q,"secret":"%x","commit":"%[2]x"`, name, sha256.Sum256([]byte(name)))
	go func() {
		for {
			_, sealed, _ := socket.Read(context.Background())
			text, err := in.Decrypt(nil, nil, sealed)
			if err != nil {
				return
			}
			p.hear(text)
		}
	}()
	return p, nil
}

// say sends the rest of a line. A failure shows as a verdict that never comes.
func (p *page) say(format string, args ...any) {
	sealed, _ := p.out.Encrypt(nil, nil, fmt.Appendf(nil, `{"do":`+format+"}", args...))
	_ = p.socket.Write(context.Background(), websocket.MessageBinary, sealed)
}

func (p *page) claim(set []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	cards, _ := json.Marshal(set)
	p.claimed = time.Now()
	p.say(`"claim","cards":%s,"race":%d,"ms":%d`, cards, p.race, time.Since(p.painted).Milliseconds())
}

func (p *page) hear(text []byte) {
	var heard struct {
		Type string
		Race int
		Ms   float64
		News []struct{ Own bool }
	}
	_ = json.Unmarshal(text, &heard)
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
		if news.Own && !p.claimed.IsZero() {
			p.verdicts <- time.Since(p.claimed)
			p.claimed = time.Time{}
		}
	}
}
