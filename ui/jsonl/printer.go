package jsonl

import (
	"fmt"
	"io"

	"lanset/engine"
	"lanset/ui/internal/model"
)

// format is a way to print a table: JSON lines, or a bot's log.
type format interface {
	Listening(addr string)
	Problem(message string)
	Saved(path string)
	news(engine.News)
	state(model.Table)
}

// printer prints what is new in each snapshot.
type printer struct {
	format
	errOut io.Writer

	// What has been printed.
	read                            model.Cursor
	addr, savedAs, warning, stalled string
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
	// No news is printed before the seat, nor again for a snapshot that is older.
	if !t.Ready || t.NewsCount < p.read.News {
		t.NewsCount = p.read.News
	}
	t.RefusalCount = max(t.RefusalCount, p.read.Refusals)
	if lost := t.NewsCount - p.read.News - len(t.News); lost > 0 {
		fmt.Fprintf(p.errOut, "lanset: warning: %d verdicts and notices went by too fast to print; the transcript has them\n", lost)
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
		p.Saved(t.Saved)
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
