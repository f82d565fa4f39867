package classroom

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"lanset/consensus/driver"
	"lanset/consensus/table"
	"lanset/engine/seats"
	"lanset/internal/smallfile"
	"lanset/p2p"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/latest"
)

const (
	// teacherTimeout is how long a pupil with nothing to play waits for a teacher who is away.
	teacherTimeout = 10 * time.Minute
	// goodbyes is how often a leaving pupil says so, since no answer is awaited.
	goodbyes = 3
)

// Pupil is a place in a class for a pupil who runs lanset. It is a table.Session.
type Pupil struct {
	desk
	link      link
	cancel    context.CancelFunc
	running   sync.WaitGroup
	reportDue chan struct{}
	wanted    chan struct{}   // signalled when the room asks for a transcript
	shownBy   <-chan struct{} // Changed's, since the desk forgets its channel once that is closed
	leaves    atomic.Bool     // for good, when it ends
	end       func() error

	// The desk's lock guards these.
	cfg   p2p.Config
	pass  *pass
	who   applicant
	heard time.Time
	seq   uint64
	err   error // why the pupil cannot go on
}

// exchange reports to the room and takes its orders.
func (p *Pupil) exchange(ctx context.Context, noMDNS bool) {
	defer close(p.wanted)
	p.report(false)
	for beats := time.Tick(heartbeat); ; {
		select {
		case <-ctx.Done():
			return
		case <-p.reportDue:
			time.Sleep(reportGap / 5) // changes come in bursts
			p.report(false)
		case <-beats:
			if p.missesTeacher() && !noMDNS {
				p.running.Go(func() { p.search(ctx) })
			}
			p.report(false)
		case <-p.link.Ready():
			for _, message := range p.link.take() {
				if o, ok := decodeOrder(message.Data); ok && message.From == p.pass.Room {
					p.follow(o)
				}
			}
		}
	}
}

func (p *Pupil) report(bye bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.seq++
	now := p.table.report()
	rep := report{Seq: p.seq, Bye: bye, applicant: p.who, Table: now.seen, Seat: seats.NoSeat}
	rep.Voucher = ed25519.Sign(p.pass.identity(), voucher(p.link.Key()))
	if id, seated := now.ids[ownSeat]; seated {
		rep.Seat = id
		p.sitsAt(now.seen, now.session.Snapshot().Name)
	}
	if len(p.pass.Owed) > 0 {
		rep.Offer = p.pass.Owed[0].offer
	}
	p.link.send(p.pass.Room, encode(rep))
}

// sitsAt remembers the table, and shows table-mates the way to it in case the room cannot.
func (p *Pupil) sitsAt(seen tableReport, name string) {
	p.link.SetAdvert(advert.Advert{
		Kind: advert.Table, Name: strconv.Itoa(seen.Serial), ID: seen.ID, Member: seen.Key, Via: seen.Addr,
	})
	seat := seatTaken{seen.Serial, p.order.Table.Number, seen.ID, name}
	if seat != p.pass.Seat {
		p.pass.Seat = seat
		p.pass.save()
	}
}

// follow takes the room's order.
func (p *Pupil) follow(o order) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if o.Seq <= p.order.Seq || p.err != nil {
		return
	}
	p.heard, p.cfg.Password = time.Now(), cmp.Or(p.cfg.Password, o.Password)
	p.obey(o)
	switch {
	case o.Standing == driver.Namesake:
		p.err = driver.ErrNamesake
	case o.Standing > driver.Seated:
		p.err = errors.New(o.Why)
	case o.Standing != driver.Seated:
	case p.pass.Gate.Locked && p.cfg.Password == "":
		p.err = errors.New("this class is locked: join it again, with its password")
	case o.Table.Dismissed && p.cfg.Bot != "" && p.last.View.Round == 0:
		go p.Close() //nolint:errcheck // a bot would wait in this lobby for ever; its own Close gives the error
	default:
		p.who.Back = true
		p.goTo(o.Table)
	}
	if owed := p.pass.Owed; len(owed) > 0 && owed[0].offer == o.Settled {
		p.setOwed(owed[1:])
	}
	if o.Wanted != (offer{}) {
		latest.Signal(p.wanted)
	}
}

// goTo keeps the pupil at the table that an order names.
func (p *Pupil) goTo(o tableOrder) {
	cfg := p.cfg
	cfg.Name, cfg.NoMDNS, cfg.As, cfg.Class = p.order.Name, true, seats.Newcomer, true
	if last := p.pass.Seat; last.Serial == o.Serial {
		if cfg.Name = last.Name; len(o.Addrs) == 0 {
			o.ID = last.ID // the journal's, which may be from before a split
		}
	}
	if old := p.table.report(); o.Serial != 0 && o.Serial != old.seen.Serial {
		if old.session != nil {
			p.take(old.session.Snapshot())
			cfg.Lab = p.last.Lab
		}
		p.moveTo((&delegate{cfg: cfg, class: p.pass.Class, changed: p.reportDue, handIn: p.owe}).start(o, p.table))
	}
	if p.table != nil {
		p.table.obey(o, map[int]sitter{ownSeat: {p.order.Name, p.changed}})
	}
}

