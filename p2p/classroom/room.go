package classroom

import (
	"bytes"
	"cmp"
	"crypto/ed25519"
	"errors"
	"sync"
	"time"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/engine/seats"
	"lanset/internal/class"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/discovery"
	"lanset/p2p/internal/latest"
)

const (
	// dismissWait is how long a dismissed room stays, so that a lost packet can be sent again.
	dismissWait = 2 * heartbeat
	// handInWait is how long a pupil who leaves, or a room that is dismissed, waits for
	// the transcript of a game that has just ended.
	handInWait = 5 * time.Second
)

// Room is the teacher's end of a class. It is safe for concurrent use.
type Room struct {
	name, password string
	link           link
	advertiser     *discovery.Advertiser // silent with no mDNS, since it is given no advert
	opened         time.Time
	files          fileGauge
	due            chan struct{}  // signalled when the orders may be out of date
	stop           chan struct{}  // has no buffer, so that whoever sends knows that run is over
	changed        chan struct{}  // Changed's
	work           sync.WaitGroup // checks of transcripts, and hosts that are leaving
	checking       sync.Mutex

	mu        sync.Mutex
	file      *classFile
	lesson    *lesson
	door      class.Door
	standings class.Standings
	seq       uint64
	pages     []*Page
	hosts     map[int]*delegate // by the table's serial
	closing   bool              // for good
}

func (r *Room) run() {
	for ticks := time.Tick(heartbeat / 2); ; {
		ticked := false
		select {
		case <-r.stop:
			return
		case <-ticks:
			ticked = true
		case <-r.link.Ready():
		case <-r.due:
		}
		messages := r.link.take()
		r.update(func() {
			for _, message := range messages {
				if rep, ok := decodeReport(message.Data); ok {
					r.hear(message.From, rep)
				}
			}
			r.lesson.urgent = r.lesson.urgent || ticked
		})
		time.Sleep(reportGap / 2) // so that a busy class is dealt with in batches
	}
}

func (r *Room) hear(from consensus.Key, rep report) {
	e := r.lesson.find(from)
	switch {
	case rep.Transcript != nil && e != nil && rep.Offer == e.wanted:
		e.wanted, e.checking = offer{}, true
		r.work.Go(func() {
			r.check(rep.Offer, rep.Transcript)
			r.change(func() { e.settled, e.checking = rep.Offer, false })
		})
		return
	case rep.Transcript != nil, e == nil && !ed25519.Verify(rep.Pass[:], voucher(from), rep.Voucher):
		return
	}
	e, v := r.lesson.hear(from, rep)
	if e == nil {
		r.send(from, order{verdict: v})
		return
	}
	e.sent = nil // an answer to each report is the room's heartbeat
	if rep.Offer != e.settled && !e.checking {
		if e.wanted = rep.Offer; r.needing(rep.Offer) == nil {
			e.wanted, e.settled = offer{}, rep.Offer
		}
	}
}

// change edits the room, which soon acts on that.
func (r *Room) change(edit func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	edit()
	latest.Signal(r.due)
}

// update edits the lesson, and tells each pupil whose order is new.
func (r *Room) update(edit func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lesson.now = time.Now()
	r.hearPages()
	edit()
	// Before any order goes out, so that a room that crashes never contradicts itself.
	if r.lesson.urgent {
		r.lesson.urgent = false
		r.file.save()
	}
	r.publish()
	r.giveOrders()
}

// publish shows the class to its teacher, and to the network.
func (r *Room) publish() {
	s := r.lesson.standings()
	r.door.Addr = r.link.Addr().String()
	s.Name, s.Door, s.Warning = r.name, r.door, cmp.Or(r.files.warning(), r.file.warning())
	for _, host := range r.hosts {
		s.Warning = cmp.Or(s.Warning, host.report().warning)
	}
	a := advert.Advert{
		Kind: advert.Room, Name: r.name, ID: consensus.ID(r.link.Key()), Member: r.link.Key(), Gate: r.file.Gate,
		Mode: string(s.Mode), Phase: string(class.Lobby), Seats: len(those(r.lesson.Pupils, r.lesson.present)),
	}
	if r.link.SetAdvert(a); r.door.ByName {
		r.advertiser.Set(a)
	}
	s.Warning = cmp.Or(s.Warning, r.advertiser.Warning())
	r.standings = s
	latest.Signal(r.changed)
}

