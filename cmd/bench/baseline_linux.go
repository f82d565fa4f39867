package main

import (
	"bufio"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"os"
	"sync"

	"github.com/hashicorp/memberlist"
)

// A baseline passes each line of its input on as a claim, and prints a verdict
// when it hears of one. These two sign nothing, store nothing and decide nothing.

// claimSize is about that of one of lanset's signed events.
const claimSize = 200

func baseline(role, own string) {
	var send func(claim []byte)
	switch {
	case role == "gossip":
		send = gossip(own)
	case own == address(0):
		send = centralHost(own)
	default:
		conn := must(net.Dial("tcp", address(0)+":7000"))
		go eachMessage(conn, func([]byte) { printVerdict() })
		send = func(claim []byte) { must(conn.Write(claim)) }
	}
	fmt.Println(`{"type":"listening","addr":"ready"}`)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		claim := make([]byte, claimSize)
		rand.Read(claim)
		send(claim)
	}
}

func printVerdict() { fmt.Println(`{"type":"verdict"}`) }

func eachMessage(conn net.Conn, handle func([]byte)) {
	for message := make([]byte, claimSize); ; handle(message) {
		if _, err := io.ReadFull(conn, message); err != nil {
			return
		}
	}
}

// centralHost answers every claim to everyone, over TCP.
func centralHost(addr string) func(claim []byte) {
	listener := must(net.Listen("tcp", addr+":7000"))
	var mu sync.Mutex
	var clients []io.Writer
	judge := func(claim []byte) {
		mu.Lock()
		defer mu.Unlock()
		must(io.MultiWriter(clients...).Write(claim))
		printVerdict()
	}
	go func() {
		for {
			conn := must(listener.Accept())
			mu.Lock()
			clients = append(clients, conn)
			mu.Unlock()
			go eachMessage(conn, judge)
		}
	}()
	return judge
}

// gossip is memberlist with its LAN defaults. Each node passes on what is new to it.
func gossip(own string) func(claim []byte) {
	g, config := &gossiper{}, memberlist.DefaultLANConfig()
	g.NumNodes, g.RetransmitMult = func() int { return tableSize }, config.RetransmitMult
	config.Name, config.BindAddr, config.AdvertiseAddr, config.Delegate, config.LogOutput = own, own, own, g, io.Discard
	must(must(memberlist.Create(config)).Join([]string{address(0)}))
	return g.NotifyMsg
}

type gossiper struct {
	memberlist.TransmitLimitedQueue
	seen sync.Map
}

func (g *gossiper) NotifyMsg(message []byte) {
	if _, seen := g.seen.LoadOrStore(string(message), true); !seen {
		g.QueueBroadcast(rumour(message))
		printVerdict()
	}
}

func (*gossiper) NodeMeta(int) []byte           { return nil }
func (*gossiper) LocalState(bool) []byte        { return nil }
func (*gossiper) MergeRemoteState([]byte, bool) {}

type rumour string

func (r rumour) Message() []byte                     { return []byte(r) }
func (rumour) Invalidates(memberlist.Broadcast) bool { return false }
func (rumour) Finished()                             {}
