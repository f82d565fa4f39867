package web

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"golang.org/x/time/rate"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
	"lanset/ui/jsonl"
)

const (
	// A page is pinged every pingEvery and answers, so pageSilence means that it is gone.
	pingEvery   = 500 * time.Millisecond
	pageSilence = 4 * time.Second
	// writeLimit ends a socket that does not read. Only its own goroutines wait for it.
	writeLimit = 5 * time.Second
)

// order is what a socket's lines have beyond the JSON lines.
type order struct {
	Do       string  `json:"do"`
	Name     string  `json:"name"`
	Password string  `json:"password"`
	Secret   string  `json:"secret"`
	Commit   string  `json:"commit"`
	Page     bool    `json:"page"`
	Awake    *bool   `json:"awake"`
	Race     int     `json:"race"`
	Ms       float64 `json:"ms"`
	Hasty    bool    `json:"hasty"` // a card was touched just as it changed
}

func (o order) stamp() consensus.Time {
	const month = 30 * 24 * time.Hour
	ms := min(max(o.Ms, 0), float64(month.Milliseconds()))
	return consensus.Time{Race: max(o.Race, 0), Tick: time.Duration(ms * float64(time.Millisecond))}
}

// hello is a socket's first line.
type hello struct {
	Type      string `json:"type"`
	Table     string `json:"table"`
	About     string `json:"about"`
	URL       string `json:"url"`
	Locked    bool   `json:"locked"`
	Class     bool   `json:"class"`
	Downloads bool   `json:"downloads"`
	CutOff    bool   `json:"cut_off"`
}

// note is any of a socket's short lines.
type note struct {
	Type    string `json:"type"`
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
}

// socket is one browser's connection. One goroutine reads it, one pings it, and
// one shows it the table while it is visiting.
type socket struct {
	*server
	conn   *websocket.Conn
	caller *caller
	moves  *rate.Limiter
	visit  *visit
	script atomic.Bool // it has asked for the JSON lines, and is not pinged
	group  sync.WaitGroup
}

func (s *socket) run() {
	ctx, cancel := context.WithCancel(context.Background())
	defer s.group.Wait()
	defer cancel()
	defer s.conn.CloseNow() //nolint:errcheck // it frees a goroutine that is writing
	defer s.endVisit(table.Gone)

	greeting := s.host.describe()
	greeting.Type, greeting.Downloads = "hello", s.downloads
	s.send(greeting)
	s.group.Go(func() { s.ping(ctx) })

	lines := rate.NewLimiter(lineRate, lineBurst)
	s.moves = rate.NewLimiter(moveRate, moveBurst)
	for lines.Wait(ctx) == nil {
		line, err := s.read(ctx)
		if err != nil {
			return
		}
		if err := s.obey(ctx, line); err != nil {
			s.send(note{Type: "error", Message: phrase.Capital(err.Error())})
		}
	}
}

func (s *socket) read(ctx context.Context) ([]byte, error) {
	if !s.script.Load() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, pageSilence)
		defer cancel()
	}
	_, line, err := s.conn.Read(ctx)
	return line, err
}

// ping also hangs up when the server stops.
func (s *socket) ping(ctx context.Context) {
	ticker := time.NewTicker(pingEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.ctx.Done():
			if err := context.Cause(s.ctx); !errors.Is(err, context.Canceled) {
				s.refuse("closed", err)
			}
			_ = s.conn.CloseNow()
			return
		case <-ticker.C:
			if !s.script.Load() {
				s.send(note{Type: "ping"})
			}
		}
	}
}

// send writes a line. A failure closes the connection, which ends the reading too.
func (s *socket) send(line any) {
	ctx, cancel := context.WithTimeout(context.Background(), writeLimit)
	defer cancel()
	_ = wsjson.Write(ctx, s.conn, line)
}

// Write sends one of the JSON lines.
func (s *socket) Write(line []byte) (int, error) {
	s.send(json.RawMessage(line))
	return len(line), nil
}

func (s *socket) refuse(reason string, err error) {
	s.send(note{Type: "refused", Reason: reason, Message: phrase.Capital(err.Error()) + "."})
}

func (s *socket) obey(ctx context.Context, line []byte) error {
	var o order
	if err := json.Unmarshal(line, &o); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return fmt.Errorf("%q cannot be a JSON %s", wrong.Field, wrong.Value)
		}
		return errors.New(`the line is not one JSON object, such as {"do":"watch"}`)
	}
	switch {
	case o.Do == "awake":
		s.visit.setHidden(o.Awake != nil && !*o.Awake)
		return nil
	case o.Do == "passed" && s.visit != nil:
		s.visit.do(table.GuestIntent{Step: table.Passed, At: o.stamp()}, nil)
		return nil
	case !s.moves.Allow():
		return errors.New("too many moves at once; wait a moment")
	case o.Do == "sit" || o.Do == "watch":
		return s.enter(ctx, o)
	case s.visit == nil:
		return errors.New(`begin with "sit" or "watch"`)
	}
	return s.move(o, line)
}

func (s *socket) enter(ctx context.Context, o order) error {
	begin := table.GuestIntent{Step: table.Watch, Timed: o.Page}
	if o.Do == "sit" {
		secret, err1 := hex.DecodeString(o.Secret)
		commit, err2 := hex.DecodeString(o.Commit)
		if err1 != nil || err2 != nil || len(secret) != len(begin.Secret) || len(commit) != len(begin.Commit) {
			return errors.New(`"secret" and "commit" must each be 64 hex digits`)
		}
		begin.Step, begin.Secret, begin.Commit = table.Sit, [32]byte(secret), [32]byte(commit)
		if begin.Name = engine.Clean(o.Name, engine.MaxName); begin.Name == "" && o.Name != "" {
			return errors.New("a name needs a letter that can be shown")
		}
	}
	if s.caller.guesses.Tokens() < 1 {
		s.refuse("password", errors.New("too many wrong passwords: wait a few seconds"))
		return nil
	}
	if !s.host.admits(o.Password) {
		if o.Password != "" {
			s.caller.guesses.Reserve()
		}
		s.refuse("password", errors.New("that is not the table's password"))
		return nil
	}
	if begin.Name != "" && !s.caller.seats.Allow() {
		return errors.New("this device has taken too many seats; wait a minute")
	}
	s.endVisit(table.Gone)
	source, err := s.host.enter(ctx, &begin)
	if errors.Is(err, errNoSeat) {
		s.refuse("unknown", err)
		return nil
	} else if err != nil {
		return err
	}
	begin.Page = int(lastPage.Add(1))
	s.script.Store(!o.Page)
	s.visit = beginVisit(ctx, s, source, begin)
	s.visit.setHidden(o.Awake != nil && !*o.Awake)
	return nil
}

func (s *socket) endVisit(how table.GuestStep) {
	if s.visit != nil {
		s.visit.end(how)
		s.visit = nil
	}
}

func (s *socket) move(o order, line []byte) error {
	snapshot, _, _ := s.visit.snapshot()
	intent, leave, err := jsonl.Parse(string(line), snapshot)
	switch action := intent.Action; {
	case err != nil:
		return err
	case leave:
		source := s.visit.source
		s.endVisit(table.Leave)
		if source.leave != nil {
			return source.leave()
		}
	case action == nil:
		return errors.New("that can be done only at one of the table's laptops")
	case o.Hasty && action.Verb == engine.DoClaim && !model.Of(snapshot).Valid(action.Cards):
		return errors.New("a card changed just as you picked it. No penalty: pick again")
	default:
		s.visit.do(table.GuestIntent{At: o.stamp()}, action)
	}
	return nil
}
