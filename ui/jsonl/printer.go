package jsonl

import (
	"cmp"
	"fmt"
	"io"
	"reflect"
	"strings"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
)

// NewFeed returns a Feed that makes one write to out for each line, for a caller that runs the session itself.
func NewFeed(out io.Writer) *Feed {
	return &Feed{Writer: Writer{Out: out}, errOut: io.Discard, topics: map[string]string{}}
}

// Feed prints a table's lines.
type Feed struct {
	Writer
	errOut io.Writer

	// What has been printed.
	read   model.Cursor
	topics map[string]string // the latest on each
	last   stateLine
}

// Print prints what is new in a snapshot.
func (p *Feed) Print(snapshot table.Snapshot) {
	t := model.Of(snapshot)
	if p.changed("warning", t.Warning) {
		p.warn(t.Warning)
	}
	if stalled := phrase.If(t.Link.Stalled != nil, fmt.Sprint(t.Link.Stalled)); p.changed("stalled", stalled) {
		fmt.Fprintf(p.errOut, "lanset: %s\n", stalled)
		p.Problem(stalled)
	}
	if p.changed("addr", t.Addr) {
		p.Listening(t.Addr)
	}
	if p.changed("url", t.WebURL) {
		p.Web(t.WebURL)
	}
	if p.changed("web", t.WebProblem) {
		p.warn(t.WebProblem)
	}
	if link := cmp.Or(t.LinkNews(), phrase.If(p.topics["link"] != "", model.LinkIsBack)); p.changed("link", link) {
		write(p.Writer, shortLine{Type: "link", Text: link}, link)
	}
	// No news is printed before the seat, nor again for a snapshot that is older.
	if !t.Ready || t.NewsCount < p.read.News {
		t.NewsCount = p.read.News
	}
	t.RefusalCount = max(t.RefusalCount, p.read.Refusals)
	if lost := t.NewsCount - p.read.News - len(t.News); lost > 0 {
		p.warn(fmt.Sprint(lost, " verdicts and notices went by too fast to print; the transcript has them"))
	}
	news, refusals := p.read.Read(t)
	for _, reason := range refusals {
		p.Problem(reason)
	}
	for _, n := range news {
		p.news(n)
	}
	if t.Ready {
		p.state(t)
	}
	// A transcript is also saved on leaving, when there may have been no seat yet.
	if p.changed("saved", t.Saved) {
		write(p.Writer, shortLine{Type: "saved", Path: t.Saved, Hash: t.Results().Hash}, "Saved "+t.Saved)
	}
	if err := t.Failure(); err != nil {
		p.Problem(err.Error())
	}
}

// changed notes the latest on a topic, and reports whether it is new and worth printing.
func (p *Feed) changed(topic, value string) bool {
	isNew := value != p.topics[topic] && value != ""
	p.topics[topic] = value
	return isNew
}

func (p *Feed) warn(text string) { fmt.Fprintf(p.errOut, "lanset: warning: %s\n", text) }

func (p *Feed) news(n engine.News) {
	if !model.IsVerdict(n) {
		says := phrase.If(n.Kind == engine.Chat, n.Name+" says: ")
		write(p.Writer, shortLine{Type: string(n.Kind), Player: n.Name, Text: n.Text, Event: n.Event}, says+n.Text)
		return
	}
	write(p.Writer, verdictLine{
		Type: "verdict", Player: n.Name, Cards: cardNames(n.Cards), Result: n.Kind, Why: n.Why,
		ReactionMS: ms(n.Reaction), MarginMS: ms(n.Margin), Points: n.Points,
	}, n.Text)
}

func (p *Feed) state(t model.Table) {
	if !p.log {
		if line := newStateLine(t); !reflect.DeepEqual(line, p.last) {
			p.last = line
			write(p.Writer, line, "")
		}
		return
	}
	var headline string
	switch t.View.You = engine.NoSeat; { // a log calls everyone by name
	case t.Stuck():
		headline = "Paused, waiting for " + strings.Join(t.WaitingFor(), ", ") + "."
	case t.View.Phase == engine.Lobby && t.Addr != "":
		headline = "In the lobby of " + t.Table + ": " + t.View.Rules.Summary() + "."
	case t.Over():
		headline = "Final scores: " + t.ScoreLine() + "."
	}
	if p.changed("headline", headline) {
		fmt.Fprintln(p.Out, headline)
	}
}
