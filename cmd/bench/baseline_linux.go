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

func baseline(role string, args []string) error {
	own, first := args[0], args[1]
	switch {
	case role == "gossip":
		return gossip(own, first)
	case role == "floor":
		return runFloor(own, first, args[2])
	case own == first:
		return centralHost(own)
	}
	return client(first)
}

func listening()    { fmt.Println(`{"type":"listening","addr":"ready"}`) }
func printVerdict() { fmt.Println(`{"type":"verdict"}`) }

func eachClaim(send func(claim []byte)) error {
	listening()
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		claim := make([]byte, claimSize)
		rand.Read(claim)
		send(claim)
	}
	return lines.Err()
}

func eachMessage(conn net.Conn, handle func([]byte)) {
	message := make([]byte, claimSize)
	for {
		if _, err := io.ReadFull(conn, message); err != nil {
			return
		}
		handle(message)
	}
}

// centralHost answers every claim to everyone, over TCP.
func centralHost(addr string) error {
	listener, err := net.Listen("tcp", addr+":7000")
	if err != nil {
		return err
	}
	var mu sync.Mutex
	var clients []net.Conn
	judge := func(claim []byte) {
		mu.Lock()
		defer mu.Unlock()
		for _, conn := range clients {
			_, _ = conn.Write(claim) // a client that is gone shows as a missing verdict
		}
		printVerdict()
	}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			mu.Lock()
			clients = append(clients, conn)
			mu.Unlock()
			go eachMessage(conn, judge)
		}
	}()
	return eachClaim(judge)
}

func client(host string) error {
	conn, err := net.Dial("tcp", host+":7000")
	if err != nil {
		return err
	}
	go eachMessage(conn, func([]byte) { printVerdict() })
	return eachClaim(func(claim []byte) { _, _ = conn.Write(claim) })
}

// gossip is memberlist with its LAN defaults. Each node passes on what is new to it.
func gossip(own, first string) error {
	g := &gossiper{seen: map[string]bool{}}
	config := memberlist.DefaultLANConfig()
	config.Name, config.BindAddr, config.AdvertiseAddr, config.Delegate, config.LogOutput = own, own, own, g, io.Discard
	g.queue = &memberlist.TransmitLimitedQueue{NumNodes: func() int { return tableSize }, RetransmitMult: config.RetransmitMult}
	list, err := memberlist.Create(config)
	if err != nil {
		return err
	}
	if _, err := list.Join([]string{first}); err != nil {
		return err
	}
	return eachClaim(g.NotifyMsg)
}

type gossiper struct {
	mu    sync.Mutex
	seen  map[string]bool
	queue *memberlist.TransmitLimitedQueue
}

func (g *gossiper) NotifyMsg(message []byte) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if text := string(message); !g.seen[text] {
		g.seen[text] = true
		g.queue.QueueBroadcast(rumour(text))
		printVerdict()
	}
}

func (g *gossiper) GetBroadcasts(overhead, limit int) [][]byte {
	return g.queue.GetBroadcasts(overhead, limit)
}
func (*gossiper) NodeMeta(int) []byte           { return nil }
func (*gossiper) LocalState(bool) []byte        { return nil }
func (*gossiper) MergeRemoteState([]byte, bool) {}

type rumour string

func (r rumour) Message() []byte                     { return []byte(r) }
func (r rumour) Name() string                        { return string(r) }
func (rumour) Invalidates(memberlist.Broadcast) bool { return false }
func (rumour) Finished()                             {}
