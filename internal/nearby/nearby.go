// Package nearby is what finding a table gives, and what the front ends list.
package nearby

import (
	"net/netip"

	"lanset/consensus"
)

// Table is a table or a classroom, as its members describe it to strangers. Its
// text is printable, but none of it is proven.
type Table struct {
	Name  string
	Addr  string           // the likeliest of Addrs
	Addrs []netip.AddrPort // of all its members
	ID    consensus.ID

	Room   bool // a classroom, which seats its pupils at tables
	Locked bool
	// A locked table does not tell these. Way names the way to play, such as "Junior".
	// Phase is "lobby", "playing" or "over".
	Mode, Way, Phase string
	Seats            int

	// Problem is why it cannot be joined, such as who must upgrade.
	Problem error
}
