package classroom

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"time"

	"lanset/consensus/table"
	"lanset/engine"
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
	found, addr, err := hello.Ask(ctx, listen.Addr(), room.Addrs, func(a advert.Advert) bool { return a.ID == room.ID })
	if err != nil {
		return nil, fmt.Errorf("cannot reach the class at %w; lanset doctor %s says more", err, room.Addr)
	}
	if err := found.Compatible(); err != nil {
		return nil, err
	}
	secret, err := found.Gate.Unlock(cfg.Password)
	if err != nil {
		return nil, err
	}
	// The tables share the room's password, and stay off everybody's list.
	if !found.Gate.Locked {
		cfg.Password = ""
	}
	name := cleanName(cfg.Name)
	own := findPass(cfg.DataDir, func(p *pass) bool { return p.Room == found.Member && strings.EqualFold(p.Asked, name) })
	if own == nil {
		own = newPass(cfg.DataDir)
	}
	own.Asked, own.Left, own.Listen, own.NoMDNS = name, false, cfg.Listen, cfg.NoMDNS
	own.Class, own.Room, own.Addr, own.Gate, own.Secret = found.Name, found.Member, addr, found.Gate, secret
	return enter(ctx, cfg, own, answerTime, nil)
}

// Resume returns to the class that this data folder was in when its program stopped,
// with no password. If the teacher is away, it returns to the table.
func Resume(ctx context.Context, cfg p2p.Config) (*Pupil, error) {
	last, unfinished := p2p.Unfinished(cfg.DataDir)
	own := findPass(cfg.DataDir, func(p *pass) bool {
		if cfg.Name != "" {
			return !p.Left && (strings.EqualFold(p.Asked, cfg.Name) || strings.EqualFold(p.Seat.Name, cfg.Name))
		}
		return !p.Left && (!unfinished || strings.HasPrefix(last, tableName(p.Class, "")))
	})
	if own == nil {
		return nil, ErrNoClass
	}
	cfg.Name, cfg.NoMDNS = own.Asked, cfg.NoMDNS || own.NoMDNS
	cfg.Listen = cmp.Or(cfg.Listen, lan.KeepToLoopback(own.Listen))
	if !own.Gate.Locked {
		cfg.Password = ""
	}
	var unheard *order
	if seat := own.Seat; unfinished && seat.Serial != 0 {
		unheard = &order{Name: seat.Name, Serial: seat.Serial, Number: seat.Number, ID: seat.ID, HasSeat: true}
	}
	return enter(ctx, cfg, own, awayAfter, unheard)
}

func tableName(class, number string) string {
	return engine.Clean(class, engine.MaxName/2) + ", table " + number
}

// enter starts a pupil, and waits for the room's first order. If there is none in
// time, it follows the order for a room that is unheard, or fails without one.
func enter(ctx context.Context, cfg p2p.Config, own *pass, patience time.Duration, unheard *order) (*Pupil, error) {
	local, line, err := dial(cfg, own)
	if err != nil {
		own.release()
		return nil, err
	}
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	p := &Pupil{
		cfg: cfg, lab: cfg.Lab, local: local, room: own.Room, link: line, cancel: cancel, heard: time.Now(), pass: own,
		changed: make(chan struct{}, 1), ordered: make(chan struct{}, 1), reportDue: make(chan struct{}, 1),
	}
	p.display.last = table.Snapshot{Table: own.Class, View: engine.View{
		Phase: engine.Lobby, You: engine.NoSeat, Dealer: engine.NoSeat, Caller: engine.NoSeat, Turn: engine.NoSeat,
	}}
	own.save()
	addr := own.Addr
	p.running.Go(func() { p.exchange(life) })
	p.running.Go(func() { p.watchTeacher(life, addr) })
	if err := p.awaitOrder(ctx, patience, unheard); err != nil {
		// A resume that is interrupted keeps its seat for the next one.
		interrupted := unheard != nil && ctx.Err() != nil
		return nil, errors.Join(err, p.end(!interrupted))
	}
	p.running.Go(func() { p.followOrders(life) })
	return p, nil
}

// dial opens the link to the room, under a key made for this run. The port that
// the pupil chose, or the default one, is left for the table.
func dial(cfg p2p.Config, own *pass) (netip.Addr, link, error) {
	listen, err := lan.ParseListen(cfg.Listen)
	if err != nil {
		return netip.Addr{}, link{}, err
	}
	_, identity, err := ed25519.GenerateKey(nil)
	if err != nil {
		return netip.Addr{}, link{}, err
	}
	local := cmp.Or(listen.Addr(), netip.IPv4Unspecified())
	line, err := openLink(mesh.Config{Listen: netip.AddrPortFrom(local, 0), Identity: identity, Gate: own.Gate, Secret: own.Secret})
	if err == nil {
		line.Introduce(own.Room, []netip.AddrPort{own.Addr})
	}
	return local, line, err
}

func (p *Pupil) awaitOrder(ctx context.Context, patience time.Duration, unheard *order) error {
	timedOut := false
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(patience):
		timedOut = true
	case <-p.ordered:
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch o, class := p.order, p.pass.Class; {
	case timedOut && o.Seq == 0 && unheard != nil:
		p.order = *unheard
	case timedOut && o.Seq == 0:
		return fmt.Errorf("the class %q does not answer", class)
	case o.Full:
		return fmt.Errorf("the class %q is full: it holds %d pupils", class, maxPupils)
	case o.Dismissed && !o.HasSeat:
		return fmt.Errorf("the class %q has been dismissed", class)
	}
	return nil
}
