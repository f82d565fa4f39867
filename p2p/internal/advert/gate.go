package advert

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"runtime/debug"
	"sync"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// The second recommended setting of RFC 9106. It is part of the protocol.
const (
	argonPasses  = 3
	argonKiB     = 64 * 1024
	argonThreads = 4
)

// Why Unlock fails.
var (
	ErrPasswordNeeded = errors.New("that table is locked: give its password with --password")
	ErrWrongPassword  = errors.New("wrong password for that table")
)

// Gate is the public side of a table's password.
type Gate struct {
	// Salt is random at every table, locked or not. It outlasts a change of the
	// table's ID, so it also tells this table's packets from another's.
	Salt   [16]byte `json:"salt"`
	Locked bool     `json:"locked"`
	// Check tells a wrong password from a silent network. Like any encrypted
	// packet it allows offline guessing, at the price of one derivation a guess.
	Check [16]byte `json:"check"`
}

// Secret is the key that encrypts a locked table's traffic. It is nil at an
// open table.
type Secret []byte

// NewGate makes the gate of a new table. An empty password leaves it open.
func NewGate(password string) (Gate, Secret) {
	var g Gate
	_, _ = rand.Read(g.Salt[:]) // documented never to fail
	if password == "" {
		return g, nil
	}
	secret := g.derive(password)
	g.Locked, g.Check = true, check(secret)
	return g, secret
}

// Unlock turns a password into the table's Secret. An open gate takes any.
func (g Gate) Unlock(password string) (Secret, error) {
	if !g.Locked {
		return nil, nil
	}
	if password == "" {
		return nil, ErrPasswordNeeded
	}
	secret := g.derive(password)
	if !g.Fits(secret) {
		return nil, ErrWrongPassword
	}
	return secret, nil
}

// Fits reports whether secret belongs to this gate.
func (g Gate) Fits(secret Secret) bool {
	if !g.Locked {
		return len(secret) == 0
	}
	return check(secret) == g.Check
}

// deriving keeps to one derivation at a time. A process that serves browsers may be
// asked for dozens at once, and each takes 64 MiB.
var deriving sync.Mutex

func (g Gate) derive(password string) Secret {
	deriving.Lock()
	defer deriving.Unlock()
	// An idle peer would otherwise sit on argon2's 64 MiB for minutes.
	defer debug.FreeOSMemory()
	// Systems differ in how they spell an accented letter.
	return argon2.IDKey([]byte(norm.NFC.String(password)), g.Salt[:], argonPasses, argonKiB, argonThreads, 32)
}

func check(secret Secret) [16]byte {
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte("lanset password check v1"))
	return [16]byte(mac.Sum(nil))
}