// owe has a saved transcript offered to the room, in place of an earlier one of that table.
func (p *Pupil) owe(o offer, path string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	rest := those(p.pass.Owed, func(old owed) bool { return old.Serial != o.Serial })
	p.setOwed(lastOf(append(rest, owed{o, path}), maxOwed))
}

func (p *Pupil) setOwed(list []owed) {
	p.pass.Owed = list
	p.pass.save()
	latest.Signal(p.reportDue)
}

// handIn sends the room each transcript that it asks for.
func (p *Pupil) handIn(ctx context.Context) {
	for range p.wanted {
		var rep report
		p.mu.Lock()
		if owed := p.pass.Owed; len(owed) > 0 && owed[0].offer == p.order.Wanted {
			rep.Offer = owed[0].offer
			if rep.Transcript, _ = smallfile.Read(owed[0].Path, maxTranscript); len(rep.Transcript) == 0 {
				p.setOwed(owed[1:]) // a table-mate has it too
			}
		}
		if p.mu.Unlock(); len(rep.Transcript) > 0 {
			p.link.SendBulk(ctx, p.pass.Room, p.link.sign(p.pass.Room, encode(rep)))
			time.Sleep(2 * reportGap) // for the answer
		}
	}
}

// missesTeacher reports whether the room has gone quiet, and looks for it where it was.
// The table then runs itself.
func (p *Pupil) missesTeacher() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	quiet := time.Since(p.heard) > awayAfter && !p.order.Table.Dismissed && p.err == nil
	if quiet {
		p.link.Introduce(p.pass.Room, p.pass.Addr)
	}
	if quiet && !p.away {
		o := p.order.Table
		o.Expect, o.CarryOn, o.Away = 0, false, true
		p.goTo(o)
		p.away = true
		p.announce("The teacher is away. Play on: your scores will catch up.")
	}
	if time.Since(p.heard) > teacherTimeout {
		latest.Signal(p.changed) // Stays has changed its answer
	}
	return quiet
}

// search looks for the room over mDNS, until the next heartbeat.
func (p *Pupil) search(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, heartbeat)
	defer cancel()
	p.link.Search(ctx, "")
}

// Snapshot returns the pupil's table, less what the teacher has taken in hand.
func (p *Pupil) Snapshot() table.Snapshot {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := p.table.report()
	if now.session != nil {
		p.take(now.session.Snapshot())
	}
	s := p.show()
	if now.warning != "" {
		s.Err = errors.New(now.warning)
	}
	s.Err, s.Stays = cmp.Or(p.err, s.Err), !p.order.Table.Dismissed && time.Since(p.heard) < teacherTimeout
	return s
}

// Changed signals, to one reader, that Snapshot may differ. It is closed by Close.
func (p *Pupil) Changed() <-chan struct{} { return p.shownBy }

// Do passes an intent to the table. It never blocks.
func (p *Pupil) Do(intent table.Intent) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.forward(intent)
}

// Shown starts the reaction clock of the table whose snapshot was drawn.
func (p *Pupil) Shown(race int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if session := p.source.report().session; session != nil {
		session.Shown(race)
	}
}

// Close leaves the table and the class.
func (p *Pupil) Close() error {
	p.leaves.Store(true)
	return p.end()
}

// Suspend stops at once, and keeps the place in the class and the seat for Resume.
func (p *Pupil) Suspend() error { return p.end() }

func (p *Pupil) shutDown() (err error) {
	leaves := p.leaves.Load()
	if leaves {
		await(&p.mu, handInWait, p.handedIn)
	}
	p.cancel()
	p.running.Wait()
	if leaves {
		for range goodbyes {
			p.report(true)
		}
	}
	if p.table != nil {
		err = p.table.stop(leaves).Wait()
	}
	p.link.Close()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.pass.Left = leaves; p.order.Table.Dismissed {
		p.pass.discard()
	}
	p.pass.save()
	p.pass.release()
	close(p.changed)
	p.changed = nil
	return err
}

// handedIn reports whether the room has, or cannot be given, the last game's transcript.
func (p *Pupil) handedIn() bool {
	if p.err != nil || p.away || p.table == nil {
		return true
	}
	seen := p.table.report().seen
	unsettled := seen.Game != nil && seen.Game.Over && p.order.Settled != offer{seen.Serial, seen.Game.Number}
	return !unsettled && len(p.pass.Owed) == 0 || time.Since(p.heard) > 2*heartbeat
}
