package p2p

import (
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/p2p/node"
)

// set is this game's kind. Its name is empty, as it was before there were others.
const set node.Kind = ""

// Why Join fails at a locked table.
var (
	ErrPasswordNeeded = node.ErrPasswordNeeded
	ErrWrongPassword  = node.ErrWrongPassword
)

// ErrNoSeat is Rejoin's answer when the data folder has no seat to take back.
var ErrNoSeat = node.ErrNoSeat

// Config says who is playing, and how. The zero value works. The fields that are
// not explained here are those of [node.Config].
type Config struct {
	Name     string
	DataDir  string
	Listen   string
	NoMDNS   bool
	Password string
	Bot      engine.Level // if set, plays this peer's seat
	Lab      table.Lab    // the network faults to start with
	// Stay has Join watch a game that has no seat free, and take one when it has.
	// Without it, the error for a running Tactical game wraps engine.ErrUnderWay.
	Stay bool
}

func (c Config) node() node.Config {
	return node.Config{Name: c.Name, DataDir: c.DataDir, Listen: c.Listen, NoMDNS: c.NoMDNS, Password: c.Password, Faults: node.Faults(c.Lab)}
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
