package jsonl

import (
	"cmp"
	"fmt"
	"io"
	"log"

	"lanset/consensus/driver"
	"lanset/ui/internal/phrase"
)

// NewFeed returns a Feed that makes one write to out for each line, for a caller that runs the session itself.
func NewFeed(out io.Writer) *Feed {
	return &Feed{Writer: Writer{Out: out}, aside: log.New(io.Discard, "", 0), topics: map[string]string{}}
}

// Feed is one reader's lines of a table.
type Feed struct {
	Writer
	aside *log.Logger

	// What has been printed.
	news, refusals int
	topics         map[string]string // the latest on each
}

// Changed notes the latest on a topic, and reports whether it is new and worth printing.
func (f *Feed) Changed(topic, value string) bool {
	isNew := value != f.topics[topic] && value != ""
	f.topics[topic] = value
	return isNew
}

// Print prints what is new in a snapshot.
func (g Game[V, A, N]) Print(f *Feed, s driver.Snapshot[V, A, N]) {
	if f.Changed("warning", s.Warning) {
		f.aside.Println("warning:", s.Warning)
	}
	if err := s.Link.Stalled; f.Changed("stalled", phrase.If(err != nil, fmt.Sprint(err))) && f.style != Terminal {
		f.aside.Println(err)
		f.Problem(err.Error())
	}
	if f.Changed("addr", s.Addr) {
		f.Listening(s.Addr)
	}
	if f.Changed("url", s.WebURL) {
		f.Web(s.WebURL)
	}
	if f.Changed("web", s.WebProblem) {
		f.aside.Println("warning:", s.WebProblem)
	}
	// No news is printed before the seat, nor again for a snapshot that is older.
	var news []N
	if s.Ready {
		f.news = max(f.news, s.Backlog)
		if lost := s.NewsCount - f.news - len(s.News); lost > 0 {
			f.aside.Println("warning:", lost, "verdicts and notices went by too fast to print; the transcript has them")
		}
		news = driver.Unread(s.News, max(s.NewsCount, f.news), &f.news)
	}
	for _, reason := range driver.Unread(s.Refusals, max(s.RefusalCount, f.refusals), &f.refusals) {
		f.Problem(reason)
	}
	g.Tell(f, s, news)
	// A transcript is also saved on leaving, when there may have been no seat yet.
	if saved := f.Changed("saved", s.Saved); saved && f.style == Terminal {
		f.aside.Println("saved", s.Saved)
	} else if saved {
		hash := phrase.If(s.Proved != [32]byte{}, fmt.Sprintf("%x", s.Proved[:4]))
		write(f.Writer, shortLine{Type: "saved", Path: s.Saved, Hash: hash}, "Saved "+s.Saved)
	}
	if err := cmp.Or(s.Link.Halted, s.Err); err != nil && f.style != Terminal {
		f.Problem(err.Error())
	}
}
