package kit

import (
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/skip2/go-qrcode"
	"github.com/spf13/cobra"

	"lanset/cmd/internal/cli"
	"lanset/consensus/driver"
	"lanset/p2p/node"
	"lanset/ui/guests"
	"lanset/ui/jsonl"
)

// flags are those of a playing command.
type flags struct {
	cli.Flags
	setup
	joining   cli.Joining
	tableName string
	auto      bool
}

// play sits at a table, and serves its guests and its own player until the game is over.
func (p *program) play(cmd *cobra.Command, f *flags, target string) error {
	table, err := p.open(cmd, f, target)
	if err != nil {
		return err
	}
	site := guests.Site{Files: []fs.FS{guests.Stock()}}
	if p.Page != nil {
		site.Files = slices.Insert(site.Files, 0, p.Page)
	}
	var serving sync.WaitGroup
	defer serving.Wait() // for its port to close
	serving.Go(func() {
		guests.Game[View, driver.Move, string]{
			Site: site, About: func(snapshot) string { return p.Kind },
			Viewer: guests.Viewer[View, driver.Move, string]{Game: jsonLines, Draw: draw},
		}.Serve(table, f.Laptop())
	})

	own := jsonLines
	own.Unasked = f.robot(table)
	if !f.JSON {
		own.Tell, own.Parse = f.narrator(cmd.OutOrStdout()), parseWords
	}
	return own.Run(cmd.Context(), cli.Hold(cmd.Context(), table), f.Lines(cmd, jsonl.Terminal, f.auto))
}

// robot starts a game that has its --players, and plays it with --auto.
func (f *flags) robot(table *node.Table[View]) func(snapshot) {
	movedAt := -1 // a step
	return func(s snapshot) {
		if !s.MayPlay() || s.Link.Frozen || s.Link.Step == movedAt {
			return
		}
		if f.Players > 0 && slices.Contains(s.View.names(), "start") {
			s.View.Auto = "start"
		} else if !f.auto || len(s.Players) < 2 {
			return
		}
		if move, ok := s.View.robot(rand.New(rand.NewPCG(rand.Uint64(), 0))); ok {
			movedAt = s.Link.Step
			table.Play(move.body(), move.Open...)
		}
	}
}

// narrator tells a person of the table, in words.
func (f *flags) narrator(out io.Writer) func(*jsonl.Feed, snapshot, []string) {
	return func(feed *jsonl.Feed, s snapshot, news []string) {
		if feed.Changed("code", s.WebURL) && !f.Plain && cli.IsTerminal(out) {
			f.sayCode(feed, s.WebURL)
		}
		if len(news) > 0 && !s.View.over { // a terminal ends on the result
			feed.Say(strings.Join(news, "\n"))
		}
		line := stateOf(s)
		lasts := line.Notice != "" || len(s.Pending) == 0 && !s.View.dealing
		if words := line.words(); s.Ready && lasts && feed.Changed("state", words) {
			if left := s.View.Until - s.Clock; left > 0 && len(line.Moves) > 0 {
				words += fmt.Sprintf(" (%.0f s)", left.Seconds())
			}
			feed.Say("\n" + words)
		}
	}
}

// sayCode draws a QR code in black and white, whatever the terminal's own colours.
func (f *flags) sayCode(feed *jsonl.Feed, url string) {
	const inked, plain = "\x1b[97;40m", "\x1b[0m"
	code, err := qrcode.New(url, qrcode.Low)
	if err != nil {
		return
	}
	rows := code.ToSmallString(false)
	if f.ASCII {
		rows = strings.ReplaceAll(code.ToString(false), "██", "\x1b[107m  "+inked)
	}
	for row := range strings.SplitSeq(strings.TrimSuffix(rows, "\n"), "\n") {
		feed.Say(inked + row + plain)
	}
}
