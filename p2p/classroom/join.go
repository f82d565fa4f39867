package classroom

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"sync"
	"time"

	"lanset/engine/seats"
	"lanset/p2p"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/hello"
	"lanset/p2p/internal/lan"
	"lanset/p2p/internal/mesh"
)

// answerTime is how long a pupil waits for the room's first order.
const answerTime = 20 * time.Second

// ErrNoClass is Resume's answer when the last game was not in a class.
var ErrNoClass = errors.New("there is no class to return to")

// Join enters the class that room describes, and returns once the room has answered.
// From a data folder that was in this class under this name, it is the same pupil.
func Join(ctx context.Context, cfg p2p.Config, room p2p.Nearby) (*Pupil, error) {
	listen, err := lan.ParseListen(cfg.Listen)
	if err != nil {
		return nil, err
	}
	found := hello.Ask(ctx, listen.Addr(), room.Addrs, func(a advert.Advert) bool { return a.ID == room.ID })
	if found.Err != nil {
		return nil, fmt.Errorf("cannot reach the class at %w; lanset doctor %s says more", found.Err, room.Addr)
	}
	secret, err := found.Gate.Unlock(cfg.Password)
	if err = cmp.Or(found.Compatible(), err); err != nil {
		return nil, err
	}
	name := cleanName(cfg.Name)
	own := findPass(cfg.DataDir, func(p *pass) bool { return p.Room == found.Member && seats.Alike(p.Asked, name) })
	if own == nil {
		own = newPass(cfg.DataDir)
	}
	own.Asked, own.Left, own.Listen, own.NoMDNS = name, false, cfg.Listen, cfg.NoMDNS
	own.Class, own.Room, own.Addr, own.Gate, own.Secret = found.Name, found.Member, found.Addr, found.Gate, secret
	return enter(ctx, cfg, own, false, false)
}

// Resume returns to the class that this data folder was in when its program stopped,
// with no password. If the teacher is away, it returns to the table.
func Resume(ctx context.Context, cfg p2p.Config) (*Pupil, error) {
	last, unfinished := p2p.Unfinished(cfg.DataDir)
	own := findPass(cfg.DataDir, func(p *pass) bool {
		if cfg.Name != "" {
			return !p.Left && (seats.Alike(p.Asked, cfg.Name) || seats.Alike(p.Seat.Name, cfg.Name))
		}
		return !p.Left && (!unfinished || strings.HasPrefix(last, tableName(p.Class, "")))
	})
	if own == nil {
		return nil, ErrNoClass
	}
	cfg.Name, cfg.NoMDNS = own.Asked, cfg.NoMDNS || own.NoMDNS
	cfg.Listen = cmp.Or(cfg.Listen, lan.KeepToLoopback(own.Listen))
	return enter(ctx, cfg, own, true, unfinished && own.Seat.Serial != 0)
}

// enter starts a pupil, and waits for the room's first word. If there is none in
// time, one who has a game to return to goes there, and any other fails.
func enter(ctx context.Context, cfg p2p.Config, own *pass, back, hasGame bool) (*Pupil, error) {
	// The tables share the room's password, and stay off everybody's list.
	if !own.Gate.Locked {
		cfg.Password = ""
	}
	line, err := dial(cfg, own)
	if err != nil {
		own.release()
		return nil, err
	}
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	p := &Pupil{
		cfg: cfg, link: line, cancel: cancel, heard: time.Now(), pass: own,
		who:       applicant{Name: own.Asked, Pass: own.key(), As: cfg.As, Back: back},
		reportDue: make(chan struct{}, 1), wanted: make(chan struct{}, 1),
	}
	p.open(own.Class)
	p.end, p.shownBy = sync.OnceValue(p.shutDown), p.changed
	own.save()
	p.running.Go(func() { p.exchange(life, cfg.NoMDNS) })
	p.running.Go(func() { p.handIn(life) })
	if err := p.awaitAnswer(ctx, back, hasGame); err != nil {
		p.leaves.Store(!back || ctx.Err() == nil) // a resume that is interrupted keeps its seat for the next one
		return nil, errors.Join(err, p.end())
	}
	return p, nil
}

// dial opens the link to the room, under a key made for this run. The port that
// the pupil chose, or the default one, is left for the table.
func dial(cfg p2p.Config, own *pass) (link, error) {
	listen, err := lan.ParseListen(cfg.Listen)
	if err != nil {
		return link{}, err
	}
	_, identity, _ := ed25519.GenerateKey(nil) // the system's randomness never fails
	anyPort := netip.AddrPortFrom(cmp.Or(listen.Addr(), netip.IPv4Unspecified()), 0)
	line, err := openLink(mesh.Config{Listen: anyPort, Identity: identity, Gate: own.Gate, Secret: own.Secret})
	if err == nil {
		line.Introduce(own.Room, own.Addr)
	}
	return line, err
}

func (p *Pupil) awaitAnswer(ctx context.Context, back, hasGame bool) error {
	patience := answerTime
	if back {
		patience = awayAfter
	}
	answered := await(&p.mu, patience, func() bool {
		return p.order.Seq > 0 && p.order.verdict != undecided || ctx.Err() != nil
	})
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case answered:
		return cmp.Or(ctx.Err(), p.err)
	case !hasGame:
		return fmt.Errorf("the class %q does not answer", p.pass.Class)
	}
	seat := p.pass.Seat
	p.order = order{verdict: admitted, Name: seat.Name}
	p.order.Table = tableOrder{Serial: seat.Serial, Number: seat.Number, HasSeat: true, Away: true}
	p.goTo(p.order.Table)
	return nil
}
