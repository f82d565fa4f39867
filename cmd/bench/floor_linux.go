package main

import (
	"cmp"
	"crypto/sha256"
	"net"
	"net/netip"
	"os"
	"sync"

	"github.com/oasisprotocol/curve25519-voi/primitives/ed25519"
	"github.com/oasisprotocol/curve25519-voi/primitives/ed25519/extra/cache"
	"golang.org/x/sys/unix"
)

// floor is the least that lanset's kind of verdict takes on this machine. A claim goes to
// everyone. Each peer syncs it, signs it and sends it on to everyone, and prints a verdict
// once it has checked all the signatures. There is no game, no order and no repair.
type floor struct {
	conn     *net.UDPConn
	journal  *os.File
	key      ed25519.PrivateKey
	others   map[netip.AddrPort]ed25519.PublicKey
	verifier *cache.Verifier

	mu      sync.Mutex
	claim   string // the latest
	signers int
}

func runFloor(own, first, journal string) (err error) {
	f := &floor{others: map[netip.AddrPort]ed25519.PublicKey{}, verifier: cache.NewVerifier(cache.NewLRUCache(tableSize))}
	addr := netip.MustParseAddr(first)
	for range tableSize {
		seed := sha256.Sum256(addr.AsSlice())
		key, at := ed25519.NewKeyFromSeed(seed[:]), netip.AddrPortFrom(addr, 7000)
		if addr.String() == own {
			f.key = key
			f.conn, err = net.ListenUDP("udp4", net.UDPAddrFromAddrPort(at))
		} else {
			f.others[at] = key.Public().(ed25519.PublicKey)
		}
		addr = addr.Next()
	}
	// Like lanset's, the journal does not grow at a sync.
	if err := cmp.Or(err, os.WriteFile(journal, make([]byte, claimSize), 0o600)); err != nil {
		return err
	}
	if f.journal, err = os.OpenFile(journal, os.O_WRONLY, 0); err != nil {
		return err
	}
	go f.listen()
	return eachClaim(func(claim []byte) { f.take(claim, false) })
}

func (f *floor) listen() {
	packet := make([]byte, claimSize+ed25519.SignatureSize)
	for {
		_, from, err := f.conn.ReadFromUDPAddrPort(packet)
		if err != nil {
			return
		}
		if claim := packet[:claimSize]; f.verifier.Verify(f.others[from], claim, packet[claimSize:]) {
			f.take(claim, true)
		}
	}
}

// take signs a claim if it is new, and counts another peer's signature.
func (f *floor) take(claim []byte, signed bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.claim != string(claim) {
		f.claim, f.signers = string(claim), 0
		if signed { // a claimant's own sync overlaps the claim's journey
			_, err := f.journal.WriteAt(claim, 0)
			if cmp.Or(err, unix.Fdatasync(int(f.journal.Fd()))) != nil {
				return // it shows as a missing verdict
			}
		}
		packet := append([]byte(f.claim), ed25519.Sign(f.key, claim)...)
		for to := range f.others {
			_, _ = f.conn.WriteToUDPAddrPort(packet, to) // so does a lost packet
		}
	}
	if signed {
		if f.signers++; f.signers == len(f.others) {
			printVerdict()
		}
	}
}
