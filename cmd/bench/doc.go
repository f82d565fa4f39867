// Command bench measures lanset. Run it from the root of the repository:
//
//	go run ./cmd/bench [part...]
//
// If LANSET_BENCH_PROGRAM names another build, such as a release, that is measured
// too, in the same run and on the same links.
//
// It needs Linux, iproute2, user namespaces and /dev/net/tun. Every peer is a real
// process in a network namespace of its own, so no packet reaches a real network.
package main
