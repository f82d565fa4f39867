package classroom

import (
	"bytes"
	"cmp"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"lanset/consensus"
	"lanset/engine"
	"lanset/internal/atomicfile"
	"lanset/p2p"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/discovery"
	"lanset/p2p/internal/lan"
	"lanset/p2p/internal/latest"
	"lanset/p2p/internal/mesh"
)

// dismissWait is how long a dismissed room stays, so that a lost packet can be sent again.
const dismissWait = 2 * heartbeat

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
	// Peer gives the data folder, the address and the password.
	Peer p2p.Config
}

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

// Start starts every waiting table, or the next game once all are over.
func (r *Room) Start() error { return r.command((*roll).start) }

// End ends every game as it stands.
func (r *Room) End() error { return r.command((*roll).end) }

// Reseat seats the class by score. It is refused while games are under way.
func (r *Room) Reseat() error { return r.command((*roll).reseat) }

// SetRules sets the next game's rules and the size of tables. NoChat applies at once.
func (r *Room) SetRules(rules engine.Rules, size int) error {
	return r.command(func(roll *roll) error { return roll.setRules(rules, size) })
}

// CarryOn has a paused table play on without the pupils whom it waits for, who get
// their seats when they are back. Table 0 means every such table.
func (r *Room) CarryOn(table int) error {
	return r.command(func(roll *roll) error { return roll.carryOn(table) })
}

// Rename changes a pupil's name, on the leaderboard and at their table.
func (r *Room) Rename(pupil, name string) error {
	return r.command(func(roll *roll) error { return roll.rename(pupil, name) })
}

// Remove takes a pupil out of the class. Their games stay in Standings.Games.
func (r *Room) Remove(pupil string) error {
	return r.command(func(roll *roll) error { return roll.remove(pupil) })
}

// Merge makes two rows one pupil, under the name into, with the games of both.
func (r *Room) Merge(pupil, into string) error {
	return r.command(func(roll *roll) error { return roll.merge(pupil, into) })
}

// Move seats a pupil at another table, which is opened if there is none of that number.
func (r *Room) Move(pupil string, table int) error {
	return r.command(func(roll *roll) error { return roll.move(pupil, table) })
}

// Dismiss ends the class for good. Its tables become ordinary ones.
func (r *Room) Dismiss() {
	_ = r.command(func(roll *roll) error {
		roll.Dismissed = true
		return nil
	})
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
