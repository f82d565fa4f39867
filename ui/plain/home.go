package plain

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"lanset/consensus/table"
	"lanset/ui"
	"lanset/ui/internal/history"
	"lanset/ui/internal/settings"
)

const homeHint = "Type join, host, solo, bots, learn, history, or help."

// A menu is the home screen.
type menu struct {
	*console
	nearby nearby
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
	if !c.settings.Get().TutorialOffered {
		c.say("New to Set? Type learn for a one-minute lesson.")
		// A file that cannot be saved only means being offered this again.
		_ = c.settings.Save(func(s *settings.Settings) { s.TutorialOffered = true })
	}
	for {
		if err := m.choose(ctx); err != nil {
			return err
		}
		if err := c.play(ctx, m.chosen); errors.Is(err, errQuit) {
			return err
		} else if err != nil {
			c.say(sentence(err.Error()))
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
	defer m.nearby.look(ctx, m.opts.Tables)()
	commands := m.commands(ctx)
	for m.chosen = nil; m.chosen == nil; {
		line, err := m.nextLine(ctx)
		if err == nil {
			err = m.obey(ctx, commands, line)
		}
		if errors.Is(err, errQuit) {
			return err
		} else if err != nil {
			m.say(sentence(err.Error()))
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
		case found := <-m.nearby.updates:
			m.announceTables(found)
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
				setup.Password, err = m.askPassword(ctx, "Type a password for the table, or an empty line to go back.")
				if setup.Password == "" {
					return cmp.Or(err, errors.New("not opened"))
				}
			}
			setup.Player = m.player()
			return m.sit(m.opts.Tables.Open(ctx, setup))
		}
	}
	names := func(names ...string) []string { return names }
	var all []command
	all = []command{
		{names: names("list", "l", "tables"), help: "the tables nearby", run: does(func() { m.list(ctx) })},
		{names: names("join", "j"), takes: "TABLE", help: "join by number, name or address", run: func(rest string) error { return m.join(ctx, rest, false) }},
		{names: names("watch", "spectate"), takes: "TABLE", help: "follow a game without playing", run: func(rest string) error { return m.join(ctx, rest, true) }},
		{names: names("host", "open"), takes: "OPTIONS", help: "open a table, such as: host tactical table kitchen", run: open(hosted, "")},
		{names: names("bots", "bot", "play bots"), takes: "OPTIONS", help: "play bots with no network, such as: bots 2 easy chain", run: open(againstBots, "")},
		{names: names("solo"), takes: "OPTIONS", help: "play alone, such as: solo mini", run: open(alone, "")},
		{names: names("practice", "practise"), takes: "OPTIONS", help: "alone, with hints", run: open(alone, "practice")},
		{names: names("sprint"), takes: "OPTIONS", help: "alone, against the clock", run: open(alone, "sprint")},
		{names: names("daily", "daily puzzle"), help: "today's puzzle", run: open(alone, "daily")},
		{names: names("options"), takes: "MODE", help: "the options for a table", run: m.sayOptions},
		{names: names("resume"), help: "return to an unfinished game", run: func(string) error { return m.resume(ctx) }},
		{names: names("learn", "tutorial"), takes: "MODE", help: "a one-minute lesson on Set, or on tactical, chain or ultra", run: func(rest string) error { return m.learn(ctx, rest) }},
		{names: names("modes"), help: "the ways to play", run: does(m.sayModes)},
		{names: names("rules", "r"), takes: "MODE", help: "how to play", run: m.sayRulesOf},
		{names: names("history", "stats"), help: "your games, best times and rating", run: does(func() { m.sayHistory(ctx) })},
		{names: names("replay"), takes: "NUMBER", help: "hear one of your games again; alone, list them", run: func(rest string) error { return m.replayFromHistory(ctx, rest) }},
		{names: names("coach"), help: "the kinds of set that you are slow to see or miss, and your progress", run: does(func() { m.sayCoach(ctx) })},
		{names: names("drill"), help: "two minutes of those sets", run: func(string) error { return m.drill(ctx) }},
		{names: names("name"), takes: "NAME", help: "change your name", run: with(m.setName)},
		{names: names("bell"), takes: "on or off", help: "ring on your turn", run: with(m.setBell)},
		{names: names("help", "?", "commands"), help: "this list", run: does(func() { m.help(all) })},
		{names: names("quit", "q", "exit"), help: "close lanset", run: func(string) error { return errQuit }},
	}
	return all
}

func (m *menu) sit(session table.Session, err error) error {
	if err == nil {
		m.chosen = session
	}
	return err
}

// unlock tries with no password, and then asks for one for as long as it is wrong.
func (m *menu) unlock(ctx context.Context, try func(password string) (table.Session, error)) error {
	question := "Type the table's password, or an empty line to go back."
	session, err := try("")
	for errors.Is(err, ui.ErrPassword) {
		password, quit := m.askPassword(ctx, question)
		if password == "" {
			return cmp.Or(quit, errors.New("not joined"))
		}
		question = "Wrong password. Try again, or type an empty line to go back."
		session, err = try(password)
	}
	return m.sit(session, err)
}

func (m *menu) resume(ctx context.Context) error {
	return m.unlock(ctx, func(password string) (table.Session, error) { return m.opts.Tables.Resume(ctx, password) })
}

func (c *console) player() string {
	return cmp.Or(c.opts.Player, c.settings.Get().Name, c.opts.DefaultPlayer)
}

func (c *console) setName(name string) {
	if name != "" {
		c.keepName(name)
	}
	c.sayf("You are %s.", c.player())
}

func (c *console) setBell(text string) {
	on, ok := onOrOff(text, !c.settings.Get().Bell)
	if !ok {
		c.say("Type bell on, or bell off.")
		return
	}
	c.save(func(s *settings.Settings) { s.Bell = on })
	c.say(map[bool]string{true: "Bell on.", false: "Bell off."}[on])
}

func (c *console) save(change func(*settings.Settings)) {
	if err := c.settings.Save(change); err != nil {
		c.sayAll(sentence(err.Error()))
	}
}

func (c *console) sayHistory(ctx context.Context) {
	h := history.Load(ctx, c.opts.GamesDir)
	for _, line := range h.Sentences() {
		c.say(line)
	}
	if h.Report.Games > 0 {
		c.say("Type replay to hear a game again, or coach.")
	}
	for _, skipped := range h.Skipped() {
		c.say("Skipped " + skipped)
	}
}
