// Command pig is the dice game Pig for a LAN. Roll to add to the pot, or hold to
// score it; a 1 loses the pot. The first to 100 wins.
package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	flag "github.com/spf13/pflag"

	"lanset/p2p/node"
	"lanset/ui/trace"
)

var pigs = node.Game[*pig, view]{Kind: "pig", New: newPig, View: (*pig).view}

func main() {
	var cfg node.Config
	flag.StringVar(&cfg.Name, "name", "player", "your name")
	flag.StringVar(&cfg.DataDir, "data-dir", "pig-data", "the folder for journals and transcripts")
	flag.StringVar(&cfg.Password, "password", "", "lock the table, or open it")
	flag.StringVar(&cfg.Listen, "listen", "", "use only this HOST:PORT")
	flag.BoolVar(&cfg.NoMDNS, "no-mdns", false, "neither advertise nor look for tables")
	auto := flag.Bool("auto", false, "play by itself, starting at two players")
	flag.Parse()
	if err := run(cfg, flag.Arg(0), flag.Arg(1), *auto); err != nil {
		log.Fatal(err)
	}
}

func run(cfg node.Config, command, arg string, auto bool) (err error) {
	var table *node.Table[view]
	switch command {
	case "host":
		table, err = pigs.Host(cfg, arg, nil)
	case "join":
		table, err = pigs.Join(context.Background(), cfg, arg, false)
	case "resume":
		table, err = pigs.Resume(cfg)
	case "verify":
		_, end, err := pigs.Verify(arg)
		fmt.Print(end.text)
		return err
	case "trace":
		transcript, _, err := pigs.Verify(arg)
		if err != nil {
			return err
		}
		steps, _ := trace.ReadGame(transcript, pigs.Factory()) // it has just been verified
		return steps.WriteHTML(os.Stdout)
	default:
		err = errors.New("say host [TABLE], join [TABLE], resume, verify FILE or trace FILE")
	}
	if err != nil {
		return err
	}
	go func() {
		for lines := bufio.NewScanner(os.Stdin); !auto && lines.Scan(); {
			table.Play(bytes.TrimSpace(lines.Bytes()))
		}
	}()
	var s, shown node.Snapshot[view]
	for s.Saved == "" && s.Err == nil {
		<-table.Changed()
		if s = table.Snapshot(); s.Ready && s.View.text != shown.View.text {
			shown = s
			fmt.Print(s.View.text)
		}
		if auto && s.MayPlay() && s.View.advice != "" {
			table.Play([]byte(s.View.advice))
		}
	}
	return errors.Join(s.Err, table.Close())
}
