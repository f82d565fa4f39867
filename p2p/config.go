package p2p

import (
	"lanset/consensus/driver"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/seats"
	"lanset/p2p/node"
)

// set is this game's kind. Its name is empty, as it was before there were others.
const set node.Kind = ""

// Config says who is playing, and how. The zero value works. The fields that are
// not explained here are those of [node.Config].
type Config struct {
	Name     string
	DataDir  string
	Listen   string
	NoMDNS   bool
	Password string
	Bot      engine.Level  // if set, plays this peer's seat
	Lab      driver.Faults // the network faults to start with
	As       seats.Arrival
	Class    bool // the table is a class's
	// Without Stay, the error for a running Tactical game wraps engine.ErrUnderWay.
	Stay bool
}

func (c Config) node() node.Config {
	return node.Config{
		Name: c.Name, DataDir: c.DataDir, Listen: c.Listen, NoMDNS: c.NoMDNS, Password: c.Password,
		Faults: c.Lab, As: c.As, Stay: c.Stay,
	}
}

type launcher = node.Launcher[engine.View, engine.Action, engine.News]

func (c Config) launcher(rules engine.Rules, bots []engine.Level) launcher {
	game := table.Game(table.Options{Rules: rules, Bots: bots, Bot: c.Bot, Class: c.Class})
	return launcher{Kind: set, Config: c.node(), Game: game}
}

// Check reports a field that makes no sense. It touches no file or socket.
func (c Config) Check() error {
	if c.Bot != "" {
		if _, err := engine.ParseLevel(string(c.Bot)); err != nil {
			return err
		}
	}
	return c.node().Check()
}
