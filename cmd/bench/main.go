// Command bench measures lanset beside three baselines, in one run and on the same
// links: a bare central host, plain memberlist gossip, and peers that only sign and
// sync. Run it from the root of the repository:
//
//	go run ./cmd/bench [part...]
//
// It needs Linux, iproute2, user namespaces and /dev/net/tun. Every peer is a real
// process in a network namespace of its own, so no packet reaches a real network.
package main

import (
	"fmt"
	"os"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}
