package seats_test

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine/game"
	"lanset/engine/seats"
)

// room is a Roster with a limit on its seats.
type room struct {
	*seats.Roster
	t     *testing.T
	limit int
	peers []game.Peer
}

func newRoom(t *testing.T, limit int, names ...string) *room {
	r := &room{t: t, limit: limit}
	r.Roster = seats.New(r)
	for _, name := range names {
		r.join(name)
	}
	r.do(0, seats.Move{Verb: seats.Invite, On: true})
	return r
}

func (r *room) Keeps(int) bool { return false }

func (r *room) Refusal(int) error {
	taken := 0
	for _, p := range r.Seats {
		if p.Status() <= game.Away {
			taken++
		}
	}
	if taken >= r.limit {
		return seats.ErrFull
	}
	return nil
}

func (r *room) settle() {
	for r.Admit() {
		continue
	}
}

func (r *room) join(name string) {
	r.peers = append(r.peers, game.Peer{Name: name})
	r.mark(0, r.peers[0].Status)
}

func (r *room) mark(peer int, status game.Status) {
	r.peers[peer].Status = status
	r.SetPeers(r.peers)
	r.settle()
}

func (r *room) try(peer int, m seats.Move) error {
	m, ok := seats.Decode(m.Encode())
	require.True(r.t, ok)
	do, err := r.Plan(peer, m)
	if err == nil {
		do()
		r.settle()
	}
	return err
}

func (r *room) do(peer int, m seats.Move) { require.NoError(r.t, r.try(peer, m)) }

