package plain

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"lanset/consensus/table"
	"lanset/ui/internal/history"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/settings"
)

const homeHint = "Type join, host, solo, bots, learn, history, or help."

// A menu is the home screen.
type menu struct {
	*console
	nearby finder
}

func (m *menu) run() (err error) {
	greeting, line := "lanset. ", ""
	if m.nameless() {
		if line, err = m.askName(greeting); err != nil {
			return err
		}
		greeting = ""
		if _, _, isCommand := lookUp(m.commands(), line); !isCommand { // a script gives its first command instead
			m.keepName(line)
			line = ""
		}
	}
	m.sayf("%sYou are %s.", greeting, m.player())
	if !m.settings.On(settings.TutorialOffered) {
		m.say("New to Set? Type learn for a one-minute lesson.")
		// A file that cannot be saved only means being offered this again.
		_ = m.settings.Set(settings.TutorialOffered, settings.On)
	}
	if m.arrive(); line == "" {
		line, err = m.nextLine()
	}
	for ; err == nil; line, err = m.nextLine() {
		if err := m.tolerate(m.obey(line)); errors.Is(err, errQuit) {
			return err
		} else if err != nil {
			m.say("Home.")
		}
	}
	return err
}

// arrive says what can be done at home, and starts to look for tables.
func (m *menu) arrive() {
	name, unfinished := m.opts.Tables.Unfinished()
	m.say(phrase.If(unfinished, "Type resume to return to your game at "+name+"."), homeHint)
	looking, stop := context.WithCancel(m.ctx)
	m.nearby = finder{began: time.Now(), stop: stop}
	m.nearby.lists, m.nearby.err = m.opts.Tables.Browse(looking)
}

// sit plays at a table, if there is one, and comes home.
func (m *menu) sit(session table.Session, err error) error {
	if err != nil {
		return err
	}
	m.nearby.stop()
	if err := m.tolerate(m.play(session)); errors.Is(err, errQuit) {
		return err
	}
	m.say("Home.")
	m.arrive()
	return nil
}

// nextLine announces tables until a line is typed.
func (m *menu) nextLine() (string, error) {
	for {
		select {
		case found, open := <-m.nearby.lists:
			// A table that fades and returns, as on poor Wi-Fi, is told of only once.
			m.sayTables(m.nearby.take(found, open))
			continue
		case line, ok := <-m.keyboard.next():
			if ok {
				return line, nil
			}
		case <-m.ctx.Done():
		}
		return "", errQuit
	}
}

func (m *menu) obey(line string) error {
	switch c, rest, ok := lookUp(m.commands(), line); {
	case ok:
		return c.run(rest)
	case numeric(line):
		return m.join(strings.TrimSpace(line), false)
	case tidy(line) == "":
		m.say(homeHint)
	default:
		m.unknown(m.commands(), line)
	}
	return nil
}

func (m *menu) commands() []command {
	return []command{
		{"list, l, tables", "", "the tables nearby", does(m.list)},
		{"join, j", "TABLE", "join by number, name or address", func(rest string) error { return m.join(rest, false) }},
		{"watch, spectate", "TABLE", "follow a game without playing", func(rest string) error { return m.join(rest, true) }},
		{"host, open", "OPTIONS", "open a table, such as: host tactical table kitchen", m.opener(hosted, "")},
		{"bots, bot, play bots", "OPTIONS", "play bots with no network, such as: bots 2 easy chain",
			m.opener(againstBots, "")},
		{"solo", "OPTIONS", "play alone, such as: solo mini", m.opener(alone, "")},
		{"practice, practise", "OPTIONS", "alone, with hints", m.opener(alone, "practice")},
		{"sprint", "OPTIONS", "alone, against the clock", m.opener(alone, "sprint")},
		{"daily, daily puzzle", "", "today's puzzle", m.opener(alone, "daily")},
		{"options", "MODE", "the options for a table", m.sayTableOptions},
		{"resume", "", "return to an unfinished game", func(string) error { return m.sit(m.opts.Tables.Resume(m.ctx)) }},
		{"learn, tutorial", "MODE", "a one-minute lesson on Set, or on another mode", m.learn},
		{"modes", "", "the ways to play", does(m.sayModes)},
		{"rules, r", "MODE", "how to play", m.sayRulesOf},
		{"history, stats", "", "your games, best times and rating", does(m.sayHistory)},
		{"replay", "NUMBER", "hear one of your games again; alone, list them", m.replayFromHistory},
		{"coach", "", "the kinds of set that you are slow to see or miss, and your progress", does(m.sayCoach)},
		{"drill", "", "two minutes of those sets", m.drill},
		{"name", aName, "change your name", m.setName},
		{"bell", aSwitch, "ring on your turn", m.setBell},
		{"help, ?, commands", "", "this list", does(func() { m.help(m.commands()) })},
		{"quit, q, exit", "", "close lanset", func(string) error { return errQuit }},
	}
}

// opener makes the command that opens a kind of table. preset comes before the options that are typed.
func (m *menu) opener(kind tableKind, preset string) func(options string) error {
	return func(options string) error {
		setup, err := parseSetup(kind, preset+" "+options)
		if err == nil && setup.Password == askLater {
			setup.Password, err = m.askPassword("Type a password for the table.", errors.New("not opened"))
		}
		if setup.Player = m.player(); err != nil {
			return err
		}
		return m.sit(m.opts.Tables.Open(setup))
	}
}

func (c *console) setName(name string) error {
	c.keepName(name)
	c.sayf("You are %s.", c.player())
	return nil
}

func (c *console) setBell(text string) error {
	on, err := onOrOff(text, !c.settings.On(settings.Bell))
	if err != nil {
		return err
	}
	c.say(phrase.Either(on, "Bell on.", "Bell off."))
	return c.settings.Set(settings.Bell, fmt.Sprint(on))
}

func (c *console) sayHistory() {
	h := history.Load(c.ctx, c.opts.GamesDir)
	c.say(h.Sentences()...)
	if h.Games > 0 {
		c.say("Type replay to hear a game again, or coach.")
	}
	for _, skipped := range h.Skipped {
		c.say("Skipped " + skipped)
	}
}
