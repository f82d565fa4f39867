package classroom

import (
	"cmp"
	"crypto/ed25519"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"lanset/engine"
	"lanset/p2p"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/discovery"
	"lanset/p2p/internal/lan"
	"lanset/p2p/internal/mesh"
)

// Config opens a room.
type Config struct {
	Name string
	// Size and Rules replace those of a class that is taken up again, if set.
	Size  int
	Rules *engine.Rules
	// Countdown is that of a new class which is given no Rules.
	Countdown time.Duration
	// Fresh starts anew even if the data folder holds this class.
	Fresh bool
	// Peer gives the data folder, the address and the password.
	Peer p2p.Config
}

// Open opens a room, or takes up the class of that name that the data folder holds.
func Open(cfg Config) (_ *Room, err error) {
	listen, err := lan.ParseListen(cfg.Peer.Listen)
	if err != nil {
		return nil, err
	}
	r := &Room{
		name: engine.Clean(cfg.Name, maxRoomName), password: cfg.Peer.Password,
		changed: make(chan struct{}, 1), stop: make(chan struct{}), done: make(chan struct{}),
	}
	if err := r.claimFile(cfg.Peer.DataDir); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = r.lock.Close()
		}
	}()
	secret, err := r.restore(cfg)
	if err != nil {
		return nil, err
	}
	identity := ed25519.NewKeyFromSeed(r.state.Seed[:])
	if r.link, err = openLink(mesh.Config{Listen: listen, Identity: identity, Gate: r.state.gate(), Secret: secret}); err != nil {
		return nil, err
	}
	if r.state.Runs == 0 {
		if err := archive(r.path); err != nil {
			r.link.Close()
			return nil, fmt.Errorf("cannot put the earlier class aside: %w", err)
		}
	}
	// Orders from this run overtake any from the one before.
	r.state.Runs++
	r.seq = uint64(r.state.Runs) << 32

	key := r.link.key()
	r.advert = advert.Advert{Kind: advert.Room, Name: r.name, ID: r.id(), Member: key, Gate: r.state.gate(), Phase: string(engine.Lobby)}
	if !cfg.Peer.NoMDNS {
		r.advertiser = discovery.Advertise(r.link.Bound())
	}
	r.tick()
	go r.run()
	return r, nil
}

// claimFile keeps a second room from writing this class's file.
func (r *Room) claimFile(dataDir string) error {
	dir := filepath.Join(dataDir, "classes")
	r.path = filepath.Join(dir, fileStem(r.name)+".json")
	r.lock = flock.New(filepath.Join(dir, "."+fileStem(r.name)+".lock"))
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		var got bool
		if got, err = r.lock.TryLock(); err == nil && !got {
			return fmt.Errorf("the class %q is open already on this machine: close that one, or choose another name with --table", r.name)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot keep the class in %s (name another folder with --data-dir): %w", dir, err)
	}
	return nil
}

func (r *Room) restore(cfg Config) (secret advert.Secret, err error) {
	now := time.Now()
	if !cfg.Fresh {
		if r.state, err = load(r.path, now); err != nil {
			return nil, err
		}
	}
	// With nobody on the roll there is nothing to take up, not even a password.
	if r.state == nil || len(r.state.Roll.Pupils) == 0 {
		var gate advert.Gate
		gate, secret = advert.NewGate(cfg.Peer.Password)
		r.state = newSaved(now, gate)
		usual := engine.DefaultRules()
		usual.Countdown = cfg.Countdown
		cfg.Rules = cmp.Or(cfg.Rules, &usual)
	} else if secret, err = r.state.gate().Unlock(cfg.Peer.Password); err != nil || !r.state.Locked && cfg.Peer.Password != "" {
		return nil, errors.New("this class was opened with another password, or with none: give the same again, or start anew with --fresh")
	}

	roll := &r.state.Roll
	roll.now = now
	rules := roll.rules()
	rules.Version = 0 // a class that an earlier release began opens its next tables under today's rules
	if cfg.Rules != nil {
		rules = *cfg.Rules
	}
	// Nobody has been heard yet, so no table is disturbed: start brings in new rules.
	if err := roll.setRules(rules, cmp.Or(cfg.Size, roll.Size)); err != nil {
		return nil, err
	}
	return secret, nil
}