func lock(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// sit adds a guest whose secret is their name.
func (r *room) sit(peer int, name string) *seats.Player {
	r.do(peer, seats.Move{Verb: seats.Sit, Name: name, Lock: lock(name)})
	return r.Locked([32]byte(lock(name)))
}

func (r *room) report(p *seats.Player, status game.Status) {
	r.do(p.Peer.Number, seats.Move{Verb: seats.Report, By: p.ID, Status: status})
}

func take(p *seats.Player, secret, next string) seats.Move {
	return seats.Move{Verb: seats.Take, By: p.ID, Secret: []byte(secret), Lock: lock(next)}
}

func TestANameIsTrimmedNormalisedAndVisible(t *testing.T) {
	for typed, want := range map[string]string{" p1\t": "p1", "e\u0301": "é", "a\x1b  b": "a b"} {
		name, err := seats.Name(typed)
		require.NoError(t, err)
		assert.Equal(t, want, name)
	}
	for _, blank := range []string{"", " ", "\u200d", "\u0301", "\u3164", "\ufe0f \u200c"} {
		_, err := seats.Name(blank)
		assert.Error(t, err, "%q", blank)
	}
}

func TestNoTwoNamesLookAlike(t *testing.T) {
	r := newRoom(t, 9, "north", "NORTH", "n\u043erth", "ｎorth", "no\u200drth", "\u200d", "nörth")
	var names []string
	for _, p := range r.Seats {
		names = append(names, p.Name)
	}
	want := []string{"north", "NORTH (2)", "n\u043erth (3)", "ｎorth (4)", "no\u200drth (5)", "player", "nörth"}
	assert.Equal(t, want, names)
	_, err := r.PlanRename(r.Seats[5], "North ")
	assert.ErrorContains(t, err, "another player")
}

func TestALockThatIsInUseIsRefused(t *testing.T) {
	r := newRoom(t, 9, "p1", "p2")
	decoy, guest := r.sit(1, "decoy"), r.sit(0, "guest")
	assert.Error(t, r.try(1, take(decoy, "decoy", "guest")))
	assert.Error(t, r.try(1, take(guest, "guest", "guest")), "the secret has now been shown")
	assert.Error(t, r.try(1, take(guest, "wrong", "next")))
	r.do(1, take(guest, "guest", "next"))
	assert.Equal(t, 1, guest.Peer.Number)
	assert.Error(t, r.try(0, take(guest, "guest", "again")))
}

func TestARequestThatALaptopDeliversLateMakesNoSecondSeat(t *testing.T) {
	r := newRoom(t, 9, "p1", "p2")
	guest := r.sit(0, "guest")
	late := seats.Move{Verb: seats.Sit, Name: "guest", Lock: slices.Clone(guest.Lock[:])}
	r.do(0, take(guest, "guest", "next"))
	assert.ErrorIs(t, r.try(1, late), seats.ErrLock)
}

func TestTheQueueKeepsItsOrderAcrossAReload(t *testing.T) {
	r := newRoom(t, 2, "p1")
	seated, first := r.sit(0, "g1"), r.sit(0, "g2")
	r.join("p2")
	r.report(first, game.Away)
	r.do(1, take(first, "g2", "next"))
	require.Equal(t, []*seats.Player{first, r.Peers[1].Own}, r.Queue)
	r.report(seated, game.Left)
	assert.Equal(t, game.Present, first.Status())
	r.do(0, take(seated, "g1", "back"))
	assert.Equal(t, []*seats.Player{r.Peers[1].Own, seated}, r.Queue)
	assert.Equal(t, game.Left, seated.Status())
}

func TestAGuestWhoStaysAwayGivesWayToTheQueue(t *testing.T) {
	r := newRoom(t, 2, "p1")
	away := r.sit(0, "g1")
	r.report(away, game.Away)
	late := r.sit(0, "g2")
	at, ok := r.Deadline()
	require.True(t, ok)
	r.Tick(at - time.Second)
	r.settle()
	require.True(t, late.Queued)
	r.Tick(at)
	r.settle()
	assert.Equal(t, game.Present, late.Status())
	assert.Equal(t, game.Left, away.Status())
	_, ok = r.Deadline()
	assert.False(t, ok)
}

func TestASeatMovesOnlyWithAVouch(t *testing.T) {
	r := newRoom(t, 2, "p1", "p2")
	p2, vouch := r.Seats[1], seats.Move{Verb: seats.Vouch, Name: "p2", On: true}
	r.do(0, seats.Move{Verb: seats.Sit, Name: "P2", Lock: lock("phone"), On: true})
	assert.ErrorContains(t, r.try(0, vouch), "p2 is here")
	assert.Error(t, r.try(0, seats.Move{Verb: seats.Sit, Name: "p2", Lock: lock("rival"), On: true}))
	r.mark(1, game.Away)
	assert.Error(t, r.try(0, seats.Move{Verb: seats.Vouch, By: r.Queue[0].ID, Name: "p2", On: true}), "for oneself")
	r.do(0, vouch)
	assert.Same(t, p2, r.Locked([32]byte(lock("phone"))))
	assert.Equal(t, []any{1, 0, game.Present}, []any{p2.Seat, p2.Peer.Number, p2.Status()})
	assert.Nil(t, r.Peers[1].Own)

	r.report(p2, game.Away)
	r.join(seats.Reclaiming.Mark("p2"))
	r.do(0, seats.Move{Verb: seats.Vouch, Name: "p2"})
	assert.Equal(t, game.Out, r.Peers[2].Own.Status())
	r.join(seats.Reclaiming.Mark("p2"))
	r.do(0, vouch)
	assert.Same(t, p2, r.Peers[3].Own)
	assert.Nil(t, r.Locked([32]byte(lock("phone"))))
	assert.Len(t, r.Seats, 2)
	assert.Empty(t, r.Queue)
}

func TestLeaversTakeNoRoomAndComeBackAsThemselves(t *testing.T) {
	r := newRoom(t, 2, "p1")
	first := r.sit(0, "first")
	r.report(first, game.Left)
	for i := range 300 {
		r.Tick(time.Duration(i) * time.Second)
		r.report(r.sit(0, fmt.Sprint("g", i)), game.Left)
	}
	assert.LessOrEqual(t, len(r.Seats), 8)
	r.do(0, take(first, "first", "next"))
	assert.Same(t, first, r.Seats[first.Seat])
	assert.Equal(t, game.Present, first.Status())
}

func TestAPeerOutlastsItsPlayerOnlyWhileItsGuestsNeedIt(t *testing.T) {
	r := newRoom(t, 9, "p1", "p2")
	guest := r.sit(0, "g1")
	r.sit(1, "g2")
	r.do(0, seats.Move{Verb: seats.Serve, Name: "10.0.0.1:7380"})
	r.PutOut(r.Seats[0])
	assert.Equal(t, []game.Status{game.Out, game.Present}, []game.Status{r.Seats[0].Status(), guest.Status()})
	r.PutOut(r.Seats[1])
	assert.Equal(t, []int{1}, r.Expelled())
}

// hands deals one private card to each player, and notes the moves that it is shown.
type hands struct {
	game.Base
	deck    game.Deck
	players []game.Peer
	moves   []game.Move
}

func (h *hands) Roster(players []game.Peer, _ time.Duration) { h.players = players }
func (h *hands) Want() (game.Request, bool)                  { return h.deck.Want() }
func (h *hands) Deal(faces []int, _ time.Duration)           { h.deck.Deal(faces) }
func (h *hands) Room() int                                   { return 3 - len(h.players) }
func (h *hands) Finished() int                               { return 0 }
func (h *hands) Hash() [32]byte                              { return [32]byte{byte(len(h.moves))} }

func (h *hands) Apply(m game.Move) {
	if len(m.Body) > 0 {
		h.moves = append(h.moves, m)
	}
	if string(m.Body) == "deal" {
		h.deck.Shuffle(10)
		h.deck.Draw(1, 0, 1, 2)
	}
}

func TestAWrappedGameSeesPlayersAndTheirCardsFollowThem(t *testing.T) {
	h := &hands{}
	machine, err := seats.Wrap(func([]byte) (game.Machine, error) { return h, nil })(seats.Setup{Kind: "hands"}.Encode())
	require.NoError(t, err)
	w := machine.(*seats.Wrapped)
	w.Roster([]game.Peer{{Name: "p1"}, {Name: "p2"}}, 0)
	w.Apply(game.Move{Body: seats.Move{Verb: seats.Invite, On: true}.Encode()})
	w.Apply(game.Move{Body: seats.Move{Verb: seats.Sit, Name: "g1", Lock: lock("g1")}.Encode()})
	require.Equal(t, []game.Peer{{Name: "p1"}, {Name: "p2"}, {Name: "g1"}}, h.players)

	w.Apply(game.Move{Peer: 1, Body: w.Prepare(2, []byte("forged"), 0)})
	w.Apply(game.Move{Body: w.Prepare(2, []byte("deal"), 0)})
	want, _ := w.Want()
	require.Equal(t, []game.Draw{{Position: 0, Holder: 0}, {Position: 1, Holder: 1}, {Position: 2, Holder: 0}}, want.Draws)
	w.Deal([]int{game.Hidden, game.Hidden, game.Hidden}, 0)
	all := func(position int) (int, bool) { return position, true }
	_, own := w.Peek(2, all)(2)
	_, others := w.Peek(0, all)(2)
	assert.True(t, own && !others)
	w.Apply(game.Move{Body: []byte("show"), Opened: []game.Opening{{Position: 0}, {Position: 2}}})
	shown := game.Move{Body: []byte("show"), Opened: []game.Opening{{Position: 0}}}
	assert.Equal(t, []game.Move{{Peer: 2, Body: []byte("deal")}, shown}, h.moves)

	w.Apply(game.Move{Peer: 1, Body: take(w.Seats().Seats[2], "g1", "next").Encode()})
	want, _ = w.Want()
	assert.Equal(t, game.Request{Deck: 1, Size: 10, Sealed: true, Draws: []game.Draw{{Position: 2, Holder: 1}}}, want)
	w.Deal([]int{game.Hidden}, 0)
	_, more := w.Want()
	assert.False(t, more)
}

// pair is a game for two, in which a leaver's place is free.
type pair struct{ hands }

func (p *pair) Room() int {
	return 2 - len(slices.DeleteFunc(slices.Clone(p.players), func(p game.Peer) bool { return p.Status > game.Away }))
}

func (*pair) Deadline() (time.Duration, bool) { return 0, false }

func TestAnAbsentGuestOfAWrappedGameGivesWayOnlyUntilItBegins(t *testing.T) {
	for _, begun := range []bool{false, true} {
		machine, err := seats.Wrap(func([]byte) (game.Machine, error) { return &pair{}, nil })(seats.Setup{}.Encode())
		require.NoError(t, err)
		w := machine.(*seats.Wrapped)
		w.Roster([]game.Peer{{Name: "p1"}}, 0)
		for _, m := range []seats.Move{
			{Verb: seats.Invite, On: true}, {Verb: seats.Sit, Name: "g1", Lock: lock("g1")},
			{Verb: seats.Report, By: 1, Status: game.Away}, {Verb: seats.Sit, Name: "g2", Lock: lock("g2")},
		} {
			w.Apply(game.Move{Body: m.Encode()})
		}
		if begun {
			w.Apply(game.Move{Body: []byte("start")})
		}
		_, waits := w.Deadline()
		assert.Equal(t, !begun, waits)
		w.Apply(game.Move{At: time.Minute})
		assert.Equal(t, begun, w.Seats().Named("g2").Queued)
	}
}

func TestAGuestWhomALaggingPeerTakesForNewKeepsOneSeat(t *testing.T) {
	r := newRoom(t, 4, "p1", "p2")
	guest := r.sit(0, "g1")
	again := take(guest, "g1", "next")
	r.do(1, seats.Move{Verb: seats.Sit, Name: "g1", Secret: again.Secret, Lock: again.Lock})
	assert.Len(t, r.Seats, 3)
	assert.Equal(t, r.Peers[1], guest.Peer)
}
