package p2p

import (
	"fmt"
	"time"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/lan"
)

// maxDelay is the most that a Lab may add to each packet.
const maxDelay = 5 * time.Second

// Why Join fails at a locked table.
var (
	ErrPasswordNeeded = advert.ErrPasswordNeeded
	ErrWrongPassword  = advert.ErrWrongPassword
)

// Config says who is playing, and how. The zero value works.
type Config struct {
	Name string // the player's
	// DataDir holds journals and transcripts. If it is empty or cannot be written,
	// a temporary folder is used.
	DataDir string
	// Listen is a HOST:PORT, where port 0 picks one. Empty means every interface
	// and the default port. With a loopback address nothing leaves this machine.
	Listen   string
	NoMDNS   bool   // neither advertise nor browse
	Password string // locks a new table, or opens a locked one
	// Bot, if set, plays this peer's seat.
	Bot engine.Level
	// Lab holds the network faults to start with.
	Lab table.Lab
}

// Check reports a field that makes no sense. It touches no file or socket.
func (c Config) Check() error {
	if _, err := lan.ParseListen(c.Listen); err != nil {
		return err
	}
	if c.Bot != "" {
		if _, err := engine.ParseLevel(string(c.Bot)); err != nil {
			return err
		}
	}
	if c.Lab.Delay < 0 || c.Lab.Delay > maxDelay {
		return fmt.Errorf("the delay must be from 0s to %v, not %v", maxDelay, c.Lab.Delay)
	}
	if c.Lab.Loss < 0 || c.Lab.Loss > 100 {
		return fmt.Errorf("the loss must be a percentage from 0 to 100, not %d", c.Lab.Loss)
	}
	return nil
}
