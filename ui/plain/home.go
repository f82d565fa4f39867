package plain

import (
	"cmp"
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
	// chosen is the table that the latest command sat down at.
	chosen table.Session
	// first is a command that was typed in answer to the question of the name.
	first string
}

func (c *console) home(ctx context.Context) error {
	m := &menu{console: c}
	if c.nameless() {
		line, err := c.ask(ctx, "lanset. "+c.nameQuestion())
		if err != nil {
			return err
		}
		if _, _, isCommand := lookUp(m.commands(ctx), line); isCommand {
			m.first = line // as a script does
		} else {
			c.keepName(line)
		}
		c.sayf("You are %s.", c.player())
	} else {
		c.sayf("lanset. You are %s.", c.player())
	}
	if !c.settings.On(settings.TutorialOffered) {
		c.say("New to Set? Type learn for a one-minute lesson.")
		// A file that cannot be saved only means being offered this again.
		_ = c.settings.Set(settings.TutorialOffered, settings.On)
	}
	for {
		if err := m.choose(ctx); err != nil {
			return err
		}
		if err := c.tolerate(c.play(ctx, m.chosen)); errors.Is(err, errQuit) {
			return err
		}
		c.say("Home.")
	}
}

// choose obeys commands until one sits down at a table.
func (m *menu) choose(ctx context.Context) error {
	if name, ok := m.opts.Tables.Unfinished(); ok {
		m.sayf("Type resume to return to your game at %s.", name)
	}
	m.say(homeHint)
	looking, stop := context.WithCancel(ctx)
	defer stop()
	m.nearby = finder{began: time.Now()}
	m.nearby.lists, m.nearby.err = m.opts.Tables.Browse(looking)
	commands := m.commands(ctx)
	for m.chosen = nil; m.chosen == nil; {
		line, err := m.nextLine(ctx)
		if err == nil {
			err = m.obey(ctx, commands, line)
		}
		if err = m.tolerate(err); errors.Is(err, errQuit) {
			return err
		} else if err != nil {
			m.say("Home.")
		}
	}
	return nil
}

// nextLine announces tables until a line is typed.
func (m *menu) nextLine(ctx context.Context) (line string, err error) {
	if line, m.first = m.first, ""; line != "" {
		return line, nil
	}
	for {
		select {
		case <-ctx.Done():
			return "", errQuit
		case found, open := <-m.nearby.lists:
			// A table that fades and returns, as on poor Wi-Fi, is told of only once.
			for _, table := range m.nearby.take(found, open) {
				m.say(m.nearby.describe(table))
			}
		case line, ok := <-m.keyboard.next():
			if !ok {
				return "", errQuit
			}
			return line, nil
		}
	}
}

func (m *menu) obey(ctx context.Context, commands []command, line string) error {
	typed := words(line)
	c, rest, ok := lookUp(commands, line)
	switch {
	case ok:
		return c.run(rest)
	case len(typed) == 0:
		m.say(homeHint)
	case typed[0][0] >= '0' && typed[0][0] <= '9':
		return m.join(ctx, strings.TrimSpace(line), false)
	default:
		m.unknown(commands, line)
	}
	return nil
}

func (m *menu) commands(ctx context.Context) []command {
	open := func(kind tableKind, preset string) func(string) error {
		return func(rest string) error {
			setup, err := parseSetup(kind, preset+" "+rest)
			if err != nil {
				return err
			}
			if setup.Password == askLater {
				setup.Password, err = m.askPassword(ctx, "Type a password for the table.")
				if setup.Password == "" {
					return cmp.Or(err, errors.New("not opened"))
				}
			}
			setup.Player = m.player()
			return m.sit(m.opts.Tables.Open(setup))
		}
	}
	return []command{
		{"list, l, tables", "", "the tables nearby", true, does(m.list)},
		{"join, j", "TABLE", "join by number, name or address", true,
			func(rest string) error { return m.join(ctx, rest, false) }},
		{"watch, spectate", "TABLE", "follow a game without playing", true,
			func(rest string) error { return m.join(ctx, rest, true) }},
		{"host, open", "OPTIONS", "open a table, such as: host tactical table kitchen", true, open(hosted, "")},
		{"bots, bot, play bots", "OPTIONS", "play bots with no network, such as: bots 2 easy chain", true,
			open(againstBots, "")},
		{"solo", "OPTIONS", "play alone, such as: solo mini", true, open(alone, "")},
		{"practice, practise", "OPTIONS", "alone, with hints", true, open(alone, "practice")},
		{"sprint", "OPTIONS", "alone, against the clock", true, open(alone, "sprint")},
		{"daily, daily puzzle", "", "today's puzzle", true, open(alone, "daily")},
		{"options", "MODE", "the options for a table", true, m.sayTableOptions},
		{"resume", "", "return to an unfinished game", true,
			func(string) error { return m.sit(m.opts.Tables.Resume(ctx)) }},
		{"learn, tutorial", "MODE", "a one-minute lesson on Set, or on another mode", true, func(rest string) error { return m.learn(ctx, rest) }},
		{"modes", "", "the ways to play", true, does(m.sayModes)},
		{"rules, r", "MODE", "how to play", true, m.sayRulesOf},
		{"history, stats", "", "your games, best times and rating", true, does(func() { m.sayHistory(ctx) })},
		{"replay", "NUMBER", "hear one of your games again; alone, list them", true, func(rest string) error { return m.replayFromHistory(ctx, rest) }},
		{"coach", "", "the kinds of set that you are slow to see or miss, and your progress", true, does(func() { m.sayCoach(ctx) })},
		{"drill", "", "two minutes of those sets", true, func(string) error { return m.drill(ctx) }},
		{"name", aName, "change your name", true, m.setName},
		{"bell", aSwitch, "ring on your turn", true, m.setBell},
		{"help, ?, commands", "", "this list", true, does(func() { m.help(m.commands(ctx)) })},
		{"quit, q, exit", "", "close lanset", true, func(string) error { return errQuit }},
	}
}

func (m *menu) sit(session table.Session, err error) error {
	if err == nil {
		m.chosen = session
	}
	return err
}

func (c *console) player() string {
	return cmp.Or(c.opts.Player, c.settings.Get(settings.Name), c.opts.DefaultPlayer)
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

func (c *console) sayHistory(ctx context.Context) {
	h := history.Load(ctx, c.opts.GamesDir)
	c.sayAll(h.Sentences()...)
	c.say(phrase.If(h.Games > 0, "Type replay to hear a game again, or coach."))
	for _, skipped := range h.Skipped {
		c.say("Skipped " + skipped)
	}
}
