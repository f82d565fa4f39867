//go:build !linux

package main

import "testing"

func TestAcrossMachines(t *testing.T) {
	t.Skip("the tests between machines use network namespaces, which only Linux has")
}
