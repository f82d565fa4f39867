package classroom

import (
	"bytes"
	"cmp"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"lanset/consensus"
	"lanset/internal/atomicfile"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/discovery"
	"lanset/p2p/internal/latest"
	"lanset/p2p/internal/mesh"
)

// dismissWait is how long a dismissed room stays, so that a lost packet can be sent again.
const dismissWait = 2 * heartbeat

// maxRoomName, in characters, always fits an advert.
const maxRoomName = 40

// Room is the teacher's end of a class. It is safe for concurrent use.
type Room struct {
	name, path string
	password   string
	lock       *flock.Flock
	link       link
	advertiser *discovery.Advertiser // nil with no mDNS
	advert     advert.Advert
	changed    chan struct{}
	stop, done chan struct{}
	hosted     hosted
	checks     sync.WaitGroup // of transcripts
	checking   sync.Mutex

	mu      sync.Mutex
	state   *saved
	written []byte // the roll as last saved
	warning string // of the class file
	lost    string // of a transcript
	seq     uint64
	sent    map[consensus.Key][]byte // each pupil's last order
}

func (r *Room) id() consensus.ID { return consensus.ID(r.link.key()) }

func (r *Room) run() {
	defer close(r.done)
	ticker := time.NewTicker(heartbeat)
	defer ticker.Stop()
	for {
		select {
		case <-r.stop:
			return
		case <-ticker.C:
			r.tick()
		case <-r.link.Ready():
			r.receive(r.link.take())
		}
	}
}

func (r *Room) receive(messages []mesh.Message) {
	_ = r.change(func(roll *roll) error {
		for _, message := range messages {
			if rep, err := decodeReport(message.Data); err == nil {
				r.hear(roll, message.From, rep)
			}
		}
		return nil
	})
}

func (r *Room) hear(roll *roll, from consensus.Key, rep report) {
	if rep.Piece == nil {
		if roll.find(from) == nil && !ed25519.Verify(rep.Pass[:], vouch(from), rep.Voucher) {
			return
		}
		// Forgetting the last order has it sent again, which is the room's heartbeat.
		delete(r.sent, from)
		if !roll.hear(from, rep) {
			r.send(from, order{Full: true})
		}
	}
	if e := roll.find(from); e != nil && e.Removed {
		r.send(from, roll.orderFor(e))
	} else if e != nil {
		r.collect(e, rep)
	}
}

// tick does what need not follow every report.
func (r *Room) tick() {
	_ = r.change(func(roll *roll) error {
		r.save()
		r.advert.Mode, r.advert.Seats = string(roll.rules().Mode), len(roll.pupils(roll.present))
		r.link.SetAdvert(r.advert)
		if r.advertiser != nil {
			r.advertiser.Set(r.advert)
		}
		return nil
	})
}

// change edits the roll, and tells each pupil whose order is new.
func (r *Room) change(edit func(*roll) error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	roll := &r.state.Roll
	roll.now = time.Now()
	err := edit(roll)
	// Before any order goes out, so that a room that crashes never contradicts itself.
	if roll.urgent {
		r.save()
	}
	sent := map[consensus.Key][]byte{}
	for _, e := range roll.pupils(roll.present) {
		o := roll.orderFor(e)
		if e.lacksPassword && r.state.Locked && len(r.password) <= maxPassword {
			o.Password = r.password
		}
		if sent[e.Key] = encode(o); !bytes.Equal(sent[e.Key], r.sent[e.Key]) {
			r.send(e.Key, o)
		}
	}
	r.sent = sent
	latest.Signal(r.changed)
	return err
}

// command is a change that the teacher asks for.
func (r *Room) command(edit func(*roll) error) error {
	return r.change(func(roll *roll) error {
		roll.urgent = true
		return edit(roll)
	})
}

func (r *Room) send(to consensus.Key, o order) {
	r.seq++
	o.Seq = r.seq
	r.link.send(to, encode(o))
}

// save writes the class if it has changed. A lesson goes on without a disk.
func (r *Room) save() {
	r.state.Roll.urgent = false
	roll, err := json.Marshal(r.state.Roll)
	if bytes.Equal(roll, r.written) {
		return
	}
	r.state.Saved = time.Now()
	data, wholeErr := json.Marshal(r.state)
	if err = cmp.Or(err, wholeErr); err == nil {
		err = atomicfile.Write(r.path, data)
	}
	if err != nil {
		r.warning = fmt.Sprintf("The class is not being saved: %v", err)
		return
	}
	r.written, r.warning = roll, ""
}

// Changed signals, to one reader, that Standings may differ.
func (r *Room) Changed() <-chan struct{} { return r.changed }

// Standings returns the class as it is now.
func (r *Room) Standings() Standings {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.state.Roll.standings()
	s.Name, s.Addr, s.Locked, s.Warning = r.name, r.link.Addr().String(), r.state.Locked, cmp.Or(r.warning, r.lost)
	if r.advertiser != nil {
		s.Warning = cmp.Or(s.Warning, r.advertiser.Warning())
	}
	return s
}

// Close saves the class and shuts the room. Unless it was dismissed, the pupils wait for it.
func (r *Room) Close() error {
	r.mu.Lock()
	dismissed, heard := r.state.Roll.Dismissed, len(r.sent) > 0
	r.mu.Unlock()
	if dismissed && heard {
		time.Sleep(dismissWait)
		await(handInWait, r.collected)
	}
	close(r.stop)
	<-r.done
	r.hosted.end(dismissed)
	r.checks.Wait()
	if r.advertiser != nil {
		r.advertiser.Close()
	}
	r.link.Close()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.save()
	if r.warning != "" {
		return errors.Join(errors.New(r.warning), r.lock.Close())
	}
	return r.lock.Close()
}
