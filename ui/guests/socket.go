package guests

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/engine/seats"
	"lanset/ui/internal/phrase"
)

const (
	// A page is pinged every pingEvery and answers, so pageSilence means that it is gone.
	// Its first answer may take longer, on a link that is slow.
	pingEvery                 = 500 * time.Millisecond
	pageSilence, firstSilence = 4 * time.Second, 10 * time.Second
)

// lastPage numbers the pages. A table may outlive its server.
var lastPage atomic.Int64

// order is what a socket's lines have beyond a game's JSON lines.
type order struct {
	Do, Name, Password, Secret, Commit string
	Reclaim                            *bool
	// The rest is from pages only.
	Page  bool
	Awake *bool
	At    string // the sheet that is open
	Race  int
	Ms    float64
}

func (o order) stamp() consensus.Time {
	const month = 30 * 24 * time.Hour
	ms := min(max(o.Ms, 0), millis(month))
	return consensus.Time{Race: max(o.Race, 0), Tick: time.Duration(ms * float64(time.Millisecond))}
}

func (o order) hidden() bool { return o.Awake != nil && !*o.Awake }

// begin reads a "sit" or a "watch".
func (o order) begin() (begin driver.GuestIntent, err error) {
	begin = driver.GuestIntent{Page: int(lastPage.Add(1)), Step: driver.Watch, Timed: o.Page}
	if o.Do == "watch" {
		return begin, nil
	}
	secret, err1 := hex.DecodeString(o.Secret)
	commit, err2 := hex.DecodeString(o.Commit)
	if cmp.Or(err1, err2) != nil || len(secret) != sha256.Size || len(commit) != sha256.Size {
		return begin, errors.New(`"secret" and "commit" must each be 64 hex digits`)
	}
	begin.Step, begin.Secret, begin.Commit = driver.Sit, [32]byte(secret), [32]byte(commit)
	if o.Reclaim == nil && o.Page {
		begin.As = seats.Unsure
	} else if o.Reclaim != nil && *o.Reclaim {
		begin.As = seats.Reclaiming
	}
	if o.Name != "" {
		begin.Name, err = seats.Name(o.Name)
	}
	return begin, err
}

// note is any of a socket's short lines.
type note struct {
	Type    string `json:"type"`
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
	Name    string `json:"name,omitempty"`
	Locked  bool   `json:"locked,omitempty"`
}

// socket is one browser's connection. One goroutine reads it, one pings it, and
// one shows it the table while it is visiting.
type socket struct {
	*server
	*wire
	caller *caller
	moves  *rate.Limiter
	visit  *visit
	script atomic.Bool // it has asked for the JSON lines, and is not pinged
	screen sync.Once
	group  sync.WaitGroup
}

func (s *socket) run() {
	ctx, cancel := context.WithCancel(context.Background())
	defer s.group.Wait()
	defer cancel()
	defer s.conn.CloseNow() //nolint:errcheck // it frees a goroutine that is writing
	defer s.endVisit(driver.Gone)

	s.send(struct {
		Type string `json:"type"`
		Door
		Downloads bool `json:"downloads"`
	}{"hello", s.Door(), s.Downloads != nil})
	s.group.Go(func() { s.ping(ctx) })

	silence := time.AfterFunc(firstSilence, cancel)
	defer silence.Stop()
	lines := rate.NewLimiter(lineRate, lineBurst)
	s.moves = rate.NewLimiter(moveRate, moveBurst)
	for lines.Wait(ctx) == nil {
		line, err := s.read(ctx)
		if silence.Stop(); err != nil {
			return
		}
		if err := s.obey(ctx, line); err != nil {
			s.complain(err)
		}
		if !s.script.Load() {
			silence.Reset(pageSilence)
		}
	}
}

// ping also hangs up when the server stops.
func (s *socket) ping(ctx context.Context) {
	for ticks := time.Tick(pingEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-s.ctx.Done():
			if err := context.Cause(s.ctx); !errors.Is(err, context.Canceled) {
				s.refuse("closed", err.Error())
			}
			_ = s.conn.CloseNow()
			return
		case <-ticks:
			if !s.script.Load() {
				s.send(note{Type: "ping"})
			}
		}
	}
}

func (s *socket) complain(err error) {
	s.send(note{Type: "error", Message: phrase.Capital(err.Error())})
}

func (s *socket) refuse(reason, why string) {
	s.send(note{Type: "refused", Reason: reason, Message: phrase.Capital(why) + "."})
}

func (s *socket) obey(ctx context.Context, line []byte) error {
	var o order
	if err := json.Unmarshal(line, &o); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return fmt.Errorf("%q cannot be a JSON %s", strings.ToLower(wrong.Field), wrong.Value)
		}
		return errors.New(`the line is not one JSON object, such as {"do":"watch"}`)
	}
	v := s.visit
	switch {
	case o.Do == "awake" || o.Do == "passed" || o.Do == "look":
		if v != nil { // a page at the door answers pings too
			v.heed(o)
		}
		return nil
	case !s.moves.Allow():
		return errors.New("too many moves at once; wait a moment")
	case o.Do == "sit" || o.Do == "watch":
		return s.enter(ctx, o)
	case v == nil:
		return errors.New(`begin with "sit" or "watch"`)
	}
	v.moved.Store(new(time.Now()))
	leave, err := v.place.play(driver.GuestIntent{Page: v.begin.Page, At: o.stamp()}, string(line))
	if leave {
		s.endVisit(driver.Leave)
	}
	return err
}

func (s *socket) enter(ctx context.Context, o order) error {
	begin, err := o.begin()
	if err != nil {
		return err
	}
	if err := s.limits.check(s.caller, o.Password, sha256.Sum256(begin.Secret[:]), s.Admits); err != nil {
		s.refuse("password", err.Error())
		return nil
	}
	s.endVisit(driver.Gone)
	s.script.Store(!o.Page)
	if begin.Step == driver.Watch && s.Screen != nil {
		s.screen.Do(func() { s.group.Go(func() { s.Screen(ctx, s.send) }) })
	} else {
		s.visit = beginVisit(ctx, s, begin, o.hidden())
	}
	return nil
}

func (s *socket) endVisit(how driver.GuestStep) {
	if s.visit != nil {
		s.visit.end(how)
		s.visit = nil
	}
}
