package seats

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"lanset/engine/game"
)

const (
	// keptLeavers keep their index. Beyond that a newcomer takes one, so that leavers cost nothing.
	keptLeavers = 6
	// remembered players can come back as themselves.
	remembered = 1024
	maxQueue   = 64
	// givesWayAfter is how long a guest may be away from a table that others queue for.
	givesWayAfter = time.Minute
	unnamed       = "player"
)

// ErrFull is what a Refusal wraps if a seat that came free would end it.
var ErrFull = errors.New("the table is full")

// Rules are what a Roster asks of its game.
type Rules interface {
	// Refusal says why the leaver of a seat, or with NoSeat a newcomer, cannot sit now.
	Refusal(seat int) error
	// Keeps reports whether a seat has a part in the game on show, so that its index
	// must stay with its player even if they have left.
	Keeps(seat int) bool
}

// Roster is who is at a table. Its fields are to read, but for Legacy.
type Roster struct {
	// Legacy plays as tables of versions 1 and 2 did, for their replay.
	Legacy  bool
	Invites bool // guests may join
	Peers   []*Peer
	Seats   []*Player
	Queue   []*Player // those who are Queued, in order

	rules    Rules
	everyone []*Player // by ID, but for the longest forgotten
	count    int       // of IDs
	now      time.Duration
	changes  []Change
}

// New returns an empty Roster.
func New(rules Rules) *Roster { return &Roster{rules: rules} }

// Tick passes on the game clock. Call it before each change.
func (r *Roster) Tick(at time.Duration) { r.now = max(r.now, at) }

// TakeChanges returns what has happened since it was last called.
func (r *Roster) TakeChanges() (changes []Change) {
	changes, r.changes = r.changes, nil
	return changes
}

func (r *Roster) tell(p *Player, event Event, text string) {
	r.changes = append(r.changes, Change{p, event, text})
}

// SetPeers takes an epoch's peers. The player of a new one joins the queue.
func (r *Roster) SetPeers(peers []game.Peer) {
	for i, given := range peers {
		if i == len(r.Peers) {
			r.Peers = append(r.Peers, &Peer{Number: i, Name: Clean(given.Name, MaxName), Status: game.Left})
			if !r.Legacy {
				r.Peers[i].As = arrivalOf(given.Name)
			}
		}
		peer := r.Peers[i]
		if peer.Status == game.Out {
			continue
		}
		arrives := peer.Status == game.Left
		peer.Status = min(given.Status, game.Out)
		switch own := peer.Own; {
		case !arrives:
		case own != nil && own.Seat == NoSeat && own.Said == game.Present:
			r.enqueue(own)
		case own == nil && peer.As != Hosting:
			peer.Own = r.arrive(&Player{Peer: peer}, given.Name, peer.As == Reclaiming)
		}
	}
	r.follow()
}

// arrive puts a new player in the queue, or has them ask for a namesake's seat.
func (r *Roster) arrive(p *Player, name string, reclaims bool) *Player {
	p.ID, p.Seat, p.Name = r.count, NoSeat, Clean(name, MaxName)
	r.count++
	if reclaims {
		p.Wants = r.Named(name)
	}
	switch wanted := p.Wants; {
	case wanted != nil && r.asker(wanted) != nil:
		p.Said = game.Out
		return p
	case wanted != nil:
		r.tell(wanted, Notice, "Somebody asks for "+wanted.Name+"'s seat. Another player can vouch for them.")
		p.Name = wanted.Name
	case !r.Legacy:
		r.name(p, name)
	}
	forgettable := func(old *Player) bool { return old.Seat == NoSeat && !old.Queued && old.Kind != Own }
	if i := slices.IndexFunc(r.everyone, forgettable); i >= 0 && len(r.everyone) >= remembered {
		r.everyone = slices.Delete(r.everyone, i, i+1)
	}
	r.everyone = append(r.everyone, p)
	r.enqueue(p)
	return p
}

func (r *Roster) name(p *Player, text string) {
	p.Name = r.nameFor(p, text)
	p.looks = looks(p.Name)
}

// nameFor is what a player who gives some name would be called.
func (r *Roster) nameFor(p *Player, text string) string {
	if r.Legacy {
		return r.legacyName(p, text)
	}
	name, _ := Name(text)
	return Unique(cmp.Or(name, unnamed), func(name string) bool {
		key := looks(name)
		return r.find(func(other *Player) bool { return other != p && other.looks == key && !other.Removed() }) != nil
	})
}

