//go:build !linux

package main

import "log"

func main() {
	log.SetFlags(0)
	log.Fatal("this needs Linux, for its network namespaces")
}
