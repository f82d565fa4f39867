package main

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"lanset/consensus/sim"
)

const wifiPeers, wifiRaces = 8, 50

// playWiFi races on each bad network, and prints what it cost the players.
func (f *simFlags) playWiFi(ctx context.Context, out io.Writer) error {
	if f.peers == 1 {
		return usagef("--wifi needs at least 2 peers to race")
	}
	for _, wifi := range sim.WiFis() {
		report, err := sim.Party(f.seed, cmp.Or(f.peers, wifiPeers), wifi, wifiRaces)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return fmt.Errorf("%s: %w", wifi.Name, err)
		}
		fmt.Fprintf(out, "%-22s %v\n", wifi.Name, report)
	}
	return nil
}