func (r *Roster) find(match func(*Player) bool) *Player {
	if i := slices.IndexFunc(r.everyone, match); i >= 0 {
		return r.everyone[i]
	}
	return nil
}

// Player returns the player with an ID, or nil.
func (r *Roster) Player(id int) *Player { return r.find(func(p *Player) bool { return p.ID == id }) }

// Locked returns the guest with a Lock, or nil.
func (r *Roster) Locked(lock [32]byte) *Player {
	return r.find(func(p *Player) bool { return p.Kind == Guest && p.Lock == lock })
}

// Named returns the person whose seat could be asked for under a name, or nil.
func (r *Roster) Named(text string) *Player {
	name, err := Name(text)
	key := looks(name)
	return r.find(func(p *Player) bool {
		return err == nil && p.looks == key && p.Kind != Bot && p.Presence() != game.Out
	})
}

// HasAbsent reports whether somebody who gives this name should be asked "Is that you?".
func (r *Roster) HasAbsent(name string) bool {
	p := r.Named(name)
	return p != nil && p.absent()
}

// Absent counts the seats that somebody could reclaim. A game adds it to its Room, so
// that a peer can come in to ask at a table that takes nobody new.
func (r *Roster) Absent() (count int) {
	for _, p := range r.Seats {
		if p.absent() && !r.Legacy {
			count++
		}
	}
	return count
}

func (r *Roster) asker(wanted *Player) *Player {
	return r.find(func(p *Player) bool { return p.Queued && p.Wants == wanted })
}

func (r *Roster) enqueue(p *Player) {
	if !p.Queued {
		p.Queued, r.Queue = true, append(r.Queue, p)
	}
}

func (r *Roster) dequeue(p *Player) {
	p.Queued, r.Queue = false, slices.DeleteFunc(r.Queue, func(other *Player) bool { return other == p })
}

// follow tells of each status that has changed, and takes leavers out of the queue.
func (r *Roster) follow() {
	for _, p := range slices.Clone(r.Queue) {
		if p.Wants != nil && p.Presence() != game.Present {
			p.Said = game.Out // nobody should vouch for someone who is not there
			if p.Kind == Own {
				p.Peer.retire()
			}
			r.everyone = slices.DeleteFunc(r.everyone, func(other *Player) bool { return other == p })
		}
		if p.Presence() > game.Away {
			r.dequeue(p)
		}
	}
	for _, p := range r.Seats {
		if status := p.Status(); status != p.was {
			p.was, p.changedAt = status, r.now
			text := p.Name + [...]string{" is back.", " is away.", " left.", " is out."}[status]
			if p.Kind == Bot && !p.Removed() {
				text = ""
			}
			r.tell(p, Presence, text)
		}
	}
}

// Admit seats the next player who can sit, or frees a seat for them. It reports whether
// it did, and is to be called until it has not.
func (r *Roster) Admit() bool {
	if r.Legacy {
		return r.seat(r.legacyNext())
	}
	for _, p := range r.Queue {
		if p.Wants != nil || p.Presence() != game.Present {
			continue
		}
		err := r.rules.Refusal(p.Seat)
		if err == nil {
			return r.seat(p)
		}
		if absentee := r.absentee(); absentee != nil && errors.Is(err, ErrFull) {
			absentee.Said = game.Left
			r.follow()
			return true
		}
	}
	return false
}

// absentee is a guest who has been away for long enough to give way, or nil.
func (r *Roster) absentee() *Player {
	return longest(r.Seats, func(p *Player) bool { return awayGuest(p) && r.now >= p.changedAt+givesWayAfter })
}

func awayGuest(p *Player) bool { return p.Kind == Guest && p.Status() == game.Away }

// longest returns the matching player whose status has stood longest, or nil.
func longest(players []*Player, match func(*Player) bool) (found *Player) {
	for _, p := range players {
		if match(p) && (found == nil || p.changedAt < found.changedAt) {
			found = p
		}
	}
	return found
}

// Refusal says why the leaver of a seat, or with NoSeat a newcomer, would have to queue.
func (r *Roster) Refusal(seat int) error {
	err := r.rules.Refusal(seat)
	if errors.Is(err, ErrFull) && r.absentee() != nil && !r.Legacy {
		return nil
	}
	return err
}

