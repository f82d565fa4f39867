package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// guests measures what thirty pages cost their peer, at a table far brisker than
// people are: three of them go for a set every second.
func (b *bench) guests() error {
	const pages, rivals, period = 30, 3, 30 * time.Second
	t, err := b.seat(1, 0, "--web", "--auto-deal", "0s", "--rounds", "10")
	if err != nil {
		return err
	}
	defer t.close()
	p := t.peers[0]
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	time.Sleep(time.Second) // for its port to open
	_, alone, err := p.usage()
	if err != nil {
		return err
	}
	var sockets []*websocket.Conn
	for i := range pages {
		socket, err := openPage(ctx, t.hosts[0], fmt.Sprint("g", i))
		if err != nil {
			return err
		}
		sockets = append(sockets, socket)
	}
	if err := errors.Join(t.wait("all are seated", func() bool { return len(p.state.Players) == pages+1 }), p.say(start)); err != nil {
		return err
	}

	before, _, err := p.usage()
	began, wins := time.Now(), 0
	for ; err == nil && time.Since(began) < period; wins++ {
		time.Sleep(time.Second)
		var set []string
		err = t.wait("a set is on the board", func() bool { set = findSet(p.state.Board); return set != nil && len(t.wins) == wins })
		for i := range rivals {
			err = errors.Join(err, wsjson.Write(ctx, sockets[(wins+i*7)%pages], pageOrder{Do: "claim", Cards: set}))
		}
	}
	after, resident, usageErr := p.usage()
	if err := errors.Join(err, usageErr); err != nil {
		return err
	}
	fmt.Printf("a peer with %d guests, who took %d sets in %v: %.1f%% of a core, %.1f MB resident, of which %.1f MB came with them\n",
		pages, wins, period, 100*float64(after-before)/float64(time.Since(began)), float64(resident)/1e6, float64(resident-alone)/1e6)
	return nil
}

type pageOrder struct {
	Do     string   `json:"do"`
	Name   string   `json:"name,omitempty"`
	Secret string   `json:"secret,omitempty"`
	Commit string   `json:"commit,omitempty"`
	Page   bool     `json:"page,omitempty"`
	Cards  []string `json:"cards,omitempty"`
	Race   int      `json:"race,omitempty"`
	Ms     float64  `json:"ms,omitempty"`
}

// openPage takes a seat from the peer's own host, and answers as the page does until ctx ends.
func openPage(ctx context.Context, on *host, name string) (*websocket.Conn, error) {
	dial := func(_ context.Context, network, addr string) (conn net.Conn, err error) {
		err = on.do(func() error { conn, err = net.Dial(network, addr); return err })
		return conn, err
	}
	client := &http.Client{Transport: &http.Transport{DialContext: dial}}
	socket, _, err := websocket.Dial(ctx, "ws://"+on.addr+":7380/socket", &websocket.DialOptions{HTTPClient: client}) //nolint:bodyclose // the library does
	if err != nil {
		return nil, err
	}
	go func() {
		race := 0
		for err := error(nil); err == nil; {
			var heard struct {
				Type string
				Race int
				Ms   float64
				View struct{ Race int }
			}
			switch err = wsjson.Read(ctx, socket, &heard); heard.Type {
			case "ping":
				err = wsjson.Write(ctx, socket, pageOrder{Do: "awake"})
			case "page":
				if heard.View.Race != race {
					race = heard.View.Race
					err = wsjson.Write(ctx, socket, pageOrder{Do: "passed", Race: race})
				}
			case "ask":
				err = wsjson.Write(ctx, socket, pageOrder{Do: "passed", Race: heard.Race, Ms: heard.Ms + 1})
			}
		}
	}()
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(name)))
	return socket, wsjson.Write(ctx, socket, pageOrder{Do: "sit", Name: name, Secret: digest, Commit: digest, Page: true})
}
