package p2p_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/p2p"
)

// This joins a table on the same machine and plays a game to its end.
func Example() {
	dir, err := os.MkdirTemp("", "lanset-example-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	cfg := p2p.Config{Name: "north", DataDir: dir, Listen: "127.0.0.1:0", NoMDNS: true}

	rules := engine.DefaultRules()
	rules.Players, rules.Mini, rules.AutoDeal = 2, true, 0
	host, err := p2p.Host(cfg, "garden", rules, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer host.Close()

	cfg.Name = "south"
	found, err := p2p.Find(context.Background(), cfg, host.Snapshot().Addr) // on a LAN: "garden"
	if err != nil {
		log.Fatal(err)
	}
	guest, err := p2p.Join(context.Background(), cfg, found, false)
	if err != nil {
		log.Fatal(err)
	}
	defer guest.Close()

	for range guest.Changed() {
		s := guest.Snapshot()
		guest.Shown(s.View.Race)
		if s.View.Phase == engine.Over {
			fmt.Println(s.View.Seats[s.View.Result.Winners[0]].Name, "wins at", s.Table)
			break
		}
		if sets := s.View.Claims(); s.View.Phase == engine.Playing && len(sets) > 0 && len(s.Pending) == 0 {
			guest.Do(table.Intent{Action: &engine.Action{Verb: engine.DoClaim, Cards: sets[0]}})
		}
	}
	// Output: south wins at garden
}
