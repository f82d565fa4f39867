package sim

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// arguments reads a command's words, and keeps the first mistake in them.
type arguments struct {
	w     *world
	words []string
	usage string
	err   error
}

// need notes a mistake unless ok. It reports whether there has been none so far.
func (a *arguments) need(ok bool, format string, args ...any) bool {
	if !ok && a.err == nil {
		a.err = fmt.Errorf(format, args...)
	}
	return a.err == nil
}

func (a *arguments) word() string {
	if !a.need(len(a.words) > 0, "too little is given; write it as in %q", a.usage) {
		return ""
	}
	word := a.words[0]
	a.words = a.words[1:]
	return word
}

func (a *arguments) either(one, other string) string {
	word := a.word()
	a.need(word == one || word == other, "%.40q is neither %s nor %s", word, one, other)
	return word
}

// text reads all the rest.
func (a *arguments) text() string {
	text := strings.Join(append([]string{a.word()}, a.words...), " ")
	a.words = nil
	return text
}

func (a *arguments) number(low, high int) int {
	word := a.word()
	n, err := strconv.Atoi(strings.TrimSuffix(word, "%"))
	a.need(err == nil && n >= low && n <= high, "%.40q is not a number from %d to %d", word, low, high)
	return n
}

func (a *arguments) duration() time.Duration {
	word := a.word()
	d, err := time.ParseDuration(word)
	a.need(err == nil && d >= 0 && d <= maxScenarioTime,
		"%.40q is not a time such as 50ms or 2s, of at most %v", word, maxScenarioTime)
	return d
}

func (a *arguments) node() *node {
	word := a.word()
	i := slices.IndexFunc(a.w.nodes, func(n *node) bool { return n.name == word })
	a.need(i >= 0, "there is no peer %.40q; there are p1 to p%d", word, len(a.w.nodes))
	return a.w.nodes[max(i, 0)]
}

func (a *arguments) link() link {
	l := link{a.node(), a.node()}
	a.need(l.from != l.to, "a link joins two different peers, as in %q", a.usage)
	return l
}

// nodes reads all the rest.
func (a *arguments) nodes() []*node {
	nodes := []*node{a.node()}
	for len(a.words) > 0 && a.err == nil {
		nodes = append(nodes, a.node())
	}
	return nodes
}

func (a *arguments) eachRunning(do func(*node)) {
	for _, n := range a.nodes() {
		if a.need(n.running(), "%s is down; resume it first", n.name) {
			do(n)
		}
	}
}
