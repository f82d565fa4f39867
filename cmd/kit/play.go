package kit

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"log"
	"math/rand/v2"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/skip2/go-qrcode"
	"github.com/spf13/cobra"

	"lanset/cmd/internal/cli"
	"lanset/consensus/driver"
	"lanset/p2p/node"
	"lanset/ui/guests"
	"lanset/ui/jsonl"
)

// sealWithin is how long a finished game may take to be proved and saved.
const sealWithin = 10 * time.Second

// flags are those of a playing command.
type flags struct {
	cli.Flags
	setup
	tableName            string
	auto, watch, reclaim bool
}

// play sits at a table, and serves its guests and its own player until the game is over.
func (p *program) play(cmd *cobra.Command, f *flags, target string) error {
	table, err := p.open(cmd, f, target)
	if err != nil {
		return err
	}
	// A reader that goes away should make us leave the table, not vanish from it.
	signal.Ignore(syscall.SIGPIPE)
	site := guests.Site{Files: []fs.FS{guests.Stock()}}
	if p.Page != nil {
		site.Files = slices.Insert(site.Files, 0, p.Page)
	}
	var serving sync.WaitGroup
	defer serving.Wait() // for its port to close
	serving.Go(func() {
		guests.Game[View, driver.Move, string]{
			Site: site, About: func(snapshot) string { return p.Kind },
			Viewer: func() guests.Viewer[View, driver.Move, string] { return &viewer{} },
		}.Serve(table, f.Laptop())
	})

	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	own := player{flags: f, table: table, out: cmd.OutOrStdout(), movedAt: -1}
	own.words, own.aside = !f.JSON, log.New(cmd.ErrOrStderr(), p.Kind+": ", 0)
	if f.JSON || !f.auto {
		own.lines = jsonl.ReadLines(ctx, cmd.InOrStdin())
	}
	if !f.Plain && cli.IsTerminal(own.out) {
		own.drawCode = f.code
	}
	return errors.Join(own.run(ctx), cli.End(ctx, table))
}

// player is whoever plays a peer's own seat: a person, a script or the robot.
type player struct {
	*flags
	viewer
	table   *node.Table[View]
	out     io.Writer
	lines   <-chan jsonl.Line
	movedAt int // the step at which the robot last moved
}

func (p *player) run(ctx context.Context) error {
	var sealedBy <-chan time.Time
	for {
		s := p.table.Snapshot()
		if s.Outcome != nil && !p.Stay { // every peer ends on the same state
			s = *s.Outcome
		}
		p.Print(p.out, s)
		if err := cmp.Or(s.Link.Halted, s.Err, p.err); err != nil || s.Ended || s.Saved != "" && !p.Stay {
			return err
		}
		if s.View.over && !p.Stay && sealedBy == nil {
			sealedBy = time.After(sealWithin)
		}
		p.table.Shown(s.Race)
		p.moveUnasked(s)

		// A line waits for the last one's outcome, so that a script can be piped in whole.
		lines := p.lines
		if !s.Ready || len(s.Link.Waiting) == 0 && (len(s.Pending) > 0 || s.View.dealing) {
			lines = nil
		}
		select {
		case line, ok := <-lines:
			if !ok && p.auto {
				p.lines = nil
			} else if !ok || p.obey(line) {
				return nil
			}
		case <-p.table.Changed():
		case <-sealedBy:
			return nil
		case <-ctx.Done():
			return nil
		}
	}
}

func (p *player) moveUnasked(s snapshot) {
	if !s.MayPlay() || s.Link.Frozen || s.Link.Step == p.movedAt {
		return
	}
	if p.Players > 0 && slices.Contains(s.View.names(), "start") {
		s.View.Auto = "start"
	} else if !p.auto || len(s.Players) < 2 {
		return
	}
	if move, ok := s.View.robot(rand.New(rand.NewPCG(rand.Uint64(), 0))); ok {
		p.movedAt = s.Link.Step
		p.table.Play(move.body(), move.Open...)
	}
}

func (p *player) obey(line jsonl.Line) (leave bool) {
	intent, leave, err := p.Parse([]byte(line.Text), p.table.Snapshot())
	if err = cmp.Or(line.Err, err); err != nil {
		p.problem(p.out, err.Error())
	} else if !leave {
		p.table.Do(intent)
	}
	return leave
}

// code draws a QR code in black and white, whatever the terminal's own colours.
func (f *flags) code(url string) string {
	const inked, plain = "\x1b[97;40m", "\x1b[0m"
	code, err := qrcode.New(url, qrcode.Low)
	if err != nil {
		return ""
	}
	rows := code.ToSmallString(false)
	if f.ASCII {
		rows = strings.ReplaceAll(code.ToString(false), "██", "\x1b[107m  "+inked)
	}
	return "\n" + inked + strings.ReplaceAll(strings.TrimSuffix(rows, "\n"), "\n", plain+"\n"+inked) + plain
}