// Deadline is when a guest will next have been away for long enough to give way.
func (r *Roster) Deadline() (at time.Duration, ok bool) {
	p := longest(r.Seats, func(p *Player) bool { return awayGuest(p) && r.now < p.changedAt+givesWayAfter })
	if p == nil || r.Legacy || !errors.Is(r.rules.Refusal(NoSeat), ErrFull) {
		return 0, false
	}
	return p.changedAt + givesWayAfter, true
}

// seat takes a player, if there is one, from the queue to the table.
func (r *Roster) seat(p *Player) bool {
	if p == nil {
		return false
	}
	r.dequeue(p)
	if p.Seat == NoSeat {
		r.name(p, p.Name)
		if p.Seat = r.freeIndex(p); p.Seat < 0 {
			p.Seat, r.Seats = len(r.Seats), append(r.Seats, p)
		} else {
			r.Seats[p.Seat].Seat, r.Seats[p.Seat] = NoSeat, p
		}
		p.was, p.changedAt = p.Status(), r.now
		r.tell(p, Joined, p.Name+" joined.")
	}
	r.follow()
	return true
}

// freeIndex is that of a leaver, once there are many of them, and otherwise -1.
func (r *Roster) freeIndex(p *Player) int {
	if r.Legacy {
		return r.legacyIndex(p)
	}
	leavers := slices.DeleteFunc(slices.Clone(r.Seats), func(p *Player) bool { return p.Presence() <= game.Away })
	old := longest(leavers, func(old *Player) bool {
		return !r.rules.Keeps(old.Seat) && (old.Removed() || len(leavers) > keptLeavers)
	})
	if old == nil {
		return -1
	}
	return old.Seat
}

// AddBot seats a bot, which a peer serves. The game has checked that there is room.
func (r *Roster) AddBot(peer int, name string) *Player {
	p := r.arrive(&Player{Kind: Bot, Peer: r.Peers[peer]}, name, false)
	r.seat(p)
	return p
}

// Remove sends a bot away.
func (r *Roster) Remove(bot *Player) {
	bot.Said = game.Left
	r.follow()
}

// PutOut expels a player. A peer goes with its own player, unless its guests have no
// other to turn to.
func (r *Roster) PutOut(p *Player) {
	peer := p.Peer
	serves := slices.ContainsFunc(r.Seats, func(s *Player) bool {
		return s.Kind == Guest && s.Peer == peer && s.Status() <= game.Away
	})
	relieved := slices.ContainsFunc(r.Peers, func(other *Peer) bool {
		return other != peer && other.Status == game.Present && other.Serves != ""
	})
	if needed := serves && !relieved && !r.Legacy; p.Kind != Own || needed {
		p.Said = game.Out
	} else {
		peer.Status, peer.Expelled = game.Out, true
	}
	r.follow()
}

// Expelled lists the peers that were put out.
func (r *Roster) Expelled() (out []int) {
	for _, peer := range r.Peers {
		if peer.Expelled {
			out = append(out, peer.Number)
		}
	}
	return out
}

// MayReturn reports whether a peer that left needs no new seat to come back.
func (r *Roster) MayReturn(peer int) bool {
	if peer < 0 || peer >= len(r.Peers) {
		return false
	}
	own := r.Peers[peer].Own
	if own == nil {
		return r.Peers[peer].As == Hosting
	}
	return own.Seat != NoSeat && r.refusesBack(own) == nil
}

func (r *Roster) refusesBack(p *Player) error {
	if p.Status() == game.Left {
		return r.rules.Refusal(p.Seat)
	}
	return when(p.Status() == game.Out, "you are out of this table")
}

// Hash digests the Roster. Of players with neither a seat nor a place in the queue it
// takes only their number, so that they cost nothing.
func (r *Roster) Hash() [32]byte {
	data := make([]byte, 0, 1024)
	add := func(text string, on bool, numbers ...int) {
		if on {
			data = append(data, 1)
		}
		for _, n := range append(numbers, len(text)) {
			data = binary.AppendVarint(data, int64(n)+2)
		}
		data = append(data, text...)
	}
	add("", r.Invites, r.count, len(r.Peers), len(r.Seats), len(r.Queue))
	for _, peer := range r.Peers {
		add(peer.Serves, peer.Expelled, int(peer.Status))
	}
	for _, p := range slices.Concat(r.Seats, r.Queue) {
		add(p.Name, p.Wants != nil, p.ID, int(p.Kind), p.Peer.Number, int(p.Said), int(p.changedAt.Milliseconds()))
		data = append(data, p.Lock[:]...)
	}
	return sha256.Sum256(data)
}
