package classroom

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"lanset/consensus"
	"lanset/internal/atomicfile"
	"lanset/internal/smallfile"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/store"
)

const (
	passVersion = 1
	maxPassFile = 64 << 10
	// maxOwed transcripts wait for a teacher who is away.
	maxOwed = 32
)

// pass is a pupil's file for one lesson. Its key tells the room that a new run of
// the program is the same pupil, and the rest leads back to the class and the table.
type pass struct {
	Version int      `json:"version"`
	Seed    [32]byte `json:"seed"`
	Asked   string   `json:"asked"` // the name asked for
	Left    bool     `json:"left"`  // on purpose, so there is nothing to resume

	Class  string         `json:"class"`
	Room   consensus.Key  `json:"room"`
	Addr   netip.AddrPort `json:"addr"`
	Gate   advert.Gate    `json:"gate"`
	Secret advert.Secret  `json:"secret"`
	Listen string         `json:"listen"`
	NoMDNS bool           `json:"no_mdns"`

	Seat seatTaken `json:"seat"`
	Owed []owed    `json:"owed"`

	path string
	lock *flock.Flock // nil if the folder cannot be written
}

// seatTaken is where the pupil last sat.
type seatTaken struct {
	Serial int          `json:"serial"`
	Number int          `json:"number"`
	ID     consensus.ID `json:"id"`
	Name   string       `json:"name"`
}

// owed is a transcript that the room has not yet settled.
type owed struct {
	offer
	Path string `json:"path"`
}

// newPass works with no file too: such a pupil comes back on the teacher's word.
func newPass(dataDir string) *pass {
	p := &pass{Version: passVersion, path: filepath.Join(dataDir, "classes", strings.ToLower(rand.Text()[:8])+".pupil")}
	_, _ = rand.Read(p.Seed[:]) // documented never to fail
	if dataDir != "" && os.MkdirAll(filepath.Dir(p.path), 0o700) == nil {
		p.hold()
	}
	return p
}

// findPass takes the newest pass that fits and that no other process holds, or
// returns nil. It deletes those of earlier lessons.
func findPass(dataDir string, fits func(*pass) bool) *pass {
	if dataDir == "" {
		return nil
	}
	dir := filepath.Join(dataDir, "classes")
	for _, info := range store.NewestFirst(dir) {
		if filepath.Ext(info.Name()) != ".pupil" {
			continue
		}
		p, err := readPass(filepath.Join(dir, info.Name()))
		switch {
		case err != nil:
		case time.Since(info.ModTime()) > lessonLife:
			if p.hold() {
				p.discard()
			}
		case fits(p) && p.hold():
			return p
		}
	}
	return nil
}

func readPass(path string) (*pass, error) {
	data, err := smallfile.Read(path, maxPassFile)
	if err != nil {
		return nil, err
	}
	p := &pass{path: path}
	if json.Unmarshal(data, p) != nil || p.Version != passVersion {
		return nil, errors.New("the pass is damaged, or from a newer lanset")
	}
	return p, nil
}

func (p *pass) hold() bool {
	p.lock, _ = store.Lock(p.path + ".lock") // it is another process's, or cannot be kept
	return p.lock != nil
}

func (p *pass) identity() ed25519.PrivateKey { return ed25519.NewKeyFromSeed(p.Seed[:]) }

func (p *pass) key() consensus.Key { return consensus.Key(p.identity().Public().(ed25519.PublicKey)) }

// save may fail: the lesson goes on, and the teacher can still vouch for the pupil.
func (p *pass) save() {
	if data, err := json.Marshal(p); err == nil && p.lock != nil {
		_ = atomicfile.Write(p.path, data)
	}
}

func (p *pass) release() {
	if p.lock != nil {
		_ = p.lock.Close()
		p.lock = nil
	}
}

func (p *pass) discard() {
	if p.lock != nil {
		_ = os.Remove(p.path)
		p.release()
		_ = os.Remove(p.path + ".lock")
	}
}