func (r *Room) giveOrders() {
	l, tables, rows := r.lesson, map[int]tableOrder{}, map[string]class.Row{}
	for _, g := range l.Tables {
		o := l.orders(g)
		o.Pause, o.Dismissed = l.Paused, l.Dismissed
		if o.Opener = r.link.Locate([]consensus.Key{g.Opener}); time.Since(r.opened) < awayAfter {
			o.Expect = len(l.members(g)) // they may not have been heard yet
		}
		tables[g.Serial] = o
		r.orderHost(g, o)
	}
	for serial := range r.hosts {
		if first(l.Pupils, func(e *entry) bool { return e.hosted() && e.Table == serial }) == nil {
			r.dropHost(serial, true)
		}
	}
	for _, row := range r.standings.Pupils {
		rows[row.Name] = row
	}
	orderFor := func(e *entry) order {
		row, g := rows[e.Name], l.table(e)
		marks := driver.Class{Game: row.Games, Total: row.Score, Place: row.Rank, Of: len(rows)}
		playing := g != nil && g.playing()
		if playing {
			marks.Game++
		}
		// During a game they stand still, or each set would redraw every screen in the class.
		if !playing || marks.Game != e.marks.Game {
			e.marks = marks
		}
		return l.orderFor(e, tables[e.Table])
	}
	for _, p := range r.pages {
		if p.entry != nil {
			p.follow(orderFor(p.entry), r.hosts[p.entry.Table])
		}
	}
	for _, e := range l.listeners() {
		o := orderFor(e)
		if len(r.password) <= maxPassword {
			o.Password = r.password
		}
		if body := encode(o); !bytes.Equal(body, e.sent) {
			e.sent = body
			r.send(e.Key, o)
		}
	}
}

// listeners lists the pupils whose own programs can be reached.
func (l *lesson) listeners() []*entry {
	return those(l.Pupils, func(e *entry) bool { return l.present(e) && !e.Browser })
}

func (l *lesson) orderFor(e *entry, at tableOrder) order {
	at.Open = e.Table != 0 && l.table(e).Opener == e.Key
	at.HasSeat, at.Dismissed = e.Seat != seats.NoSeat, l.Dismissed
	return order{
		verdict: admitted, Pupil: e.Serial, Name: e.Name, Next: l.Rules, NoChat: l.NoChat, Table: at,
		Marks: e.marks, Wanted: e.wanted, Settled: e.settled,
	}
}

func (r *Room) send(to consensus.Key, o order) {
	r.seq++
	o.Seq = r.seq
	r.link.send(to, encode(o))
}

// Do obeys the teacher.
func (r *Room) Do(c class.Command) (err error) {
	r.update(func() { err = r.lesson.do(c) })
	return err
}

// Changed signals, to one reader, that Standings may differ.
func (r *Room) Changed() <-chan struct{} { return r.changed }

// Standings returns the class as it is now.
func (r *Room) Standings() class.Standings {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.standings
}

// await reports whether a condition comes to hold, under a lock, within some time.
func await(mu *sync.Mutex, limit time.Duration, met func() bool) (done bool) {
	for began := time.Now(); !done && time.Since(began) < limit; time.Sleep(reportGap / 5) {
		mu.Lock()
		done = met()
		mu.Unlock()
	}
	return done
}

// Close saves the class and shuts the room. Unless it was dismissed, the pupils wait for it.
func (r *Room) Close() error {
	r.mu.Lock()
	dismissed, heard := r.lesson.Dismissed, len(r.lesson.listeners()) > 0
	r.mu.Unlock()
	if dismissed {
		if heard {
			time.Sleep(dismissWait)
		}
		unproved := func(g *group) bool { return g.finished() && g.latest().Source == reported }
		await(&r.mu, handInWait, func() bool { return len(r.lesson.heard(unproved)) == 0 })
	}
	r.stop <- struct{}{}
	r.change(func() {
		r.hearPages()
		r.closing = dismissed
		for serial := range r.hosts {
			r.dropHost(serial, dismissed)
		}
	})
	r.work.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.publish()
	r.link.Close()
	r.advertiser.Close()
	r.file.save()
	return errors.Join(r.file.failure, r.file.lock.Close())
}
