package classroom

import (
	"cmp"
	"crypto/ed25519"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"lanset/engine"
	"lanset/engine/seats"
	"lanset/internal/class"
	"lanset/p2p"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/discovery"
	"lanset/p2p/internal/lan"
	"lanset/p2p/internal/mesh"
)

// maxRoomName, in characters, always fits an advert.
const maxRoomName = 40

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
	// Results is the file for Export. Empty means ResultsFile.
	Results string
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
		name: seats.Clean(cfg.Name, maxRoomName), password: cfg.Peer.Password, opened: time.Now(),
		due: make(chan struct{}, 1), stop: make(chan struct{}),
		door:  class.Door{ByName: !cfg.Peer.NoMDNS, Password: cfg.Peer.Password != ""},
		hosts: map[int]*delegate{}, changed: make(chan struct{}, 1),
	}
	if r.file, err = claim(cfg.Peer.DataDir, r.name); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = r.file.lock.Close()
		}
	}()
	secret, err := r.restore(cfg)
	if err != nil {
		return nil, err
	}
	r.link, err = openLink(mesh.Config{
		Listen: listen, Identity: ed25519.NewKeyFromSeed(r.file.Seed[:]), Gate: r.file.Gate, Secret: secret,
		MaxBulk: maxTranscript + mesh.MaxMessage,
	})
	if err != nil {
		return nil, err
	}
	if r.file.Runs == 0 {
		if err := archive(r.file.path); err != nil {
			r.link.Close()
			return nil, fmt.Errorf("cannot put the earlier class aside: %w", err)
		}
	}
	// Orders from this run overtake any from the one before.
	r.file.Runs++
	r.seq = uint64(r.file.Runs) << 32
	r.file.results = cmp.Or(cfg.Results, r.ResultsFile())
	r.file.checkFolder()
	r.advertiser = discovery.Advertise(r.link.Bound())
	r.update(r.file.save)
	go r.run()
	return r, nil
}

func (r *Room) restore(cfg Config) (secret advert.Secret, err error) {
	f := r.file
	if !cfg.Fresh {
		if f.saved, err = load(f.path, r.opened); err != nil {
			return nil, err
		}
	}
	if f.saved == nil {
		usual := engine.DefaultRules()
		usual.Countdown = cfg.Countdown
		f.saved, cfg.Rules = &saved{Began: r.opened}, cmp.Or(cfg.Rules, &usual)
		f.Gate, secret = advert.NewGate(r.password)
		_, _ = rand.Read(f.Seed[:]) // documented never to fail
	} else if secret, err = f.Unlock(r.password); err != nil || f.Locked != r.door.Password {
		return nil, errors.New(
			"this class was opened with another password, or with none: give the same again, or start anew with --fresh")
	}
	if f.Results == nil {
		f.Results = map[string]string{}
	}
	l := &f.Roll
	if f.Version == 2 {
		l.findBrowsers(f.stem())
	}
	r.lesson, l.now, f.Version = l, r.opened, savedVersion
	l.reopenHosted()

	rules := decodeRules(l.Rules)
	rules.Version, rules.NoChat = 0, l.NoChat // an earlier release's class opens its next tables under today's rules
	// Nobody has been heard yet, so no table is disturbed: start brings in new rules.
	return secret, l.setRules(*cmp.Or(cfg.Rules, &rules), cmp.Or(cfg.Size, l.Size, class.DefaultSize))
}

// reopenHosted replaces the tables that only the room's own peer was at, unless there
// is a game to come back to.
func (s *seating) reopenHosted() {
	for _, g := range those(s.Tables, func(g *group) bool { return !g.begun() || g.finished() }) {
		members := s.members(g)
		if len(members) > 0 && len(those(members, (*entry).hosted)) == len(members) {
			s.renew(g, members).Go = g.playing()
		}
	}
}
