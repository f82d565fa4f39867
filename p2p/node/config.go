package node

import (
	"fmt"
	"net/netip"
	"time"

	"lanset/consensus/driver"
	"lanset/engine/seats"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/lan"
	"lanset/p2p/internal/locate"
)

// maxDelay is the most that Faults may add to each packet.
const maxDelay = 5 * time.Second

// Why Join fails at a locked table.
var (
	ErrPasswordNeeded = advert.ErrPasswordNeeded
	ErrWrongPassword  = advert.ErrWrongPassword
)

// Kind names a game, such as "pig". Only tables of one kind find and join each
// other. The empty kind is Set.
type Kind string

// Config says who is playing, and how. The zero value works.
type Config struct {
	Name string // the player's
	// DataDir holds journals and transcripts. If it is empty or cannot be written,
	// a temporary folder is used.
	DataDir string
	// Listen is a HOST:PORT, where port 0 picks one. Empty means every interface
	// and the default port. With a loopback address nothing leaves this machine.
	Listen   string
	NoMDNS   bool          // neither advertise nor browse
	Offline  bool          // Host opens no socket
	Password string        // locks a new table, or opens a locked one
	Faults   driver.Faults // to start with
	// As says what Join does about an absent player of the same name, or that this peer takes no seat.
	As seats.Arrival
	// Stay has Join watch a game that has no seat free, and take one when it has.
	Stay bool
}

// Check reports a field that makes no sense. It touches no file or socket.
func (c Config) Check() error {
	switch _, err := lan.ParseListen(c.Listen); {
	case err != nil:
		return err
	case c.Faults.Delay < 0 || c.Faults.Delay > maxDelay:
		return fmt.Errorf("the delay must be from 0s to %v, not %v", maxDelay, c.Faults.Delay)
	case c.Faults.Loss < 0 || c.Faults.Loss > 100:
		return fmt.Errorf("the loss must be a percentage from 0 to 100, not %d", c.Faults.Loss)
	}
	return nil
}

// address is a Listen that has been checked, or the zero value.
func (c Config) address() netip.AddrPort {
	addr, _ := lan.ParseListen(c.Listen)
	return addr
}

func (c Config) finder() locate.Finder {
	return locate.Finder{Local: c.address().Addr(), NoMDNS: c.NoMDNS}
}
