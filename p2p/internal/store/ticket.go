package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"lanset/internal/atomicfile"
	"lanset/internal/smallfile"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/mesh"
)

const (
	ticketVersion = 1
	// maxTicket is in bytes: several times what a full address book takes.
	maxTicket = 1 << 20
)

// Ticket is what a peer needs, beside its journal, to get back to a table.
type Ticket struct {
	Game   string `json:"game,omitempty"` // empty for Set
	Table  string `json:"table"`
	Player string `json:"player"`
	// These find the seat when its player joins again. Key and IDs are in hex.
	Renamed string   `json:"renamed,omitempty"` // the player's name at the table now
	Folder  string   `json:"folder,omitempty"`  // the data folder that it was written in
	Key     string   `json:"key,omitempty"`
	IDs     []string `json:"ids,omitempty"` // the table's, before and after any split
	// Offline games open no socket, and use none of the fields below.
	Offline bool `json:"offline,omitempty"`

	Listen string        `json:"listen,omitempty"`
	NoMDNS bool          `json:"no_mdns,omitempty"`
	Gate   advert.Gate   `json:"gate"`
	Secret advert.Secret `json:"secret,omitempty"` // never the password itself
	Memory mesh.Memory   `json:"memory"`
}

// A ticket's file is a line "lanset ticket VERSION SHA256", then JSON.
const ticketHeader = "lanset ticket %d %s\n"

func checksum(body []byte) string { return fmt.Sprintf("%x", sha256.Sum256(body)) }

func encodeTicket(t Ticket) ([]byte, error) {
	body, err := json.Marshal(t)
	body = append(body, '\n')
	return append(fmt.Appendf(nil, ticketHeader, ticketVersion, checksum(body)), body...), err
}

func decodeTicket(data []byte) (Ticket, error) {
	header, body, _ := bytes.Cut(data, []byte("\n"))
	var version int
	var sum string
	var t Ticket
	_, err := fmt.Sscanf(string(header)+"\n", ticketHeader, &version, &sum)
	if err == nil && version > ticketVersion {
		return Ticket{}, errors.New("it was written by a newer lanset: upgrade to resume it")
	}
	if err != nil || version < 1 || sum != checksum(body) || json.Unmarshal(body, &t) != nil {
		return Ticket{}, errors.New("it is damaged")
	}
	return t, nil
}

// WriteTicket replaces the ticket. Only one goroutine may call it at a time.
func (s *Slot) WriteTicket(t Ticket) error {
	t.Folder = s.dir
	data, err := encodeTicket(t)
	if err != nil {
		return err
	}
	return atomicfile.Write(s.path(ticketExt), data)
}

// IsCopy reports whether the session's ticket was written in another data folder,
// whose owner may still be playing it.
func (e Entry) IsCopy() bool {
	here, _ := os.Stat(e.dir)
	there, err := os.Stat(e.Ticket.Folder) // an old ticket names none
	return err == nil && !os.SameFile(here, there)
}

// readTicket needs no lock.
func (e *Entry) readTicket() {
	var ticket Ticket
	data, err := smallfile.Read(e.path(ticketExt), maxTicket)
	if err == nil {
		ticket, err = decodeTicket(data)
	}
	if err != nil && !errors.Is(err, smallfile.ErrTooLarge) {
		err = fmt.Errorf("cannot read %s: %w", e.path(ticketExt), reason(err))
	}
	e.Ticket, e.Damage = ticket, err
}
