package doctor

import (
	"context"
	"fmt"
	"net/netip"
	"strings"
	"time"

	"lanset/p2p/internal/discovery"
	"lanset/p2p/internal/lan"
)

const (
	// browseTime covers a browser's opening queries, and slow answers to them.
	browseTime = 1600 * time.Millisecond
	// maxNamed bounds the tables named in a finding.
	maxNamed = 8
)

// PortProblem says why tables may be missing from this machine's list, or is nil.
func PortProblem(listen string) error {
	addr, err := lan.ParseListen(listen)
	if err != nil {
		return err
	}
	return discovery.PortProblem(addr.Addr())
}

func checkMulticast(local netip.Addr, own []lan.Interface) Finding {
	if err := discovery.PortProblem(local); err != nil {
		return Failure.because(err.Error()+", so a table here is not listed",
			"Close that program: an open table is then listed within seconds. To find it, run ss -ulpn on Linux, "+
				"lsof -i :5353 on macOS, or netstat -anb on Windows.",
			adviceAddress)
	}
	var working []string
	grade, broken := OK, ""
	for n, i := range own {
		err := discovery.HearSelf(i)
		if err == nil {
			working = append(working, i.Name)
			continue
		}
		broken += fmt.Sprintf("; %s: %v", i.Name, err)
		// The interfaces come best first, and a VPN seldom has multicast or needs it.
		if n == 0 || !i.Virtual {
			grade = Warning
		}
	}
	head := "this machine sends and hears it on " + strings.Join(working, ", ")
	if len(working) == 0 {
		grade, head = Failure, "tables cannot be found by name"
	}
	if grade == OK {
		return OK.because(head + broken)
	}
	return grade.because(head+broken, ownFirewall(), adviceAddress)
}

func checkNearby(ctx context.Context, local netip.Addr) Finding {
	ctx, cancel := context.WithTimeout(ctx, browseTime)
	defer cancel()
	var found []discovery.Found
	for list := range discovery.Browse(ctx, local, "") {
		found = list
	}
	if len(found) == 0 {
		return Warning.because("no table was heard, which is right if none is open. If one is:",
			ownFirewall(), adviceHotspot, adviceAddress)
	}
	return OK.because(listTables(found))
}

func listTables(found []discovery.Found) string {
	var names []string
	for _, f := range found[:min(len(found), maxNamed)] {
		names = append(names, fmt.Sprintf("%q at %s", f.Name, f.Addrs[0]))
	}
	if more := len(found) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}
