package jsonl

import (
	"cmp"
	"fmt"
	"io"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/model"
)

// format is a way to print a table: JSON lines, or a bot's log.
type format interface {
	Listening(addr string)
	Problem(message string)
	Web(url string)
	link(text string)
	saved(model.Table)
	news(engine.News)
	state(model.Table)
}

// Feed prints a table's JSON lines for a caller that runs the session itself.
type Feed struct{ printer printer }

// NewFeed returns a Feed that makes one write to out for each line.
func NewFeed(out io.Writer) *Feed {
	return &Feed{printer{format: &jsonFormat{Writer: Writer{out}}, errOut: io.Discard}}
}

// Print prints what is new in a snapshot.
func (f *Feed) Print(snapshot table.Snapshot) { f.printer.print(model.Of(snapshot)) }

// printer prints what is new in each snapshot.
type printer struct {
	format
	errOut io.Writer

	// What has been printed.
	read                            model.Cursor
	addr, savedAs, warning, stalled string
	url, noWeb, badLink             string
}

func (p *printer) print(t model.Table) {
	if changed(&p.warning, t.Warning) {
		fmt.Fprintf(p.errOut, "lanset: warning: %s\n", t.Warning)
	}
	if t.Link.Stalled == nil {
		p.stalled = ""
	} else if changed(&p.stalled, t.Link.Stalled.Error()) {
		fmt.Fprintf(p.errOut, "lanset: %s\n", p.stalled)
		p.Problem(p.stalled)
	}
	if changed(&p.addr, t.Addr) {
		p.Listening(t.Addr)
	}
	if changed(&p.url, t.WebURL) {
		p.Web(t.WebURL)
	}
	if changed(&p.noWeb, t.WebProblem) {
		fmt.Fprintf(p.errOut, "lanset: warning: %s\n", t.WebProblem)
	}
	if news := t.LinkNews(); news != p.badLink {
		p.badLink = news
		p.link(cmp.Or(news, model.LinkIsBack))
	}
	// No news is printed before the seat, nor again for a snapshot that is older.
	if !t.Ready || t.NewsCount < p.read.News {
		t.NewsCount = p.read.News
	}
	t.RefusalCount = max(t.RefusalCount, p.read.Refusals)
	if lost := t.NewsCount - p.read.News - len(t.News); lost > 0 {
		fmt.Fprintf(p.errOut,
			"lanset: warning: %d verdicts and notices went by too fast to print; the transcript has them\n", lost)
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
	if changed(&p.savedAs, t.Saved) {
		p.saved(t)
	}
	if err := t.Failure(); err != nil {
		p.Problem(err.Error())
	}
}

// changed notes a value, and reports whether it is new and worth printing.
func changed(last *string, value string) bool {
	isNew := value != *last && value != ""
	*last = value
	return isNew
}
